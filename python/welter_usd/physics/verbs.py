"""What src/shot/usd_physics asks."""

from pathlib import Path

from pxr import Sdf, Usd, UsdPhysics

from welter_usd.physics.models import write_model
from welter_usd.physics.reading import Reader
from welter_usd.physics.survey import Survey
from welter_usd.physics.writing import Writer, top_prim
from welter_usd.session import BadInput, Session, Verb
from welter_usd.stage import Space, open_stage
from welter_usd.wire import Message

#: Time codes in a second, in what is written.
RATE = 30


def _has_bodies(request: Message, _: Session) -> bool:
    stage = open_stage(request["path"])
    tops = (stage.GetPseudoRoot(), *stage.GetPrototypes())
    return any(prim.HasAPI(UsdPhysics.RigidBodyAPI) for top in tops for prim in Usd.PrimRange(top))


def _read(request: Message, session: Session) -> list[Message]:
    """Each file has a "name", and a "text", a "mesh" or a "model". The first is the main asset file."""
    stage = open_stage(request["path"])
    survey = Survey(stage, Space.of(stage, request), session)
    if not survey.bodies:
        raise BadInput(
            "has no rigid bodies or colliders; if it is a rig, make an asset of it first, with: "
            "welter asset fit RIG -o ASSET.toml"
        )
    if not request.get("unit") and not stage.HasAuthoredMetadata("metersPerUnit"):
        session.note("has no metersPerUnit, so it is in centimetres, as USD has it")
    files = Reader(survey, Path(request["path"]), Path(request["folder"]) if "folder" in request else None).files
    survey.report()
    return files


def _save(layer: Sdf.Layer, request: Message) -> None:
    if not layer.Export(request["draft"]):
        raise RuntimeError("could not be written")


def _write(request: Message, _: Session) -> None:
    layer = Sdf.Layer.CreateAnonymous(".usda")
    Writer(layer, request["asset"], Space(request["unit"], request["up"], RATE), Path(request["path"]).parent)
    _save(layer, request)


def _write_model(request: Message, _: Session) -> None:
    layer = Sdf.Layer.CreateAnonymous(".usda")
    write_model(request["model"], top_prim(layer, Space(1, "y", RATE), Path(request["path"]).stem))
    _save(layer, request)


VERBS: dict[str, Verb] = {"has_bodies": _has_bodies, "read": _read, "write": _write, "write_model": _write_model}
