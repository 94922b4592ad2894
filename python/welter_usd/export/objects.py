"""Each kind of object as a prim that takes one sample after another."""

import numpy as np
from pxr import Gf

from welter_usd import names
from welter_usd import vocabulary as words
from welter_usd.export.primvars import Primvars
from welter_usd.export.specs import Prim, matrices
from welter_usd.wire import Message, Numbers

_LIST_TYPES = {"i": "int[]", "f": "float[]"}


class Looks:
    """Materials, which have only their names. They lie under the prim that a reference would take."""

    def __init__(self, top: Prim) -> None:
        self._top = top
        self._scope: Prim | None = None
        self._materials: dict[str, Prim] = {}

    def material(self, name: str) -> Prim:
        self._scope = self._scope or self._top.extra("Looks", "Scope")
        if name not in self._materials:
            self._materials[name] = self._scope.child(name, "Material")
        return self._materials[name]


class Object:
    type_name = ""
    kind = ""

    def __init__(self, prim: Prim, looks: Looks, unit: float) -> None:
        self.prim, self._looks, self._unit = prim, looks, unit
        self._primvars = Primvars(prim, self.kind)

    def add(self, sample: Message, code: float | None) -> int:
        """Gives the bytes that it added. `code` is None for the only sample."""
        self.prim.begin(code)
        self._put(sample)
        self._primvars.put(sample.get("attributes", []))
        return self.prim.end()

    def _put(self, sample: Message) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        self.prim.finish()


class Transform(Object):
    type_name, kind = "Xform", "transform"

    def _put(self, sample: Message) -> None:
        """One that moves comes in parts, since USD blends matrices number by number, which shrinks a turning wheel."""
        if "rotation" in sample:
            self.prim.put("xformOp:translate", "double3", sample["translation"])
            self.prim.put("xformOp:orient", "quatd", sample["rotation"])
        if "matrix" in sample or "xformOp:transform" in self.prim.tracks:
            matrix = matrices(sample["matrix"]) if "matrix" in sample else np.identity(4)
            self.prim.put("xformOp:transform", "matrix4d", matrix, absent=np.identity(4))

    def finish(self) -> None:
        super().finish()
        if ops := [name for name in self.prim.tracks if name.startswith("xformOp:")]:
            self.prim.fix("xformOpOrder", "token[]", ops)


class Points(Object):
    type_name, kind = "Points", "points"

    def _put(self, sample: Message) -> None:
        self._put_points(sample)
        if len(sample["ids"]):
            self.prim.put("ids", "int64[]", sample["ids"].view("l"))

    def _put_points(self, sample: Message) -> None:
        # USD uses velocities only if their samples are at the times of the points'.
        self.prim.put("points", "point3f[]", sample["positions"], always=True)
        if len(sample["velocities"]):
            self.prim.put("velocities", "vector3f[]", sample["velocities"], always=True)
        margin = 0.0
        for attribute in sample["attributes"] if self.kind != "mesh" else ():
            if attribute["name"] == "widths" and not isinstance(attribute["values"], list):
                margin = float(attribute["values"].max(initial=0)) / 2
        self.prim.put("extent", "float3[]", sample["extent"] + np.repeat(np.array([-margin, margin], "f"), 3))


class Curves(Points):
    type_name, kind = "BasisCurves", "curves"

    def _put(self, sample: Message) -> None:
        prim, counts = self.prim, sample["counts"]
        self._put_points(sample)
        prim.put("curveVertexCounts", "int[]", counts)
        if len(counts) and sample["type"] == words.VARIABLE_ORDER:
            prim.spec.typeName = "NurbsCurves"
            orders, knots = sample["orders"].astype("i"), sample["knots"].astype("d")
            starts = np.cumsum(counts + orders) - counts - orders
            prim.put("order", "int[]", orders)
            prim.put("knots", "double[]", knots)
            prim.put("ranges", "double2[]", np.column_stack([knots[starts + orders - 1], knots[starts + counts]]))
            if len(sample["weights"]):
                prim.put("pointWeights", "double[]", sample["weights"].astype("d"))
        elif len(counts):
            prim.fix("type", "token", "cubic" if sample["type"] == words.CUBIC else "linear")
            prim.fix("wrap", "token", "periodic" if sample["is_periodic"] else "nonperiodic")
            if sample["type"] == words.CUBIC:
                prim.fix("basis", "token", words.BASES[sample["basis"]] or "bspline")


class Mesh(Points):
    type_name, kind = "Mesh", "mesh"

    def __init__(self, prim: Prim, looks: Looks, unit: float) -> None:
        super().__init__(prim, looks, unit)
        self._subsets: dict[str, Prim] = {}
        self._materials: set[str] = set()
        self._previous: float | None = None
        #: Whether any sample has had faces that are more than the bounds of tetrahedra.
        self._is_surface = False

    def _put(self, sample: Message) -> None:
        prim = self.prim
        self._put_points(sample)
        prim.put("faceVertexCounts", "int[]", sample["face_sizes"])
        prim.put("faceVertexIndices", "int[]", sample["corners"])
        if "tetrahedra" in sample:
            prim.put("tetVertexIndices", "int4[]", sample["tetrahedra"])
            prim.put("surfaceFaceVertexIndices", "int3[]", sample["corners"])
        elif len(sample["corners"]):
            self._is_surface = True
        if rules := sample.get("subdivision"):
            schemes = {ours: theirs for theirs, ours in words.SCHEMES.items()}
            prim.fix("subdivisionScheme", "token", schemes.get(rules["scheme"], "catmullClark"))
            rule = words.ATTRIBUTE_BOUNDARIES[rules["attribute_boundary"] % 4]
            is_propagated = rule == "cornersPlus1" and rules["propagate_corners"]
            prim.put("faceVaryingLinearInterpolation", "token", "cornersPlus2" if is_propagated else rule)
            prim.put("interpolateBoundary", "token", words.BOUNDARIES[rules["boundary"] % 3])
            for name, dtype in words.SUBDIVISION_LISTS.items():
                if len(rules[name]):
                    prim.put(name, _LIST_TYPES[dtype], rules[name])
        self._put_face_sets({each["name"]: each["faces"] for each in sample["face_sets"]}, len(sample["face_sizes"]))

    def _put_face_sets(self, sets: dict[str, Numbers], face_count: int) -> None:
        """A set is a material's unless it overlaps one that is, which USD forbids."""
        nothing = np.zeros(0, "i")
        if sets.keys() - self._subsets.keys():
            is_taken = np.zeros(face_count, bool)
            for name in self._materials & sets.keys():
                is_taken[sets[name]] = True
            for name, faces in sets.items():
                if name not in self._subsets:
                    self._add_subset(name, is_material=not is_taken[faces].any())
                    is_taken[faces] |= name in self._materials
        for name, subset in self._subsets.items():
            subset.begin(self.prim.code)
            subset.put("indices", "int[]", sets.get(name, nothing), absent=nothing)
        self._previous = self.prim.code

    def _add_subset(self, name: str, *, is_material: bool) -> None:
        subset = self._subsets[name] = self.prim.extra(names.valid(name), "GeomSubset")
        if subset.spec.name != name:
            names.keep_original(subset.spec, name)
        subset.begin(self._previous)
        subset.fix("elementType", "token", "face")
        if is_material:
            self._materials.add(name)
            subset.fix("familyName", "token", "materialBind")
            subset.relate("material:binding", self._looks.material(name), "MaterialBindingAPI")
            self.prim.fix("subsetFamily:materialBind:familyType", "token", "nonOverlapping")

    def finish(self) -> None:
        super().finish()
        if "tetVertexIndices" in self.prim.tracks and not self._is_surface:
            self.prim.spec.typeName = "TetMesh"
            self.prim.remove("faceVertexCounts", "faceVertexIndices")
        else:
            self.prim.remove("tetVertexIndices", "surfaceFaceVertexIndices")
            self.prim.fix("subdivisionScheme", "token", "none")
        for subset in self._subsets.values():
            subset.finish()


class Camera(Object):
    type_name, kind = "Camera", "camera"

    def _put(self, sample: Message) -> None:
        for name in words.LENS:
            self.prim.put(name, "float", sample[name] / (100 * self._unit))
        self.prim.put("clippingRange", "float2", Gf.Vec2f(*sample["clippingRange"]))
        for name in ("fStop", "focusDistance"):
            self.prim.put(name, "float", float(sample[name]))
        for name in ("shutter:open", "shutter:close"):
            self.prim.put(name, "double", float(sample[name]))


#: In the order of KINDS.
CLASSES: tuple[type[Object], ...] = (Transform, Mesh, Points, Camera, Curves)
