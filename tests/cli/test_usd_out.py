"""Writing USD."""

import numpy as np
from kit.soldier import write_soldier
from project import Project
from pxr import Usd, UsdGeom, UsdShade, UsdSkel
from usd_files import ALL, assert_sound, farthest, our_points, usd_points

FAR_CROWD = """shot = { frames = [-3, 6], fps = "24000/1001" }
layers.ground = { kind = "import", plane = 0, export = false }
[layers.army]
kind = "crowd"
colliders = ["ground"]
asset = "soldier.toml"
clip = "march"
simulate = { frame = 1 }
attributes = { costume = 2, rank = "private" }
agents."1st man".position = [10000, 0, 0]
agents._1st_man = { position = [10003, 0, 0], scale = 1.3, detach = [{ joint = "LeftForeArm", frame = 0 }] }
agents.plain.position = [10006, 0, 0]
agents.team.position = [10009, 0, 0]
agents.team.parts.rider = { asset = "soldier.toml", attach = "Head", position = [0, 2, 0] }
"""


def nearest_distance(ours: np.ndarray, theirs: np.ndarray) -> float:
    """For the same points in another order."""
    assert ours.shape == theirs.shape
    return max(np.linalg.norm(theirs - point, axis=1).min() for point in ours[::7])


def test_a_crowd_is_instanced_and_openusd_skins_it_as_we_do(project: Project) -> None:
    write_soldier(project.folder / "soldier.glb", clips=["march"])
    project.run("asset", "fit", "soldier.glb", "-o", "soldier.toml")
    project.write("far.toml", FAR_CROWD)
    project.run("run", "far.toml")
    project.run("export", "far.toml", "-o", "army.usdc", "--unit", "cm", "--up", "z", "--events")
    file = project.folder / "army.usdc"
    assert_sound(file)

    ours, read_back = our_points(project, "far.toml", -3, 6), our_points(project, "army.usdc", -3, 6)
    for frame in (-3, 0, 6):
        theirs = usd_points(file, frame)
        assert nearest_distance(ours[frame], theirs) < 6e-5
        assert farthest(read_back[frame], theirs) < 2e-5

    stage = Usd.Stage.Open(str(file))
    assert (stage.GetStartTimeCode(), stage.GetEndTimeCode(), stage.GetTimeCodesPerSecond()) == (-3, 6, 24000 / 1001)
    roots = [prim for prim in stage.Traverse(ALL) if prim.IsA(UsdSkel.Root)]
    assert [root.IsInstance() for root in roots] == [True] * 5
    assert len(stage.GetPrototypes()) == 2
    renamed = stage.GetPrimAtPath("/army/_1st_man_2")
    assert renamed.GetDisplayName() == "1st man"
    assert [renamed.GetAttribute(f"primvars:{name}").Get() for name in ("costume", "rank")] == [2, "private"]
    box = UsdGeom.BBoxCache(6, ["default"]).ComputeWorldBound(stage.GetPrimAtPath("/army")).ComputeAlignedRange()
    assert 0 <= ours[6][:, 0].min() - box.min[0] / 100 < 0.6
    assert "detach" in stage.GetPrimAtPath("/events/army").GetAttribute("primvars:kind").Get(6)

    again = (
        FAR_CROWD[: FAR_CROWD.index("clip")] + 'animation = { file = "army.usdc", objects = ["1st man", "plain"] }\n'
    )
    project.write("again.toml", again + "simulate = false\n")
    project.run("run", "again.toml")
    agents = project.json("info", "again.toml")["layers"][1]["elements"]
    assert [each["name"] for each in agents] == ["1st man", "plain"]
    assert agents[1]["attributes"] == {"costume": 2, "rank": "private"}
    expected = our_points(project, "far.toml", 6, 6, "--objects", "plain")[6]
    assert farthest(our_points(project, "again.toml", 6, 6, "--objects", "plain")[6], expected) < 1e-4


def test_changing_topology_has_samples_face_sets_and_materials(project: Project) -> None:
    triangle = "v 0 0 0\nv 1 0 0\nv 0 {} 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl wet rock\nf 1/1 2/2 3/3\n"
    project.write("s.1.obj", triangle.format(1))
    project.write("s.2.obj", triangle.format(2) + "v 0 0 1\nusemtl moss\nf 1/1 2/2 4/3\n")
    project.write("s.3.obj", triangle.format(3))
    project.run("convert", "s.#.obj", "s.usda")
    assert_sound(project.folder / "s.usda")
    stage = Usd.Stage.Open(str(project.folder / "s.usda"))
    mesh = UsdGeom.Mesh(stage.GetDefaultPrim())
    assert [mesh.GetExtentAttr().Get(frame)[1][1] for frame in (1, 2, 3)] == [1, 2, 3]
    assert len(UsdGeom.PrimvarsAPI(mesh).GetPrimvar("st").ComputeFlattened(2)) == 6
    rock, moss = UsdGeom.Subset.GetAllGeomSubsets(mesh)
    assert [list(moss.GetIndicesAttr().Get(frame)) for frame in (1, 2, 3)] == [[], [1], []]
    assert UsdShade.MaterialBindingAPI(rock).ComputeBoundMaterial()[0].GetPrim().GetDisplayName() == "wet rock"
    assert project.objects("s.usda")["/s"]["face_sets"] == ["wet rock", "moss"]


def test_the_camera_keeps_its_view_and_threads_change_no_byte(project: Project) -> None:
    project.run("run", "shot.toml", "--threads", "1", "-o", "one.usd")
    project.run("export", "shot.toml", "--threads", "3", "-o", "three.usd")
    assert project.read("one.usd") == project.read("three.usd")
    assert not [name for name in project.listing() if "partial" in name]
    stage = Usd.Stage.Open(str(project.folder / "one.usd"))
    (camera,) = [UsdGeom.Camera(prim).GetCamera(1) for prim in stage.Traverse() if prim.IsA(UsdGeom.Camera)]
    assert np.allclose(camera.frustum.ComputeViewDirection(), np.array([1, -2, -12]) / np.sqrt(149))
    assert np.isclose(camera.horizontalFieldOfView, np.degrees(2 * np.arctan(18 / 35)))
    assert camera.fStop == 0
