"""One file, written as its samples come."""

from collections import Counter, defaultdict
from pathlib import Path

from pxr import Sdf

from welter_usd import names, wire
from welter_usd.export.figures import Figure, Prototype
from welter_usd.export.objects import CLASSES, Looks, Object
from welter_usd.export.specs import Prim, Track
from welter_usd.wire import Message

#: Samples wait in memory until they come to so many bytes. A binary file then takes them at its end, and lets them go.
MOST_WAITING = 128 << 20


class Writer:
    def __init__(self, request: Message) -> None:
        self._draft = Path(request["draft"])
        self._layer = Sdf.Layer.CreateNew(str(self._draft.with_suffix(".usdc")))
        self._waiting = 0
        #: In welter's order.
        self._items: list[Object | Figure] = []
        root = self._layer.pseudoRoot
        root.SetInfo("metersPerUnit", float(request["unit"]))
        root.SetInfo("upAxis", request["up"].upper())
        self._layer.framesPerSecond = self._layer.timeCodesPerSecond = request["rate"]
        self._layer.customLayerData = {"creator": request["creator"]}
        if request["range"] is not None:
            self._layer.startTimeCode, self._layer.endTimeCode = request["range"]
        with Sdf.ChangeBlock():
            self._add_tree(request)

    def _add_tree(self, request: Message) -> None:
        entries = request["objects"]
        wanted = defaultdict(list)
        for entry in entries:
            wanted[entry["parent"]].append(entry["name"])
        tops = names.Siblings(wanted[-1])
        prims: list[Prim] = []
        top_of: list[int] = []
        looks: dict[int, Looks] = {}
        for i, entry in enumerate(entries):
            kind, parent, name = CLASSES[entry["kind"]], entry["parent"], entry["name"]
            if parent < 0:
                prims.append(Prim(self._layer, tops.claim(name), kind.type_name, name, wanted[i]))
                looks[i] = Looks(prims[i])
            else:
                prims.append(prims[parent].child(name, kind.type_name, wanted[i]))
            top_of.append(i if parent < 0 else top_of[parent])
            self._items.append(kind(prims[i], looks[top_of[i]], request["unit"]))
            if entry["switches"]:
                self._add_visibility(prims[i], entry["switches"])
        # With nothing to name, the file would not pass for a sound one.
        prims = prims or [Prim(self._layer, "empty", "Xform")]
        self._layer.defaultPrim = prims[Counter(top_of or [0]).most_common(1)[0][0]].spec.name
        if not request["figures"]:
            return
        folder = Prim(self._layer, tops.spare("Prototypes"), "Scope")
        folder.spec.specifier = Sdf.SpecifierClass
        # A model that is both an agent and a part of one comes twice.
        keys = [wire.encoded(outfit) for outfit in request["outfits"]]
        outfits = dict(zip(keys, request["outfits"], strict=True))
        prototypes = {key: Prototype(outfit, folder) for key, outfit in outfits.items()}
        animations: dict[int, Prim] = {}
        for own, outfit, size in request["figures"]:
            if (top := top_of[own]) not in animations:
                animations[top] = prims[top].extra("Animations", "Scope")
            self._items.append(Figure(prims[own], prototypes[keys[outfit]], animations[top], size))

    @staticmethod
    def _add_visibility(prim: Prim, switches: list[tuple[float, bool]]) -> None:
        track = Track(prim.spec, "visibility", "token")
        for code, is_shown in switches:
            track.put("inherited" if is_shown else "invisible", code)
        track.finish()

    def add_samples(self, request: Message) -> None:
        with Sdf.ChangeBlock():
            for index, sample in zip(request["items"], request["samples"], strict=True):
                self._waiting += self._items[index].add(sample, request["code"])
        if self._waiting > MOST_WAITING:
            self._save()

    def _save(self) -> None:
        if not self._layer.Save():
            raise RuntimeError("could not be written")
        self._waiting = 0

    def finish(self) -> None:
        with Sdf.ChangeBlock():
            for item in self._items:
                item.finish()
        self._save()
        if self._draft.suffix != ".usda":
            self._draft.with_suffix(".usdc").rename(self._draft)
        elif not self._layer.Export(str(self._draft)):
            raise RuntimeError("could not be written")
