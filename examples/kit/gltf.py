"""Writes binary glTF: nodes, meshes with plain colours, skins and named animations."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kit.shapes import Floats, Mesh, linear

COMPONENT_TYPES = {"uint16": 5123, "uint32": 5125, "float32": 5126}
ELEMENT_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def quaternions(rotations: Floats) -> Floats:
    """For a run of rotation matrices, each on the same side as the one before."""
    m = rotations
    trace = np.trace(m, axis1=1, axis2=2)
    outer = np.empty((len(m), 4, 4))
    outer[:, :3, :3] = m + m.transpose(0, 2, 1) + (1 - trace)[:, None, None] * np.eye(3)
    outer[:, 3, :3] = outer[:, :3, 3] = (m - m.transpose(0, 2, 1))[:, [2, 0, 1], [1, 2, 0]]
    outer[:, 3, 3] = 1 + trace
    result = outer[np.arange(len(m)), np.diagonal(outer, axis1=1, axis2=2).argmax(axis=1)]
    result /= np.linalg.norm(result, axis=1, keepdims=True)
    result[1:] *= np.cumprod(np.where((result[1:] * result[:-1]).sum(axis=1) < 0, -1, 1))[:, None]
    return result


class Glb:
    def __init__(self) -> None:
        self._data = bytearray()
        self._roots: list[int] = []
        self._lists: dict[str, list[Any]] = {}
        self._animations: list[dict[str, Any]] = []
        self._materials: dict[int, int] = {}

    def add_node(self, name: str, position: ArrayLike = (0, 0, 0), parent: int | None = None, **keys: int) -> int:
        node = self._add("nodes", {"name": name, "translation": np.asarray(position, dtype=float).tolist(), **keys})
        (self._roots if parent is None else self._lists["nodes"][parent].setdefault("children", [])).append(node)
        return node

    def add_mesh(self, name: str, mesh: Mesh, position: ArrayLike = (0, 0, 0), parent: int | None = None) -> int:
        return self.add_node(name, position, parent, mesh=self._mesh(name, mesh, {}))

    def add_skinned(self, name: str, mesh: Mesh, weights: Floats, joints: dict[int, Floats]) -> None:
        """`joints` gives each joint's node and its place at rest, unturned; `weights` has a column for each."""
        strongest = np.argsort(-weights, axis=1)[:, :4]
        kept = np.take_along_axis(weights, strongest, axis=1)
        attributes = {"JOINTS_0": np.where(kept > 0, strongest, 0).astype(np.uint16), "WEIGHTS_0": kept}
        unbind = np.tile(np.eye(4), (len(joints), 1, 1))
        unbind[:, 3, :3] = -np.array(list(joints.values()))
        skin = {"joints": list(joints), "inverseBindMatrices": self._accessor(unbind.reshape(-1, 16))}
        self.add_node(name, mesh=self._mesh(name, mesh, attributes), skin=self._add("skins", skin))

    def begin_animation(self, name: str) -> None:
        self._animations.append({"name": name, "channels": [], "samplers": []})

    def animate(self, node: int, times: Floats, positions: Floats, rotations: Floats) -> None:
        """Keys a node's place and rotation matrix in its parent's space, in the animation that was last begun."""
        animation = self._animations[-1]
        keys = self._accessor(times)
        for path, values in (("translation", positions), ("rotation", quaternions(rotations))):
            target = {"node": node, "path": path}
            animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
            animation["samplers"].append({"input": keys, "output": self._accessor(values)})

    def write(self, path: Path) -> None:
        document: dict[str, Any] = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": self._roots}]}
        document |= {**self._lists, "buffers": [{"byteLength": len(self._data)}]}
        if self._animations:
            document["animations"] = self._animations
        text = json.dumps(document).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self._data), b"BIN") + self._data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)

    def _add(self, kind: str, item: dict[str, Any]) -> int:
        self._lists.setdefault(kind, []).append(item)
        return len(self._lists[kind]) - 1

    def _accessor(self, values: NDArray[Any]) -> int:
        rows = (values.astype(np.float32) if values.dtype.kind == "f" else values).reshape(len(values), -1)
        view = self._add("bufferViews", {"buffer": 0, "byteOffset": len(self._data), "byteLength": rows.nbytes})
        self._data += rows.tobytes()
        kinds = {"componentType": COMPONENT_TYPES[rows.dtype.name], "type": ELEMENT_TYPES[rows.shape[1]]}
        limits = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        return self._add("accessors", {"bufferView": view, "count": len(rows), **kinds, **limits})

    def _material(self, color: int) -> int:
        if color not in self._materials:
            surface = {"baseColorFactor": [*linear(color).tolist(), 1], "metallicFactor": 0}
            material = {"name": f"color_{color:06x}", "pbrMetallicRoughness": surface}
            self._materials[color] = self._add("materials", material)
        return self._materials[color]

    def _mesh(self, name: str, mesh: Mesh, attributes: dict[str, Any]) -> int:
        attributes = {"POSITION": mesh.points, **attributes} | ({} if mesh.tints is None else {"COLOR_0": mesh.tints})
        primitives = []
        for color in np.unique(mesh.colors).tolist():
            used, corners = np.unique(mesh.triangles[mesh.colors == color].ravel(), return_inverse=True)
            accessors = {key: self._accessor(values[used]) for key, values in attributes.items()}
            indices = self._accessor(corners.astype(np.uint32))
            primitives.append({"attributes": accessors, "indices": indices, "material": self._material(color)})
        return self._add("meshes", {"name": name, "primitives": primitives})


def write_meshes(path: Path, meshes: dict[str, Mesh]) -> None:
    glb = Glb()
    for name, mesh in meshes.items():
        glb.add_mesh(name, mesh)
    glb.write(path)
