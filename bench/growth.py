"""Times each command on a crowd, and on ten times as many. Run it through ./task bench growth."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from farm import write_shot

COMMANDS = (
    "check shot.toml",
    "run shot.toml",
    "run shot.toml --set army.agents.soldier_0.heading=40",
    "diff shot.toml",
    "info shot.toml --json",
    "export shot.toml -o army.abc",
    "export shot.toml -o army.usdc",
    "export shot.toml -o army.glb",
    "info army.abc",
    "convert army.abc last.abc --frames 6",
    "bake shot.toml -o army.wlt",
    "playblast shot.toml -o army.png --frames 6 --size 640",
    "gc shot.toml",
)


def cost_of(program: Path, folder: Path, command: str) -> tuple[float, float]:
    """Seconds of processor time with its helpers', and the peak megabytes of the largest of them."""
    with tempfile.TemporaryFile() as said:
        process = subprocess.Popen([program, *command.split()], cwd=folder, stdout=said, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            said.seek(0)
            raise SystemExit(f"welter {command} failed: {said.read()[-1000:].decode()}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def costs_of(program: Path, agents: int) -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        write_shot(program, Path(scratch), "shelled", agents, frames=6)
        return [cost_of(program, Path(scratch), command) for command in COMMANDS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=1800)
    agents, program = parser.parse_args().agents, Path(os.environ["WELTER_PROGRAM"])
    rows = zip(COMMANDS, costs_of(program, agents), costs_of(program, 10 * agents), strict=True)
    print("| Command | CPU s | Ten times the agents | MB | Ten times the agents |\n|---|--:|--:|--:|--:|")
    for command, (seconds, memory), (more_seconds, more_memory) in rows:
        time = f"{seconds:.2f} | {more_seconds / seconds:.1f}x"
        print(f"| `{command}` | {time} | {memory:.0f} | {more_memory / memory:.1f}x |")


if __name__ == "__main__":
    main()
