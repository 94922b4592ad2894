"""A stage as the files of an asset: asset files, meshes and models."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pxr import Usd

from welter_usd import names
from welter_usd.physics import frames, meshes, tables
from welter_usd.physics.colliders import Solid, solids_of
from welter_usd.physics.filters import ignored_pairs
from welter_usd.physics.joints import Joint
from welter_usd.physics.leftovers import tell_of_leftovers
from welter_usd.physics.masses import mass_of, surface_keys
from welter_usd.physics.models import read_model
from welter_usd.physics.survey import Body, Scope, Survey
from welter_usd.scene.rigging import Rigging
from welter_usd.wire import Message, Numbers

#: Metres: the ball that a body with no collider gets, and the one whose inertia it has.
SPECK_RADIUS, USUAL_RADIUS = 0.001, 0.1


def _unique_names(prims: Sequence[Usd.Prim]) -> list[str]:
    """Each prim's own where that is enough, or else with those above it. Letter case tells none apart."""
    words = [[*str(prim.GetPath()).split("/")[1:-1], names.original(prim)] for prim in prims]
    result = [each[-1] for each in words]
    for depth in range(2, 5):
        counts = Counter(name.lower() for name in result)
        result = ["_".join(w[-depth:]) if counts[n.lower()] > 1 else n for w, n in zip(words, result, strict=True)]
    taken = {"world"}
    for i, name in enumerate(result):
        while name.lower() in taken:
            name = f"{name}_{i + 1}"
        result[i] = name
        taken.add(name.lower())
    return result


class Reader:
    def __init__(self, survey: Survey, path: Path, folder: Path | None) -> None:
        """The other files will lie in `folder`, beside the main one; with None, all stay within the stage's file."""
        self._survey, self._path, self._folder = survey, path, folder
        self.files: list[Message] = []
        self._file_names: set[str] = set()
        self._rigging = Rigging(survey.stage, "", [], survey.session)
        for root in survey.skel_roots:
            self._rigging.enter(root)
        self._name_all(survey.top)
        self._constraints: dict[Scope, list[tuple[Usd.Prim, Message]]] = {}
        self._ignored: dict[Body, list[str]] = {body: [] for body in survey.bodies}
        self._groups: dict[Body, str] = {}
        self._read_joints()
        self._add_asset(survey.top, path.stem)
        tell_of_leftovers(survey)

    def _name_all(self, scope: Scope) -> None:
        for body, name in zip(scope.bodies, _unique_names([each.prim for each in scope.bodies]), strict=True):
            body.name = name
        for part, name in zip(scope.parts, _unique_names([each.prim for each in scope.parts]), strict=True):
            part.name = name
            self._name_all(part)

    def _read_joints(self) -> None:
        joined = []
        for prim, scope in self._survey.joints:
            joint = Joint(self._survey, prim, scope)
            keys, (first, second) = joint.keys(), joint.bodies
            if keys is not None:
                keys = tables.merged(keys, tables.keys_of(prim))
                self._constraints.setdefault(joint.scope, []).append((prim, keys))
            if first and second and first is not second:
                joined.append((first, second))
                is_loose = keys is None or keys["kind"] == "rope"
                if is_loose and not joint.collides() and self._survey.value(prim, "physics:jointEnabled", True):
                    self._ignore(first, second)
        if driven := sum("drive" in keys for each in self._constraints.values() for _, keys in each):
            self._survey.session.note(f"{driven} of its joints have drives; an agent's muscle = 0 turns them off")
        for first, second in ignored_pairs(self._survey, joined):
            self._ignore(first, second)

    def _ignore(self, first: Body, second: Body) -> None:
        if first.scope is second.scope:
            self._ignored[first].append(second.name)
            return
        for body, other in ((first, second), (second, first)):
            if body.scope in other.scope.lineage():
                self._ignored[body].append(other.path_from(body.scope))
                return
        # No path leads from one part to another beside it.
        self._ignored[first].append(self._groups.setdefault(second, names.valid(str(second.prim.GetPath()))))

    def _add_file(self, scope: Scope, stem: str, extension: str, content: Message) -> str:
        """Gives the path by which the asset file of `scope` names it."""
        name = names.valid(stem)[:100]
        while name.lower() in self._file_names:
            name += f"_{len(self.files)}"
        self._file_names.add(name.lower())
        self.files.append(content)
        content["name"] = name + extension
        if self._folder is None:
            return f"{self._path.name}/{content['name']}"
        return f"{self._folder.name}/{content['name']}" if scope.parent is None else str(content["name"])

    def _keys_of(self, prim: Usd.Prim, scope: Scope) -> Message:
        """For the asset file of `scope`."""
        keys = tables.keys_of(prim)
        if self._folder is None:
            return keys
        home = self._folder if scope.parent else self._folder.parent
        return dict(tables.rehomed(keys, self._path.parent, home))

    def _add_asset(self, scope: Scope, name: str) -> str:
        content: Message = {"bodies": len(scope.bodies)}
        path = self._add_file(scope.parent or scope, name, ".toml", content)
        more = self._keys_of(scope.prim, scope)
        file: Message = {"asset": {"name": name}}
        joints = self._add_model(scope, file)
        file["bodies"] = {body.name: self._body_keys(body, joints) for body in scope.bodies}
        constraints = self._constraints.get(scope, [])
        constraint_names = _unique_names([prim for prim, _ in constraints])
        file["constraints"] = {name: keys for name, (_, keys) in zip(constraint_names, constraints, strict=True)}
        file["parts"] = {
            part.name: {"asset": self._add_asset(part, part.name)}
            | frames.pose_keys(part.frame @ frames.inverse(scope.frame))
            for part in scope.parts
        }
        # A part that has been taken out of the stage leaves its keys behind.
        if isinstance(more.get("parts"), dict):
            more["parts"] = {name: keys for name, keys in more["parts"].items() if name in file["parts"]}
        content["text"] = tables.asset_text(tables.merged(file, more))
        return path

    def _add_model(self, scope: Scope, file: Message) -> dict[str, Numbers]:
        """Gives each of its joints at rest."""
        for skeleton in scope.skeletons[1:]:
            self._survey.fault(skeleton, f"an asset has one skeleton; set {tables.PART} on the Xform of each figure")
        joints: dict[str, Numbers] = {}
        if scope.skeletons:
            model, joints = read_model(self._survey, scope, self._rigging)
            if any(self._joint_name(body) in joints for body in scope.bodies):
                file["asset"]["model"] = self._add_file(
                    scope, (scope.name or "asset") + "_model", ".usd", {"model": model}
                )
                return joints
        for prim in scope.skeletons[:1] + scope.skins:
            remedy = f"name bodies as joints, or set {tables.JOINT}"
            self._survey.fault(prim, f"no body drives a joint of a skeleton here, so it is left out; {remedy}")
        scope.skins = []
        return {}

    def _joint_name(self, body: Body) -> str:
        return str(self._survey.value(body.prim, tables.JOINT, body.name))

    def _shape_keys(self, body: Body, solid: Solid, to_body: Numbers) -> Message:
        if solid.mesh is None:
            return solid.keys | frames.pose_keys(solid.frame @ to_body)
        mesh = meshes.placed(solid.mesh, solid.frame @ to_body)
        return solid.keys | {
            "mesh": self._add_file(body.scope, body.name + "_shape", ".abc", {"mesh": meshes.as_sample(mesh)})
        }

    def _look_keys(self, body: Body, solids: list[Solid], to_body: Numbers) -> Message:
        survey, parts = self._survey, []
        kinds, types = [solid.keys["kind"] for solid in solids], [prim.GetTypeName() for prim in body.colliders]
        is_exact = "hull" not in kinds and "Plane" not in types and kinds.count("concave") == types.count("Mesh")
        # With no mesh it is drawn as its shapes, unless there is a skin.
        is_shapes = is_exact and body.visuals == body.colliders and not body.scope.skins
        if is_shapes and not any(map(meshes.has_look, body.visuals)):
            return {}
        for prim in body.visuals:
            if meshes.has_faces(prim):
                parts.append(meshes.placed(meshes.read_mesh(prim, survey.code), survey.world(prim) @ to_body))
            elif prim not in body.colliders:
                survey.fault(prim, "a body shows only meshes, so this is left out")
        mesh = meshes.joined(parts) if parts else None
        if mesh is None or not len(mesh["face_sizes"]):
            return {}
        return {"mesh": self._add_file(body.scope, body.name, ".abc", {"mesh": meshes.as_sample(mesh)})}

    def _motion_keys(self, body: Body) -> Message:
        survey = self._survey
        if body.is_static:
            return {"static": True}
        to_scope = (frames.rigid(survey.world(body.prim.GetParent())) @ frames.inverse(body.scope.frame))[:3, :3]
        keys = {
            "velocity": survey.vector(body.prim, "physics:velocity") @ to_scope * survey.unit,
            "spin": survey.vector(body.prim, "physics:angularVelocity") @ to_scope,
        }
        return {key: value.round(7) for key, value in keys.items() if value.any()}

    def _body_keys(self, body: Body, joints: dict[str, Numbers]) -> Message:
        survey, frame = self._survey, self._survey.frame(body.prim)
        colliders = [(prim, solids) for prim in body.colliders if (solids := solids_of(survey, prim))]
        mass, solids = mass_of(survey, body, colliders), [solid for _, each in colliders for solid in each]
        if not solids:
            survey.fault(body.prim, f"a body needs a shape, so one with no collider gets a ball of {SPECK_RADIUS:g} m")
            solids = [Solid({"kind": "sphere", "radius": SPECK_RADIUS}, frame)]
            mass.kilograms = mass.kilograms or 1
            if mass.inertia is None:
                mass.inertia = np.identity(3) * 0.4 * mass.kilograms * USUAL_RADIUS**2
        weight: Message = {"mass": mass.kilograms} if mass.kilograms else {"density": mass.density}
        if mass.inertia is not None:
            # Our inertia is about the body's own axes, so those become the principal ones.
            own = frame[:3, :3] @ mass.inertia @ frame[:3, :3].T
            weight["inertia"] = np.diag(own)
            if np.abs(own - np.diag(weight["inertia"])).max() > 1e-5 * own.max():
                weight["inertia"], axes = np.linalg.eigh(own)
                frame = frames.frame(axes.T * np.linalg.det(axes)) @ frame
        to_body = frames.inverse(frame)
        if mass.center is not None:
            weight["center_of_mass"] = frames.moved(mass.center, to_body).round(9)
        keys: Message = {}
        space = body.scope.frame
        if (joint := self._joint_name(body)) in joints:
            keys["joint"], space = joint, joints[joint] @ space
        elif joints and body.prim.HasAttribute(tables.JOINT) and joint:
            survey.fault(body.prim, f"its {tables.JOINT} is none of the skeleton's, so it drives no joint")
        shapes = [self._shape_keys(body, solid, to_body) for solid in solids]
        keys |= frames.pose_keys(frame @ frames.inverse(space)) | {"shape": shapes if shapes[1:] else shapes[0]}
        keys |= self._look_keys(body, solids, to_body) | weight
        keys |= surface_keys(survey, body, colliders) | self._motion_keys(body)
        more = tables.keys_of(body.prim) if body.prim != body.scope.prim else {}
        for key, own_names in (("ignore", self._ignored[body]), ("group", [self._groups.get(body)])):
            given = more.pop(key, [])
            if listed := [name for name in [*own_names, *(given if isinstance(given, list) else [given])] if name]:
                keys[key] = listed
        return tables.merged(keys, more)
