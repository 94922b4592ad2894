"""Directed agents on third-party rigs and captures."""

import math
import os
from pathlib import Path

import pytest
from project import Project

SAMPLES = Path(os.environ.get("WELTER_TEST_DATA", Path(__file__).parents[3] / "shared/data"))


@pytest.mark.skipif(not SAMPLES.exists(), reason="no sample files; set WELTER_TEST_DATA")
def test_an_arm_comes_out_from_under_a_recovering_body_without_a_jump(project: Project) -> None:
    project.run("asset", "fit", str(SAMPLES / "rigs/swat.glb"), "--height", "1.8", "-o", "swat.toml")
    project.write(
        "falls.toml",
        f"""shot.frames = [1001, 1086]
layers.ground = {{ kind = "import", plane = 0 }}
[layers.army]
kind = "crowd"
colliders = ["ground"]
asset = "swat.toml"
clip = "{SAMPLES}/motion/accad_Male1_C03_Run.bvh"
clip_offset = {{ random = [0, 0.6] }}
kicks = {{ frame = 1003, velocity = {{ random = [[-2, 0, -4], [2, 1, 0]] }} }}
simulate = {{ frame = 1003 }}
recover = {{ frame = 1060, clip = {{ file = "{SAMPLES}/motion/accad_Male1_A10_LieToCrouch.bvh", loop = false }} }}
agents = {{ a0.position = [0, 0, 0], a5.position = [30, 0, 0] }}
""",
    )
    project.run("run", "falls.toml")
    project.run("export", "falls.toml", "-o", "skin.####.obj", "--objects", "army", "--frames", "1060-1086")
    skins = []
    for frame in range(1060, 1087):
        lines = [line for line in project.read(f"skin.{frame}.obj").splitlines() if line.startswith(b"v ")]
        skins.append([[float(word) for word in line.split()[1:4]] for line in lines[::25]])
    jerks = [
        math.hypot(*(a - 2 * b + c for a, b, c in zip(*points, strict=True)))
        for frame in range(len(skins) - 2)
        for points in zip(*skins[frame : frame + 3], strict=True)
    ]
    assert max(jerks) < 0.2
