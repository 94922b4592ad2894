"""What an .npz file holds, read as the manual says, and a crowd with all that a skeleton can go through."""

import json
import struct

import numpy as np
from kit.soldier import write_soldier

TROOP = """[shot]
frames = [1001, 1016]
camera = { position = [1, 2, 8], look_at = [1, 1, 0], focal_length = 50 }

[layers.ground]
kind = "import"
file = "ground.obj"

[layers.army]
kind = "crowd"
colliders = ["ground"]
asset = "soldier.toml"
clip = "march"

[layers.army.agents]
faller = { simulate = { frame = 1003 }, muscle = 0, attributes = { costume = 2, troop = "left" } }
giant = { position = [-2, 0, 0], scale = 1.5, heading = 40 }
maimed = { position = [2, 0, 0], detach = [{ joint = "LeftForeArm", frame = 1004 }] }
bearer.position = [4, 0, 0]
bearer.parts.rider = { asset = "rider.toml", position = [0, 1.5, -0.4], scale = 0.5, attach = "Chest" }
"""


def write_troop(project):
    write_soldier(project.folder / "soldier.glb", clips=["march"])
    project.run("asset", "fit", "soldier.glb", "-o", "soldier.toml")
    project.write("rider.toml", project.read("soldier.toml").decode())
    project.write("troop.toml", TROOP)


def gltf_json(data):
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def gap(a, b):
    """The farthest that a point of either set is from the other set."""
    distances = np.linalg.norm(a[:, None] - b[None], axis=2)
    return max(distances.min(0).max(), distances.min(1).max())


class Samples:
    def __init__(self, path):
        with np.load(path) as file:
            self.arrays = dict(file)
        self.paths = self.arrays["paths"].tolist()

    @classmethod
    def of(cls, project, *words):
        """What `export` or `convert` writes."""
        project.run(*words, *(["-o"] if words[0] == "export" else []), "samples.npz")
        return cls(project.folder / "samples.npz")

    def of_kind(self, kind):
        return [path for path, each in zip(self.paths, self.arrays["kinds"], strict=True) if each == kind]

    def track(self, path, name):
        return self.arrays[f"{self.paths.index(path)}/{name}"]

    def at(self, path, name, sample):
        """What is still has one sample."""
        track = self.track(path, name)
        return track[min(sample, len(track) - 1)]

    def field(self, path, name, sample=0):
        return self.arrays[f"data/{self.at(path, name, sample)}"]

    def points(self, path, sample=0):
        """In the world."""
        world = self.at(path, "world", sample)
        return self.field(path, "positions", sample) @ world[:3, :3].T + world[:3, 3]

    def places(self, sample):
        """Of transforms, by name."""
        return {path.split("/")[-1]: self.at(path, "world", sample)[:3, 3] for path in self.of_kind("transform")}
