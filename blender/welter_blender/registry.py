"""Tells Blender of the add-on's classes, properties and handlers."""

import bpy

from . import asset_operators, jobs, panels, playback, settings, shot_operators

CLASSES = (*settings.CLASSES, jobs.Cancel, *asset_operators.CLASSES, *shot_operators.CLASSES, *panels.CLASSES)
HANDLERS = (
    (bpy.app.handlers.frame_change_pre, playback.on_frame),
    (bpy.app.handlers.save_pre, playback.before_saving),
    (bpy.app.handlers.load_post, playback.after_loading),
    (bpy.app.handlers.load_pre, jobs.abandon_task),
)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.welter = bpy.props.PointerProperty(type=settings.SceneSettings)
    bpy.types.Object.welter = bpy.props.PointerProperty(type=settings.ObjectSettings)
    for handlers, handler in HANDLERS:
        handlers.append(bpy.app.handlers.persistent(handler))


def unregister() -> None:
    jobs.abandon_task()
    playback.close_files()
    for handlers, handler in HANDLERS:
        handlers.remove(handler)
    del bpy.types.Scene.welter
    del bpy.types.Object.welter
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
