"""Stages as a studio composes them, and what passes through USD and back."""

import numpy as np
from project import Project
from pxr import Sdf, Usd, UsdGeom
from usd_files import QUAD, layer, obj_points

COMING_AND_GOING = f"""def Xform "top" {{
string primvars:state.timeSamples = {{0: None, 1: "up", 2: None}}
def Mesh "wall" {{ {QUAD}
    vector3f[] velocities.timeSamples = {{0: None, 3: None}}
    string primvars:label.timeSamples = {{0: None, 1: "wet", 2: None}}
    int[] primvars:piece (interpolation = "uniform")
    int[] primvars:piece.timeSamples = {{0: None, 1: [4], 2: None}}
    float[] primvars:heat = [1, 2, 3, 4] (interpolation = "vertex")
    int[] primvars:heat:indices.timeSamples = {{0: None, 1: [3, 2, 1, 0], 2: None}}
    int[] holeIndices.timeSamples = {{0: None, 1: [0], 2: None}}
    def GeomSubset "some" {{ int[] indices.timeSamples = {{0: None, 1: [0], 2: None}}
    }}
}}
}}"""

INHERITING = f"""def Xform "set" {{
color3f[] primvars:displayColor = [(1, 0, 0)]
float primvars:wet.timeSamples = {{1: 0, 2: 1}}
class "Slab" {{
    def Mesh "slab" {{ {QUAD} }}
}}
def Xform "plain" (instanceable = true; references = </set/Slab>) {{}}
def Xform "green" (instanceable = true; references = </set/Slab>) {{
    color3f[] primvars:displayColor = [(0, 1, 0)]
}}
def PointInstancer "rocks" {{
    rel prototypes = </set/Slab/slab>
    int[] protoIndices.timeSamples = {{1: [0, 0], 2: [0, 0]}}
    int64[] ids.timeSamples = {{1: [8, 7], 2: [9, 8]}}
    point3f[] positions = [(0, 0, 0), (1, 0, 0)]
    color3f[] primvars:displayColor (interpolation = "vertex")
    color3f[] primvars:displayColor.timeSamples = {{1: [(8, 0, 1), (7, 0, 1)], 2: [(9, 0, 2), (8, 0, 2)]}}
    string[] primvars:stone = ["flint", "chalk"] (interpolation = "varying")
    int[] primvars:stone:indices = [1, 0]
}}
}}"""

CLIPPED = """def Xform "pole" {
def Mesh "flag" (clips = { dictionary default = {
    string primPath = "/flag"
    string templateAssetPath = "./clips/flag.#.usda"
    double templateStartTime = 1
    double templateEndTime = 4
    double templateStride = 1 } }) {
    int[] faceVertexCounts = [4]
    int[] faceVertexIndices = [0, 1, 2, 3]
}
}"""

# One tetrahedron cut into four about an inner point, and another that lies against it.
TETRAHEDRA = """MeshVersionFormatted 1\nDimension 3\nVertices\n9
0 0 0 0\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0.25 0.25 0.25 0\n0 0 0 0\n1 0 0 0\n0 1 0 0\n0 0 -1 0
Tetrahedra\n5\n5 2 3 4 1\n1 5 3 4 1\n1 2 5 4 1\n1 2 3 5 1\n6 8 7 9 1\nEnd\n"""


def test_what_is_absent_at_times_is_so_between_samples_too(project: Project) -> None:
    project.write("in.usda", layer(COMING_AND_GOING))
    Sdf.Layer.FindOrOpen(str(project.folder / "in.usda")).Export(str(project.folder / "in.usdc"))
    project.run("convert", "in.usdc", "out.usda", "--fps", "48", "--frames", "0-6")
    stage = Usd.Stage.Open(str(project.folder / "out.usda"))
    for name, value in (("label", "wet"), ("state", "up"), ("piece", [4])):
        attribute = stage.GetPrimAtPath("/top/wall").GetAttribute("primvars:" + name)
        assert [attribute.Get(code) for code in range(6)] == [None, None, value, value, None, None]


def test_primvars_are_inherited_and_each_instance_has_its_own(project: Project) -> None:
    project.write("in.usda", layer(INHERITING))
    project.run("convert", "in.usda", "out.usda")
    stage = Usd.Stage.Open(str(project.folder / "out.usda"))

    def own(path: str, name: str, code: int):
        return stage.GetPrimAtPath(f"/set/{path}/slab").GetAttribute("primvars:" + name).Get(code)

    colors = {path: own(path, "displayColor", 1)[0] for path in ("plain", "green", "rocks/slab_7", "rocks/slab_8")}
    assert list(colors.values()) == [(1, 0, 0), (0, 1, 0), (7, 0, 1), (8, 0, 1)]
    assert own("rocks/slab_8", "displayColor", 2)[0] == (8, 0, 2)
    assert [own("rocks/slab_8", "stone", code) for code in (1, 2)] == ["chalk", "flint"]
    assert [own("green", "wet", code) for code in (1, 2)] == [0, 1]


def test_tetrahedra_come_back_with_their_buried_faces(project: Project) -> None:
    project.write("rock.mesh", TETRAHEDRA)
    project.run("convert", "rock.mesh", "rock.usdc", "--unit", "cm", "--up", "z")
    stage = Usd.Stage.Open(str(project.folder / "rock.usdc"))
    (solid,) = [UsdGeom.TetMesh(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.TetMesh)]
    points, corners = np.array(solid.GetPointsAttr().Get()), np.array(solid.GetTetVertexIndicesAttr().Get())
    assert np.allclose(np.linalg.det(points[corners[:, 1:]] - points[corners[:, :1]]), [250_000] * 4 + [1_000_000])
    assert len(solid.GetSurfaceFaceVertexIndicesAttr().Get()) == 8
    project.run("convert", "rock.usdc", "back.npz")
    arrays = np.load(project.folder / "back.npz")
    (buried,), (back,) = (
        [arrays[f"data/{arrays[key][0]}"] for key in arrays if key.endswith(end)] for end in ("buried", "tetrahedra")
    )
    assert (buried.sum(), len(back)) == (2, 5)


def test_value_clips_play_inside_an_instance_and_a_lost_one_is_told(project: Project) -> None:
    for frame in (1, 2, 4):
        points = f"point3f[] points.timeSamples = {{{frame}: [(0, {frame}, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]}}"
        project.write(f"clips/flag.{frame}.usda", layer(f'over "flag" {{ {points} }}'))
    project.write("flag.usda", layer(CLIPPED))
    project.write(
        "set.usda", layer('def "pole" (instanceable = true; references = @flag.usda@</pole> (offset = 10)) {}')
    )
    (warning,) = project.json("convert", "set.usda", "out.#.obj", "--frames", "11-14", "--fps", "24")["warnings"]
    assert "/pole/flag finds 3 of the 4 files" in warning
    assert [obj_points(project.folder / f"out.{frame}.obj")[0, 1] for frame in (11, 12, 14)] == [1, 2, 4]


def test_a_painted_solid_stays_a_solid(project: Project) -> None:
    project.write("rock.mesh", TETRAHEDRA)
    project.run("convert", "rock.mesh", "in.usda")
    stage = Usd.Stage.Open(str(project.folder / "in.usda"))
    (prim,) = [prim for prim in stage.Traverse() if prim.IsA(UsdGeom.TetMesh)]
    heights = [point[2] for point in prim.GetAttribute("points").Get()]
    UsdGeom.PrimvarsAPI(prim).CreatePrimvar("strength", Sdf.ValueTypeNames.FloatArray, "vertex").Set(heights)
    stage.Save()
    project.run("convert", "in.usda", "out.usda")
    back = Usd.Stage.Open(str(project.folder / "out.usda"))
    (prim,) = [prim for prim in back.Traverse() if prim.IsA(UsdGeom.TetMesh)]
    strengths = UsdGeom.PrimvarsAPI(prim).GetPrimvar("strength").ComputeFlattened()
    assert len(strengths) == 9
    assert list(strengths)[:8] == [point[2] for point in prim.GetAttribute("points").Get()][:8]


def test_an_inherited_number_is_blended_as_its_own_would_be(project: Project) -> None:
    slab = 'def Cube "slab" {}'
    project.write("in.usda", layer(f'def Xform "set" {{\nfloat primvars:heat.timeSamples = {{0: 0, 2: 1}}\n{slab}\n}}'))
    project.run("convert", "in.usda", "out.usda", "--fps", "24")
    stage = Usd.Stage.Open(str(project.folder / "out.usda"))
    assert np.allclose(stage.GetPrimAtPath("/set/slab").GetAttribute("primvars:heat").Get(1), 0.5)
