"""Runs a crowd shot to Alembic, in the current folder, with an installed program and with the module beside it."""

import argparse
import importlib.util
import json
import subprocess
from pathlib import Path

import numpy as np
import welter


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    program = parser.parse_args().program

    def start(*words: str) -> str:
        return subprocess.run([program, *words], check=True, stdout=subprocess.PIPE, text=True).stdout

    corners = np.array([[-9, 0, -9], [-9, 0, 9], [9, 0, 9], [9, 0, -9]])
    welter.write("ground.obj", {"/ground": welter.Mesh(corners, np.array([[0, 1, 2, 3]]))})
    box = {"shape": {"kind": "box", "size": [1, 1, 1]}, "mass": 10}
    welter.Shot("crate.toml", {"asset": {"name": "crate"}, "bodies": {"box": box}}).save()
    agents = {f"crate_{i}": {"position": [2 * i - 4, 1 + i / 4, 0]} for i in range(5)}
    crowd = {"kind": "crowd", "colliders": ["ground"], "asset": "crate.toml", "agents": agents}
    ground = {"kind": "import", "file": "ground.obj"}
    welter.Shot("shot.toml", {"shot": {"frames": [1, 48]}, "layers": {"ground": ground, "crates": crowd}}).save()

    assert json.loads(start("run", "shot.toml", "-o", "program.abc", "--json"))["layers"][1]["agents"] == 5
    take = welter.run("shot.toml", "module.abc", reuse=False)
    assert Path("program.abc").read_bytes() == Path("module.abc").read_bytes()
    outputs = ["module.abc"]
    if importlib.util.find_spec("pxr"):
        start("export", "shot.toml", "-o", "program.usdc")
        welter.export(take, "module.usdc")
        outputs += ["program.usdc", "module.usdc"]
    for output in outputs:
        crates = welter.read(output, layer="crates").find(kind="mesh")
        assert len(crates) == 5
        assert all(abs(crate.world_positions(48)[:, 1].min()) < 0.01 for crate in crates)
    start("example", "spurt", "-o", "example")
    assert Path("example/runtime/example/play.c").exists()
    welter.command("playblast", take, output="look.png", frames=48, size=64)
    print(f"welter {welter.__version__} in {Path(welter.__file__).parent} wrote {', '.join(outputs)}")


if __name__ == "__main__":
    main()
