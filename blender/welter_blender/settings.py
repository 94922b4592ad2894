"""What the add-on keeps in the preferences and in a .blend file."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty, StringProperty

from .limits import redraw_limits
from .program import WelterError


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    program: StringProperty(name="Program", description="By default welter on the PATH", subtype="FILE_PATH")

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "program")


class SceneSettings(bpy.types.PropertyGroup):
    folder: StringProperty(name="Folder", description="Where files are sent", subtype="DIR_PATH", default="//welter/")
    library: StringProperty(name="Library", description="Of released assets; by default welter's", subtype="DIR_PATH")
    comment: StringProperty(name="Comment", description="Kept with the next release or take")

    rig: StringProperty(name="Rig", description="A glTF, FBX or BVH file to fit", subtype="FILE_PATH")
    height: FloatProperty(name="Height", description="Of the fitted figure, in metres; 0 keeps the rig's", min=0)
    asset: StringProperty(name="Asset", subtype="FILE_PATH")

    ground: StringProperty(name="Ground", description="Of a new shot; by default a level floor", subtype="FILE_PATH")
    placements: StringProperty(
        name="Placements", description="Of a new shot; by default one agent", subtype="FILE_PATH"
    )
    clip: StringProperty(name="Clip", description="The action that a new shot's agents play; with none they fall")
    shot: StringProperty(name="Shot", subtype="FILE_PATH")
    take: StringProperty(name="Take", description="The number or name of the take to bring; by default the latest")
    skipped: StringProperty(name="Leave Out", description="Layers not to bring, with commas between")


class ObjectSettings(bpy.types.PropertyGroup):
    # "asset", "body", "shape", "center", "joint", "cone" or "end" for what can be saved, "look" for the rest of an
    # asset, and "take" or "sampled" for what a take brought.
    role: StringProperty()
    # JSON: what the program said of it, against which changes are found. For the top of a crowd, its layer.
    shown: StringProperty()
    # An asset file or a file of arrays, and the way to the latter from the .blend file.
    file: StringProperty()
    relative_file: StringProperty()
    # Its place among its body's shapes, or among the objects of its file of arrays.
    index: IntProperty()

    mass: FloatProperty(name="Mass", description="kg", min=1e-6, precision=3)
    friction: FloatProperty(name="Friction", description="The torque that resists a slow turn, in N m", min=0)
    has_limits: BoolProperty(name="Limits", update=redraw_limits)
    low: FloatProperty(name="Low", description="Degrees; for a slider, metres", update=redraw_limits)
    high: FloatProperty(name="High", description="Degrees; for a slider or a rope, metres", update=redraw_limits)
    has_swing: BoolProperty(name="Limit Swing", update=redraw_limits)
    swing: FloatProperty(name="Swing", description="Degrees", min=0, max=180, default=45, update=redraw_limits)


CLASSES = (Preferences, SceneSettings, ObjectSettings)


def path_of(name: str) -> Path:
    """A scene's setting, which must be set, as a whole path."""
    text = getattr(bpy.context.scene.welter, name)
    if not text:
        raise WelterError(f"no {name} is chosen; pick one in the welter panel")
    if text.startswith("//") and not bpy.data.filepath:
        raise WelterError(f"the {name} {text} is beside a .blend file that is not saved; save it, or give a whole path")
    return Path(bpy.path.abspath(text)).resolve()


def set_path(name: str, path: Path) -> None:
    """From the .blend file if it is in that file's folder, so that the two can move together."""
    is_near = bpy.data.filepath and path.is_relative_to(Path(bpy.data.filepath).parent)
    setattr(bpy.context.scene.welter, name, bpy.path.relpath(str(path)) if is_near else str(path))


def library_flags() -> list[str]:
    return [f"--library={path_of('library')}"] if bpy.context.scene.welter.library else []


def comment_flags() -> list[str]:
    comment = bpy.context.scene.welter.comment
    return [f"--comment={comment}"] if comment else []
