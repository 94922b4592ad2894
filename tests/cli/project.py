"""A folder of small generated inputs, and the real program run in it."""

import json
import math
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROGRAM = Path(os.environ.get("WELTER_PROGRAM", Path(__file__).parents[2] / "build/bin/welter"))

GROUND = "o slab\nv -20 0 -20\nv -20 0 20\nv 20 0 20\nv 20 0 -20\nusemtl rock\nf 1 2 3 4\n"

CRATE = """[asset]
name = "crate"

[bodies.box]
shape = { kind = "box", size = [0.5, 0.5, 0.5] }
mass = 10
"""

PLACEMENTS = "name,x,y,z\ncrate_1,0,2,0\ncrate_2,0.2,3,0.1\ncrate_3,4,1,0\n"

SHOT = """[shot]
frames = [1, 24]
fps = 24
camera = { position = [0, 3, 12], look_at = [1, 1, 0] }

[layers.ground]
kind = "import"
file = "ground.obj"

[layers.crates]
kind = "crowd"
colliders = ["ground"]
placements = "crates.csv"
asset = "crate.toml"
attributes = { costume = 2 }
"""

# A figure of 178 cm. Each joint is its name, its offset and its children; one with no name is an end.
type Bone = tuple[str, tuple[int, int, int], list[Bone]]


def chain(*joints: tuple[str, tuple[int, int, int]]) -> Bone:
    name, offset = joints[0]
    return (name, offset, [chain(*joints[1:])] if joints[1:] else [])


def leg(side: str, x: int) -> Bone:
    thigh, shin, foot = (f"{side}UpLeg", (10 * x, -5, 0)), (f"{side}Leg", (0, -42, 0)), (f"{side}Foot", (0, -42, 0))
    return chain(thigh, shin, foot, ("", (0, -6, 15)))


def arm(side: str, x: int) -> Bone:
    return chain((f"{side}Arm", (20 * x, 30, 0)), (f"{side}ForeArm", (5 * x, -28, 0)), ("", (2 * x, -35, 0)))


HEAD = chain(("Head", (0, 42, 0)), ("", (0, 26, 0)))
FIGURE: Bone = (
    "Hips",
    (0, 0, 0),
    [leg("Left", 1), leg("Right", -1), ("Spine", (0, 15, 0), [HEAD, arm("Left", 1), arm("Right", -1)])],
)


def walk_bvh() -> str:
    """Two seconds of walking along +Z, in centimetres."""
    names: list[str] = []

    def hierarchy(bone: Bone) -> str:
        name, (x, y, z), children = bone
        if not name:
            return f"End Site\n{{\nOFFSET {x} {y} {z}\n}}\n"
        kind, channels = ("JOINT", "3") if names else ("ROOT", "6 Xposition Yposition Zposition")
        names.append(name)
        inner = "".join(hierarchy(child) for child in children)
        return f"{kind} {name}\n{{\nOFFSET {x} {y} {z}\nCHANNELS {channels} Zrotation Xrotation Yrotation\n{inner}}}\n"

    text = f"HIERARCHY\n{hierarchy(FIGURE)}MOTION\nFrames: 61\nFrame Time: {1 / 30}\n"
    for frame in range(61):
        swing = 20 * math.sin(2 * math.pi * frame / 30)
        bends = {"LeftUpLeg": swing, "RightUpLeg": -swing, "LeftLeg": 20 + swing, "RightLeg": 20 - swing}
        text += f"0 95 {4 * frame} " + " ".join(f"0 {bends.get(name, 0):.3f} 0" for name in names) + "\n"
    return text


@dataclass
class Project:
    folder: Path

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.folder / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new))

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def listing(self) -> list[str]:
        """Every file and folder, hidden ones too."""
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*"))

    def start(self, *words: str, stderr: int = subprocess.PIPE) -> subprocess.Popen[str]:
        """Starts the program with an empty environment, as it needs nothing activated."""
        return subprocess.Popen(
            [PROGRAM, *words], cwd=self.folder, env={}, text=True, stdout=subprocess.PIPE, stderr=stderr
        )

    def run(self, *words: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        with self.start(*words) as process:
            stdout, stderr = process.communicate()
        assert process.returncode == status, stderr
        assert "holds a take in which" not in stderr, "what it stored itself must pass its checks"
        return subprocess.CompletedProcess(words, status, stdout, stderr)

    def json(self, *words: str, status: int = 0) -> dict[str, Any]:
        answer = json.loads(self.run(*words, "--json", status=status).stdout)
        assert isinstance(answer, dict)
        return answer

    def objects(self, file: str) -> dict[str, Any]:
        """What `info` says of each object of a file that is no transform, by path."""
        return {each["path"]: each for each in self.json("info", file)["objects"] if each["kind"] != "transform"}

    def refuses(self, *words: str) -> str:
        """Checks that a command is refused as bad input, with a remedy and without a trace, and gives the message."""
        before = self.listing()
        result = self.run(*words, status=2)
        assert self.listing() == before
        assert result.stdout == ""
        message = result.stderr.splitlines()[-1]
        assert message.startswith("error: ")
        assert "; " in message
        return message
