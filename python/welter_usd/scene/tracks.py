"""Whatever moves as a fixed count of numbers: a transform, an instancer's instances, an animation's joints."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from pxr import Usd, UsdGeom

from welter_usd.scene.clocks import codes_of, ever_differs, filled, samples_of, united
from welter_usd.session import BadInput
from welter_usd.stage import shared, value_at
from welter_usd.wire import Numbers

#: The numbers of a matrix: the images of three axes and the origin, and then 1 if it is hidden.
MATRIX = 13
#: Those of a joint: translation, rotation with the real part last, and scale.
JOINT = 10


def affine(matrices: Any) -> Numbers:
    """One or many of USD's matrices, as rows of 12 numbers."""
    return np.asarray(matrices, float).reshape(-1, 4, 4)[:, :, :3].reshape(-1, 12)


@dataclass
class Track:
    path: str
    #: At least one.
    codes: Numbers
    #: The numbers in one sample.
    size: int
    sample: Callable[[float], Numbers]
    may_hide: bool = False

    def block(self, first: int, count: int) -> Numbers:
        codes = self.codes[first : first + count]
        samples = np.empty((len(codes), self.size))
        for row, code in zip(samples, codes, strict=True):
            numbers = self.sample(float(code))
            if numbers.size != self.size:
                raise BadInput(f"{self.path} has arrays of the wrong size at time code {code:g}; export it again")
            row[:] = numbers.reshape(-1)
        for code in codes[~np.isfinite(samples).all(axis=1)]:
            raise BadInput(f"{self.path} is NaN or infinite at time code {code:g}; mend it and export it again")
        return samples


def _op_codes(ops: list[UsdGeom.XformOp], stage: Usd.Stage) -> Numbers:
    keys = [(op.GetOpName(), codes_of([op.GetAttr()])) for op in ops]
    moving = [name for name, codes in keys if len(codes)]
    codes = united(codes for _, codes in keys)
    return codes if all("xformOp:translate" in name for name in moving) else filled(codes, stage)


def transform_track(prim: Usd.Prim) -> Track | None:
    """From a prim's space to its parent's, or None if it has no operations."""
    if not prim.IsA(UsdGeom.Xformable):
        return None
    own = UsdGeom.Xformable(prim)
    ops, is_reset = own.GetOrderedXformOps(), own.GetResetXformStack()
    if not ops and not is_reset:
        return None
    every_op, above = list(ops), prim.GetParent()
    while is_reset and above:
        every_op += UsdGeom.Xformable(above).GetOrderedXformOps() if above.IsA(UsdGeom.Xformable) else []
        above = above.GetParent()

    def sample(code: float) -> Numbers:
        matrix = own.GetLocalTransformation(ops, code)
        if is_reset:
            matrix *= UsdGeom.XformCache(code).GetParentToWorldTransform(prim).GetInverse()
        return np.append(affine(matrix), 0)

    codes = _op_codes(every_op, prim.GetStage())
    return Track(str(prim.GetPath()), codes if len(codes) else np.zeros(1), MATRIX, sample)


def animation_track(prim: Usd.Prim, joint_count: int) -> Track | None:
    """None if it lacks one of its three arrays, in which case USD leaves all joints at rest."""
    arrays = [shared(prim).GetAttribute(name) for name in ("translations", "rotations", "scales")]
    if joint_count == 0 or not all(each.HasAuthoredValue() for each in arrays):
        return None
    queries = [Usd.AttributeQuery(each) for each in arrays]

    def sample(code: float) -> Numbers:
        values = [value_at(query, code) for query in queries]
        return np.hstack(values) if all(v is not None and len(v) == joint_count for v in values) else np.zeros(0)

    codes = filled(codes_of(arrays), prim.GetStage())
    return Track(str(prim.GetPath()), codes if len(codes) else np.zeros(1), JOINT * joint_count, sample)


class Instances:
    """Every instance that a PointInstancer ever has: a pair of an id and a prototype."""

    def __init__(self, prim: Usd.Prim, prototype_count: int) -> None:
        self._instancer = UsdGeom.PointInstancer(prim)
        self._prototype_count = prototype_count
        names = ("protoIndices", "ids", "positions", "orientations", "orientationsf", "scales", "invisibleIds")
        attributes = [prim.GetAttribute(name) for name in names if prim.HasAttribute(name)]
        codes = codes_of(attributes)
        if not len(codes):
            # At any other time a lone sample would be carried along its velocities.
            codes = np.array(samples_of(attributes[2]) or [0.0])
        self.is_steady = not any(ever_differs(each) for each in attributes[:2])
        self._keys = self._keys_at(codes[0])
        if not self.is_steady:
            self._survey(codes)
        self.ids, self.prototypes = self._keys["id"], self._keys["prototype"]
        self.track = Track(str(prim.GetPath()), codes, MATRIX * len(self._keys), self._sample, may_hide=True)

    def _keys_at(self, code: float) -> Numbers:
        prototypes = np.asarray(value_at(self._instancer.GetProtoIndicesAttr(), code) or [], np.int64)
        ids = np.asarray(value_at(self._instancer.GetIdsAttr(), code) or [], np.int64)
        if ((prototypes < 0) | (prototypes >= self._prototype_count)).any():
            raise BadInput(self._fault("an instance of a prototype that it lacks", code))
        keys = np.empty(len(prototypes), [("id", np.int64), ("prototype", np.int64)])
        keys["id"] = ids if len(np.unique(ids)) == len(ids) == len(keys) else np.arange(len(keys))
        keys["prototype"] = prototypes
        return keys

    def slots_at(self, code: float) -> Numbers:
        """Where in the track each instance of that time is."""
        return np.arange(len(self._keys)) if self.is_steady else np.searchsorted(self._keys, self._keys_at(code))

    def _fault(self, what: str, code: float) -> str:
        return f"{self._instancer.GetPath()} has {what} at time code {code:g}; export it again"

    def _matrices_at(self, code: float, count: int) -> Numbers:
        kind = UsdGeom.PointInstancer
        matrices = self._instancer.ComputeInstanceTransformsAtTime(code, code, kind.ExcludeProtoXform, kind.IgnoreMask)
        if len(matrices) != count:
            raise BadInput(self._fault("arrays of different sizes", code))
        is_shown = self._instancer.ComputeMaskAtTime(code)
        return np.column_stack(
            [affine(matrices), ~np.array(is_shown) if len(is_shown) == count > 0 else np.zeros(count)]
        )

    def _survey(self, codes: Numbers) -> None:
        """An instance waits, hidden, where it will appear, and stays where it vanishes."""
        for code in codes:
            self._keys = np.union1d(self._keys, self._keys_at(code))
        self._births = np.full(len(self._keys), np.inf)
        self._first, self._last = np.zeros((2, len(self._keys), MATRIX))
        for code in codes:
            slots = self.slots_at(code)
            self._last[slots] = self._matrices_at(code, len(slots))
            born = slots[np.isinf(self._births[slots])]
            self._births[born], self._first[born] = code, self._last[born]
        self._first[:, -1] = self._last[:, -1] = 1

    def _sample(self, code: float) -> Numbers:
        if self.is_steady:
            return self._matrices_at(code, len(self._keys))
        matrices = np.where((code < self._births)[:, None], self._first, self._last)
        slots = self.slots_at(code)
        matrices[slots] = self._matrices_at(code, len(slots))
        return matrices
