"""From a ground and placements to a take."""

import os
from pathlib import Path

import bpy
from bpy.props import BoolProperty

from .asset_operators import save_edits
from .files import make_way_for, write_text
from .jobs import Job, Steps
from .program import Json
from .sending import send_moving_ground, send_placements, send_still_ground
from .settings import comment_flags, library_flags, path_of, set_path
from .takes import bring_take
from .toml_text import toml_value


def _shot_text(folder: Path) -> str:
    scene = bpy.context.scene
    own, render = scene.welter, scene.render

    def file(setting: str) -> str:
        return os.path.relpath(path_of(setting), folder)

    fps = render.fps if render.fps_base == 1 else f"{render.fps * 1000}/{render.fps_base * 1000:.6g}"
    crowd: Json = {"kind": "crowd", "colliders": ["ground"], "asset": file("asset")}
    crowd |= {"clip": own.clip} if own.clip else {}
    crowd |= {"placements": file("placements")} if own.placements else {"agents.hero.position": [0, 0, 0]}
    tables: dict[str, Json] = {
        "shot": {"frames": [scene.frame_start, scene.frame_end], "fps": fps},
        "layers.ground": {"kind": "import"} | ({"file": file("ground")} if own.ground else {"plane": 0}),
        "layers.crowd": crowd,
    }
    return "\n".join(
        f"[{name}]\n" + "".join(f"{key} = {toml_value(value)}\n" for key, value in table.items())
        for name, table in tables.items()
    )


def _skipped_layers() -> list[str]:
    return [name.strip() for name in bpy.context.scene.welter.skipped.split(",")]


class SendGround(Job):
    """Write the selected surfaces, with their modifiers and instances, for agents to stand on"""

    bl_idname = "welter.send_ground"
    bl_label = "Send Ground"

    animated: BoolProperty(description="Write every frame of the scene", options={"SKIP_SAVE"})

    def steps(self) -> Steps:
        path = path_of("folder") / ("ground_frames/ground.####.obj" if self.animated else "ground.obj")
        if self.animated:
            yield from send_moving_ground(path)
        else:
            send_still_ground(path)
        set_path("ground", path)
        return f"wrote {path}"


class SendPlacements(Job):
    """Write an agent for each selected object, or for each of its instances, facing along its -Y"""

    bl_idname = "welter.send_placements"
    bl_label = "Send Placements"

    def steps(self) -> Steps:
        yield "writing placements"
        path = path_of("folder") / "placements.csv"
        count = send_placements(path)
        set_path("placements", path)
        return f"wrote {path}: {count} agents"


class MakeShot(Job):
    """Write a shot of the asset, ground and placements above, with the scene's frames and rate"""

    bl_idname = "welter.make_shot"
    bl_label = "Make Shot"

    replace: BoolProperty(description="Start anew, and keep the last file as .old", options={"SKIP_SAVE"})

    def steps(self) -> Steps:
        path = path_of("folder") / "shot.toml"
        make_way_for(path, may_replace=self.replace)
        write_text(path, _shot_text(path.parent))
        set_path("shot", path)
        own = bpy.context.scene.welter
        own.skipped = "ground" if own.ground else ""
        yield ["run", path, "--dry-run", *library_flags()]
        return f"wrote {path}"


class RunShot(Job):
    """Save the asset, simulate what is out of date, and bring the new take in place of the last"""

    bl_idname = "welter.run_shot"
    bl_label = "Run"

    def steps(self) -> Steps:
        shot = path_of("shot")
        yield from save_edits()
        ran = yield ["run", shot, *comment_flags(), *library_flags()]
        return (yield from bring_take(shot, str(ran["take"]), _skipped_layers()))


class BringTake(Job):
    """Bring a recorded take in place of the last"""

    bl_idname = "welter.bring_take"
    bl_label = "Bring Take"

    def steps(self) -> Steps:
        return bring_take(path_of("shot"), bpy.context.scene.welter.take.strip(), _skipped_layers())


CLASSES = (SendGround, SendPlacements, MakeShot, RunShot, BringTake)
