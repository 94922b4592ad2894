"""One dam break in the Mantaflow that Blender carries. The liquid bench runs it, as

blender --background --factory-startup --threads N --python mantaflow.py -- JOB.json RESULT.json

It is plain FLIP, which is the cheapest that Mantaflow has with a smooth free surface: no narrow band, no resampling,
and second-order paths. Its grid has one cell of wall on every side.
"""

import gzip
import importlib
import json
import os
import struct
import sys
import time
from pathlib import Path
from typing import Any


def start_mantaflow() -> Any:
    """Its classes are whole only once Blender has made a domain."""
    bpy: Any = importlib.import_module("bpy")
    modifier = bpy.data.objects["Cube"].modifiers.new("fluid", "FLUID")
    modifier.fluid_type = "DOMAIN"
    modifier.domain_settings.domain_type = "LIQUID"
    modifier.domain_settings.resolution_max = 8
    modifier.domain_settings.cache_directory = str(Path(sys.argv[-1]).with_suffix(".cache"))
    bpy.context.scene.frame_set(2)
    return importlib.import_module("manta")


manta = start_mantaflow()
RUNGE_KUTTA_2 = 1
PRECONDITIONERS = {"Cholesky": 1, "multigrid": 2}


def cells(values: list[int], scale: int = 1) -> Any:
    return manta.vec3(*(scale * (value + 2) for value in values))


class Tank:
    def __init__(self, job: dict[str, Any]) -> None:
        self.job, self.last_seconds = job, 0.0
        self.solver = solver = manta.Solver(name="main", gridSize=cells(job["tank"]), dim=3)
        self.flags = solver.create(manta.FlagGrid)
        self.velocity, self.before, self.weights = (solver.create(manta.MACGrid) for _ in range(3))
        self.pressure, self.level = solver.create(manta.RealGrid), solver.create(manta.LevelsetGrid)
        self.particles = solver.create(manta.BasicParticleSystem)
        self.velocities = self.particles.create(manta.PdataVec3)
        self.order, self.starts = solver.create(manta.ParticleIndexSystem), solver.create(manta.IntGrid)
        self.flags.initDomain(boundaryWidth=0)
        high = manta.vec3(*(value + 1 for value in job["column"]))
        self.flags.updateFromLevelset(manta.Box(parent=solver, p0=manta.vec3(0), p1=high).computeLevelset())
        manta.sampleFlagsWithParticles(flags=self.flags, parts=self.particles, discretization=2, randomness=0.1)

        self.fine = fine = manta.Solver(name="fine", gridSize=cells(job["tank"], job["detail"]), dim=3)
        self.fine_flags, self.fine_level = fine.create(manta.FlagGrid), fine.create(manta.LevelsetGrid)
        self.fine_particles = fine.create(manta.BasicParticleSystem)
        self.fine_order, self.fine_starts = fine.create(manta.ParticleIndexSystem), fine.create(manta.IntGrid)
        self.mesh = fine.create(manta.Mesh)
        self.fine_flags.initDomain(boundaryWidth=0)

    def step(self, seconds: float) -> None:
        flags, velocity, parts = self.flags, self.velocity, self.particles
        # Gravity acts from the middle of the last step to that of this one, as in welter.
        self.solver.timestep, self.last_seconds = (self.last_seconds + seconds) / 2, seconds
        manta.mapPartsToMAC(flags, velocity, self.before, parts, self.velocities, self.weights)
        manta.extrapolateMACFromWeight(vel=velocity, distance=2, weight=self.weights)
        manta.markFluidCells(parts=parts, flags=flags)
        manta.gridParticleIndex(parts=parts, flags=flags, indexSys=self.order, index=self.starts)
        manta.unionParticleLevelset(parts, self.order, flags, self.starts, self.level, 1.0)
        manta.addGravity(flags=flags, vel=velocity, gravity=manta.vec3(0, -self.job["gravity"], 0), scale=False)
        manta.setWallBcs(flags=flags, vel=velocity)
        manta.solvePressure(
            flags=flags,
            vel=velocity,
            pressure=self.pressure,
            phi=self.level,
            # A thousandth of a cell in a step: its own default, where a step is one unit of time.
            cgAccuracy=1e-3 / seconds,
            preconditioner=PRECONDITIONERS[self.job["preconditioner"]],
        )
        manta.setWallBcs(flags=flags, vel=velocity)
        manta.extrapolateMACSimple(flags=flags, vel=velocity, distance=4)
        manta.flipVelocityUpdate(flags, velocity, self.before, parts, self.velocities, 0.97)
        self.solver.timestep = seconds
        parts.advectInGrid(flags=flags, vel=velocity, integrationMode=RUNGE_KUTTA_2, deleteInObstacle=False)

    def surface(self) -> None:
        parts, flags = self.fine_particles, self.fine_flags
        parts.readParticles(self.particles)
        manta.gridParticleIndex(parts=parts, flags=flags, indexSys=self.fine_order, index=self.fine_starts)
        # The least radius that leaves no holes between particles at this detail.
        radius = max(1.0, 0.75 * self.job["detail"])
        manta.averagedParticleLevelset(parts, self.fine_order, flags, self.fine_starts, self.fine_level, radius, 1, 1)
        self.fine_level.setBound(0.5, 0)
        self.fine_level.createMesh(self.mesh)

    def front(self, scratch: Path) -> float:
        """The X, in cells, that all but a thousandth of the particles are short of."""
        self.particles.save(str(scratch))
        count = self.particles.pySize()
        body = gzip.decompress(scratch.read_bytes())[-16 * count :]
        places = sorted(x for (x,) in struct.iter_unpack("<f12x", body))
        return float(places[count * 999 // 1000]) - 1


def main() -> None:
    job_file, result_file = (Path(name) for name in sys.argv[sys.argv.index("--") + 1 :])
    job = json.loads(job_file.read_text())
    manta.setDebugLevel(0)
    tank = Tank(job)
    solve = surface = 0.0
    fronts = []
    for steps in job["steps"]:
        start = time.perf_counter()
        for seconds in steps:
            tank.step(seconds)
        middle = time.perf_counter()
        tank.surface()
        solve, surface = solve + middle - start, surface + time.perf_counter() - middle
        fronts.append(tank.front(result_file.with_suffix(".uni")))
    result = {"solve": solve, "surface": surface, "particles": tank.particles.pySize(), "fronts": fronts}
    result_file.write_text(json.dumps(result))
    # Mantaflow aborts if a solver is freed before its grids, and Python frees them in no set order.
    os._exit(0)


main()
