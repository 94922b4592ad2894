"""Reading: a stage is described once as tables, whose entries welter then asks to have sampled."""

from typing import Any

from pxr import Sdf

from welter_usd.scene.layers import side_files
from welter_usd.scene.tree import Tree
from welter_usd.session import BadInput, Session, Verb
from welter_usd.stage import Space, open_stage
from welter_usd.wire import Message


def _tree(session: Session) -> Tree:
    tree: Tree = session.kept["scene"]
    return tree


def _open(request: Message, session: Session) -> Message:
    """Asking again, for another "clip", replaces the tables."""
    stage = _tree(session).stage if "scene" in session.kept else open_stage(request["path"])
    if not request["unit"] and not stage.HasAuthoredMetadata("metersPerUnit"):
        session.note("has no metersPerUnit, so it is in centimetres, as USD has it; otherwise give its unit")
    session.kept["scene"] = Tree(stage, Space.of(stage, request), request["clip"], session)
    return _tree(session).description()


def _shape(request: Message, session: Session) -> Message:
    shape = _tree(session).shapes[request["index"]]
    try:
        return shape.sample(request["code"], is_whole=request["is_whole"])
    except (ValueError, TypeError, IndexError) as error:
        fault = f"{shape.prim.GetPath()} has arrays that do not fit together at time code {request['code']:g}"
        raise BadInput(f"{fault} ({error}); export it again") from error


def _skin(request: Message, session: Session) -> Message:
    return _tree(session).shapes[request["index"]].skin()


def _block(request: Message, session: Session) -> Any:
    return _tree(session).tracks[request["index"]].block(request["first"], request["count"])


def _attributes(request: Message, session: Session) -> list[Message]:
    return _tree(session).holders[request["index"]].sample(request["code"])


def _rate(request: Message, _: Session) -> float | None:
    """Frames in a second, if the root layer says."""
    layer = Sdf.Layer.OpenAsAnonymous(request["path"], metadataOnly=True)
    if layer.HasFramesPerSecond():
        return float(layer.framesPerSecond)
    # Finer codes are ticks, and no frames.
    return (
        float(layer.timeCodesPerSecond) if layer.HasTimeCodesPerSecond() and layer.timeCodesPerSecond <= 240 else None
    )


VERBS: dict[str, Verb] = {
    "open": _open,
    "shape": _shape,
    "skin": _skin,
    "block": _block,
    "attributes": _attributes,
    "rate": _rate,
    "side_files": lambda request, _: side_files(open_stage(request["path"])),
}
