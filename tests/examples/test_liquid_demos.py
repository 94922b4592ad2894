"""The wave and the spurt, coarse and short."""

import json
import os
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def welter(*words):
    command = [os.environ["WELTER_PROGRAM"], *words, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def test_the_wave_takes_those_in_the_bed_and_the_rest_keep_their_bits(tmp_path):
    command = [sys.executable, EXAMPLES / "wave/flood.py", "--out", tmp_path, "--agents", "45", "--inputs-only"]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONPATH": str(EXAMPLES)})
    shot = tmp_path / "wave.toml"
    welter("run", shot, "--frames", "1-84", "--layer", "army", "--set", "army.liquids=[]")
    assert welter("run", shot, "--frames", "1-84", "--set", "wave.cell_size=1.2", "--no-reuse")["warnings"] == []
    events = [each for each in welter("info", shot)["events"] if each["kind"] == "trigger"]
    assert 15 < sum(each["cause"] == "liquid" for each in events) <= len(events) < 40
    army = next(layer for layer in welter("diff", shot)["layers"] if layer["name"] == "army")
    assert {each["name"] for each in army["agents"]} == {each["element"] for each in events}


def test_the_spurt_goes_from_its_shot_to_a_cache_in_two_commands(tmp_path):
    shot, store = EXAMPLES / "spurt/spurt.toml", ("--store", tmp_path / "store")
    assert welter("run", shot, "--frames", "1-8", *store)["warnings"] == []
    welter("bake", shot, "-o", tmp_path / "spurt.wlt", "--layer", "blood", "--channel", "mask", *store)
    assert "/blood/surface" in json.dumps(welter("info", tmp_path / "spurt.wlt"))
