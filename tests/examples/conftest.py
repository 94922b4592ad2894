import subprocess
import sys
from pathlib import Path

import pytest
from project import Project

DEMO = Path(__file__).resolve().parents[2] / "examples/demo.py"


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """Runs a demo in a new folder. Gives that, and the finished process."""

    def run(name, *flags, status=0):
        folder = tmp_path_factory.mktemp("the demo")
        command = [sys.executable, DEMO, name, "--out", folder, *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return Project(folder), done

    return run
