#include <sys/resource.h>

#include "mountain_shot.h"
#include "shot/run.h"
#include "store/take.h"
#include "support/sizes.h"

namespace welter::testing {
namespace {

/// The ground at one frame, which is a height field.
class Heights {
public:
    explicit Heights(std::vector<Corners> triangles) : triangles_(std::move(triangles)) {
        std::vector<Boundsf> boxes(triangles_.size());
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            for (const Vec3f& corner : triangles_[i]) boxes[i].add(Vec3f{corner.x, 0, corner.z});
        }
        tree_.build(boxes);
    }

    /// How far a point is under it, at right angles to it; negative above, and 0 at its rim.
    [[nodiscard]] double depth_of(const Vec3f& point) const {
        const auto flat = [](const Vec3f& p) { return Vec3f{p.x, 0, p.z}; };
        double depth = 0;
        tree_.query({flat(point), flat(point)}, [&](std::uint32_t i) {
            const auto& [a, b, c] = triangles_[i];
            const Vec3f weights = barycentric({flat(a), flat(b), flat(c)}, flat(point));
            if (is_inside(weights))
                depth = (blend(triangles_[i], weights).y - point.y) * std::abs(normalized(cross(b - a, c - a)).y);
        });
        // A body that slides off the rim may swing under it.
        return tree_.bounds().contains(flat(point) + Vec3f{3, 0, 3}) &&
                       tree_.bounds().contains(flat(point) - Vec3f{3, 0, 3})
                   ? depth
                   : 0;
    }

private:
    std::vector<Corners> triangles_;
    BoxTree tree_;
};

/// Where the joints that bodies drive are.
std::vector<Vec3d> joints_of(const PuppetCrowd& crowd, std::size_t agent, std::size_t sample) {
    const PuppetPose pose = crowd.poses->pose(agent, sample);
    std::vector<Vec3d> joints;
    joints.reserve(pose.joints.size());
    for (const Rigidf& joint : pose.joints) joints.push_back(pose.origin + Vec3d(joint.position));
    return joints;
}

double farthest_move(const PuppetCrowd& crowd, std::size_t agent, std::size_t from, std::size_t to) {
    const std::vector<Vec3d> before = joints_of(crowd, agent, from), after = joints_of(crowd, agent, to);
    double farthest = 0;
    for (std::size_t i = 0; i < before.size(); ++i) farthest = std::max(farthest, length(after[i] - before[i]));
    return farthest;
}

TEST(Mountain, ArmyTumblesDownAndComesToRest) {
    SKIP_WITHOUT_SAMPLE_DATA();
    const ScratchFolder folder;
    const int thinning = is_full_size() ? 1 : 4;
    const MountainShot shot(folder, thinning);
    Reporter quiet;
    const LayerResult army = run_shot(read_shot(shot.file, {}, quiet), {}, quiet).layers.back();
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    EXPECT_LT(usage.ru_maxrss, 2000000);
    EXPECT_GT(army.triggers, 1000 / thinning);
    EXPECT_LT(army.triggers, army.agents);
    EXPECT_LE(army.quality.at("joint_frames_over_5mm") * 1000, army.quality.at("joint_frames"));
    EXPECT_LT(army.quality.at("worst_joint_gap"), 0.02);

    const Take take{Store(shot.file)};
    const PuppetCrowd crowd = *take.crowd(take.find_layer("army"));
    double deepest = -infinity;
    for (std::size_t sample = 0; sample < crowd.times.size(); ++sample) {
        const Heights heights(shot.ground(MountainShot::first_frame + int(sample)));
        for (std::size_t agent = 0; agent < crowd.agents.size(); ++agent) {
            for (const Vec3d& joint : joints_of(crowd, agent, sample))
                deepest = std::max(deepest, heights.depth_of(Vec3f(joint)));
        }
    }
    EXPECT_LT(deepest, 0.05);

    // An agent has come to rest if no joint of it, or of any within 3 m, has gone a centimetre in the last second.
    const std::size_t last = crowd.times.size() - 1;
    std::vector<Vec3d> moving;
    for (std::size_t agent = 0; agent < crowd.agents.size(); ++agent) {
        if (farthest_move(crowd, agent, last - 24, last) > 0.01)
            moving.push_back(crowd.poses->pose(agent, last).origin);
    }
    int resting = 0;
    double fastest = 0;
    for (std::size_t agent = 0; agent < crowd.agents.size(); ++agent) {
        const Vec3d origin = crowd.poses->pose(agent, last).origin;
        if (std::ranges::any_of(moving, [&](const Vec3d& other) { return length(other - origin) < 3; })) continue;
        ++resting;
        fastest = std::max(fastest, 24 * farthest_move(crowd, agent, last - 1, last));
    }
    EXPECT_GT(resting, 10 / thinning);
    EXPECT_LT(fastest, 1e-3);
    fmt::print(
        "{} bodies, {} triggers, {:.0f} s, {} MB; widest gap {:.1f} mm; deepest joint {:.0f} mm; {} at rest, within "
        "{:.2f} mm/s\n",
        army.bodies, army.triggers, army.seconds, usage.ru_maxrss / 1000, 1000 * army.quality.at("worst_joint_gap"),
        1000 * deepest, resting, 1000 * fastest);
}

}  // namespace
}  // namespace welter::testing
