import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from project import PROGRAM


@pytest.fixture(scope="session")
def reader(tmp_path_factory):
    """The environment of a reader who has installed the program, and works through stand_in.py."""
    prefix, front = tmp_path_factory.mktemp("installed"), tmp_path_factory.mktemp("front")
    subprocess.run(["cmake", "--install", PROGRAM.parents[1], "--prefix", prefix], check=True, capture_output=True)
    words = (sys.executable, "-S", Path(__file__).with_name("stand_in.py"), prefix / "bin/welter")
    (front / "welter").write_text(f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n')
    (front / "welter").chmod(0o755)
    kept = {name: os.environ[name] for name in ("HOME", "WELTER_FULL_SIZE") if name in os.environ}
    yield kept | {"PATH": f"{front}:{os.environ['PATH']}", "WELTER_PYTHON": sys.executable}
    shutil.rmtree(prefix)
