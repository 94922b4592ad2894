from pathlib import Path

import pytest
from project import CRATE, GROUND, PLACEMENTS, SHOT, Project, walk_bvh


@pytest.fixture
def project(tmp_path: Path) -> Project:
    """Three crates above a slab, and a capture, in a folder whose name has a space and an accent."""
    made = Project(tmp_path / "the shöt")
    made.write("ground.obj", GROUND)
    made.write("crate.toml", CRATE)
    made.write("crates.csv", PLACEMENTS)
    made.write("shot.toml", SHOT)
    made.write("walk.bvh", walk_bvh())
    return made


@pytest.fixture
def marchers(project: Project) -> Project:
    """The same, with march.toml: twelve fitted figures in a tight block, who go limp at frame 6."""
    project.run("asset", "fit", "walk.bvh", "-o", "figure.toml")
    project.write("army.csv", "name,x,y,z\n" + "".join(f"man_{i},{i % 4 * 0.8},0,{i // 4}\n" for i in range(12)))
    crowd = 'placements = "army.csv"\nasset = "figure.toml"\nclip = "walk.bvh"\nsimulate = { frame = 6 }\n'
    project.write("march.toml", SHOT[: SHOT.index("placements")].replace("crates", "army") + crowd)
    return project
