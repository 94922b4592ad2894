"""Warns of what a stage asks of physics that an asset has no place for."""

import numpy as np
from pxr import Usd, UsdPhysics

from welter_usd.physics.survey import Survey, joint_kind

USUAL_GRAVITY = np.array([0, -9.81, 0])
_OTHER_SOLVERS = ("physx", "newton:", "mjc:")
_HONOURED = ("physxArticulation:enabledSelfCollisions", "physics:approximation")


def _check_gravity(survey: Survey, scene: Usd.Prim) -> None:
    direction = survey.vector(scene, "physics:gravityDirection") @ survey.turn
    direction = direction / np.linalg.norm(direction) if direction.any() else np.array([0, -1, 0])
    size = survey.number(scene, "physics:gravityMagnitude", -1) * survey.unit
    gravity = direction * (size if 0 <= size < np.inf else -USUAL_GRAVITY[1])
    if np.linalg.norm(gravity - USUAL_GRAVITY) > 0.05:
        numbers = ", ".join(f"{each + 0.0:.4g}" for each in gravity.round(6))
        survey.fault(scene, f"gravity is the shot's; to match this, give the layer gravity = [{numbers}]")


def _check_attributes(survey: Survey, prim: Usd.Prim) -> None:
    known = set(prim.GetPrimDefinition().GetPropertyNames())
    is_old_joint = joint_kind(prim) is not None and not prim.IsA(UsdPhysics.Joint)
    if "Phys" in prim.GetTypeName() and not known and not is_old_joint:
        survey.fault(prim, f"the type {prim.GetTypeName()} is unknown, and is left out")
        return
    for attribute in prim.GetAuthoredAttributes():
        name = attribute.GetName()
        if name in _HONOURED:
            continue
        if name.startswith(_OTHER_SOLVERS):
            survey.fault(prim, "settings for other solvers, such as PhysX's, are left out")
        elif "physics:" not in name:
            continue
        elif attribute.ValueMightBeTimeVarying():
            survey.fault(prim, f"{name} is animated, and keeps its first value; key it in the shot")
        elif name not in known and not is_old_joint and np.any(np.array(survey.value(prim, name), object)):
            survey.fault(prim, f"{name} is in none of its schemas, and is left out")


def tell_of_leftovers(survey: Survey) -> None:
    for scene in survey.scenes:
        _check_gravity(survey, scene)
    for scene in survey.scenes[1:]:
        survey.fault(scene, "the bodies of all physics scenes are simulated together")
    for body in survey.bodies:
        if survey.is_moving(body.prim):
            survey.fault(
                body.prim, "its animation is left out; to have it push, import it as a layer and collide with that"
            )
        if not body.is_static and survey.value(body.prim, "physics:startsAsleep"):
            survey.fault(body.prim, "nothing sleeps, so it is simulated from the start")
        if body.is_static and any(
            survey.vector(body.prim, f"physics:{k}").any() for k in ("velocity", "angularVelocity")
        ):
            survey.fault(body.prim, "a kinematic body stays still, so its velocity is left out")
    for prim in survey.physical:
        _check_attributes(survey, prim)
