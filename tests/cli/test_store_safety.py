"""Takes outlive kills, full disks, damage and each other."""

import json
import random
import resource
import shutil
import subprocess
import time

import pytest
from project import PROGRAM, Project
from shapes import box

RUN = ("run", "march.toml", "--frames", "1-400", "--threads", "1")


def noted(number: int) -> tuple[str, ...]:
    return (*RUN, "--set", f"layers.army.simulate.frame={3 + number}")


def assert_same(project: Project, take: int, other: str) -> None:
    """An export at 2 fps reads every chunk of poses."""
    project.run("export", f"march.toml@{take}", "-o", "take.abc", "--fps", "2")
    assert project.read("take.abc") == project.read(other)


def unbroken(project: Project, words: tuple[str, ...], name: str) -> float:
    """Exports a run in a store of its own, and gives the seconds that the run took."""
    start = time.monotonic()
    project.run(*words, "--no-reuse", "--store", "clean")
    seconds = time.monotonic() - start
    project.run("export", "march.toml", "--store", "clean", "-o", name, "--fps", "2")
    return seconds


def run_with_room(project: Project, words: tuple[str, ...], room: int) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [PROGRAM, *words],
        cwd=project.folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )


def test_killed_at_random_moments_and_resumed(marchers: Project) -> None:
    dice = random.Random(3)
    marchers.run(*RUN)
    seconds = unbroken(marchers, RUN, "first.abc")
    kills = resumed = round_ = 0
    while kills < 50:
        round_ += 1
        for _ in range(4):
            with marchers.start(*noted(round_ + 5)) as process:
                time.sleep(dice.uniform(0, seconds * 0.7))
                process.kill()
            kills += process.returncode < 0
            assert_same(marchers, 1, "first.abc")
        answer = marchers.json(*noted(round_ + 5))
        resumed += answer["layers"][1]["reuse"]["simulated_agent_frames"] < 12 * 399
        assert answer["warnings"] == []
        unbroken(marchers, noted(round_ + 5), "unbroken.abc")
        assert_same(marchers, answer["take"], "unbroken.abc")
    assert resumed > 0


def test_gc_killed_at_random_moments(marchers: Project) -> None:
    dice = random.Random(4)
    marchers.run(*RUN)
    marchers.run(*RUN, "--set", "layers.army.agents.man_0.position=[50, 0, 0]", "--frames", "1-200")
    marchers.run("export", "march.toml", "-o", "last.abc", "--fps", "2")
    store = marchers.folder / ".welter"
    shutil.copytree(store, marchers.folder / "before")
    start = time.monotonic()
    freed = marchers.json("gc", "march.toml")["store_bytes"]
    seconds = time.monotonic() - start
    for _ in range(10):
        shutil.rmtree(store)
        shutil.copytree(marchers.folder / "before", store)
        with marchers.start("gc", "march.toml") as process:
            time.sleep(dice.uniform(seconds / 3, seconds * 1.2))
            process.kill()
        assert_same(marchers, 2, "last.abc")
        assert marchers.json("gc", "march.toml")["store_bytes"] == pytest.approx(freed, rel=0.02)
        assert_same(marchers, 2, "last.abc")


@pytest.mark.parametrize("room", [0, 300, 20_000, None])
def test_a_full_disk_spares_earlier_takes(marchers: Project, room: int | None) -> None:
    marchers.run(*RUN)
    if room is None:
        # Packs are closed by the clock, so a slow machine has smaller ones.
        room = max(pack.stat().st_size for pack in marchers.folder.glob(".welter/packs/*")) // 4
    marchers.run("export", "march.toml", "-o", "first.abc", "--fps", "2")
    result = run_with_room(marchers, noted(9), room)
    assert (result.returncode, "could not be written" in result.stderr) == (1, True)
    assert_same(marchers, 1, "first.abc")
    assert marchers.json(*noted(9))["take"] == 2
    unbroken(marchers, noted(9), "unbroken.abc")
    assert_same(marchers, 2, "unbroken.abc")


def test_gc_on_a_full_disk_frees_what_it_can(marchers: Project) -> None:
    marchers.run(*RUN)
    marchers.run(*noted(9))
    marchers.run("export", "march.toml", "-o", "last.abc", "--fps", "2")
    result = run_with_room(marchers, ("gc", "march.toml", "--json"), 0)
    assert (result.returncode, json.loads(result.stdout)["removed"]) == (0, [1])
    assert "could not be copied" in result.stderr
    assert_same(marchers, 2, "last.abc")


def test_runs_and_gc_at_once(marchers: Project) -> None:
    marchers.run(*RUN)
    runs = [marchers.start(*noted(number), "--json") for number in (7, 8)]
    start = time.monotonic()
    with marchers.start("gc", "march.toml", "--dry-run") as gc:
        said = gc.communicate()[1]
    # It may give up only once it has waited ten seconds for them.
    assert gc.returncode == 0 or ("is in use by a run" in said and time.monotonic() - start >= 10)
    takes = [json.loads(run.communicate()[0])["take"] for run in runs]
    assert sorted(takes) == [2, 3]
    for number, take in zip((7, 8), takes, strict=True):
        unbroken(marchers, noted(number), "unbroken.abc")
        assert_same(marchers, take, "unbroken.abc")


@pytest.mark.parametrize("damage", ["flipped", "cut", "deleted"])
def test_damage_is_reported_and_simulated_again(marchers: Project, damage: str) -> None:
    marchers.run(*RUN, "-o", "good.abc")
    pack = max(marchers.folder.glob(".welter/packs/*"), key=lambda path: path.stat().st_size)
    content = pack.read_bytes()
    middle = len(content) // 2
    pack.write_bytes(content[:middle] + (b"" if damage == "cut" else bytes(5000) + content[middle + 5000 :]))
    if damage == "deleted":
        pack.unlink()
    marchers.refuses("export", "march.toml", "-o", "bad.abc")
    result = marchers.run(*RUN, "-o", "again.abc")
    assert "damaged" in result.stdout + result.stderr
    marchers.run("export", "march.toml@1", "-o", "mended.abc")
    assert marchers.read("good.abc") == marchers.read("again.abc") == marchers.read("mended.abc")


LAYERS = {
    "import": "file = 'box.obj'",
    "crowd": "asset = 'crate.toml'\nplacements = 'crates.csv'",
    "strip": "animation = 'ribbon.obj'",
    "fracture": "solid = 'box.obj'\ncell_size = 0.5",
    "liquid": "cell_size = 0.25\nbounds = [[0, 0, 0], [2, 2, 1]]\nfill = { box = [[0, 0, 0], [1, 1, 1]] }",
}


@pytest.mark.parametrize("kind", LAYERS)
def test_a_run_says_that_packs_are_gone_and_mends_the_take(project: Project, kind: str) -> None:
    project.write("ribbon.obj", "v 0 0 0\nv 0 0 0.1\nv 1 0 0.1\nv 1 0 0\nf 1 2 3 4\n")
    project.write("box.obj", box("rock", [0, 0, 0], [1, 1, 1]))
    project.write("one.toml", f"shot.frames = [1, 3]\n[layers.one]\nkind = '{kind}'\n{LAYERS[kind]}\n")
    assert project.json("run", "one.toml", "-o", "good.abc")["warnings"] == []
    for pack in project.folder.glob(".welter/packs/*"):
        pack.unlink()
    for flags in (("--dry-run",), ()):
        (warning,) = project.json("run", "one.toml", *flags)["warnings"]
        assert "is damaged: a pack that earlier takes need is missing" in warning
    assert project.json("run", "one.toml")["warnings"] == []
    project.run("export", "one.toml@1", "-o", "mended.abc")
    assert project.read("mended.abc") == project.read("good.abc")
