"""`welter example`, which must lose nothing of the user's."""


def test_it_writes_a_shot_that_runs_and_may_be_repeated(project):
    for _ in range(2):
        answer = project.json("example", "Spurt", "-o", "new/пример")
        assert (answer["output"], answer["files"]) == ("new/пример", ["runtime", "spurt.toml", "wall.glb"])
    project.run("check", "new/пример/spurt.toml")


def test_it_replaces_no_file(project):
    project.write("spurt.toml", "mine")
    assert "spurt.toml: holds something else" in project.refuses("example", "spurt")
    assert project.read("spurt.toml") == b"mine"


def test_bad_words_are_refused(project):
    assert "use one of: ravine" in project.refuses("example", "canyon")
    assert "has no army" in project.refuses("example", "spurt", "--agents", "3")
    assert "1 to 1800" in project.refuses("example", "ravine", "--agents", "1801")
    for folder in ("shot.toml/in", "a" * 300):
        assert "cannot be written" in project.refuses("example", "spurt", "-o", folder)
