#include "formats/formats.h"
#include "solvers/crowd/puppet_maker.h"
#include "solvers/crowd/rig.h"
#include "solvers/fit/fit.h"
#include "support/files.h"
#include "support/show.h"

namespace welter::testing {
namespace {

/// The length of each side of each face of an agent's skin.
std::vector<float> edge_lengths(const Puppet& puppet, const PuppetPose& pose) {
    std::vector<float> lengths;
    for (const SkinnedMesh& skin : puppet.model->meshes) {
        const std::vector<Vec3f> points = skin.posed(joint_pose(puppet, pose, pose.origin, 1));
        const std::int32_t* corners = skin.mesh.corners.data();
        for (const std::int32_t size : skin.mesh.face_sizes) {
            for (std::int32_t i = 0; i < size; ++i)
                lengths.push_back(length(points[corners[i]] - points[corners[(i + 1) % size]]));
            corners += size;
        }
    }
    return lengths;
}

TEST(RealRigs, EveryJointComesOffWithNoStretchedFace) {
    SKIP_WITHOUT_SAMPLE_DATA();
    Reporter quiet;
    for (const auto& [name, clip] : {std::pair("knight.glb", "Walking"), {"horse.glb", "Walk"}, {"swat.glb", ""}}) {
        const auto asset = std::make_shared<const Asset>(
            fit_asset(read_model(sample_data() / "rigs" / name, {}, quiet), {"rig", 1.8}, quiet).asset);
        const Clip* played = find_clip(asset->model->clips, clip);
        AgentSettings agent{.name = "a", .asset = asset, .travel = Keyed::constant(3), .triggers = {}};
        agent.motion = std::make_shared<Motion>(
            *asset->model, played != nullptr ? *played : Clip::at_rest(asset->model->skeleton), MotionSettings{});
        for (int joint = 0; joint < std::ssize(asset->model->skeleton.joints); ++joint) {
            SCOPED_TRACE(fmt::format("{} of {}", asset->model->skeleton.joints[joint].name, name));
            agent.detachments = {plan_detachment(*asset, {}, joint, 5)};
            if (agent.detachments[0].joint == Detachment::whole) continue;
            const PuppetAgent look = PuppetCache().look_of(agent);
            Show show(crowd_of({agent}, {{.floor = 0}}));
            show.run_to(5);
            const std::vector<float> before = edge_lengths(*look.puppet, show.pose(0));
            show.run_to(60);
            const std::vector<float> after = edge_lengths(*look.puppet, show.pose(0));
            float growth = 0;
            for (std::size_t i = 0; i < after.size(); ++i) growth = std::max(growth, after[i] - 1.5F * before[i]);
            // Skin stretches about this much over a bent knee.
            EXPECT_LT(growth, 0.15);
            const PuppetPose pose = show.pose(0);
            ASSERT_FALSE(pose.loose.empty());
            for (const LooseBody& loose : pose.loose) EXPECT_GT(show.position(0, loose.body).y, -0.1);
            EXPECT_LT(show.quality().worst_joint_gap, 0.0061);
        }
    }
}

}  // namespace
}  // namespace welter::testing
