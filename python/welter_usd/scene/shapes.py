"""Meshes, points, curves and cameras, each sampled at any time code."""

from typing import Any

import numpy as np
from pxr import Usd, UsdGeom, UsdShade

from welter_usd import gprims, names
from welter_usd import vocabulary as words
from welter_usd.scene.clocks import NO_CODES, codes_of, ever_differs, united
from welter_usd.scene.primvars import Primvar, primvars_of, reordered
from welter_usd.scene.skeletons import Binding
from welter_usd.stage import value_at
from welter_usd.wire import Message, Numbers

STILL, VALUES, TOPOLOGY = range(3)


class Shape:
    kind = "points"
    #: The attribute that has its positions.
    positions = "points"
    #: Those that make its topology, and those that tell how it is joined or drawn.
    topology: tuple[str, ...] = ("ids",)
    rules: tuple[str, ...] = ()

    def __init__(self, prim: Usd.Prim, binding: Binding | None = None) -> None:
        self.prim, self.binding = prim, binding
        self.primvars = self._primvars()
        own = codes_of(prim.GetAttribute(name) for name in (self.positions, "velocities"))
        rules = codes_of([*(prim.GetAttribute(name) for name in self.rules), *self._other_rules()])
        topology = [prim.GetAttribute(name) for name in self.topology]
        is_unsteady = any(map(ever_differs, topology)) or ever_differs(prim.GetAttribute(self.positions), in_size=True)
        lists = [own, rules, *(each.codes for each in self.primvars), codes_of(topology) if is_unsteady else NO_CODES]
        self.codes = united(lists)
        #: Whether welter skins it, and so is given it at rest.
        self.is_plain = binding is not None and isinstance(self, Mesh) and not len(self.codes) and binding.is_plain()
        if binding is not None and not self.is_plain:
            self.codes = united([self.codes, binding.codes()])
        self.change = TOPOLOGY if is_unsteady else VALUES if len(self.codes) else STILL
        self._has_steady_rules = not len(rules)

    def _primvars(self) -> list[Primvar]:
        return primvars_of(self.prim)

    def _other_rules(self) -> list[Usd.Attribute]:
        return []

    def _value(self, name: str, code: float) -> Any:
        return value_at(self.prim.GetAttribute(name), code)

    def _array(self, name: str, code: float, dtype: str) -> Numbers:
        value = self._value(name, code)
        return np.zeros(0, dtype) if value is None else np.asarray(value).astype(dtype, copy=False)

    def _points(self, code: float) -> Numbers:
        return self._array(self.positions, code, "f").reshape(-1, 3)

    def _complete(self, sample: Message, code: float, *, is_whole: bool) -> None:
        """Adds what its kind has, or if it is not to be whole only puts the rest in order."""
        if is_whole:
            sample["ids"] = self._array("ids", code, "L")

    def sample(self, code: float, *, is_whole: bool, is_posed: bool = True) -> Message:
        """One that is not whole leaves out the topology, and has only the name of an attribute that never changes."""
        is_whole = is_whole or not self._has_steady_rules
        positions, velocities = self._points(code), self._array("velocities", code, "f").reshape(-1, 3)
        primvars = self.primvars
        if self.binding is not None:
            velocities = velocities[:0]
        if self.binding is not None and is_posed and not self.is_plain:
            positions = self.binding.deformed(positions, code)
            primvars = [each for each in primvars if each.name != "N"]
        attributes = (p.sample(code, self.kind) if is_whole or len(p.codes) else {"name": p.name} for p in primvars)
        sample = {
            "is_whole": is_whole,
            "positions": positions,
            "velocities": velocities if len(velocities) == len(positions) else None,
            "attributes": [each for each in attributes if each is not None],
        }
        self._complete(sample, code, is_whole=is_whole)
        return sample

    def skin(self) -> Message:
        assert self.binding is not None
        rest = self.sample(self.codes[0] if len(self.codes) else 0, is_whole=True, is_posed=False)
        return self.binding.linear_skin(len(rest["positions"])) | {"mesh": rest}


def _reorder(sample: Message, scope: int, order: Numbers, count: int) -> None:
    sample["attributes"] = [reordered(a, order, count) if a.get("scope") == scope else a for a in sample["attributes"]]


class BareInstancer(Shape):
    """A PointInstancer with nothing to draw, as the points of a layout."""

    positions = "positions"

    def _primvars(self) -> list[Primvar]:
        own = {"orient": "orientations", "scales": "scales", "prototype": "protoIndices"}
        attributes = {name: self.prim.GetAttribute(theirs) for name, theirs in own.items()}
        more = [Primvar(name, each, None, "vertex") for name, each in attributes.items() if each.HasAuthoredValue()]
        return [each for each in primvars_of(self.prim) if each.name not in own] + more


def _material_of(prim: Usd.Prim) -> Usd.Prim | None:
    material = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0]
    return material.GetPrim() if material else None


class Mesh(Shape):
    kind = "mesh"
    topology: tuple[str, ...] = ("faceVertexCounts", "faceVertexIndices")
    rules: tuple[str, ...] = tuple(words.SUBDIVISION_LISTS)

    def _subsets(self) -> list[UsdGeom.Subset]:
        children = self.prim.GetFilteredChildren(Usd.TraverseInstanceProxies(Usd.PrimIsActive))
        subsets = [UsdGeom.Subset(child) for child in children if child.IsA(UsdGeom.Subset)]
        return [subset for subset in subsets if subset.GetElementTypeAttr().Get() == "face"]

    def _other_rules(self) -> list[Usd.Attribute]:
        return [subset.GetIndicesAttr() for subset in self._subsets()]

    def _face_sets(self, code: float, count: int) -> list[Message]:
        """Each is called as its material is. The mesh's own material has the faces that have no other."""
        whole, is_bare = _material_of(self.prim), np.ones(count, bool)
        sets: dict[str, Numbers] = {}

        def add(prim: Usd.Prim, faces: Numbers) -> None:
            name = names.original(prim)
            sets[name] = np.union1d(sets[name], faces) if name in sets else faces

        for subset in self._subsets():
            faces = np.asarray(value_at(subset.GetIndicesAttr(), code) or [], np.int32)
            faces, material = faces[(faces >= 0) & (faces < count)], _material_of(subset.GetPrim())
            if material is not None and (material != whole or subset.GetFamilyNameAttr().Get() == "materialBind"):
                is_bare[faces] = False
                add(material, faces)
            else:
                add(subset.GetPrim(), faces)
        if whole is not None and is_bare.any():
            add(whole, np.flatnonzero(is_bare).astype(np.int32))
        return [{"name": name, "faces": faces} for name, faces in sets.items()]

    def _subdivision(self, code: float) -> Message | None:
        scheme = words.SCHEMES.get(self._value("subdivisionScheme", code))
        if scheme is None:
            return None
        boundary, rule = self._value("interpolateBoundary", code), self._value("faceVaryingLinearInterpolation", code)
        return {
            "scheme": scheme,
            "boundary": words.BOUNDARIES.index(boundary) if boundary in words.BOUNDARIES else 1,
            "attribute_boundary": words.ATTRIBUTE_BOUNDARIES.index(rule) if rule in words.ATTRIBUTE_BOUNDARIES else 1,
            "propagate_corners": int(rule == "cornersPlus2"),
        } | {name: self._array(name, code, dtype) for name, dtype in words.SUBDIVISION_LISTS.items()}

    def _complete(self, sample: Message, code: float, *, is_whole: bool) -> None:
        is_left_handed = self._value("orientation", code) == "leftHanded"
        if not is_whole and not is_left_handed:
            return
        sizes, corners = self._array("faceVertexCounts", code, "i"), self._array("faceVertexIndices", code, "i")
        if len(sample["positions"]) == 0:
            sizes, corners = sizes[:0], corners[:0]
        if is_left_handed and sizes.sum() == len(corners):
            order = np.repeat(2 * np.cumsum(sizes) - sizes - 1, sizes) - np.arange(len(corners))
            corners = corners[order]
            _reorder(sample, words.CORNER, order, len(order))
        if is_whole:
            sample |= {"face_sizes": sizes, "corners": corners, "subdivision": self._subdivision(code)}
            sample["face_sets"] = self._face_sets(code, len(sizes))


class Gprim(Mesh):
    topology = ()
    rules = ("size", "radius", "height", "width", "length", "radiusTop", "radiusBottom")

    def _points(self, code: float) -> Numbers:
        return gprims.polygons_of(self.prim, code).points.astype("f")

    def _complete(self, sample: Message, code: float, *, is_whole: bool) -> None:
        if is_whole:
            _, sizes, corners = gprims.polygons_of(self.prim, code)
            sample |= {"face_sizes": sizes, "corners": corners, "face_sets": self._face_sets(code, len(sizes))}


class TetMesh(Shape):
    kind = "mesh"
    topology = ("tetVertexIndices",)

    def _complete(self, sample: Message, code: float, *, is_whole: bool) -> None:
        if is_whole:
            sample["tetrahedra"] = self._array("tetVertexIndices", code, "I")


class BasisCurves(Shape):
    kind = "curves"
    topology = ("curveVertexCounts",)

    def _complete(self, sample: Message, code: float, *, is_whole: bool) -> None:
        counts, wrap = self._array("curveVertexCounts", code, "i"), self._value("wrap", code)
        is_cubic, basis = self._value("type", code) == "cubic", self._value("basis", code)
        if len(sample["positions"]) == 0:
            counts = counts[:0]
        is_sound = counts.sum() == len(sample["positions"]) and (counts > 1).all()
        if is_cubic and wrap == "pinned" and basis != "bezier" and is_sound:
            counts = _pin(sample, counts)
        if is_whole:
            sample |= {"counts": counts, "type": words.CUBIC if is_cubic else words.LINEAR}
            sample["basis"] = words.BASES.index(basis) if is_cubic and basis in words.BASES else 0
            sample["is_periodic"] = wrap == "periodic"


def _pin(sample: Message, counts: Numbers) -> Numbers:
    """Adds the phantom point beyond each end that makes a curve reach it."""
    last = np.cumsum(counts) - 1
    first, total = last - counts + 1, int(counts.sum())
    order = np.sort(np.concatenate([np.arange(total), first, last]))
    shifts = 2 * np.arange(len(counts))
    for key in ("positions", "velocities"):
        if (old := sample[key]) is not None:
            sample[key] = old[order]
            sample[key][first + shifts] = 2 * old[first] - old[first + 1]
            sample[key][last + shifts + 2] = 2 * old[last] - old[last - 1]
    _reorder(sample, words.POINT, order, total)
    return counts + 2


class NurbsCurves(Shape):
    kind = "curves"
    topology = ("curveVertexCounts", "order")
    rules = ("knots", "pointWeights")

    def _complete(self, sample: Message, code: float, *, is_whole: bool) -> None:
        if is_whole:
            sample |= {"counts": self._array("curveVertexCounts", code, "i"), "orders": self._array("order", code, "B")}
            sample |= {"knots": self._array("knots", code, "f"), "weights": self._array("pointWeights", code, "f")}
            sample |= {"type": words.VARIABLE_ORDER, "basis": 0, "is_periodic": False}


class Camera(Shape):
    kind = "camera"
    topology = ()
    rules = (*words.LENS, "clippingRange", "fStop", "focusDistance", "shutter:open", "shutter:close")

    def sample(self, code: float, *, is_whole: bool, is_posed: bool = True) -> Message:
        values = {name: self._value(name, code) for name in self.rules}
        # Many programs write millimetres whatever the unit, which shows in a film back of no real size.
        tenth = 100 * UsdGeom.GetStageMetersPerUnit(self.prim.GetStage())
        is_ours = str(self.prim.GetStage().GetRootLayer().customLayerData.get("creator")).startswith("welter ")
        factor = tenth if is_ours or 2 <= values["horizontalAperture"] * tenth <= 150 else 1
        return (
            values
            | {name: values[name] * factor for name in words.LENS}
            | {"clippingRange": [*values["clippingRange"]]}
        )


def class_of(prim: Usd.Prim) -> type[Shape] | None:
    if prim.GetTypeName() in gprims.SIZES:
        return Gprim
    schemas = {"Mesh": Mesh, "Points": Shape, "TetMesh": TetMesh, "Camera": Camera}
    for name, kind in (schemas | {"BasisCurves": BasisCurves, "NurbsCurves": NurbsCurves}).items():
        if prim.IsA(getattr(UsdGeom, name)):
            return kind
    return None
