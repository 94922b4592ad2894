"""A soldier, his army's places and a valley."""

from pathlib import Path

from kit.gltf import write_meshes
from kit.soldier import write_soldier

from flood.valley import ground, write_placements


def write_flood(folder: Path, agents: int) -> None:
    write_soldier(folder / "soldier.glb", clips=["march"])
    write_placements(folder / "army.csv", agents)
    write_meshes(folder / "valley.glb", {"ground": ground()})
