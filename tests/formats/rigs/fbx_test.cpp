#include <random>

#include "core/files.h"
#include "support.h"

namespace welter::testing {
namespace {

/// In inches with Z up. From second 2 to second 3, a pre-rotated door turns a quarter about a pivot, and bulges.
const std::string door = R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "UpAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",2.54
    P: "TimeMode", "enum", "", "",11
  }
}
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *12 {
      a: 0,0,0,100,0,0,100,0,100,0,0,100
    }
    PolygonVertexIndex: *4 {
      a: 0,1,2,-4
    }
  }
  Model: 2, "Model::door", "Mesh" {
    Version: 232
    Properties70: {
      P: "RotationActive", "bool", "", "",1
      P: "RotationPivot", "Vector3D", "Vector", "",100,0,0
      P: "PreRotation", "Vector3D", "Vector", "",0,0,90
      P: "Lcl Translation", "Lcl Translation", "", "A",0,0,100
    }
  }
  Model: 3, "Model::eye", "Camera" {
    Version: 232
  }
  NodeAttribute: 4, "NodeAttribute::", "Camera" {
    Properties70: {
      P: "FieldOfView", "FieldOfView", "", "A",90
      P: "AspectWidth", "double", "Number", "",200
      P: "AspectHeight", "double", "Number", "",100
    }
  }
  AnimationStack: 5, "AnimStack::open", "" {
    Properties70: {
      P: "LocalStart", "KTime", "Time", "",92372316000
      P: "LocalStop", "KTime", "Time", "",138558474000
    }
  }
  AnimationLayer: 6, "AnimLayer::base", "" {
  }
  AnimationCurveNode: 7, "AnimCurveNode::R", "" {
    Properties70: {
      P: "d|Z", "Number", "", "A",0
    }
  }
  AnimationCurve: 8, "AnimCurve::", "" {
    KeyTime: *2 {
      a: 92372316000,138558474000
    }
    KeyValueFloat: *2 {
      a: 0,90
    }
  }
  Deformer: 9, "Deformer::shapes", "BlendShape" {
    Version: 100
  }
  Deformer: 10, "SubDeformer::bulge", "BlendShapeChannel" {
    Properties70: {
      P: "DeformPercent", "Number", "", "A",0
    }
  }
  Geometry: 11, "Geometry::bulge", "Shape" {
    Indexes: *1 {
      a: 2
    }
    Vertices: *3 {
      a: 0,0,100
    }
    Normals: *3 {
      a: 0,0,0
    }
  }
  AnimationCurveNode: 12, "AnimCurveNode::DeformPercent", "" {
    Properties70: {
      P: "d|DeformPercent", "Number", "", "A",0
    }
  }
  AnimationCurve: 13, "AnimCurve::", "" {
    KeyTime: *2 {
      a: 92372316000,138558474000
    }
    KeyValueFloat: *2 {
      a: 0,100
    }
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,0
  C: "OO",4,3
  C: "OO",6,5
  C: "OO",7,6
  C: "OP",7,2, "Lcl Rotation"
  C: "OP",8,7, "d|Z"
  C: "OO",9,1
  C: "OO",10,9
  C: "OO",11,10
  C: "OO",12,6
  C: "OP",12,10, "DeformPercent"
  C: "OP",13,12, "d|DeformPercent"
}
)";

class Fbx : public ::testing::Test {
protected:
    ScenePtr scene(const std::string& text, const ReadOptions& options = {}) {
        return read_gltf_or_fbx_scene(folder_.write("door.FBX", text), options, messages_);
    }
    std::string error_of(const std::string& name, const std::string& bytes) {
        return input_error_of([&] { (void)read_gltf_or_fbx_model(folder_.write(name, bytes), {}, messages_); });
    }

    ScratchFolder folder_;
    Messages messages_;
};

TEST_F(Fbx, HonoursUnitAxesPivotAndTime) {
    const ScenePtr file = scene(door);
    EXPECT_TRUE(is_near(world_point(*file, "/door/doorShape", 0, 2), {2.54, 2.54, 2.54}));
    EXPECT_TRUE(is_near(world_point(*file, "/door/doorShape", 0, 3), {5.08, 2.54, 0}));
    EXPECT_EQ(file->mesh(object_at(*file, "/door/doorShape"), 0).face_sizes, Array<std::int32_t>{4});
    EXPECT_NEAR(file->all_sample_times().front(), 2, 1e-6);
    EXPECT_NEAR(file->all_sample_times().back(), 3, 1e-6);
    EXPECT_TRUE(is_near(world_point(*scene(door, {0.01, UpAxis::y}), "/door/doorShape", 0, 3), {2, 0, 1}));
}

TEST_F(Fbx, HonoursAPreRotationWithNoPivot) {
    const std::string text = replaced(door, "RotationPivot", "Unused");
    EXPECT_TRUE(is_near(world_point(*scene(text), "/door/doorShape", 1, 2), {0, 2.54, -2.54}));
    EXPECT_TRUE(is_near(world_point(*scene(text), "/door/doorShape", 1, 3), {-2.54, 2.54, 0}));
    const Model model = read_gltf_or_fbx_model(folder_.write("door.fbx", text), {}, messages_);
    EXPECT_EQ(model.skeleton.joints.size(), 2U);
    EXPECT_TRUE(is_near(Vec3d(model.meshes[0].posed(model.skeleton.rest_pose())[1]), {0, 2.54, -2.54}));
    EXPECT_TRUE(is_near(Vec3d(model.meshes[0].posed(model_pose(model, model.clips[0], 1))[1]), {-2.54, 2.54, 0}));
}

TEST_F(Fbx, AWholeTurnBetweenTwoKeysIsKept) {
    const std::string pivoted = replaced(door, "a: 0,90", "a: 0,360");
    const std::string plain = replaced(replaced(pivoted, "RotationPivot", "Unused"), "PreRotation", "Spare");
    EXPECT_TRUE(is_near(world_point(*scene(plain), "/door/doorShape", 1, 2.25), {0, 2.54, -2.54}, 1e-3));
    EXPECT_TRUE(is_near(world_point(*scene(pivoted), "/door/doorShape", 0, 2.25), {5.08, 2.54, 0}, 1e-3));
}

TEST_F(Fbx, RefusesAnimatedNodesThatShareAName) {
    EXPECT_CONTAINS(error_of("door.fbx", replaced(door, "Model::eye", "Model::door")),
                    "several nodes are called \"door\"");
}

TEST_F(Fbx, AxesWithNoKeysKeepTheirValues) {
    const std::string sliding = replaced(replaced(door, "Lcl Rotation", "Lcl Translation"), "7, \"d|Z\"", "7, \"d|X\"");
    EXPECT_TRUE(is_near(world_point(*scene(sliding), "/door/doorShape", 1, 3), {190 * 0.0254, 2.54, 0}));
    EXPECT_EQ(messages_.warnings, "");
    const std::string tilted =
        replaced(door, "P: \"PreR", "P: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A\",30,0,0\nP: \"PreR");
    EXPECT_CONTAINS(error_of("door.fbx", tilted), "with the animation baked");
}

TEST_F(Fbx, PlaysBlendShapes) {
    EXPECT_TRUE(is_near(world_point(*scene(door), "/door/doorShape", 2, 2.5), {2.54, 6.35, 0}));
}

TEST_F(Fbx, CamerasLookAlongTheirNodesX) {
    const ScenePtr file = scene(door);
    const ObjectId id = object_at(*file, "/eye/lens/eyeShape");
    EXPECT_TRUE(is_near(file->world(id, 0) * Vec3d{0, 0, -1}, {1, 0, 0}));
    EXPECT_NEAR(file->camera(id, 0).focal_length, 18, 1e-4);
    EXPECT_NEAR(file->camera(id, 0).aperture_height, 18, 1e-4);
}

TEST_F(Fbx, RefusesCutsAndFaults) {
    for (std::size_t size = 0; size + 1 < door.size(); size += 3) {
        EXPECT_CONTAINS(error_of("door.fbx", door.substr(0, size)), "cut short") << size;
    }
    EXPECT_CONTAINS(error_of("door.fbx", replaced(door, "a: 0,0,0,100", "a: 0,0,nan,100")), "not a number");
    EXPECT_CONTAINS(error_of("door.fbx", replaced(door, "a: 0,90", "a: 0,1e30")), "absurdly large");
    EXPECT_CONTAINS(error_of("door.fbx", replaced(door, "0,1,2,-4", "0,1,9,-4")), "damaged");
    EXPECT_CONTAINS(error_of("door.fbx", replaced(door, "C: \"OO\",3,0", "C: \"OO\",2,2")), "its own ancestor");
}

TEST_F(Fbx, TheKnightIsTheSameInBothFormats) {
    SKIP_WITHOUT_SAMPLE_DATA();
    const Model a = read_gltf_or_fbx_model(sample_data() / "rigs/knight.fbx", {}, messages_);
    const Model b = read_gltf_or_fbx_model(sample_data() / "rigs/knight.glb", {}, messages_);
    EXPECT_EQ(a.meshes[0].mesh.positions.size(), b.meshes[0].mesh.positions.size());
    ASSERT_EQ(a.clips.size(), 12U);
    for (const Clip& clip : a.clips) {
        const Clip& other = *find_clip(b.clips, clip.name);
        EXPECT_NEAR(clip.duration(), other.duration(), 1e-5);
        for (std::size_t frame = 0; frame < clip.frame_count(); ++frame) {
            const double time = double(frame) / clip.rate;
            const std::vector<Rigidf> pose = model_pose(a, clip, time), twin = model_pose(b, other, time);
            for (std::size_t joint = 0; joint < pose.size(); ++joint) {
                const Vec3f wanted = twin.at(b.skeleton.find(a.skeleton.joints[joint].name)).position;
                ASSERT_TRUE(is_near(Vec3d(pose[joint].position), Vec3d(wanted), 1e-3)) << clip.name << " " << frame;
            }
        }
    }
}

TEST_F(Fbx, RealRigsSkinTheSameAsScenesAndAsModels) {
    SKIP_WITHOUT_SAMPLE_DATA();
    for (const char* name : {"knight.fbx", "horse.fbx", "horse.glb", "snake.glb", "tentacle.gltf"}) {
        const Model model = read_gltf_or_fbx_model(sample_data() / "rigs" / name, {}, messages_);
        const Clip& clip = model.clips.back();
        const ScenePtr file = read_gltf_or_fbx_scene(sample_data() / "rigs" / name, {.clip = clip.name}, messages_);
        const auto id =
            ObjectId(std::ranges::find(file->objects(), ObjectKind::mesh, &Object::kind) - file->objects().begin());
        const double time = 7 / clip.rate;
        const std::vector<Vec3f> points = model.meshes[0].posed(model_pose(model, clip, time));
        const Mesh mesh = file->mesh(id, time);
        for (std::size_t i = 0; i < points.size(); ++i) {
            ASSERT_TRUE(is_near(file->world(id, time) * Vec3d(mesh.positions[i]), Vec3d(points[i]), 1e-3)) << name;
        }
    }
}

TEST_F(Fbx, RealRigsThatAreCutOrDamagedNeverCrash) {
    SKIP_WITHOUT_SAMPLE_DATA();
    std::mt19937 random(1);
    for (const std::string name : {"snake.fbx", "snake.glb"}) {
        const std::string whole = read_file(sample_data() / "rigs" / name);
        for (int trial = 0; trial < 30; ++trial) {
            EXPECT_CONTAINS(error_of(name, whole.substr(0, random() % (whole.size() - 200))), "cut short");
            std::string bytes = whole;
            bytes[random() % bytes.size()] = char(random());
            EXPECT_NO_THROW(error_of(name, bytes));
        }
    }
}

}  // namespace
}  // namespace welter::testing
