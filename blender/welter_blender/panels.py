"""The sidebar."""

import json
import textwrap
from typing import Any

import bpy

from .asset_operators import body_of
from .jobs import Status

ICONS = {"INFO": "INFO", "WARNING": "ERROR", "ERROR": "CANCEL"}
MOST_MESSAGES = 6
PIXELS_PER_LETTER = 7


class Sidebar(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "welter"

    def fields(self, owner: Any, *names: str) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for name in names:
            self.layout.prop(owner, name)

    def buttons(self, *names: str) -> Any:
        row = self.layout.row(align=True)
        for name in names:
            row.operator(f"welter.{name}")
        return row


class MainPanel(Sidebar):
    bl_idname = "WELTER_PT_main"
    bl_label = "welter"

    def draw(self, context: Any) -> None:
        self.fields(context.scene.welter, "folder", "library", "comment")
        letters = max(int(context.region.width / context.preferences.system.ui_scale / PIXELS_PER_LETTER) - 8, 10)
        column = self.layout.column(align=True)
        for kind, text in [("INFO", Status.task.progress)] if Status.task else Status.messages[-MOST_MESSAGES:]:
            for number, line in enumerate(textwrap.wrap(text, letters)):
                column.label(text=line, icon="BLANK1" if number else ICONS[kind])
        if Status.task:
            self.buttons("cancel")


class AssetPanel(Sidebar):
    bl_idname = "WELTER_PT_asset"
    bl_label = "Asset"

    def draw(self, context: Any) -> None:
        self.buttons("send_rig")
        self.fields(context.scene.welter, "rig", "height")
        self.buttons("fit_asset").operator("welter.fit_asset", text="Replace").replace = True
        self.fields(context.scene.welter, "asset")
        self.buttons("show_asset", "save_asset", "test_asset", "release_asset")
        active = context.active_object
        if body := body_of(active):
            self.layout.label(text=body.name, icon="RIGID_BODY")
            self.fields(body.welter, "mass")
            self.layout.operator_menu_enum("welter.add_shape", "kind")
        joint = active.parent if active and active.welter.role == "cone" else active
        if joint and joint.welter.role == "joint":
            self._draw_joint(joint.welter)

    def _draw_joint(self, own: Any) -> None:
        shown = json.loads(own.shown)
        kind = shown["kind"]
        self.layout.label(text=f"{shown['name']}: {kind}", icon="RIGID_BODY_CONSTRAINT")
        if kind == "rope":
            self.layout.prop(own, "high", text="Length")
        elif kind != "fixed":
            self.layout.prop(own, "has_limits", text="Limit Twist" if kind == "ball" else "Limits")
            self.fields(own, *(("low", "high") if own.has_limits else ()))
            if kind == "ball":
                self.fields(own, "has_swing", *(("swing",) if own.has_swing else ()))
            self.fields(own, "friction")


class ShotPanel(Sidebar):
    bl_idname = "WELTER_PT_shot"
    bl_label = "Shot"

    def draw(self, context: Any) -> None:
        own = context.scene.welter
        self.buttons("send_ground").operator("welter.send_ground", text="Animated").animated = True
        self.buttons("send_placements")
        self.fields(own, "ground", "placements", "clip")
        self.buttons("make_shot").operator("welter.make_shot", text="Replace").replace = True
        self.fields(own, "shot", "skipped", "take")
        self.buttons("run_shot", "bring_take")


CLASSES = (MainPanel, AssetPanel, ShotPanel)
