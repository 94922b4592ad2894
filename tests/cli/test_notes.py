"""Notes, locks and takes, as an artist meets them."""

import pytest
from project import Project


@pytest.fixture
def noted(project: Project) -> Project:
    """Two takes, between which crate_3 has been moved above the other two."""
    project.run("run", "shot.toml", "--comment", "first look")
    project.edit("crates.csv", "crate_3,4,1,0", "crate_3,0.1,3.8,0")
    project.write("crates.csv", project.read("crates.csv").decode() + "crate_4,-6,1,0\n")
    project.run("run", "shot.toml")
    return project


def test_a_run_says_what_it_reused_and_why_the_rest_ran(project: Project) -> None:
    assert "there is no earlier take" in project.run("run", "shot.toml").stdout
    assert project.run("run", "shot.toml").stdout.count("reused all of it from take 1") == 2
    project.edit("crates.csv", "crate_3,4", "crate_3,5")
    before = project.listing()
    dry = project.run("run", "shot.toml", "--dry-run").stdout
    assert "out of date: at least 1 of 3 agents" in dry
    assert "crate_3 moved, from frame 1" in dry
    assert project.listing() == before

    note = project.json("run", "shot.toml", "-o", "reused.abc")
    assert note["parsed_files"] == []
    assert note["layers"][1]["reuse"]["stale"] == [{"name": "crate_3", "frame": 1, "reason": "moved", "by": None}]
    full = project.json("run", "shot.toml", "--no-reuse", "-o", "full.abc")
    assert (full["parsed_files"], full["layers"][1]["reuse"]["simulated_agents"]) == (["ground.obj"], 3)
    assert project.read("reused.abc") == project.read("full.abc")


def test_diff_gives_each_change_with_its_chain(noted: Project) -> None:
    diff = noted.json("diff", "shot.toml")
    assert (diff["before"], diff["after"], diff["same"], diff["layers"][0]["change"]) == (1, 2, False, "same")
    agents = {agent["name"]: agent for agent in diff["layers"][1]["agents"]}
    assert (agents["crate_3"]["first_frame"], agents["crate_4"]["change"]) == (1, "added")
    assert agents["crate_3"]["distance"] > 3.9
    hit = agents["crate_2"]
    assert hit["chain"] == f"crate_3 moved → hit crate_2 at {hit['first_frame']:g}"
    assert hit["chain"] in noted.run("diff", "shot.toml").stdout

    noted.run("run", "shot.toml", "--set", "layers.crates.attributes.costume=3")
    for words, takes in {("shot.toml",): (2, 3), ("shot.toml@1",): (1, 3), ("shot.toml@2", "1"): (2, 1)}.items():
        diff = noted.json("diff", *words)
        assert (diff["before"], diff["after"]) == takes
    assert "layers.crates.attributes.costume: 2 → 3" in noted.run("diff", "shot.toml").stdout
    assert noted.json("diff", "shot.toml@2", "shot.toml@2")["same"]


def test_playblast_colours_what_changed(noted: Project) -> None:
    def picture(take: str, agent: str) -> bytes:
        flags = ("--frames", "2", "--size", "64", "--objects", agent, "--camera", "auto")
        noted.run("playblast", "shot.toml", "-o", "diff.png", "--diff", take, *flags)
        return noted.read("diff.png")

    assert picture("1", "crate_3") != picture("2", "crate_3")
    assert picture("shot.toml@1", "crate_2") == picture("2", "crate_2"), "it is not hit until later"


def test_takes_are_listed_kept_and_collected(noted: Project) -> None:
    for x in "789":
        noted.run("run", "shot.toml", "--set", f"layers.crates.agents.crate_4.position=[{x}, 1, 0]")
    noted.run("keep", "shot.toml@1", "--name", "approved")
    noted.run("export", "shot.toml@approved", "-o", "before.abc")
    noted.write("shot.toml", noted.read("shot.toml").decode() + "lock = [{ take = 3, agents = ['crate_4'] }]\n")
    takes = noted.json("takes", "shot.toml")["takes"]
    assert [take["protected"] for take in takes] == [True, False, True, False, True]
    assert (takes[0]["names"], takes[0]["comment"], takes[2]["locked"]) == (["approved"], "first look", True)
    assert "[kept as approved]  first look" in noted.run("takes", "shot.toml").stdout

    assert "would remove 2 takes" in noted.run("gc", "shot.toml", "--dry-run").stdout
    collected = noted.json("gc", "shot.toml")
    assert collected["removed"] == [2, 4]
    assert collected["freed_bytes"] > 1000
    assert noted.json("run", "shot.toml")["take"] == 6
    for name in ("shot.toml", "ground.obj", "crate.toml", "crates.csv"):
        (noted.folder / name).unlink()
    noted.run("export", "shot.toml@approved", "-o", "after.abc")
    assert noted.read("before.abc") == noted.read("after.abc")
    noted.run("keep", "shot.toml@approved", "--forget")
    assert noted.json("gc", "shot.toml")["removed"] == [1, 5]


@pytest.mark.parametrize("change", [("--frames", "1-16"), ("--set", "crates.attributes.costume=5")])
def test_a_dry_run_does_not_take_what_no_take_has_for_damage(project, change):
    project.run("run", "shot.toml")
    assert project.json("run", "shot.toml", "--dry-run", *change)["warnings"] == []


def test_crowds_that_swap_names_are_reused(project):
    def run(first, second):
        crowd = "layers.{} = {{ kind = 'crowd', asset = 'crate.toml', agents.{}.position = [0, 1, 0] }}\n"
        project.write("two.toml", "shot.frames = [1, 3]\n" + crowd.format(first, "ann") + crowd.format(second, "bob"))
        return [layer["reuse"]["reused"] for layer in project.json("run", "two.toml")["layers"]]

    assert run("left", "right") == [False, False]
    assert run("right", "left") == [True, True]


def test_mistakes_are_refused(project: Project) -> None:
    assert "there are no takes" in project.refuses("diff", "shot.toml")
    assert project.json("gc", "shot.toml")["removed"] == project.json("takes", "shot.toml")["takes"] == []
    project.run("run", "shot.toml")
    assert "only one take" in project.refuses("diff", "shot.toml")
    assert "no take final" in project.refuses("diff", "shot.toml@final")
    assert "cannot be called" in project.refuses("keep", "shot.toml@1", "--name", "../up")
    assert "leave out the @1" in project.refuses("gc", "shot.toml@1")
    assert "no such file" in project.refuses("takes", "shoot.toml")
    assert "is a file" in project.refuses("playblast", "ground.obj", "-o", "a.png", "--diff", "1")
    project.edit("shot.toml", "fps = 24", "fps = ")
    assert "shot.toml:3" in project.refuses("gc", "shot.toml"), "its locks cannot be read"


def test_the_mesh_of_a_body_is_parsed_once(project):
    project.write("look.obj", project.read("ground.obj").decode())
    project.edit("crate.toml", "mass = 10", 'mass = 10\nmesh = "look.obj"')
    assert "look.obj" in str(project.json("run", "shot.toml")["parsed_files"])
    assert project.json("run", "shot.toml")["parsed_files"] == []
