"""The time codes at which things have samples."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from pxr import Usd

from welter_usd.session import BadInput
from welter_usd.stage import shared, value_at
from welter_usd.wire import Numbers

MOST_SAMPLES = 10_000_000
NO_CODES: Numbers = np.zeros(0)


def united(lists: Iterable[Any]) -> Numbers:
    """One sample is as none: it holds at all times."""
    moving = [codes for codes in lists if len(codes) > 1]
    if len(moving) < 2:
        return np.asarray(moving[0], float) if moving else NO_CODES
    return np.unique(np.concatenate(moving))


def samples_of(attribute: Usd.Attribute) -> list[float]:
    return list(shared(attribute.GetPrim()).GetAttribute(attribute.GetName()).GetTimeSamples())


def _keys_of(attribute: Usd.Attribute) -> Any:
    codes = samples_of(attribute)
    if not codes and hasattr(attribute, "HasSpline") and attribute.HasSpline():
        return filled(np.array(list(attribute.GetSpline().GetKnots().keys()), float), attribute.GetPrim().GetStage())
    return codes


def codes_of(attributes: Iterable[Usd.Attribute]) -> Numbers:
    """None unless one of them has several samples."""
    return united(_keys_of(attribute) for attribute in attributes if attribute)


def filled(codes: Numbers, stage: Usd.Stage) -> Numbers:
    """With every whole frame of each wide gap, for what does not move in a straight line between its keys."""
    fps = stage.GetFramesPerSecond()
    step = stage.GetTimeCodesPerSecond() / (fps if 0 < fps < np.inf else 24)
    gaps = np.flatnonzero(np.diff(codes) > 1.5 * step)
    if gaps.size == 0:
        return codes
    if not (codes[-1] - codes[0]) / step <= MOST_SAMPLES:
        raise BadInput(f"has keys that span over {MOST_SAMPLES:,} frames; export only those of the shot")
    frames = [np.arange(np.ceil(codes[i] / step + 0.25), codes[i + 1] / step - 0.25) * step for i in gaps]
    return np.unique(np.concatenate([codes, *frames]))


def ever_differs(attribute: Usd.Attribute, *, in_size: bool = False) -> bool:
    """Many programs write the same array on every frame."""
    codes = samples_of(attribute) if attribute else []
    if len(codes) < 2:
        return False

    def look(code: float) -> Any:
        value = value_at(attribute, code)
        return value if not in_size else 0 if value is None else len(value)

    first = look(codes[0])
    return any(look(code) != first for code in codes[1:])


class Clocks:
    """Each different list of codes once. The first is empty."""

    def __init__(self) -> None:
        self.lists = [NO_CODES]
        self._known = {b"": 0}

    def number_of(self, codes: Numbers) -> int:
        if len(codes) < 2:
            return 0
        number = self._known.setdefault(codes.tobytes(), len(self.lists))
        if number == len(self.lists):
            if not np.isfinite(codes).all():
                raise BadInput("has a sample at a time that is not finite; export it again")
            self.lists.append(codes)
        return number
