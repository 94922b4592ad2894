"""A soldier, his army's places, a ravine and its ledge."""

from pathlib import Path

from kit.gltf import write_meshes
from kit.soldier import write_soldier

from ledge.army import write_placements
from ledge.shelf import seams, shelf
from ledge.terrain import dressing, ground


def write_ledge(folder: Path, agents: int) -> None:
    write_soldier(folder / "soldier.glb", clips=["march"])
    write_placements(folder / "army.csv", agents)
    terrain = ground()
    write_meshes(folder / "ravine.glb", {"ground": terrain, "dressing": dressing(terrain)})
    write_meshes(folder / "ledge.glb", {"shelf": shelf(), "seams": seams()})
