"""What OpenUSD itself makes of a stage, to hold welter's points against."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
from project import Project
from pxr import Usd, UsdGeom, UsdSkel

ALL = Usd.TraverseInstanceProxies()
QUAD = """int[] faceVertexCounts = [4]
int[] faceVertexIndices = [0, 1, 2, 3]
point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
"""


def layer(body: str, head: str = "metersPerUnit = 1") -> str:
    return f"#usda 1.0\n(\n{head}\n)\n{body}\n".replace(" }", "\n}")


def usd_points(file: Path, code: float) -> np.ndarray:
    """The points of all meshes that show, skinned, in the world, in metres with Y up."""
    stage = Usd.Stage.Open(str(file))
    cache, spaces, found = UsdSkel.Cache(), UsdGeom.XformCache(code), []
    for prim in stage.Traverse(ALL):
        if prim.IsA(UsdSkel.Root):
            cache.Populate(UsdSkel.Root(prim), ALL)
        if not prim.IsA(UsdGeom.Mesh) or UsdGeom.Mesh(prim).ComputeVisibility(code) == "invisible":
            continue
        points, space = UsdGeom.Mesh(prim).GetPointsAttr().Get(code), prim
        if (skin := cache.GetSkinningQuery(prim)) and skin.HasJointInfluences():
            skeleton = UsdSkel.BindingAPI(prim).GetInheritedSkeleton()
            assert skin.ComputeSkinnedPoints(cache.GetSkelQuery(skeleton).ComputeSkinningTransforms(code), points, code)
            space = skeleton.GetPrim()
        matrix = np.asarray(spaces.GetLocalToWorldTransform(space))
        found.append(np.asarray(points, float) @ matrix[:3, :3] + matrix[3, :3])
    points = np.vstack(found) * UsdGeom.GetStageMetersPerUnit(stage)
    return points[:, [0, 2, 1]] * [1, 1, -1] if UsdGeom.GetStageUpAxis(stage) == "Z" else points


def obj_points(file: Path) -> np.ndarray:
    """Those of meshes."""
    objects = [text for text in file.read_text().split("\no ") if "\nf " in text]
    return np.array([line.split()[1:4] for text in objects for line in text.splitlines() if line[:2] == "v "], float)


def our_points(project: Project, source: str, first: int, last: int, *flags: str) -> dict[int, np.ndarray]:
    command = "export" if source.endswith(".toml") else "convert"
    output = ["-o"] * (command == "export") + ["ours/%04d.obj"]
    project.run(command, source, *output, f"--frames={first}-{last}", *flags)
    return {frame: obj_points(project.folder / f"ours/{frame:04}.obj") for frame in range(first, last + 1)}


def farthest(ours: np.ndarray, theirs: np.ndarray) -> float:
    assert ours.shape == theirs.shape
    return float(np.linalg.norm(ours - theirs, axis=1).max())


def assert_sound(file: Path) -> None:
    checker = shutil.which("usdchecker")
    assert checker is not None
    done = subprocess.run([checker, "--strict", file], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
