"""Writing: welter gives a tree of objects and then their samples, one time after another."""

from welter_usd.export.writer import Writer
from welter_usd.session import Session, Verb
from welter_usd.wire import Message


def _begin(request: Message, session: Session) -> None:
    session.kept["export"] = Writer(request)


VERBS: dict[str, Verb] = {
    "begin": _begin,
    "samples": lambda request, session: session.kept["export"].add_samples(request),
    "finish": lambda _, session: session.kept.pop("export").finish(),
}
