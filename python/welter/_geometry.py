"""An object's data at one frame, as `read` gives it and `write` takes it. Positions are in the object's own space."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from numpy.typing import NDArray

Array = NDArray[Any]
Scope = Literal["object", "face", "point", "corner", "curve", "segment"]
Meaning = Literal["plain", "point", "vector", "normal", "color", "uv", "quaternion", "matrix"]
Basis = Literal["linear", "bezier", "b_spline", "catmull_rom", "hermite", "power", "nurbs"]

# These are in the order of the compiled part's numbers.
SCOPES: tuple[Scope, ...] = ("object", "face", "point", "corner")
CURVE_SCOPES: tuple[Scope, ...] = ("object", "curve", "point", "segment")
MEANINGS: tuple[Meaning, ...] = ("plain", "point", "vector", "normal", "color", "uv", "quaternion", "matrix")
CUBIC_BASES: tuple[Basis, ...] = ("b_spline", "bezier", "b_spline", "catmull_rom", "hermite", "power")
CUBIC, LINEAR, VARIABLE_ORDER = range(3)


@dataclass(eq=False)
class Attribute:
    """Named data on an object. Normals are "N", texture coordinates "uv", colours "Cd" and diameters "widths"."""

    values: Array
    """Numbers or text, of shape (elements,) or (elements, width)."""
    scope: Scope = "point"
    """What has one element: the object, or each point, face, corner of a face, curve, or end of a curve's segment."""
    meaning: Meaning | None = None
    """How it changes with the unit and the up axis. By default "N", "uv" and "Cd" are known, and others are plain."""


@dataclass(eq=False)
class Mesh:
    """Polygons, whose corners run counter-clockwise when seen from outside."""

    positions: Array
    """(points, 3) float32."""
    faces: Array
    """The point at each corner, face after face. Without `face_sizes` it has a row for each face."""
    face_sizes: Array | None = None
    """The number of corners in each face. A mesh that was read always has them."""
    _: KW_ONLY
    velocities: Array | None = None
    """(points, 3) float32, per second."""
    attributes: dict[str, Attribute] = field(default_factory=dict)
    face_sets: dict[str, Array] = field(default_factory=dict)
    """The faces in each set, which is usually named after a material."""


@dataclass(eq=False)
class Points:
    """Particles."""

    positions: Array
    """(points, 3) float32."""
    _: KW_ONLY
    velocities: Array | None = None
    """(points, 3) float32, per second."""
    ids: Array | None = None
    """(points,) uint64, by which a particle is followed from frame to frame."""
    attributes: dict[str, Attribute] = field(default_factory=dict)


@dataclass(eq=False)
class Curves:
    """Curves of one kind."""

    positions: Array
    """(points, 3) float32: the control points, curve after curve."""
    counts: Array | None = None
    """The number of points in each curve. By default there is one curve."""
    _: KW_ONLY
    basis: Basis = "linear"
    """All are cubic but "linear", and "nurbs", which has `orders`."""
    periodic: bool = False
    """Whether each is a closed loop."""
    orders: Array | None = None
    """For each curve, its degree plus one."""
    knots: Array | None = None
    """Curve after curve: for each, as many as its points and its order together."""
    weights: Array | None = None
    """For each point, its rational weight."""
    velocities: Array | None = None
    """(points, 3) float32, per second."""
    attributes: dict[str, Attribute] = field(default_factory=dict)


@dataclass(eq=False)
class Solid:
    """Tetrahedra. In a file that holds none, a solid is its surface."""

    positions: Array
    """(nodes, 3) float32. In one that was read, the points of its surface come first."""
    tetrahedra: Array
    """(tetrahedra, 4) nodes."""


@dataclass
class Camera:
    """A lens. The camera looks along -Z of its object, with +Y up."""

    focal_length: float = 35
    """Millimetres, as are the aperture and its offsets."""
    aperture_width: float = 36
    aperture_height: float = 20.25
    offset_x: float = 0
    offset_y: float = 0
    near_clip: float = 0.1
    """Metres, as are the far clip and the focus distance."""
    far_clip: float = 100000
    squeeze: float = 1
    f_stop: float = 5.6
    focus_distance: float = 5
    shutter_open: float = 0
    """Seconds from the frame."""
    shutter_close: float = 1 / 48


@dataclass(eq=False)
class Joints:
    """A skeleton in one pose."""

    names: list[str]
    parents: Array
    """For each joint an earlier one, or -1."""
    matrices: Array
    """(joints, 4, 4) float64, from each joint's space to the world. They hold the agent's scale."""

    @property
    def positions(self) -> Array:
        """(joints, 3) float64, in the world."""
        return self.matrices[:, :3, 3]
