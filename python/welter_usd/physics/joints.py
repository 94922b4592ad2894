"""A joint as a constraint. Every type is first told as what it allows on each of six axes."""

from dataclasses import dataclass

import numpy as np
from pxr import Usd, UsdPhysics

from welter_usd.physics import frames
from welter_usd.physics.survey import Body, Scope, Survey, joint_kind
from welter_usd.session import BadInput
from welter_usd.wire import Message, Numbers

Span = tuple[float, float]

#: Files write the largest float for no limit, as well as infinity.
ENDLESS = 1e30
FREE: Span = (-np.inf, np.inf)
#: Metres and degrees by which a joint's two frames may differ unremarked.
HARMLESS_GAP, HARMLESS_LEAN = 1e-3, 1.0
LONGEST = 1e5


@dataclass
class Freedom:
    #: For X, Y and Z of the joint's frame, in metres and in degrees; None where it is locked.
    slides: list[Span | None]
    turns: list[Span | None]
    #: Between its two anchors.
    distance: Span = FREE


def _half(span: Span | None) -> float:
    return 0 if span is None else min((span[1] - span[0]) / 2, 180)


class Joint:
    def __init__(self, survey: Survey, prim: Usd.Prim, scope: Scope) -> None:
        self._survey, self.prim, self._kind = survey, prim, joint_kind(prim)
        sides = [self._side(side) for side in "01"]
        #: None is the world.
        self.bodies = [body for body, _ in sides]
        lineages = [scope.lineage(), *(body.scope.lineage() for body in self.bodies if body)]
        #: The innermost asset that holds it and both its bodies.
        self.scope: Scope = [each[0] for each in zip(*lineages, strict=False) if len(set(each)) == 1][-1]
        self._frames = [frame @ frames.inverse(self.scope.frame) for _, frame in sides]
        self._gap = self._frames[1][3, :3] - self._frames[0][3, :3]

    def _side(self, side: str) -> tuple[Body | None, Numbers]:
        survey, relation = self._survey, self.prim.GetRelationship("physics:body" + side)
        targets = relation.GetTargets() if relation else []
        target = survey.stage.GetPrimAtPath(targets[0]) if targets else None
        if targets and not target:
            raise BadInput(
                f"{self.prim.GetPath()} joins {targets[0]}, which is missing or inactive; mend its body{side}"
            )
        world, turn = survey.world(target), survey.value(self.prim, "physics:localRot" + side)
        axes = (frames.axes_of_quat(turn) if turn else np.identity(3)) @ frames.rigid(world)[:3, :3]
        if not np.isfinite(axes).all():
            raise BadInput(f"physics:localRot{side} of {self.prim.GetPath()} is not finite; mend it")
        origin = frames.moved(survey.vector(self.prim, "physics:localPos" + side), world)
        return survey.owners.get(target.GetPath()) if target else None, frames.frame(axes, origin)

    def _fault(self, what: str) -> None:
        self._survey.fault(self.prim, what)

    def _number(self, name: str, fallback: float = 0) -> float:
        number = self._survey.number(self.prim, name, fallback)
        return float(np.sign(number) * np.inf if abs(number) > ENDLESS else number)

    def _span(self, low: str, high: str, unit: float) -> Span | None:
        span = (self._number(low, -np.inf) * unit, self._number(high, np.inf) * unit)
        return None if span[0] > span[1] or span == (0, 0) else span

    def _freedom(self) -> Freedom:
        unit, kind = self._survey.unit, self._kind
        if kind == "":

            def limit(name: str, scale: float) -> Span | None:
                if not self.prim.HasAPI(UsdPhysics.LimitAPI, name):
                    return FREE
                return self._span(f"limit:{name}:physics:low", f"limit:{name}:physics:high", scale)

            slides, turns = [limit("trans" + a, unit) for a in "XYZ"], [limit("rot" + a, 1) for a in "XYZ"]
            distance = limit("distance", unit)
            return Freedom([None] * 3, turns) if distance is None else Freedom(slides, turns, distance)
        if kind == "Distance":
            least, most = (self._number(f"physics:{end}Distance", -1) * unit for end in ("min", "max"))
            return Freedom([FREE] * 3, [FREE] * 3, (least, most if most >= 0 else np.inf))
        freedom = Freedom([None] * 3, [None] * 3)
        axis = {"Y": 1, "Z": 2}.get(self._survey.value(self.prim, "physics:axis"), 0)
        if kind == "Revolute":
            freedom.turns[axis] = self._span("physics:lowerLimit", "physics:upperLimit", 1)
        if kind == "Prismatic":
            freedom.slides[axis] = self._span("physics:lowerLimit", "physics:upperLimit", unit)
        if kind == "Spherical":
            freedom.turns[axis] = FREE
            for i in (0, 1):
                angle = self._number(f"physics:coneAngle{i}Limit", -1)
                freedom.turns[(axis + 2 - i) % 3] = (-angle, angle) if angle >= 0 else FREE
        return freedom

    def _twist(self, axis: int, first: Numbers) -> float:
        """The degrees by which the second frame is already turned about one of the axes `first`."""
        q = frames.quaternion_of(self._frames[1][:3, :3] @ first.T)
        return float(np.degrees(2 * np.arctan2(q[axis], q[3])))

    def _angles(self, key: str, span: Span | None, now: float) -> Message:
        if span is None:
            return {key: [0, 0]}
        if span[1] - span[0] >= 360:
            return {}
        low, high = np.array(span) - now - 360 * np.round((np.mean(span) - now) / 360)
        if low < -180.001 or high > 180.001:
            self._fault("its limits are cut to 180 degrees either way from how it lies")
        return {key: np.clip([low, high], -180, 180).round(4)}

    def _check_frames(self, gap: Numbers, axes: list[int]) -> None:
        cosines = [np.dot(self._frames[0][axis, :3], self._frames[1][axis, :3]) for axis in axes]
        if np.linalg.norm(gap) > HARMLESS_GAP or min(cosines, default=1) < np.cos(np.radians(HARMLESS_LEAN)):
            self._fault(
                "its two frames do not meet, so it holds its bodies as they lie and does not snap them together"
            )

    def _rope(self, freedom: Freedom) -> Message:
        least, most = freedom.distance
        if least > 0:
            self._fault("a rope only pulls, so the least distance is left out")
        anchors = [frame[3, :3].round(9) for frame in self._frames]
        return {"kind": "rope", "anchors": anchors, "length": float(np.clip(most, 1e-4, LONGEST))}

    def _slider(self, axis: int, span: Span) -> Message:
        rail = self._frames[0][axis, :3]
        now = float(self._gap @ rail)
        self._check_frames(self._gap - rail * now, [0, 1, 2])
        limits = {} if span == FREE else {"limits": np.clip(np.array(span) - now, -LONGEST, LONGEST).round(7)}
        return {"kind": "slider", "axis": rail.round(9)} | limits

    def _ball(self, turns: list[Span | None]) -> tuple[Message, int, float]:
        """It twists about an axis that is locked, or else about that which leaves the roundest cone."""

        def unevenness(axis: int) -> float:
            return abs(_half(turns[(axis + 1) % 3]) - _half(turns[(axis + 2) % 3]))

        axis = min(range(3), key=lambda each: (turns[each] is not None, round(unevenness(each), 3)))
        others = [(axis + 1) % 3, (axis + 2) % 3]
        if unevenness(axis) > HARMLESS_LEAN:
            self._fault("a swing is a round cone, so it takes the wider of its two limits")
        swing, middle = max(_half(turns[each]) for each in others), np.zeros(3)
        for each in others if swing < 180 else ():
            middle[each] = np.radians(np.mean(turns[each] or 0))
        centred = frames.turned(middle) @ self._frames[0][:3, :3]
        keys: Message = {"kind": "ball", "axis": self._frames[1][axis, :3].round(9)}
        if swing < 180:
            keys["swing"] = round(swing, 4)
        if np.linalg.norm(centred[axis] - keys["axis"]) > 1e-6:
            keys["swing_center"] = centred[axis].round(9)
        now = self._twist(axis, centred)
        return keys | self._angles("twist", turns[axis], now), axis, now

    def _drive(self, axis: int | None, now: float, free: list[int]) -> Message:
        """Of a hinge or a ball that turns about `axis`; with None, only tells of drives that are lost."""
        names = ["rot" + "XYZ"[each] for each in free] if self._kind == "" else ["angular"]
        own = "rot" + "XYZ"[axis or 0] if self._kind == "" else "angular"
        drives = {}
        for schema, _, name in (each.partition(":") for each in self.prim.GetAppliedSchemas()):
            if schema != "PhysicsDriveAPI":
                continue
            words = ("stiffness", "damping", "targetPosition", "targetVelocity")
            numbers = np.array([self._number(f"drive:{name}:physics:{word}") for word in words])
            if not (numbers[:2] > 0).any():
                continue
            if (
                axis is None
                or name not in names
                or self._survey.value(self.prim, f"drive:{name}:physics:type") != "force"
            ):
                self._fault("only hinges and balls are driven, and only by force, so its drive is left out")
                continue
            if self._number(f"drive:{name}:physics:maxForce") < np.inf:
                self._fault("its drive has no greatest force")
            drives[name] = numbers
        if not drives:
            return {}
        strengths = np.array([drives.get(name, np.zeros(4))[:2] for name in names])
        if np.ptp(strengths, axis=0).any() or any(each[2:].any() for name, each in drives.items() if name != own):
            self._fault("a ball's drive is alike on all axes, so it takes their mean, and a target only for its twist")
        # USD's are for each degree.
        stiffness, damping = np.clip(strengths.mean(axis=0) * self._torque_unit() * 180 / np.pi, 0, 1e12)
        angle, speed = drives.get(own, np.zeros(4))[2:]
        keys = {"stiffness": stiffness, "angle": round((angle - now + 180) % 360 - 180, 4) * (stiffness > 0)}
        keys |= {"damping": damping, "speed": speed * (damping > 0)}
        return {"drive": {key: value for key, value in keys.items() if value}}

    def _torque_unit(self) -> float:
        return self._survey.kilograms * self._survey.unit**2

    def _motion(self) -> Message | None:
        """Its kind, with the keys of that."""
        freedom = self._freedom()
        slides = [axis for axis in range(3) if freedom.slides[axis] is not None]
        turns = [axis for axis in range(3) if freedom.turns[axis] is not None]
        if all(span == FREE for span in freedom.slides + freedom.turns):
            self._drive(None, 0, [])
            if freedom.distance[1] == np.inf and freedom.distance[0] > 0:
                self._fault("a rope only pulls, so a joint with just a least distance is left out")
            return self._rope(freedom) if freedom.distance[1] < np.inf else None
        if len(slides) > (0 if turns else 1) or freedom.distance != FREE:
            self._fault("a constraint slides along one axis or turns, so its other freedom to slide is locked")
        anchor = {"anchor": self._frames[self.bodies[1] is not None][3, :3].round(9)}
        if slides and not turns:
            return self._slider(slides[0], freedom.slides[slides[0]] or FREE) | anchor | self._drive(None, 0, [])
        if len(turns) > 1:
            self._check_frames(self._gap, [])
            keys, axis, now = self._ball(freedom.turns)
            return keys | anchor | self._drive(axis, now, turns)
        self._check_frames(self._gap, turns or [0, 1, 2])
        if not turns:
            return {"kind": "fixed"} | anchor | self._drive(None, 0, [])
        axis = turns[0]
        now = self._twist(axis, self._frames[0][:3, :3])
        keys = {"kind": "hinge", "axis": self._frames[0][axis, :3].round(9)} | anchor
        return keys | self._angles("limits", freedom.turns[axis], now) | self._drive(axis, now, turns)

    def collides(self) -> bool:
        return bool(self._survey.value(self.prim, "physics:collisionEnabled", False))

    def keys(self) -> Message | None:
        """None if it holds nothing."""
        if self.bodies[0] is self.bodies[1]:
            self._fault("a joint that does not join two bodies, or one to the world, is left out")
            return None
        motion = self._motion()
        if motion is None or all(body is None or body.is_static for body in self.bodies):
            return None
        names = [body.path_from(self.scope) if body else "world" for body in self.bodies]
        keys: Message = {"kind": motion["kind"], "bodies": names} | motion
        if self.collides() and motion["kind"] != "rope" and None not in self.bodies:
            self._fault("bodies do not collide while a constraint other than a rope joins them")
        if not self._survey.value(self.prim, "physics:jointEnabled", True):
            keys["enabled"] = False
        units = {"force": self._torque_unit() / self._survey.unit, "torque": self._torque_unit()}
        limits = {key: self._number("physics:break" + key.title(), np.inf) * unit for key, unit in units.items()}
        if breaks := {key: max(limit, 1e-9) for key, limit in limits.items() if limit <= 1e12}:
            keys["break"] = breaks
        return keys
