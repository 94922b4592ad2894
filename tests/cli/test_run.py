"""`run`, and `info` on what it records."""

import json
import os
import pty
import resource
import signal
import subprocess

import pytest
from project import PROGRAM, Project

LONG_RUN = ("run", "march.toml", "--frames", "1-100000", "-o", "march.abc")


def test_takes_are_numbered_and_described(project: Project) -> None:
    first = project.json("run", "shot.toml", "--comment", "first look")
    assert first["take"] == 1
    assert [(layer["name"], layer["agents"]) for layer in first["layers"]] == [("ground", 0), ("crates", 3)]
    assert "take 2" in project.run("run", "shot.toml", "--no-reuse", "--set", "shot.fps=25").stdout

    take = project.json("info", "shot.toml@1")
    assert (take["comment"], take["frames"], take["fps"], take["complete"]) == ("first look", [1, 24], 24, True)
    assert take["shot_text"] == project.read("shot.toml").decode()
    crate = {"name": "crate_1", "bodies": 1, "attributes": {"costume": 2}, "parts": [], "constraints": []}
    assert take["layers"][1]["elements"][0] == crate
    latest = project.json("info", "shot.toml")
    assert (latest["take"], latest["fps"], latest["set"]) == (2, 25, ["shot.fps=25"])
    assert "there is no take 3" in project.refuses("info", "shot.toml@3")


def test_crates_fall_and_come_to_rest_on_the_ground(project: Project) -> None:
    project.run("run", "shot.toml", "--frames", "1-48")
    project.run("export", "shot.toml", "-o", "end.abc", "--frames", "48", "--objects", "crate_3")
    low, high = project.json("info", "end.abc")["bounds"]
    assert low == pytest.approx([3.75, 0, -0.25], abs=0.02)
    assert high == pytest.approx([4.25, 0.5, 0.25], abs=0.02)


def test_events_are_listed_and_exported(marchers: Project) -> None:
    assert marchers.json("run", "march.toml")["layers"][1]["triggers"] == 12
    events = marchers.json("info", "march.toml")["events"]
    assert {(event["layer"], event["kind"]) for event in events} == {("army", "trigger"), ("army", "impact")}
    assert [event["frame"] for event in events if event["kind"] == "trigger"] == [6] * 12
    assert f"and {len(events) - 20} more" in marchers.run("info", "march.toml").stdout
    marchers.run("export", "march.toml", "-o", "events.abc", "--events")
    cloud = marchers.objects("events.abc")["/events/army"]
    assert (cloud["kind"], cloud["points"]) == ("points", 12)


def test_one_and_two_threads_export_the_same_bytes(marchers: Project) -> None:
    for threads in "12":
        marchers.run("run", "march.toml", "--no-reuse", "--threads", threads, "-o", f"{threads}.abc")
    assert marchers.read("1.abc") == marchers.read("2.abc")


def test_a_dry_run_writes_nothing(project: Project) -> None:
    before = project.listing()
    answer = project.json("run", "shot.toml", "--dry-run", "-o", "out/shot.abc")
    assert (answer["take"], answer["output"], len(answer["layers"])) == (None, None, 2)
    assert project.listing() == before


def test_one_layer_and_negative_frames(project: Project) -> None:
    assert [layer["name"] for layer in project.json("run", "shot.toml", "--layer", "ground")["layers"]] == ["ground"]
    project.run("run", "shot.toml", "--frames", "-20--3")
    assert project.json("info", "shot.toml")["frames"] == [-20, -3]


def test_a_store_elsewhere(project: Project) -> None:
    project.run("run", "shot.toml", "--store", "farm/store")
    assert ".welter" not in project.listing()
    assert project.json("info", "shot.toml", "--store", "farm/store")["take"] == 1
    assert "--store" in project.refuses("info", "shot.toml")


def test_runs_at_once_get_their_own_takes(project: Project) -> None:
    runs = [project.start("run", "shot.toml", "--json") for _ in range(4)]
    assert sorted(json.loads(run.communicate()[0])["take"] for run in runs) == [1, 2, 3, 4]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_only_a_draft(marchers: Project, how: signal.Signals) -> None:
    before = marchers.listing()
    with marchers.start(*LONG_RUN, "--json") as process:
        assert process.stderr
        assert any(line.startswith("simulating army: ") and line.endswith(" left\n") for line in process.stderr)
        process.send_signal(how)
        assert json.loads(process.communicate()[0])["error"] == "interrupted"
    assert process.returncode == -how
    assert [name for name in marchers.listing() if not name.startswith(".welter")] == before
    assert [path.suffix for path in marchers.folder.glob(".welter/takes/*/*")] == [".draft"]


def test_progress_on_a_terminal_is_one_rewritten_line(marchers: Project) -> None:
    screen, terminal = pty.openpty()
    with marchers.start(*LONG_RUN, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while shown.count(b"\rsimulating") < 3:
            shown += os.read(screen, 4096)
        process.kill()
    os.close(screen)
    assert b"\n" not in shown[shown.index(b"\rsimulating") :]


def test_a_run_with_no_room_fails_and_spares_earlier_takes(project: Project) -> None:
    project.run("run", "shot.toml")
    before = project.listing()
    result = subprocess.run(
        [PROGRAM, "run", "shot.toml", "--frames", "2-200"],
        cwd=project.folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert result.returncode == 1
    assert "could not be written" in result.stderr
    assert project.listing() == before
    assert project.json("export", "shot.toml", "-o", "shot.abc")["take"] == 1
