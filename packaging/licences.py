"""Gathers the licences of what is compiled into welter or shipped with it, from the conda environment that had it."""

import argparse
import json
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

COMPILED_IN = {"cli11", "cpp-httplib", "eigen", "nanobind", "nlohmann_json", "tomlplusplus"}
THREE = Path(__file__).resolve().parents[1] / "viewer/node_modules/three"


def licence_files(prefix: Path, package: dict[str, Any]) -> list[Path]:
    """Those in the package as it was downloaded, if that is still there, or else those that it installed."""
    downloaded = Path(package.get("extracted_package_dir") or prefix) / "info/licenses"
    installed = [prefix / name for name in package["files"] if "licen" in name.lower() or "COPYING" in name]
    return [file for file in sorted(downloaded.rglob("*")) if file.is_file()] or [f for f in installed if f.is_file()]


def gather(folder: Path, libraries: Iterable[Path] = ()) -> None:
    """Writes a folder for each package, and a list of them all."""
    unknown = {library.resolve() for library in libraries}
    found: dict[str, tuple[str, list[Path]]] = {}
    for prefix in {Path(sys.base_prefix).resolve(), *(library.parents[1] for library in unknown)}:
        for record in prefix.glob("conda-meta/*.json"):
            package = json.loads(record.read_text())
            files = set(package.get("files", ()))
            own = {each for each in unknown if each.is_relative_to(prefix) and str(each.relative_to(prefix)) in files}
            unknown -= own
            if own or package["name"] in COMPILED_IN:
                found[package["name"]] = (f"{package['version']}: {package['license']}", licence_files(prefix, package))
    if THREE.exists():
        package = json.loads((THREE / "package.json").read_text())
        found["three"] = (f"{package['version']}: {package['license']}", [THREE / "LICENSE"])

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "README").write_text("".join(f"{name} {terms}\n" for name, (terms, _) in sorted(found.items())))
    for name, (_, texts) in found.items():
        (folder / name).mkdir(exist_ok=True)
        for i, file in enumerate(texts):
            is_taken = any(other.name == file.name for other in texts[:i])
            shutil.copyfile(file, folder / name / (f"{i}_{file.name}" if is_taken else file.name))
    missing = [each.name for each in unknown] + [name for name, (_, texts) in found.items() if not texts]
    if missing:
        print(f"warning: found no licence text for {', '.join(sorted(missing))}; add it to {folder}", file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    gather(parser.parse_args().folder)
