"""scripts/environment.sh fetches a package manager only with consent and the right checksum."""

import hashlib
import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/environment.sh"
PROGRAM = b"#!/bin/sh\necho local micromamba\n"
CHECKSUM = hashlib.sha256(PROGRAM).hexdigest()
TOOLS = ("bash", "chmod", "curl", "dirname", "mkdir", "mv", "rm", "sha256sum", "uname")

needs_curl = pytest.mark.skipif(not shutil.which("curl"), reason="only curl reads file:// addresses")
needs_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="micromamba is offered only on x86-64")


@pytest.fixture
def home(tmp_path: Path) -> Path:
    """Holds `release`, which stands for the download; `bin`, with plain tools only; and an empty `the root`."""
    (tmp_path / "release").write_bytes(PROGRAM)
    (tmp_path / "the root").mkdir()
    (tmp_path / "bin").mkdir()
    for tool in TOOLS:
        if found := shutil.which(tool):
            (tmp_path / "bin" / tool).symlink_to(found)
    return tmp_path


def call(
    home: Path, *words: str | Path, checksum: str = CHECKSUM, **variables: str
) -> subprocess.CompletedProcess[str]:
    """Calls one of the script's functions, with the release's address pointed at the local file."""
    script = 'set -euo pipefail; source "$1"; micromamba_url=$2; micromamba_sha256=$3; "${@:4}"'
    return subprocess.run(
        [home / "bin/bash", "-c", script, "bash", SCRIPT, (home / "release").as_uri(), checksum, *words],
        env={"PATH": str(home / "bin"), **variables},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )


def files_in_root(home: Path) -> list[Path]:
    return [path for path in (home / "the root").rglob("*") if path.is_file()]


@needs_curl
def test_a_program_with_the_right_checksum_is_kept(home: Path) -> None:
    target = home / "the root/tools/program"
    assert call(home, "fetch_program", (home / "release").as_uri(), CHECKSUM, target).returncode == 0
    assert files_in_root(home) == [target]
    assert target.read_bytes() == PROGRAM
    assert os.access(target, os.X_OK)


@needs_curl
@pytest.mark.parametrize(("name", "expected"), [("release", f"has the SHA-256 {CHECKSUM}"), ("gone", "could not")])
def test_a_wrong_or_missing_program_leaves_nothing(home: Path, name: str, expected: str) -> None:
    result = call(home, "fetch_program", (home / name).as_uri(), "0" * 64, home / "the root/program")
    assert result.returncode == 1
    assert expected in result.stderr
    assert files_in_root(home) == []


def test_an_installed_manager_is_used(home: Path) -> None:
    conda = home / "bin/conda"
    conda.write_bytes(PROGRAM)
    conda.chmod(0o755)
    assert call(home, "find_package_manager", home / "the root").stdout == f"{conda}\n"
    assert files_in_root(home) == []


@needs_x86
@pytest.mark.parametrize("answer", ["", "no"])
def test_nothing_is_fetched_without_consent(home: Path, answer: str) -> None:
    result = call(home, "find_package_manager", home / "the root", WELTER_FETCH_MICROMAMBA=answer)
    assert (result.returncode, result.stdout) == (1, "")
    assert "WELTER_FETCH_MICROMAMBA=yes" in result.stderr
    assert files_in_root(home) == []


@needs_x86
@needs_curl
def test_with_consent_micromamba_is_installed_once(home: Path) -> None:
    find = ("find_package_manager", home / "the root")
    assert call(home, *find, checksum="0" * 64, WELTER_FETCH_MICROMAMBA="yes").returncode == 1
    assert files_in_root(home) == []
    installed = home / "the root/.tools/micromamba"
    assert call(home, *find, WELTER_FETCH_MICROMAMBA="yes").stdout == f"{installed}\n"
    assert installed.read_bytes() == PROGRAM
    (home / "release").unlink()
    assert call(home, *find).stdout == f"{installed}\n"
