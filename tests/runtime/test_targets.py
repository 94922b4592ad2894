"""The player alone, built for each of its targets, plays the kept files to the same bits."""

import ctypes
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RUNTIME = HERE.parents[1] / "runtime"

# Never bake these files again: they stand for what users have shipped.
DIGESTS = {
    "version_1/changing.wlt": 1327908639,
    "version_1/deforming.wlt": 3874887482,
    "version_1/long_flag.wlt": 4068382634,
    "version_1/long_points.wlt": 1521231851,
    "version_1/pieces.wlt": 3851386922,
    "version_1/points.wlt": 3668252798,
    "version_1/rigid.wlt": 1353206785,
    "version_1/skinned.wlt": 2710294914,
    "version_1/tangle.wlt": 569993430,
    "version_2/ellipsoids.wlt": 2460031095,
    "version_2/long_ellipsoids.wlt": 2808814322,
}

IN_NODE = """
const fs = require("fs");
const [program, ...files] = process.argv.slice(1);
const { exports: wasm } = new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(program)));
for (const bytes of files.map((file) => fs.readFileSync(file))) {
  new Uint8Array(wasm.memory.buffer).set(bytes, wasm.file_place());
  console.log(String(wasm.digest(bytes.length) >>> 0));
}
"""


def run(*command, folder=HERE):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def build(folder, compiler, *flags):
    """Leaves player.o and digest.o."""
    (folder / "player.cpp").write_text("".join(f'#include "{source}"\n' for source in sorted(RUNTIME.rglob("*.cpp"))))
    common = (compiler, "-c", "-O2", "-Wall", "-Werror", "-fno-math-errno", "-ffp-contract=off", *flags)
    run(*common, "-std=c++17", "-fno-exceptions", "-fno-rtti", "player.cpp", folder=folder)
    run(*common, "-std=c99", "-pedantic", HERE / "digest.c", folder=folder)


@pytest.mark.parametrize("flag", ["-UWLT_PLAIN", "-DWLT_PLAIN"])
def test_native_builds_need_no_library_keep_no_state_and_give_the_kept_bits(tmp_path, flag):
    build(tmp_path, "gcc", "-fPIC", "-fno-gnu-unique", flag)
    symbols = [line.split()[-2:] for line in run("nm", tmp_path / "player.o").splitlines()]
    assert {name for kind, name in symbols if kind == "U"} <= {"memcpy", "memmove", "memset", "_GLOBAL_OFFSET_TABLE_"}
    assert [name for kind, name in symbols if kind in "bBdDC"] == []

    run("gcc", "-shared", "player.o", "digest.o", "-o", "digest.so", folder=tmp_path)
    library = ctypes.CDLL(tmp_path / "digest.so")
    library.file_place.restype = ctypes.c_void_p
    library.digest.restype = ctypes.c_uint32
    digests = {}
    for name in DIGESTS:
        file = (HERE / name).read_bytes()
        ctypes.memmove(library.file_place(), file, len(file))
        digests[name] = library.digest(len(file))
    assert digests == DIGESTS


def test_wasm32_imports_nothing_and_gives_the_kept_bits(tmp_path):
    build(tmp_path, "clang", "--no-default-config", "--target=wasm32", "-mbulk-memory")
    exports = ("--no-entry", "--export=digest", "--export=file_place")
    run("wasm-ld", *exports, "player.o", "digest.o", "-o", "digest.wasm", folder=tmp_path)
    printed = run("node", "-e", IN_NODE, tmp_path / "digest.wasm", *DIGESTS)
    assert [int(word) for word in printed.split()] == list(DIGESTS.values())
