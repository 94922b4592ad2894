"""What `cmake --install` gives needs nothing of the checkout. `./task package check` tries each kind of package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("WELTER_PROGRAM", ROOT / "build/bin/welter")).parents[1]

pytestmark = pytest.mark.skipif(BUILD.name == "sanitizers", reason="a build with sanitizers is not for installing")

GAME = """cmake_minimum_required(VERSION 3.17)
project(game C)
find_package(welter ${WANTED} EXACT REQUIRED)
add_executable(game play.c)
target_link_libraries(game PRIVATE wlt::wlt)
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after it was installed, to a name with a space."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    yield (folder / "first").rename(folder / "the prefix")
    shutil.rmtree(folder)


def test_nothing_installed_names_or_loads_the_checkout(prefix):
    files = [path for path in prefix.rglob("*") if path.is_file()]
    assert [path for path in files if os.fsencode(f"{ROOT}/") in path.read_bytes()] == []
    for binary in (prefix / "bin/welter", *prefix.rglob("_core*.so")):
        assert f"{sys.base_prefix}/" not in run("ldd", binary, env={})
    listed = {line.split()[0] for line in (prefix / "share/welter/licences/README").read_text().splitlines()}
    assert {"assimp", "embree", "libstdcxx", "tbb", "eigen", "three"} <= listed


def test_the_program_and_the_module_run_the_main_job_beside_another_libstdcxx(prefix, tmp_path):
    [site] = prefix.glob("lib/python*/site-packages")
    # NumPy loads the environment's libstdc++ before the module loads its own.
    variables = {"PYTHONPATH": str(site), "WELTER_PYTHON": sys.executable}
    printed = run(
        sys.executable, "-B", ROOT / "packaging/main_job.py", prefix / "bin/welter", cwd=tmp_path, env=variables
    )
    assert str(site) in printed and "module.usdc" in printed


def test_the_add_on_is_whole(prefix):
    add_on = prefix / "share/welter/blender/welter_blender"
    assert not any(path.is_symlink() for path in add_on.rglob("*"))
    run(sys.executable, "-BSc", "import welter_blender.toml_text", cwd=add_on.parent, env={})


def test_a_game_in_c_finds_the_runtime(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(GAME)
    shutil.copy(ROOT / "runtime/example/play.c", tmp_path)
    version = run(prefix / "bin/welter", "--version").split()[-1]
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}", f"-DWANTED={version}")
    run("cmake", "--build", tmp_path / "build")
    cache = ROOT / "tests/runtime/version_1/deforming.wlt"
    assert "70 vertices  108 triangles" in run(tmp_path / "build/game", cache)
