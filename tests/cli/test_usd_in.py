"""Reading USD."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from project import PROGRAM, SHOT, Project
from usd_files import QUAD, farthest, layer, our_points, usd_points

SAMPLES = Path(os.environ.get("WELTER_TEST_DATA", Path(__file__).parents[3] / "shared/data"))

RIG = """def SkelRoot "Root" (prepend apiSchemas = ["SkelBindingAPI"]) {
rel skel:skeleton = </Root/Bones>
rel skel:animationSource = </Root/lift>
def Skeleton "Bones" {
    uniform token[] joints = ["a", "a/b"]
    uniform matrix4d[] bindTransforms = [REST(0), REST(1)]
    uniform matrix4d[] restTransforms = [REST(0), REST(1)]
}
def SkelAnimation "lift" {
    uniform token[] joints = ["a/b"]
    float3[] translations = [(0, 1, 0)]
    quatf[] rotations.timeSamples = {0: [(1, 0, 0, 0)], 4: [(0.70710678, 0, 0, 0.70710678)]}
    half3[] scales = [(1, 1, 1)]
    uniform token[] blendShapes = ["other", "bulge"]
    float[] blendShapeWeights.timeSamples = {0: [0, 0], 4: [0, 1]}
}
def SkelAnimation "slide" {
    uniform token[] joints = ["a"]
    float3[] translations.timeSamples = {0: [(0, 0, 0)], 12: [(3, 0, 0)]}
    quatf[] rotations = [(1, 0, 0, 0)]
    half3[] scales = [(1, 1, 1)]
}
def Mesh "plate" (prepend apiSchemas = ["SkelBindingAPI"]) {
    QUAD
    double3 xformOp:translate = (9, 9, 9)
    uniform token[] xformOpOrder = ["xformOp:translate"]
    uniform token[] skel:joints = ["a/b", "a"]
    int[] primvars:skel:jointIndices = [0] (interpolation = "constant")
    float[] primvars:skel:jointWeights = [1] (interpolation = "constant")
    uniform token[] skel:blendShapes = ["bulge"]
    rel skel:blendShapeTargets = </Root/plate/bulge>
    def BlendShape "bulge" {
        uniform vector3f[] offsets = [(0, 0, 2)]
        uniform int[] pointIndices = [1]
    }
}
}""".replace("QUAD", QUAD)
for y in "01":
    RIG = RIG.replace(f"REST({y})", f"((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, {y}, 0, 1))")

SET = """def Xform "set" {
def Material "rock" {}
def Material "moss" {}
def Mesh "wall" (prepend apiSchemas = ["MaterialBindingAPI"]) {
    int[] faceVertexCounts = [3, 3]
    int[] faceVertexIndices = [0, 1, 2, 0, 2, 3]
    point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    uniform token orientation = "leftHanded"
    texCoord2f[] primvars:st = [(0, 0), (1, 0), (1, 1), (0, 1)] (interpolation = "faceVarying")
    int[] primvars:st:indices = [0, 1, 2, 0, 2, 3]
    float[] primvars:stale = [1, 2, 3] (interpolation = "vertex")
    rel material:binding = </set/rock>
    def GeomSubset "top" (prepend apiSchemas = ["MaterialBindingAPI"]) {
        uniform token familyName = "materialBind"
        int[] indices = [1]
        rel material:binding = </set/moss>
    }
}
def Capsule "pill" { uniform token axis = "X" }
def Plane "floor" { uniform token axis = "Y"
    double width = 6 }
def Sphere "guide" { uniform token purpose = "guide" }
def TetMesh "solid" {
    point3f[] points = [(9, 9, 9), (0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
    int4[] tetVertexIndices = [(1, 2, 3, 4)]
}
def BasisCurves "hair" {
    int[] curveVertexCounts = [3]
    point3f[] points = [(0, 0, 0), (0, 1, 0), (1, 2, 0)]
    uniform token basis = "bspline"
    uniform token wrap = "pinned"
    float[] widths = [0.1]
}
def Mesh "splash" {
    point3f[] points.timeSamples = {1: [(0, 0, 0), (1, 0, 0), (0, 1, 0)], 2: [], 3: [(0, 0, 5), (1, 0, 5), (0, 1, 5)]}
    int[] faceVertexCounts = [3]
    int[] faceVertexIndices = [0, 1, 2]
}
}"""

SCATTER = f"""def PointInstancer "rocks" {{
rel prototypes = </rocks/kinds/slab>
int[] protoIndices.timeSamples = {{1: [0, 0], 2: [0], 3: [0, 0]}}
int64[] ids.timeSamples = {{1: [7, 8], 2: [8], 3: [9, 8]}}
point3f[] positions.timeSamples = {{1: [(0, 0, 0), (10, 0, 0)], 2: [(20, 0, 0)], 3: [(0, 0, 4), (30, 0, 0)]}}
int64[] invisibleIds.timeSamples = {{1: [], 3: [8]}}
over "kinds" {{
    def Mesh "slab" {{ {QUAD}
        float3 xformOp:scale = (2, 2, 2)
        uniform token[] xformOpOrder = ["xformOp:scale"]
    }}
}}
}}"""


@pytest.mark.skipif(not SAMPLES.exists(), reason="no sample files; set WELTER_TEST_DATA")
@pytest.mark.parametrize("name", ["rigs/RiggedFigure.usdz", "usd/skel_dqs.usda"])
def test_skins_are_as_openusd_has_them_on_frames_and_between(project: Project, name: str) -> None:
    for frame, points in our_points(project, str(SAMPLES / name), 20, 23, "--fps", "48").items():
        theirs = usd_points(SAMPLES / name, frame / 2)
        assert farthest(points[: len(theirs)], theirs) < 1e-6


def test_a_blend_shape_goes_before_a_rigid_binding_and_a_spare_animation_is_a_clip(project: Project) -> None:
    project.write("rig.usda", layer(RIG))
    assert np.allclose(
        our_points(project, "rig.usda", 4, 4)[4], [[1, 1, 0], [1, 2, 2], [0, 2, 0], [0, 1, 0]], atol=1e-6
    )
    info = project.json("info", "rig.usda", "--clip", "SLIDE")
    assert [joint["name"] for joint in info["joints"]] == ["a", "b"]
    assert {clip["name"]: clip["seconds"] for clip in info["clips"]} == pytest.approx({"lift": 4 / 24, "slide": 0.5})
    assert info["frames"] == [0, 12]


def test_each_kind_of_shape_is_read(project: Project) -> None:
    project.write("set.usda", layer(SET))
    found = {path.removeprefix("/set/"): each for path, each in project.objects("set.usda").items()}
    assert list(found) == ["wall", "pill", "floor", "solid", "hair", "splash"]
    assert found["wall"]["face_sets"] == ["moss", "rock"]
    assert [each["name"] for each in found["wall"]["attributes"]] == ["uv"]
    assert np.allclose(found["pill"]["bounds"], [[-1, -0.5, -0.5], [1, 0.5, 0.5]])
    assert np.allclose(found["floor"]["bounds"], [[-3, 0, -1], [3, 0, 1]])
    assert (found["solid"]["faces"], found["solid"]["bounds"]) == (4, [[0, 0, 0], [1, 1, 1]])
    assert found["hair"]["attributes"][0]["scope"] == "curve"
    assert found["splash"]["change"] == "topology"

    project.run("convert", "set.usda", "wall.obj", "--objects", "wall", "--objects", "hair")
    lines = [line.split() for line in project.read("wall.obj").decode().splitlines()]
    uvs = [line[1:] for line in lines if line[0] == "vt"]
    corners = [corner.split("/") for corner in next(line for line in lines if line[0] == "f")[1:]]
    assert [(point, *uvs[int(uv) - 1]) for point, uv in corners] == [("3", "1", "1"), ("2", "1", "0"), ("1", "0", "0")]
    assert np.allclose(np.array([line for line in lines if line[0] == "v"][-1][1:], float), [1, 2, 0])


def test_instances_come_and_go_by_their_ids(project: Project) -> None:
    project.write("rocks.usda", layer(SCATTER))
    corners = {frame: points[2::4].tolist() for frame, points in our_points(project, "rocks.usda", 1, 3).items()}
    assert corners == {1: [[2, 2, 0], [12, 2, 0]], 2: [[22, 2, 0]], 3: [[2, 2, 4]]}


def test_a_25_fps_layer_in_inches_keeps_its_speed_under_a_root_with_no_rate(project: Project) -> None:
    turning = 'float xformOp:rotateZ.timeSamples = {0: 0, 25: 360}\nuniform token[] xformOpOrder = ["xformOp:rotateZ"]'
    project.write("parts/fan.usda", layer(f'def Mesh "fan" {{ {QUAD}{turning}\n}}', "timeCodesPerSecond = 25"))
    project.write("root.usda", layer("", 'metersPerUnit = 0.0254\nupAxis = "Z"\nsubLayers = [@parts/fan.usda@]'))
    assert np.allclose(our_points(project, "root.usda", 6, 6, "--fps", "24")[6][1], [0, 0, -0.0254], atol=1e-7)


def test_a_run_sees_an_edit_to_a_layer_that_a_sublayer_came_to_name(project: Project) -> None:
    def height() -> float:
        project.run("run", "shot.toml", "--frames", "1-1", "--layer", "ground", "-o", "out.obj")
        return float(project.read("out.obj").split(b"\nv ")[1].split()[1])

    project.write("shot.toml", SHOT.replace("ground.obj", "ground.usda"))
    project.write("ground.usda", layer("", "metersPerUnit = 1\nsubLayers = [@a.usda@]"))
    project.write("a.usda", layer(f'def Mesh "slab" {{ {QUAD} }}'))
    assert height() == 0
    project.write("a.usda", layer('def "slab" (payload = @b.usda@</slab>) {}'))
    project.write("b.usda", layer(f'def Mesh "slab" {{ {QUAD.replace("(0, 0, 0)", "(0, 1, 0)")} }}'))
    assert height() == 1
    project.edit("b.usda", "(0, 1, 0)", "(0, 2, 0)")
    assert height() == 2


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('def "a" (references = @gone.usda@) {}', "gone.usda"),
        ('def Mesh "a" { int[] faceVertexCounts = [', "line"),
        (f'def Mesh "a" {{ {QUAD.replace("2, 3]", "2, 4]")} }}', "/a has a face on a point that does not exist"),
    ],
    ids=["missing", "cut", "unsound"],
)
def test_bad_files_are_refused(project: Project, body: str, words: str) -> None:
    project.write("bad.usda", layer(body))
    assert words in project.refuses("convert", "bad.usda", "out.usdc")


@pytest.mark.parametrize(
    ("script", "words"), [("echo 'No module named pxr' >&2", "No module named pxr"), ("kill -9 $$", "killed")]
)
def test_a_helper_that_fails_says_why(project: Project, script: str, words: str) -> None:
    project.write("helper", f"#!/bin/sh\n{script}\n")
    (project.folder / "helper").chmod(0o755)
    command = [PROGRAM, "convert", "ground.obj", "out.usd"]
    done = subprocess.run(command, cwd=project.folder, env={"WELTER_USD": "./helper"}, capture_output=True, text=True)
    assert done.returncode == 1
    assert words in done.stderr
