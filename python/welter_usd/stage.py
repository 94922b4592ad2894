"""Opening a stage, and the space and time in which it speaks."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from pxr import Pcp, Sdf, Tf, Usd, UsdGeom

from welter_usd.session import BadInput
from welter_usd.wire import Message, Numbers

_MISSING_FILES = (Pcp.ErrorType_InvalidAssetPath, Pcp.ErrorType_InvalidSublayerPath)


def plain(text: str) -> str:
    """What OpenUSD says, on one line and without its addresses in memory."""
    text = re.sub(r" \((?:instantiating|recomposing|getting) .*? on stage .*\)\s*$", "", text, flags=re.DOTALL)
    return " ".join(re.sub(r" ?<0x[0-9a-f]+>", "", text).split()).rstrip(".")


def complaint(error: Any) -> str:
    """The first thing that went wrong in a Tf.ErrorException."""
    first = error.args[0] if error.args else error
    return plain(first.commentary if isinstance(first, Tf.Error) else str(first))


def shared(prim: Usd.Prim) -> Usd.Prim:
    """The same for its copies in all instances. Of a copy, OpenUSD neither lists nor queries what value clips hold."""
    return prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim


def value_at(attribute: Any, code: float) -> Any:
    """Of an attribute or its query; None if it has none then. Between samples OpenUSD may give the block itself."""
    value = attribute.Get(code) if attribute else None
    return None if isinstance(value, Sdf.ValueBlock) else value


def open_stage(path: str) -> Usd.Stage:
    """With all payloads loaded. A layer that is missing is an error, as a part of the scene would be."""
    stage = Usd.Stage.Open(path, Usd.Stage.LoadAll)
    for error in stage.GetCompositionErrors():
        if error.errorType in _MISSING_FILES:
            raise BadInput(f"uses a layer that cannot be read: {plain(str(error))}; restore it, or mend the path")
    return stage


@dataclass(frozen=True)
class Space:
    #: Metres in one unit.
    unit: float
    #: "y" or "z".
    up: str
    #: Time codes in a second.
    rate: float

    @staticmethod
    def of(stage: Usd.Stage, request: Message) -> "Space":
        """What the stage says, unless the request has a "unit" or an "up"."""
        unit = request.get("unit") or UsdGeom.GetStageMetersPerUnit(stage)
        rate = stage.GetTimeCodesPerSecond()
        for name, value in (("metersPerUnit", unit), ("timeCodesPerSecond", rate)):
            if not 0 < value < np.inf:
                raise BadInput(f"{name} is {value:g}; use a positive number")
        return Space(unit, request.get("up") or UsdGeom.GetStageUpAxis(stage).lower(), rate)

    def turn(self) -> Numbers:
        """From the stage's axes to welter's, whose Y is up: a 3 by 3 matrix for row vectors, as all of USD's are."""
        return np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]) if self.up == "z" else np.identity(3)
