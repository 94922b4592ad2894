"""Puts a sample of a shape into a Blender mesh. Points are its vertices, and curves its edges."""

import zlib
from typing import Any

import numpy as np

from .arrays import Arrays, Moment
from .objects import material, set_polygons, shade_smooth

DOMAINS = {"point": "POINT", "face": "FACE", "corner": "CORNER"}
# By width: Blender's type, and the name of its values.
TYPES = {1: ("FLOAT", "value"), 2: ("FLOAT2", "vector"), 3: ("FLOAT_VECTOR", "vector"), 4: ("FLOAT_COLOR", "color")}
# Metres, where points or curves have no widths.
USUAL_WIDTH = 0.02


class Sample:
    def __init__(self, arrays: Arrays, index: int, moment: Moment) -> None:
        self._arrays, self._index, self._moment = arrays, index, moment
        self._kind = arrays.kinds[index]
        self._sizes: Any = None

    def write_to(self, mesh: Any) -> None:
        """Redoes only what differs from the sample that the mesh holds."""
        layout, values = self._stamp("face_sizes", "corners", "counts", "face_sets/"), self._stamp("attributes/")
        motion = f"{self._stamp('positions', 'velocities')} {self._moment.weight if self._blends() else 0}"
        if list(mesh.get("welter", ())) == [layout, values, motion]:
            return
        old_layout, old_values, _ = mesh.get("welter", ("", "", ""))
        positions = self._field("positions")
        if self._blends():
            later = self._arrays.field(self._index, "positions", self._moment.after)
            positions = positions + (later - positions) * self._moment.weight
        self._sizes = self._field("face_sizes")
        is_new = layout != old_layout or len(positions) != len(mesh.vertices)
        if is_new:
            self._build(mesh, positions)
        else:
            mesh.vertices.foreach_set("co", positions.astype(np.float32).ravel())
        if is_new or values != old_values:
            self._set_attributes(mesh)
        if (velocities := self._field("velocities")) is not None:
            _set_attribute(mesh, "velocity", "POINT", velocities)
        mesh["welter"] = [layout, values, motion]
        mesh.update()

    def _field(self, name: str) -> Any:
        return self._arrays.field(self._index, name, self._moment.before)

    def _blends(self) -> bool:
        return self._moment.weight > 0 and self._arrays.changes[self._index] == "values"

    def _stamp(self, *groups: str) -> str:
        """Stands for the content of some fields, since a file holds equal arrays once."""
        names = [name for group in groups for name in self._arrays.names(self._index, group)]
        return ",".join(str(self._arrays.track(self._index, name)[self._moment.before]) for name in names) + ";"

    def _of_polygons(self, values: Any, scope: str) -> Any:
        """Without the elements of faces that have under three corners, which Blender cannot hold."""
        if scope == "point" or (self._sizes >= 3).all():
            return values
        return values[self._sizes >= 3 if scope == "face" else np.repeat(self._sizes >= 3, self._sizes)]

    def _build(self, mesh: Any, positions: Any) -> None:
        if self._kind == "mesh":
            corners = self._of_polygons(self._field("corners"), "corner")
            set_polygons(mesh, positions, self._of_polygons(self._sizes, "face"), corners)
            shade_smooth(mesh)
            self._set_materials(mesh)
        else:
            set_polygons(mesh, positions, edges=self._edges() if self._kind == "curves" else ())

    def _edges(self) -> Any:
        counts = self._field("counts")
        counts = counts[counts > 0]
        ends = np.cumsum(counts) - 1
        starts = np.delete(np.arange(counts.sum()), ends)
        closing = np.column_stack([ends, ends + 1 - counts])[(counts > 2) & self._field("periodic")]
        return np.concatenate([np.column_stack([starts, starts + 1]), closing])

    def _set_materials(self, mesh: Any) -> None:
        """A slot for the faces that are in no set, and one for each set."""
        sets = self._arrays.names(self._index, "face_sets/")
        if not mesh.materials:
            has_color = any(self._field(f"attributes/{scope}/Cd") is not None for scope in DOMAINS)
            for name in (self._arrays.paths[self._index], *sets):
                mesh.materials.append(material(name.rpartition("/")[2], attribute="Cd" if has_color else ""))
        slots = np.zeros(len(self._sizes), np.int32)
        for slot, name in enumerate(sets, 1):
            if (faces := self._field(name)) is not None:
                slots[faces] = slot
        mesh.polygons.foreach_set("material_index", self._of_polygons(slots, "face"))

    def _set_attributes(self, mesh: Any) -> None:
        widths = np.full((len(mesh.vertices), 1), USUAL_WIDTH)
        for key in self._arrays.names(self._index, "attributes/"):
            _, scope, name = key.split("/", 2)
            values = self._field(key)
            if values is None or values.dtype.kind == "U" or len(values) == 0:
                continue
            if scope == "curve":
                scope, values = "point", np.repeat(values, self._field("counts"), axis=0)
            if name == "widths" and scope in ("point", "object"):
                widths[:] = values[:, :1] if scope == "point" else values[0, 0]
            elif scope == "point" or (scope in DOMAINS and self._kind == "mesh"):
                self._set_numbers(mesh, name, scope, self._of_polygons(values, scope))
        if self._kind != "mesh":
            _set_attribute(mesh, "radius", "POINT", widths / 2)

    def _set_numbers(self, mesh: Any, name: str, scope: str, values: Any) -> None:
        if name == "uv" and scope != "face" and len(mesh.loops) > 0 and values.shape[1] >= 2:
            if scope == "point":
                values = values[self._of_polygons(self._field("corners"), "corner")]
            layer = mesh.uv_layers.get("uv") or mesh.uv_layers.new(name="uv")
            layer.data.foreach_set("uv", values[:, :2].astype(np.float32).ravel())
        elif name == "Cd" and values.shape[1] == 3:
            _set_attribute(mesh, name, DOMAINS[scope], np.column_stack([values, np.ones(len(values))]))
        elif name != "N" and values.shape[1] in TYPES:
            _set_attribute(mesh, name, DOMAINS[scope], values)


def _set_attribute(mesh: Any, name: str, domain: str, values: Any) -> None:
    kind, member = TYPES[values.shape[1]]
    # Blender cuts long names short, and keeps some for itself.
    if len(name.encode()) > 60 or name.startswith(".") or name in ("position", "material_index", "shade_smooth", "id"):
        name = f"welter_{name.encode()[:40].decode(errors='ignore')}_{zlib.crc32(name.encode()):x}"
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, domain)
    if (attribute.data_type, attribute.domain) == (kind, domain):
        attribute.data.foreach_set(member, values.astype(np.float32).ravel())
