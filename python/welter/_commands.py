"""The program's commands as functions. Each gives what its command prints with --json."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import _core
from ._call import Listener, PathName, Progress, Report, Source, Take, command_line, named
from ._errors import InputError
from ._shot import Shot


def command(*words: Source | int, progress: Progress | None = None, **flags: object) -> Report:
    """Does any command of the program but `view`, in this process.

        welter.command("asset", "fit", "knight.glb", output="knight.toml", height=1.8)
        welter.command("playblast", take, output="look.png", frames=1060)

    Flags are keywords, with `_` for `-`: True for one that takes no value, a list for one that is repeated, and a pair
    for `frames`, `size` and `channel_range`. `set` takes a dict of values, and a farm's `wedge` one of lists.

    `progress(task, done, total)` is called on this thread at each new task and each whole percent. If it raises, or on
    Ctrl-C, the job stops at its next step, leaves no half-written file, and the exception goes on.

    Raises InputError for bad input and Error for any other failure, and warns with InputWarning.
    """
    if words[:1] in (("run",), ("farm",), ("check",)):
        for word in words:
            if isinstance(word, Shot) and not word.is_saved:
                raise InputError(f"{word.path}: has changes that are not saved; call save() first")
    listener = Listener(progress)
    report: Report = json.loads(_core.perform(command_line(words, flags), listener))
    return report | {"warnings": listener.warnings, "notes": listener.notes}


def run(
    shot: PathName,
    output: PathName | None = None,
    *,
    frames: Sequence[int] | None = None,
    layer: str | Sequence[str] | None = None,
    set: Mapping[str, object] | None = None,
    comment: str | None = None,
    reuse: bool = True,
    threads: int | None = None,
    store: PathName | None = None,
    library: PathName | None = None,
    progress: Progress | None = None,
) -> Take:
    """Simulates what is out of date in a shot file or a saved Shot, and records the next take.

    `output` exports it too. `frames` is (first, last), and `layer` runs only those and what they need. `set` replaces
    values for this run, as in {"layers.army.substeps": 32}. A run that is interrupted leaves a draft, from which the
    next carries on. See `command` for progress and errors.
    """
    report = command(
        "run",
        shot if isinstance(shot, Shot) else named(shot),
        output=output,
        frames=frames,
        layer=layer,
        set=set,
        comment=comment,
        no_reuse=not reuse,
        threads=threads,
        store=store,
        library=library,
        progress=progress,
    )
    return Take(Path(shot).absolute(), report["take"], Path(store).absolute() if store else None, report)


def export(take: Source, output: PathName, *, progress: Progress | None = None, **flags: object) -> Report:
    """Writes a take, or a shot's latest, in the format of the output's extension.

    Flags: layer, objects, frames, fps, unit, up, events, store and threads.
    """
    return command("export", named(take), output=output, progress=progress, **flags)


def convert(file: PathName, output: PathName, *, progress: Progress | None = None, **flags: object) -> Report:
    """Writes a geometry file, or a numbered sequence, in the format of the output's extension.

    Flags: layer, objects, frames, fps, unit, up, clip, input_unit, input_up and threads.
    """
    return command("convert", named(file), named(output), progress=progress, **flags)


def bake(
    sources: Source | Sequence[Source], output: PathName, *, progress: Progress | None = None, **flags: object
) -> Report:
    """Makes a real-time cache of a take or a geometry file, or one for each of several in a folder.

    Flags: error (metres, or text such as "0.5mm"), budget (bytes, or "2MB"), channel, channel_range, normals,
    no_motion, ellipsoids, store, and those of `convert`.
    """
    inputs = [sources] if isinstance(sources, str | os.PathLike | Take) else sources
    return command("bake", *map(named, inputs), output=output, progress=progress, **flags)


def diff(
    before: Source, after: Source | int | None = None, *, progress: Progress | None = None, **flags: object
) -> Report:
    """Says what changed between two takes, and why.

    `after` may be a number or a name, and is by default the latest. A shot alone compares its last two takes.
    """
    return command("diff", named(before), *([] if after is None else [after]), progress=progress, **flags)


def info(source: Source, *, progress: Progress | None = None, **flags: object) -> Report:
    """Describes a take with its layers, agents and events, or a geometry file with its objects, joints and clips."""
    return command("info", named(source), progress=progress, **flags)
