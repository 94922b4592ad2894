"""The files from which a stage is composed."""

import os
from collections.abc import Iterator
from pathlib import Path

from pxr import Ar, Sdf, Usd

from welter_usd.session import BadInput


def clip_files(prim: Usd.Prim) -> Iterator[Sdf.AssetPath]:
    """The value clips that a prim names. USD would only warn of a missing one, and not before it is needed."""
    if not prim.HasAuthoredMetadata("clips"):
        return
    api = Usd.ClipsAPI(prim)
    for name in api.GetClips():
        for asset in [*api.ComputeClipAssetPaths(name), api.GetClipManifestAssetPath(name)]:
            if asset.path and not asset.resolvedPath:
                raise BadInput(f"{prim.GetPath()} lacks its value clip {asset.path}; restore it, or mend the path")
            if asset.path:
                yield asset


def clip_gaps(prim: Usd.Prim) -> Iterator[str]:
    """Each template of value clips that finds fewer files than it has frames, which USD allows in silence."""
    if not prim.HasAuthoredMetadata("clips"):
        return
    api = Usd.ClipsAPI(prim)
    for name, keys in api.GetClips().items():
        start, end, stride = (keys.get("template" + key, 0) for key in ("StartTime", "EndTime", "Stride"))
        if "templateAssetPath" in keys and "assetPaths" not in keys and stride > 0:
            found, wanted = len(api.ComputeClipAssetPaths(name)), (end - start) / stride + 1
            if found + 1 <= wanted + 1e-6:
                yield f"{prim.GetPath()} finds {found} of the {wanted + 1e-6:.0f} files of {keys['templateAssetPath']}"


def _file_of(path: str) -> str:
    """What lies in a package is in the package's file."""
    return os.path.normpath(str(Ar.SplitPackageRelativePathOuter(path)[0]))


def side_files(stage: Usd.Stage) -> list[str]:
    """All but the root's. One is relative to the root's folder only if it would be found there in a copy."""
    root = _file_of(stage.GetRootLayer().realPath)
    files = {_file_of(layer.realPath) for layer in stage.GetUsedLayers() if layer.realPath}
    beside = {root}
    layers = {_file_of(each.realPath): each for each in stage.GetUsedLayers() if each.realPath}
    waiting = [root]
    while waiting:
        file = waiting.pop()
        for name in layers[file].GetCompositionAssetDependencies() if file in layers else ():
            other = _file_of(str(Path(file).parent / Sdf.Layer.SplitIdentifier(name)[0]))
            if not name.startswith("/") and other in files and other not in beside:
                beside.add(other)
                waiting.append(other)
    for top in (stage.GetPseudoRoot(), *stage.GetPrototypes()):
        for prim in Usd.PrimRange(top, Usd.PrimIsActive):
            for asset in clip_files(prim):
                file = _file_of(asset.resolvedPath)
                files.add(file)
                is_named_whole = asset.path.startswith("/") and not _has_relative_template(prim)
                if not is_named_whole:
                    beside.add(file)
    # A resolver's layers may be no files at all.
    others = sorted(file for file in files - {root} if Path(file).is_file())
    return [os.path.relpath(file, Path(root).parent) if file in beside else file for file in others]


def _has_relative_template(prim: Usd.Prim) -> bool:
    templates = [each.get("templateAssetPath", "/") for each in Usd.ClipsAPI(prim).GetClips().values()]
    return not all(template.startswith("/") for template in templates)
