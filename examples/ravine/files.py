"""What other departments deliver for the ravine. The tutorial makes the shot of it."""

from pathlib import Path

from chariots.chariot_parts import BLUE
from chariots.files import write_team
from kit.soldier import write_soldier

from ravine.column import write_placements
from ravine.gorge import write_gorge


def write_ravine(folder: Path, agents: int) -> None:
    write_team(folder)
    write_soldier(folder / "soldier.glb", clips=["march", "brandish"])
    write_soldier(folder / "rider.glb", color=BLUE, clips=["ride"])
    write_placements(folder / "army.csv", agents)
    write_gorge(folder)
