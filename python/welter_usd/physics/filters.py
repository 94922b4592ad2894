"""Which bodies never hit each other, by collision groups, filtered pairs and articulations."""

import numpy as np
from pxr import Sdf, Usd, UsdPhysics

from welter_usd.physics.survey import Body, Survey
from welter_usd.wire import Numbers

Pair = tuple[Body, Body]


def _by_groups(survey: Survey, paths: list[Sdf.Path]) -> Numbers:
    """For each pair of colliders."""
    groups = [UsdPhysics.CollisionGroup(prim) for prim in survey.groups]
    queries = [group.GetCollidersCollectionAPI().ComputeMembershipQuery() for group in groups]
    members = np.array([[query.IsPathIncluded(path) for query in queries] for path in paths], "f")
    members = members.reshape(len(paths), len(groups))
    table = UsdPhysics.CollisionGroup.ComputeCollisionGroupTable(survey.stage)
    numbers = {path: i for i, path in enumerate(table.GetGroups())}
    for prim in survey.groups:
        if prim.GetPath() not in numbers:
            survey.fault(prim, "a collision group within an instance is left out; use filtered pairs")
    order = [numbers.get(prim.GetPath()) for prim in survey.groups]
    apart = [[None not in (a, b) and not table.IsCollisionEnabled(a, b) for b in order] for a in order]
    filtered = members @ np.array(apart, "f").reshape(len(order), len(order)) @ members.T > 0
    # An inverted group hits only the groups that it lists, and so nothing that is in none.
    is_inverted = np.array([bool(group.GetInvertFilteredGroupsAttr().Get()) for group in groups], bool)
    return np.asarray(filtered | np.outer(members[:, is_inverted].any(axis=1), ~members.any(axis=1)))


def _articulation(survey: Survey, root: Usd.Prim, joined: list[Pair]) -> set[Body]:
    """The moving bodies under a prim or on a joint, and all that joints tie to them."""
    tops = [root.GetPath()]
    for name in ("physics:body0", "physics:body1"):
        tops += root.GetRelationship(name).GetTargets() if root.HasRelationship(name) else []
    found = {body for body in survey.bodies if any(map(body.prim.GetPath().HasPrefix, tops))}
    while more := {body for pair in joined if found.intersection(pair) for body in pair} - found:
        found |= {body for body in more if not body.is_static}
        joined = [pair for pair in joined if not any(body.is_static for body in pair)]
    return {body for body in found if not body.is_static}


def ignored_pairs(survey: Survey, joined: list[Pair]) -> list[Pair]:
    """Each pair once, the earlier body first."""
    owners = [body for body in survey.bodies for _ in body.colliders]
    paths = [prim.GetPath() for body in survey.bodies for prim in body.colliders]
    under: dict[Sdf.Path, list[int]] = {}
    for i, (path, body) in enumerate(zip(paths, owners, strict=True)):
        for above in path.GetAncestorsRange():
            # A body within another is not part of that.
            if survey.owners.get(above, body) is body:
                under.setdefault(above, []).append(i)
    filtered = _by_groups(survey, paths)
    for prim in survey.physical:
        own = under.get(prim.GetPath(), [])
        if prim.HasAPI(UsdPhysics.ArticulationRootAPI):
            links = _articulation(survey, prim, joined)
            linked = [i for i, body in enumerate(owners) if body in links]
            own = own or linked
            if survey.value(prim, "physxArticulation:enabledSelfCollisions") in (False, 0):
                filtered[np.ix_(linked, linked)] = True
        if prim.HasAPI(UsdPhysics.FilteredPairsAPI):
            for target in UsdPhysics.FilteredPairsAPI(prim).GetFilteredPairsRel().GetTargets():
                if not survey.stage.GetPrimAtPath(target):
                    survey.fault(prim, f"the filtered pair {target} does not exist")
                filtered[np.ix_(own, under.get(target, []))] = True
    belongs = np.array([[owner is body for body in survey.bodies] for owner in owners], "f")
    belongs = belongs.reshape(len(owners), len(survey.bodies))
    counts, sizes = belongs.T @ (filtered | filtered.T).astype("f") @ belongs, belongs.sum(axis=0)
    is_static = np.array([body.is_static for body in survey.bodies])
    is_apart = (np.triu(counts, 1) > 0) & ~np.outer(is_static, is_static)
    for row in np.flatnonzero((is_apart & (counts < np.outer(sizes, sizes))).any(axis=1)):
        survey.fault(survey.bodies[row].prim, "a filter on some of a body's colliders holds for all of them")
    return [(survey.bodies[a], survey.bodies[b]) for a, b in np.argwhere(is_apart).tolist()]
