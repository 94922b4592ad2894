"""Horses, a crew, a chariot's parts and an arena."""

import shutil
from pathlib import Path

from kit.soldier import write_soldier

from chariots.arena import write_arena
from chariots.chariot_parts import BLUE, write_chariot_parts
from chariots.horse import GREY, write_horse


def write_team(folder: Path) -> None:
    """All that chariot.toml names but its passenger, and the assets that `welter asset fit` makes."""
    for name in ("chariot.toml", "wheel.toml", "flag.toml"):
        shutil.copyfile(Path(__file__).with_name(name), folder / name)
    write_horse(folder / "bay.glb")
    write_horse(folder / "grey.glb", GREY)
    write_chariot_parts(folder)
    write_soldier(folder / "driver.glb", armed=False)


def write_chariots(folder: Path) -> None:
    write_team(folder)
    write_soldier(folder / "soldier.glb")
    write_chariot_parts(folder, BLUE, "_blue")
    write_soldier(folder / "blue_driver.glb", armed=False, color=BLUE)
    write_soldier(folder / "blue_soldier.glb", color=BLUE)
    write_arena(folder / "arena.glb")
