"""The Python module is the program's commands in another dress, and is held against the program of the same build."""

import os
import sys

import pytest
from project import PROGRAM

sys.path.insert(0, str(PROGRAM.parents[1] / "python"))

# Python cannot load a module that needs the address sanitizer.
collect_ignore_glob = ["*.py"] if os.environ.get("WELTER_PRESET") == "sanitizers" else []


@pytest.fixture(autouse=True)
def in_project(project, monkeypatch):
    monkeypatch.chdir(project.folder)
