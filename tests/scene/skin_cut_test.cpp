#include "scene/skin_cut.h"

#include <gtest/gtest.h>

#include <map>

namespace welter::testing {
namespace {

/// A closed square tube up the Y axis, on three joints a metre apart, each with a body.
Puppet tube() {
    Model model;
    SkinnedMesh skin{.name = "tube", .influence_count = 2};
    for (int joint = 0; joint < 3; ++joint) {
        model.skeleton.joints.push_back({"joint", joint - 1, {{0, joint > 0 ? 1.0F : 0.0F, 0}, {}}});
        skin.bindings.push_back({joint, Affine::translation({0, -double(joint), 0})});
    }
    constexpr int rings = 11;
    std::vector<Vec3f> positions;
    std::vector<std::int32_t> corners{3, 2, 1, 0, 4 * rings - 4, 4 * rings - 3, 4 * rings - 2, 4 * rings - 1};
    std::vector<float> heights;
    for (int ring = 0; ring < rings; ++ring) {
        const float y = 0.2F * float(ring);
        const auto lower = std::uint32_t(std::min(y, 1.5F));
        for (int k = 0; k < 4; ++k) {
            positions.emplace_back(k == 1 || k == 2 ? 0.1F : -0.1F, y, k < 2 ? 0.1F : -0.1F);
            heights.push_back(y);
            skin.influences.insert(skin.influences.end(),
                                   {{lower, 1 - (y - float(lower))}, {lower + 1, y - float(lower)}});
            const int a = 4 * ring + k, b = 4 * ring + (k + 1) % 4;
            if (ring > 0) corners.insert(corners.end(), {a - 4, b - 4, b, a});
        }
    }
    std::vector<std::int32_t> sizes(corners.size() / 4, 4);
    std::vector<std::uint32_t> zeros(corners.size());
    skin.mesh = {positions,
                 {},
                 std::move(sizes),
                 std::move(corners),
                 {{"height", Scope::point, Meaning::plain, 1, Array<float>(heights), {}},
                  {"uv", Scope::corner, Meaning::uv, 2, Array<float>{0.5F, 0.5F}, std::move(zeros)}}};
    model.meshes = {skin};
    return {std::make_shared<Model>(model), Clip::at_rest(model.skeleton), {0, 1, 2}, {0, 1, 2}};
}

std::vector<Vec3f> posed(const Puppet& puppet, const PuppetPose& pose) {
    return puppet.model->meshes[0].posed(joint_pose(puppet, pose, {}, 1));
}

/// How long its longest edge is, after checking that each has a face on both sides.
float longest_edge(const Mesh& mesh, std::span<const Vec3f> points) {
    std::map<std::pair<int, int>, int> balance;
    float longest = 0;
    std::size_t first = 0;
    for (const std::int32_t size : mesh.face_sizes) {
        for (std::int32_t i = 0; i < size; ++i) {
            const int a = mesh.corners[first + i], b = mesh.corners[first + (i + 1) % size];
            balance[std::minmax(a, b)] += a < b ? 1 : -1;
            longest = std::max(longest, length(points[a] - points[b]));
        }
        first += size;
    }
    for (const auto& [edge, count] : balance) EXPECT_EQ(count, 0);
    return longest;
}

TEST(SkinCut, LiesAsItDidUntilItPartsAndThenNothingStretches) {
    const Puppet whole = tube(), cut = with_cut_skin(whole, std::array{0, 1, 2});
    const Mesh& mesh = cut.model->meshes[0].mesh;
    PuppetPose pose{
        .joints = {{}, {{0, 1, 0}, Quatf::about({1, 0, 0}, 0.3)}, {{0, 1.95F, 0.3F}, Quatf::about({1, 0, 0}, 0.5)}}};
    const std::vector<Vec3f> before = posed(whole, pose), after = posed(cut, pose);
    for (std::size_t corner = 0; corner < whole.model->meshes[0].mesh.corners.size(); ++corner)
        EXPECT_EQ(after[mesh.corners[corner]], before[whole.model->meshes[0].mesh.corners[corner]]);
    EXPECT_EQ(mesh.face_sets.at(0).name, "cut");
    EXPECT_EQ(mesh.face_sets[0].faces.size(), 16);
    EXPECT_EQ(mesh.attributes[0].element_count(), mesh.positions.size());
    EXPECT_EQ(mesh.attributes[1].element_count(), mesh.corners.size());

    pose.joints[2].position.x = 50;
    EXPECT_GT(longest_edge(mesh, posed(cut, pose)), 5);
    pose.loose = {{.body = 2, .piece = 1}};
    EXPECT_LT(longest_edge(mesh, posed(cut, pose)), 0.26);
    pose.joints[1].position.z = -50;
    pose.loose = {{.body = 1, .piece = 2}, {.body = 2, .piece = 1}};
    EXPECT_LT(longest_edge(mesh, posed(cut, pose)), 0.21);
}

}  // namespace
}  // namespace welter::testing
