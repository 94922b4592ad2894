"""Primvars as welter's attributes. Whether their sizes suit their shapes is judged there."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pxr import Sdf, Usd, UsdGeom

from welter_usd import names
from welter_usd.scene.clocks import codes_of, united
from welter_usd.scene.tracks import Instances
from welter_usd.stage import value_at
from welter_usd.vocabulary import INTERPOLATIONS, MEANINGS, POINT, PRIMVARS
from welter_usd.wire import Message, Numbers

_TEXT = (Sdf.ValueTypeNames.String, Sdf.ValueTypeNames.Token, Sdf.ValueTypeNames.Asset)
#: NumPy's types for numbers, and the ones that welter holds them in.
_HELD = {"e": "f", "f": "f", "d": "d", "?": "i", "B": "i", "i": "i", "I": "l", "l": "l", "L": "l", "q": "l", "Q": "l"}


@dataclass
class Primvar:
    name: str
    values: Usd.Attribute
    indices: Usd.Attribute | None
    interpolation: str
    element_size: int = 1

    def __post_init__(self) -> None:
        self.codes = codes_of([self.values, self.indices])

    def meaning(self) -> int:
        kind = self.values.GetTypeName()
        spelled = str(kind.scalarType)
        role = "Quaternion" if spelled.startswith("quat") else "Matrix" if spelled.startswith("matrix") else kind.role
        role = {"uv": "TextureCoordinate", "N": "Normal", "Cd": "Color"}.get(self.name, role)
        return MEANINGS.index(role) if role in MEANINGS and self.element_size == 1 else 0

    def sample(self, code: float, kind: str) -> Message | None:
        value, type_name = value_at(self.values, code), self.values.GetTypeName()
        if value is None:
            return None
        items: Any = value if type_name.isArray else [value]
        width = 1
        if type_name.scalarType in _TEXT:
            items = [item.path if isinstance(item, Sdf.AssetPath) else item for item in items]
        else:
            items = np.asarray(value if type_name.isArray else type_name.arrayType.type.pythonClass(items))
            if items.dtype.char not in _HELD:
                return None
            width = int(np.prod(items.shape[1:]))
            items = items.astype(_HELD[items.dtype.char], copy=False)
            if MEANINGS[self.meaning()] == "Quaternion":
                items = np.roll(items, 1, axis=1)
        scopes = INTERPOLATIONS[kind]
        indices = value_at(self.indices, code)
        if indices is not None and len(indices) == 0 and len(items) > 0:
            indices = None
        return {
            "name": self.name,
            "scope": scopes.index(self.interpolation) if self.interpolation in scopes else POINT,
            "meaning": self.meaning(),
            "width": width * self.element_size,
            "values": items,
            "indices": None if indices is None else np.asarray(indices).astype(np.uint32),
        }


def primvars_of(prim: Usd.Prim) -> list[Primvar]:
    """Its own, with the normals and widths that are attributes of its schema."""
    found: dict[str, Primvar] = {}
    for each in UsdGeom.PrimvarsAPI(prim).GetPrimvarsWithAuthoredValues():
        name = each.GetPrimvarName()
        if not name.startswith("skel:") and each.GetTypeName().arrayType:
            name = names.original(each.GetAttr(), PRIMVARS.get(name, name))
            indices = each.GetIndicesAttr() if each.IsIndexed() else None
            found[name] = Primvar(name, each.GetAttr(), indices, each.GetInterpolation(), max(each.GetElementSize(), 1))
    for name, ours in (("normals", "N"), ("widths", "widths")):
        attribute = prim.GetAttribute(name)
        if ours not in found and attribute and attribute.HasAuthoredValue():
            found[ours] = Primvar(ours, attribute, None, attribute.GetMetadata("interpolation") or "vertex")
    # Not every program calls its main texture coordinates "st".
    if "uv" not in found:
        for primvar in found.values():
            if str(primvar.values.GetTypeName()).startswith("texCoord2") and primvar.interpolation != "constant":
                primvar.name = "uv"
                break
    return list(found.values())


class Holder:
    """The constant primvars of a transform or a camera."""

    #: How many instances share it, each with an element of every attribute.
    count = 0

    def __init__(self, primvars: list[Primvar]) -> None:
        self._primvars = primvars
        self.codes = united(each.codes for each in primvars)

    def sample(self, code: float) -> list[Message]:
        samples = (primvar.sample(code, "mesh") for primvar in self._primvars)
        return [sample for sample in samples if sample is not None]


class InstanceHolder(Holder):
    """The primvars that a PointInstancer has for each instance, in the order of its track."""

    def __init__(self, primvars: list[Primvar], instances: Instances) -> None:
        super().__init__(primvars)
        self._instances, self.count = instances, len(instances.ids)
        if not instances.is_steady:
            self.codes = united([self.codes, instances.track.codes])

    def sample(self, code: float) -> list[Message]:
        slots = self._instances.slots_at(code)
        # One that is absent is hidden, and borrows the first element.
        order = np.zeros(self.count, int)
        order[slots] = np.arange(len(slots))
        fitting = [each for each in super().sample(code) if _has_count(each, len(slots))] if len(slots) else []
        return [reordered(each, order, len(slots)) | {"scope": POINT} for each in fitting]


def _has_count(attribute: Message, count: int) -> bool:
    if attribute["indices"] is not None:
        return len(attribute["indices"]) == count
    return bool(np.size(attribute["values"]) == count * attribute["width"])


def reordered(attribute: Message, order: Numbers, count: int) -> Message:
    """With element `order[i]` in place i, if it has `count` of them."""
    if not _has_count(attribute, count):
        return attribute
    if attribute["indices"] is not None:
        return attribute | {"indices": attribute["indices"][order]}
    values = attribute["values"]
    if isinstance(values, list):
        return attribute | {"indices": order.astype(np.uint32)}
    return attribute | {"values": values.reshape(count, attribute["width"])[order]}
