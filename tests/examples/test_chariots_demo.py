"""The chariots from end to end, with tiny pictures."""


def test_teams_collide_and_chariots_break_on_a_key_and_by_force(demo):
    project, done = demo("chariots", "--width", "32")
    assert "warning" not in done.stderr
    assert "problem" not in done.stdout

    info = project.json("info", "chariots.toml")
    assert info["layers"][2]["quality"]["worst_joint_gap"] < 0.01
    first, *others = [each for each in info["events"] if each["kind"] == "break"]
    assert (first["element"], first["part"], first["cause"], first["frame"]) == ("hero", "left_wheel", "frame", 30)
    struck = [each for each in info["events"] if each["kind"] == "trigger" and each["cause"] == "impact"]
    assert len({each["element"] for each in struck}) >= 6
    forced = [each for each in others if each["element"] != "hero"]
    assert min(each["frame"] for each in forced) >= struck[0]["frame"]
    assert sum(each["part"].endswith("wheel") for each in forced) >= 2
