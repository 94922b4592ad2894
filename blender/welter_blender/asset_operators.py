"""From a rig to a released asset."""

import json
import tempfile
from collections.abc import Generator
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty

from .asset_edits import apply_edits
from .asset_objects import show_asset, shown_asset
from .files import make_way_for, replacing
from .jobs import Job, Steps, warn
from .program import Command, Json, WelterError
from .sending import send_rig
from .settings import comment_flags, library_flags, path_of, set_path
from .toml_text import TomlText

NEW_SHAPES: dict[str, Json] = {
    "sphere": {"radius": 0.1},
    "capsule": {"radius": 0.05, "length": 0.2},
    "box": {"size": [0.2, 0.2, 0.2]},
    "cylinder": {"radius": 0.1, "length": 0.2},
}


def body_of(part: Any) -> Any:
    """The body that an object is or belongs to, or None."""
    while part is not None and part.welter.role != "body":
        part = part.parent
    return part


def _show(file: Path) -> Generator[Command, Json, Json]:
    with tempfile.TemporaryDirectory(prefix="welter") as folder:
        looks = Path(folder, "looks.npz")
        description = yield ["asset", "show", file, "-o", looks, *library_flags()]
        show_asset(description, file, looks)
    return description


def _save(new_shape: tuple[str, Json] | None = None) -> Generator[Command, Json, bool]:
    """Writes the changes to the shown asset if the program accepts them, and says whether there were any."""
    if shown_asset() is None:
        raise WelterError("no asset is shown; choose one and press Show")
    file = Path(shown_asset().welter.file)
    if file != path_of("asset"):
        raise WelterError(f"the asset that is shown is {file}; choose that one to save it, or press Show")
    if file.suffix.lower() != ".toml":
        raise WelterError(f"only a .toml file can be adjusted; make one with `welter convert {file.name} NAME.toml`")
    description = yield ["asset", "show", file, *library_flags()]
    try:
        before = file.read_bytes().decode()
    except UnicodeDecodeError:
        raise WelterError(f"{file} is not UTF-8; save it as that in a text editor") from None
    text = TomlText(before)
    apply_edits(text, shown_asset(), description)
    if new_shape:
        text.append(("bodies", new_shape[0], "shape"), new_shape[1])
    if text.text == before:
        return False
    with replacing(file) as draft:
        draft.write_bytes(text.text.encode())
        try:
            yield ["asset", "show", draft, *library_flags()]
        except WelterError as error:
            raise WelterError(str(error).replace(draft.name, f"{file.name} (not saved)")) from None
    yield from _show(file)
    return True


def save_edits() -> Generator[Command, Json, None]:
    """Those that the scene holds of the chosen asset, if it shows that."""
    if shown_asset() and bpy.context.scene.welter.asset:
        file = path_of("asset")
        if Path(shown_asset().welter.file) == file and file.suffix.lower() == ".toml":
            yield from _save()


class SendRig(Job):
    """Write the selected armature with its skin and all its actions, for fitting"""

    bl_idname = "welter.send_rig"
    bl_label = "Send Rig"

    def steps(self) -> Steps:
        yield "writing the rig"
        path = send_rig(path_of("folder"))
        set_path("rig", path)
        rig = yield ["info", path]
        clips = ", ".join(clip["name"] for clip in rig["clips"] or ()) or "none"
        return f"wrote {path.name}: {len(rig['joints'] or ())} joints; clips: {clips}"


class FitAsset(Job):
    """Fit a ragdoll to the rig, and show it"""

    bl_idname = "welter.fit_asset"
    bl_label = "Fit"

    replace: BoolProperty(description="Fit anew, and keep the last file as .old", options={"SKIP_SAVE"})

    def steps(self) -> Steps:
        rig, height = path_of("rig"), bpy.context.scene.welter.height
        file = path_of("folder") / f"{rig.stem}.toml"
        make_way_for(file, may_replace=self.replace)
        fitted = yield ["asset", "fit", rig, "-o", file, *([f"--height={height:.6g}"] if height else [])]
        set_path("asset", file)
        yield from _show(file)
        return f"wrote {file.name}: {fitted['bodies']} bodies, {fitted['mass']:.4g} kg"


class ShowAsset(Job):
    """Show the asset's shapes, joints and centres of mass as its file has them. Changes that are not saved are lost"""

    bl_idname = "welter.show_asset"
    bl_label = "Show"

    def steps(self) -> Steps:
        description = yield from _show(path_of("asset"))
        return f"{description['name']}: {sum(len(part['bodies']) for part in description['parts'])} bodies"


class SaveAsset(Job):
    """Write what you have changed into the asset's file, which keeps its other keys and its comments"""

    bl_idname = "welter.save_asset"
    bl_label = "Save"

    def steps(self) -> Steps:
        has_changed = yield from _save()
        return "saved the asset" if has_changed else "nothing has changed"


class AddShape(Job):
    """Save the asset with another shape on the active body"""

    bl_idname = "welter.add_shape"
    bl_label = "Add Shape"

    kind: EnumProperty(name="Kind", items=[(kind, kind.title(), "") for kind in NEW_SHAPES])

    def steps(self) -> Steps:
        if body_of(bpy.context.active_object) is None:
            raise WelterError("no body is active; click on one of its shapes")
        name = json.loads(body_of(bpy.context.active_object).welter.shown)["name"]
        yield from _save((name, {"kind": self.kind, **NEW_SHAPES[self.kind]}))
        return f"added a {self.kind} to {name}"


class TestAsset(Job):
    """Save the asset, then drop, push, roll and tumble it"""

    bl_idname = "welter.test_asset"
    bl_label = "Test"

    def steps(self) -> Steps:
        yield from save_edits()
        file = path_of("asset")
        report = yield ["asset", "test", file, "-o", file.with_name(f"{file.stem}_test.png"), *library_flags()]
        for problem in report["problems"]:
            warn(problem["message"])
        picture = bpy.data.images.load(report["picture"], check_existing=True)
        picture.reload()
        for area in bpy.context.screen.areas if bpy.context.screen else ():
            if area.type == "IMAGE_EDITOR":
                area.spaces.active.image = picture
        gap = max(trial["worst_joint_gap"] for trial in report["trials"])
        return f"{report['mass']:.4g} kg; joints opened by at most {1000 * gap:.1f} mm; see the image {picture.name}"


class ReleaseAsset(Job):
    """Save the asset, and publish its next version in the library"""

    bl_idname = "welter.release_asset"
    bl_label = "Release"

    def steps(self) -> Steps:
        yield from save_edits()
        file = path_of("asset")
        release = yield ["asset", "release", file, *comment_flags(), *library_flags()]
        return f"released {release['asset']} in {release['library']}"


CLASSES = (SendRig, FitAsset, ShowAsset, SaveAsset, AddShape, TestAsset, ReleaseAsset)
