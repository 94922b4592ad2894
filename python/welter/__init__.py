"""The physics pass between animation and rendering.

    shot = welter.Shot.load("ledge.toml")
    shot["layers"]["army"]["substeps"] = 32
    shot.save()
    take = welter.run(shot)
    welter.export(take, "ledge.abc")
    welter.read(take)["/army/captain"].joints(1060).positions

Lengths are metres, Y is up, and moments are frames. Every function may be called from any thread, and releases the GIL.
"""

from . import _core
from ._call import Progress, Take, lend_interpreter
from ._commands import bake, command, convert, diff, export, info, run
from ._errors import Error, InputError, InputWarning
from ._geometry import Attribute, Camera, Curves, Joints, Mesh, Points, Solid
from ._scene import Object, Scene, read
from ._shot import Shot
from ._write import write

__all__ = [
    "Attribute",
    "Camera",
    "Curves",
    "Error",
    "InputError",
    "InputWarning",
    "Joints",
    "Mesh",
    "Object",
    "Points",
    "Progress",
    "Scene",
    "Shot",
    "Solid",
    "Take",
    "bake",
    "command",
    "convert",
    "diff",
    "export",
    "info",
    "read",
    "run",
    "write",
]

__version__: str = _core.version

lend_interpreter()
del lend_interpreter
