"""The first second of the octopus, with coarse flesh."""

import json
import os
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def test_eight_arms_come_down_and_their_suckers_grip(tmp_path):
    command = [sys.executable, EXAMPLES / "octopus/octopus.py", "--out", tmp_path, "--inputs-only"]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONPATH": str(EXAMPLES)})

    def welter(verb, *words):
        command = [os.environ["WELTER_PROGRAM"], verb, tmp_path / "octopus.toml", "--json", *words]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    assert welter("run", "--frames", "1-24", "--set", "flesh.cell_size=0.04")["warnings"] == []
    assert len({each["element"] for each in welter("info")["events"] if each["kind"] == "grip"}) == 8
