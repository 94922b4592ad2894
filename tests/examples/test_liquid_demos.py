"""The wave and the spurt, coarse and short."""


def test_the_wave_takes_those_in_the_bed_and_the_rest_keep_their_bits(demo):
    welter, shot = demo("wave", "--agents", "45", "--inputs-only")[0].json, "wave.toml"
    welter("run", shot, "--frames", "1-84", "--layer", "army", "--set", "army.liquids=[]")
    assert welter("run", shot, "--frames", "1-84", "--set", "wave.cell_size=1.2", "--no-reuse")["warnings"] == []
    events = [each for each in welter("info", shot)["events"] if each["kind"] == "trigger"]
    assert 15 < sum(each["cause"] == "liquid" for each in events) <= len(events) < 40
    army = next(layer for layer in welter("diff", shot)["layers"] if layer["name"] == "army")
    assert {each["name"] for each in army["agents"]} == {each["element"] for each in events}


def test_the_spurt_goes_from_its_shot_to_a_cache_in_two_commands(demo):
    project, _ = demo("spurt", "--inputs-only")
    assert project.json("run", "spurt.toml", "--frames", "1-8")["warnings"] == []
    project.run("bake", "spurt.toml", "-o", "spurt.wlt", "--layer", "blood", "--channel", "mask")
    assert "/blood/surface/surface" in project.objects("spurt.wlt")
