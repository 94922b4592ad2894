"""The arrays that NumPy reads."""

import zipfile

import numpy as np
from project import GROUND
from samples import Samples


def test_a_take_has_every_sample_and_holds_equal_arrays_once(project):
    project.run("run", "shot.toml", "-o", "take.npz")
    with zipfile.ZipFile(project.folder / "take.npz") as archive:
        assert archive.testzip() is None
    take = Samples(project.folder / "take.npz")
    assert [take.arrays[key].item() for key in ("version", "fps", "unit", "up")] == [1, 24, 1, "y"]
    slab, *crates = take.of_kind("mesh")
    assert take.field(slab, "positions").tolist() == [[-20, 0, -20], [-20, 0, 20], [20, 0, 20], [20, 0, -20]]
    assert take.field(slab, "face_sets/rock").tolist() == [0]
    assert len(take.track(slab, "times")) == 1
    np.testing.assert_allclose(take.track(crates[0], "times") * 24, np.arange(1, 25))
    assert len({number for crate in crates for number in take.track(crate, "corners")}) == 1
    np.testing.assert_allclose(take.points(crates[0], 6).mean(0), [0, 2 - 9.81 / 2 / 16, 0], atol=2e-3)
    np.testing.assert_allclose(take.field(crates[0], "velocities", 6)[0], [0, -9.81 / 4, 0], atol=1e-2)
    assert take.field("/crates/crate_1", "attributes/object/costume").item() == 2
    assert take.at(*take.of_kind("camera"), "focal_length", 0) == 35

    turned = Samples.of(project, "export", "shot.toml", "--unit", "cm", "--up", "z")
    np.testing.assert_allclose(turned.points(crates[0], 6)[:, 2], 100 * take.points(crates[0], 6)[:, 1], atol=1e-3)


def test_changing_meshes_points_curves_and_any_names(project):
    project.write("sea.1.obj", GROUND.replace("rock", "écume 海"))
    project.write("sea.2.obj", GROUND.replace("usemtl rock\nf 1 2 3 4", "f 1 2 3\nf 1 3 4"))
    sea = Samples.of(project, "convert", "sea.#.obj")
    (mesh,) = sea.of_kind("mesh")
    assert [sea.field(mesh, "face_sizes", sample).tolist() for sample in (0, 1)] == [[4], [3, 3]]
    assert sea.track(mesh, "face_sets/écume 海")[1] == -1

    project.write("hair.obj", "o mèche海🌊\nv 0 0 0\nv 0 1 0\nv 1 1 0\nl 1 2 3\n")
    hair = Samples.of(project, "convert", "hair.obj")
    assert hair.field("/mèche海🌊", "counts").tolist() == [3]

    project.write("dots.obj", "v 0 0 0 1 0 0\nv 0 1 0 0 1 0\n")
    dots = Samples.of(project, "convert", "dots.obj")
    assert dots.field(*dots.of_kind("points"), "attributes/point/Cd").tolist() == [[1, 0, 0], [0, 1, 0]]
    assert "cannot read .npz" in project.refuses("info", "samples.npz")
