"""Draws a joint's limits. Its object has the joint's axis as Z, and measures angles from X."""

import json
import math
from typing import Any

Point = tuple[float, float, float]
SEGMENTS = 24


def _set_fan(mesh: Any, rim: list[Point], line: list[Point]) -> None:
    """Faces from the origin to a rim, and one edge."""
    mesh.clear_geometry()
    faces = [(2, 3 + i, 4 + i) for i in range(len(rim) - 1)]
    mesh.from_pydata([*line, (0, 0, 0), *rim], [(0, 1)], faces)
    mesh.update()


def _arc(low: float, high: float, radius: float, height: float) -> list[Point]:
    angles = (math.radians(low + (high - low) * i / SEGMENTS) for i in range(SEGMENTS + 1))
    return [(radius * math.cos(angle), radius * math.sin(angle), height) for angle in angles]


def draw_limits(joint: Any) -> None:
    """A fan for the angles of a hinge or a twist, a cone for a swing, and a line for a slider's travel."""
    own = joint.welter
    shown = json.loads(own.shown)
    kind, size = shown["kind"], shown["drawn_size"]
    radius = size if kind == "hinge" else size / 2
    rim = _arc(own.low, own.high, radius, 0) if own.has_limits and kind in ("hinge", "ball") else []
    ends = (own.low, own.high) if own.has_limits and kind == "slider" else (-size / 2, size)
    _set_fan(joint.data, rim, [(0, 0, end) for end in ends])
    for cone in joint.children:
        if cone.welter.role == "cone":
            lean = math.radians(own.swing)
            rim = _arc(0, 360, size * math.sin(lean), size * math.cos(lean)) if own.has_swing else []
            _set_fan(cone.data, rim, [(0, 0, 0), (0, 0, size)])


def redraw_limits(settings: Any, context: Any) -> None:
    if settings.role == "joint":
        draw_limits(settings.id_data)
