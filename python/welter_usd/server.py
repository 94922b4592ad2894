"""Answers welter's requests, each by the verb that it names."""

import importlib
import os
import select
import socket
import threading
import traceback
from pathlib import Path

from pxr import Tf, UsdUtils

from welter_usd import wire
from welter_usd.session import BadInput, Session
from welter_usd.stage import complaint, plain
from welter_usd.wire import Message

MOST_WARNINGS = 20


def _end_with_welter(link: socket.socket, session: Session) -> None:
    """Waits beside the work, which may be long, for the other end to go."""
    watch = select.poll()
    watch.register(link, select.POLLRDHUP)
    watch.poll()
    session.remove_draft()
    os._exit(0)


def _check_path(path: str) -> None:
    """Bytes that are no UTF-8 have been replaced on their way here."""
    before, mark, after = path.rpartition("\ufffd")
    if mark and not os.path.lexists(before + mark + after.partition("/")[0]):
        raise BadInput("has a path that is not UTF-8, which OpenUSD cannot take; rename the file or its folder")


def _outcome(request: Message, session: Session) -> Message:
    try:
        _check_path(request["path"])
        module, verb = request["verb"].rsplit(".", 1)
        return {"result": importlib.import_module("welter_usd." + module).VERBS[verb](request, session)}
    except BadInput as error:
        return {"bad_input": str(error)}
    except Tf.ErrorException as error:
        if session.draft_folder is not None:
            return {"failure": f"could not be written: {complaint(error)}"}
        return {"bad_input": f"OpenUSD cannot read it: {complaint(error)}; check it with usdchecker"}
    except MemoryError:
        return {"failure": "welter-usd ran out of memory"}
    except (OSError, RuntimeError) as error:
        return {"failure": str(error)}
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return {"failure": f"welter-usd failed at {Path(place.filename).name}:{place.lineno}: {error!r}"}


def serve(link: socket.socket) -> None:
    session = Session()
    threading.Thread(target=_end_with_welter, args=(link, session), daemon=True).start()
    diagnostics = UsdUtils.CoalescingDiagnosticDelegate()
    while True:
        reply = _outcome(wire.receive(link), session)
        said = [d for d in diagnostics.TakeUncoalescedDiagnostics() if d.diagnosticCode != Tf.TF_DIAGNOSTIC_STATUS_TYPE]
        # After an error, USD's own warnings only say the same again.
        warnings = list(dict.fromkeys(session.warnings + [plain(d.commentary) for d in said if "result" in reply]))
        if len(warnings) > MOST_WARNINGS:
            warnings[MOST_WARNINGS:] = [f"and {len(warnings) - MOST_WARNINGS} more warnings"]
        remarks = {"warnings": warnings, "notes": session.notes}
        session.warnings, session.notes = [], []
        try:
            data = wire.encoded(reply | remarks)
        except ValueError:
            data = wire.encoded({"bad_input": "holds a number that is not finite; export it again"} | remarks)
        link.sendall(data)
        # It may hold a stage's arrays, and with those its file.
        del reply, data
