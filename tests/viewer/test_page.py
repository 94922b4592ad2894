"""Runs the viewer's tests, which are in TypeScript."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest


def run_in_node(name: str) -> None:
    command = ["node", "--test-reporter=spec", Path(__file__).with_name(name)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=900)
    if done.returncode != 0:
        pytest.fail(done.stdout + done.stderr, pytrace=False)


def test_the_clock_and_the_wasm_player() -> None:
    run_in_node("units.mts")


@pytest.mark.skipif(
    not (os.environ.get("WELTER_CHROMIUM") or shutil.which("chromium")),
    reason="the viewer's page is tested in Chromium; install it, or set WELTER_CHROMIUM",
)
def test_the_page_in_chromium() -> None:
    run_in_node("page.mts")
