"""Drives the welter program from Blender. Only `register` needs Blender itself."""

bl_info = {
    "name": "welter",
    "description": "Fit ragdolls, run shots of welter's physics, and bring the takes back",
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > welter",
    "category": "Physics",
}


def register() -> None:
    from . import registry

    registry.register()


def unregister() -> None:
    from . import registry

    registry.unregister()
