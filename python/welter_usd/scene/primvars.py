"""Primvars as welter's attributes. Whether their sizes suit their shapes is judged there."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pxr import Sdf, Usd, UsdGeom

from welter_usd import names
from welter_usd.scene.clocks import codes_of
from welter_usd.vocabulary import INTERPOLATIONS, MEANINGS, OBJECT, POINT, PRIMVARS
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
        value, type_name = self.values.Get(code), self.values.GetTypeName()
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
        indices = self.indices.Get(code) if self.indices else None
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


def constant_primvars(primvars: list[Primvar], code: float) -> list[Message]:
    samples = (primvar.sample(code, "mesh") for primvar in primvars)
    return [sample for sample in samples if sample is not None and sample["scope"] == OBJECT]


def reordered(attribute: Message, order: Numbers, count: int) -> Message:
    """With element `order[i]` in place i, if it has `count` of them."""
    if attribute["indices"] is not None:
        return attribute | {"indices": attribute["indices"][order]} if len(attribute["indices"]) == count else attribute
    values = attribute["values"]
    if np.size(values) != count * attribute["width"]:
        return attribute
    if isinstance(values, list):
        return attribute | {"indices": order.astype(np.uint32)}
    return attribute | {"values": values.reshape(count, attribute["width"])[order]}
