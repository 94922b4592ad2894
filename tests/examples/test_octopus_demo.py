"""The first second of the octopus, with coarse flesh."""


def test_eight_arms_come_down_and_their_suckers_grip(demo):
    project, _ = demo("octopus", "--inputs-only")
    assert project.json("run", "octopus.toml", "--frames", "1-24", "--set", "flesh.cell_size=0.04")["warnings"] == []
    events = project.json("info", "octopus.toml")["events"]
    assert len({each["element"] for each in events if each["kind"] == "grip"}) == 8
