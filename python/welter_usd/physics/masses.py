"""What a body weighs and how it rubs, by the rules of MassAPI and of physics materials."""

from dataclasses import dataclass

import numpy as np
from pxr import Usd, UsdPhysics, UsdShade

from welter_usd.physics import frames
from welter_usd.physics.colliders import Solid
from welter_usd.physics.survey import Body, Survey
from welter_usd.wire import Message, Numbers

#: kg/m³.
USUAL_DENSITY = 1000.0

Colliders = list[tuple[Usd.Prim, list[Solid]]]


@dataclass
class Mass:
    """In the asset's space. What is None follows from the shapes."""

    kilograms: float | None = None
    density: float | None = None
    center: Numbers | None = None
    inertia: Numbers | None = None


def material_of(prim: Usd.Prim) -> Usd.Prim | None:
    # OpenUSD would warn of a binding whose prim lacks MaterialBindingAPI, as those of its own examples do.
    if not prim.HasAPI(UsdShade.MaterialBindingAPI) and prim.HasRelationship("material:binding:physics"):
        targets = prim.GetRelationship("material:binding:physics").GetTargets()
        material = prim.GetStage().GetPrimAtPath(targets[0]) if targets else None
    else:
        material = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial("physics")[0].GetPrim()
    return material if material and material.HasAPI(UsdPhysics.MaterialAPI) else None


def _density_of(survey: Survey, prim: Usd.Prim | None) -> float | None:
    density = survey.number(prim, "physics:density") if prim else 0
    return density * survey.kilograms / survey.unit**3 if density > 0 else None


def _stated(survey: Survey, prim: Usd.Prim) -> Mass:
    if not prim.HasAPI(UsdPhysics.MassAPI):
        return Mass()
    mass = Mass(max(survey.number(prim, "physics:mass"), 0) * survey.kilograms or None, _density_of(survey, prim))
    center = np.array(survey.value(prim, "physics:centerOfMass"), float)
    if np.isfinite(center).all():
        mass.center = frames.moved(center, survey.world(prim))
    diagonal = survey.vector(prim, "physics:diagonalInertia") * survey.kilograms * survey.unit**2
    if (diagonal > 0).all():
        own = frames.axes_of_quat(survey.value(prim, "physics:principalAxes"))
        axes = own @ frames.rigid(survey.world(prim))[:3, :3]
        mass.inertia = axes.T @ np.diag(diagonal) @ axes
    elif diagonal.any():
        survey.fault(prim, "an inertia that is not above 0 on every axis is left out, for that of the shapes")
    return mass


def _inertia_of(spread: Numbers) -> Numbers:
    return np.asarray(np.trace(spread) * np.identity(3) - spread)


def _summed(pieces: list[tuple[float, Numbers, Numbers]]) -> tuple[float, Numbers, Numbers]:
    """Each is kilograms, a centre, and the inertia about that."""
    total = sum(kilograms for kilograms, _, _ in pieces)
    center = np.sum([kilograms * at for kilograms, at, _ in pieces], axis=0) / total
    parts = [own + kilograms * _inertia_of(np.outer(at - center, at - center)) for kilograms, at, own in pieces]
    return total, center, np.sum(parts, axis=0)


def _filled(solids: list[Solid], stated: Mass) -> tuple[float, Numbers, Numbers]:
    pieces = []
    for solid in solids:
        volume, center, spread = solid.moments()
        axes = solid.frame[:3, :3]
        pieces.append((volume, frames.moved(center, solid.frame), volume * _inertia_of(axes.T @ spread @ axes)))
    volume, center, inertia = _summed(pieces)
    kilograms = stated.kilograms or volume * (stated.density or USUAL_DENSITY)
    own_inertia = inertia * kilograms / volume if stated.inertia is None else stated.inertia
    return kilograms, center if stated.center is None else stated.center, own_inertia


def mass_of(survey: Survey, body: Body, colliders: Colliders) -> Mass:
    """A mass comes before a density, a body's mass before its colliders', and their densities before the body's."""
    whole = _stated(survey, body.prim)
    each = [Mass() if prim == body.prim else _stated(survey, prim) for prim, _ in colliders]
    for (prim, _), mass in zip(colliders, each, strict=True):
        mass.density = mass.density or whole.density or _density_of(survey, material_of(prim)) or USUAL_DENSITY
    says_more = any(mass.kilograms or mass.center is not None or mass.inertia is not None for mass in each)
    if not says_more and len({mass.density for mass in each}) <= 1:
        whole.density = each[0].density if each else None
        return whole
    kilograms, center, inertia = _summed([_filled(solids, m) for (_, solids), m in zip(colliders, each, strict=True)])
    whole.kilograms = whole.kilograms or kilograms
    whole.center = center if whole.center is None else whole.center
    whole.inertia = inertia * whole.kilograms / kilograms if whole.inertia is None else whole.inertia
    return whole


def surface_keys(survey: Survey, body: Body, colliders: Colliders) -> Message:
    surfaces: list[Message] = []
    for prim, _ in colliders:
        material, keys = material_of(prim), {}
        if material is not None:
            still, sliding = (survey.number(material, f"physics:{kind}Friction") for kind in ("static", "dynamic"))
            if abs(still - sliding) > 1e-6:
                survey.fault(material, "there is one friction, so the dynamic one is taken for the static too")
            bounce = survey.number(material, "physics:restitution")
            keys = {"friction": round(max(sliding, 0), 6), "restitution": round(min(max(bounce, 0), 1), 6)}
        surfaces.append(keys)
    if any(keys != surfaces[0] for keys in surfaces):
        survey.fault(body.prim, "a body has one friction and restitution, so it takes those of its first collider")
    return surfaces[0] if surfaces else {}
