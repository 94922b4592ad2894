"""Gives installed binaries their own copies of the shared libraries that the system lacks, for `cmake --install`.

The copies get names of their own, since a process that imports the module may hold older libraries of the usual ones.
"""

import argparse
import os
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import licences

SYSTEM_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64")
# A process must have only one unwinder.
SYSTEM_LIBRARIES = ("libgcc_s.so.1",)

SHT_DYNSYM, STB_WEAK, STB_GNU_UNIQUE = 11, 2, 10


def needed_libraries(binary: Path) -> dict[str, Path]:
    """By the names that they are asked for, with those that they need in turn."""
    listing = subprocess.run(["ldd", binary], check=True, stdout=subprocess.PIPE, text=True).stdout
    if "not found" in listing:
        sys.exit(f"error: {binary} lacks a library; build it again\n{listing}")
    found = {name: Path(path).resolve() for name, path in re.findall(r"^\s*(\S+) => (.+) \(0x", listing, re.MULTILINE)}
    return {
        name: path
        for name, path in found.items()
        if name not in SYSTEM_LIBRARIES and not any(map(path.is_relative_to, SYSTEM_FOLDERS))
    }


def own_name(name: str) -> str:
    return name.replace(".so", "-welter.so", 1)


def unshare_symbols(elf: bytearray) -> None:
    """Makes unique symbols weak. The loader would share those with another libstdc++, and mix up the two's locales."""
    (table,) = struct.unpack_from("<Q", elf, 0x28)
    entry_size, count = struct.unpack_from("<HH", elf, 0x3A)
    for header in range(table, table + entry_size * count, entry_size):
        kind, start, size, symbol_size = struct.unpack_from("<4xI16xQQ16xQ", elf, header)
        for info in range(start + 4, start + size, symbol_size) if kind == SHT_DYNSYM else ():
            if elf[info] >> 4 == STB_GNU_UNIQUE:
                elf[info] = STB_WEAK << 4 | elf[info] & 15


def copy_library(source: Path, target: Path, strip: str) -> None:
    elf = bytearray(source.read_bytes())
    unshare_symbols(elf)
    # conda writes an environment's path into libraries that have data files, none of which welter uses.
    prefix = os.fsencode(source.parents[1])
    if (source.parents[1] / "conda-meta").is_dir() and len(prefix) >= len(b"/usr"):
        elf = elf.replace(prefix, b"/usr".ljust(len(prefix), b"/"))
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    target.write_bytes(elf)
    if strip:
        subprocess.run([strip, "--strip-unneeded", target], check=True)


def patch(file: Path, *options: str) -> None:
    program = shutil.which("patchelf", path=os.pathsep.join([f"{sys.base_prefix}/bin", *os.get_exec_path()]))
    if program is None:
        sys.exit("error: patchelf is needed to install welter with its libraries; install it")
    subprocess.run([program, *options, file], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", nargs=2, type=Path, action="append", metavar=("BUILT", "INSTALLED"), required=True)
    parser.add_argument("--libraries", type=Path, required=True, help="the folder for the copies")
    parser.add_argument("--licences", type=Path, required=True, help="the folder for their licences")
    parser.add_argument("--strip", default="", help="the program that strips them")
    arguments = parser.parse_args()

    sources = {name: path for built, _ in arguments.binary for name, path in needed_libraries(built).items()}
    copies = [arguments.libraries / own_name(name) for name in sources]
    for source, copy in zip(sources.values(), copies, strict=True):
        copy_library(source, copy, arguments.strip)
        patch(copy, "--set-soname", copy.name)
    renames = [word for name in sources for word in ("--replace-needed", name, own_name(name))]
    for file in [*copies, *(installed for _, installed in arguments.binary)] if sources else ():
        patch(file, "--set-rpath", f"$ORIGIN/{os.path.relpath(arguments.libraries, file.parent)}")
        patch(file, *renames)
    licences.gather(arguments.licences, sources.values())


if __name__ == "__main__":
    main()
