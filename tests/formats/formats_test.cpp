#include "sample_scenes.h"

namespace welter::testing {
namespace {

TEST(Formats, OthersAreRefusedWithTheListOfOurs) {
    const ScratchFolder folder;
    EXPECT_CONTAINS(load_error(folder.write("a.3ds", "MM")), "cannot read .3ds files; use one of .abc, .obj, .gltf");
    EXPECT_CONTAINS(load_error(folder.path() / "gone.abc"), "gone.abc: there is no such file");
    EXPECT_CONTAINS(input_error_of([] { check_writable_format("a.fbx"); }), "cannot write .fbx files; use one of .abc");
    EXPECT_EQ(input_error_of([] { check_writable_format("a.ABC"); }), "no error");
}

TEST(Formats, AFileThatExistsIsNoSequence) {
    const ScratchFolder folder;
    const ScenePtr scene =
        load(folder.write("rock #2.Obj", "v 0 0 100\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), {.unit = 0.01, .up = UpAxis::z});
    EXPECT_EQ(scene->world(1, 0) * Vec3d(scene->mesh(1, 0).positions[0]), Vec3d(0, 1, 0));
}

TEST(Formats, AClipIsFoundByItsNameOrItsEnding) {
    const std::vector<Clip> clips{{"Rig|Walk"}, {"walk"}, {"Rig|Run"}};
    EXPECT_EQ(find_clip(clips, ""), clips.data());
    EXPECT_EQ(find_clip(clips, "WALK"), &clips[1]);
    EXPECT_EQ(find_clip(clips, "run"), &clips[2]);
    EXPECT_EQ(find_clip(clips, "un"), nullptr);
}

TEST(Formats, AFileWithNoSkeletonIsAModelOfRigidParts) {
    MemoryScene scene;
    const Affine turned = Affine::from(Rigidd{{0, 1, 0}, Quatd::about({0, 1, 0}, 1)});
    const ObjectId cab = scene.add_transform(no_object, "cab", {Affine::scaling(2)});
    const ObjectId door = scene.add_mesh(scene.add_transform(cab, "door", {{}, turned}, {1, 1.5}), "panel", {tile(0)});
    const ScratchFolder folder;
    save(scene, folder.path() / "cart.abc");
    Reporter silent;
    const Model model = read_model(folder.path() / "cart.abc", {}, silent);
    ASSERT_EQ(model.skeleton.joints.size(), 2U);
    ASSERT_EQ(model.clips.size(), 1U);
    std::vector<Rigidf> pose = model.clips[0].sample(0.5);
    model.skeleton.to_model_space(pose);
    EXPECT_LT(length(Vec3d(model.meshes[0].posed(pose)[4]) - scene.world(door, 1.5) * Vec3d(2, 0, 0)), 1e-5);
}

}  // namespace
}  // namespace welter::testing
