#include "shot/layers/animated_motion.h"

#include <fmt/format.h>

#include <map>

namespace welter {
namespace {

/// The most joints times poses of one skeleton.
constexpr double most_animated_poses = 1e7;

/// Every joint in the world, pose after pose. One that the file lacks rests on its parent.
class WorldPoses {
public:
    WorldPoses(const Scene& scene, const Skeleton& skeleton, std::vector<ObjectId> objects)
        : scene_(scene), skeleton_(skeleton), objects_(std::move(objects)) {}

    [[nodiscard]] std::vector<Rigidd> at(double time, double scale) const {
        std::map<ObjectId, Affine> known;
        std::vector<Rigidd> pose(objects_.size());
        std::vector<bool> is_placed(objects_.size());
        for (std::size_t joint = 0; joint < pose.size(); ++joint) {
            const int parent = skeleton_.joints[joint].parent;
            is_placed[joint] = objects_[joint] != no_object || (parent >= 0 && is_placed[parent]);
            if (objects_[joint] != no_object) {
                const Affine world = world_of(objects_[joint], time, known);
                pose[joint] = {world.position, rotation_of(world.linear)};
            } else if (is_placed[joint]) {
                const Rigidd rest = skeleton_.joints[joint].rest.as<double>();
                pose[joint] = pose[parent] * Rigidd{rest.position * scale, rest.rotation};
            }
        }
        // What lies above all that the file has, or beside it, is only kept near.
        const auto first = std::ranges::find(is_placed, true) - is_placed.begin();
        for (std::size_t joint = 0; joint < pose.size(); ++joint) {
            if (!is_placed[joint]) pose[joint] = pose[first];
        }
        return pose;
    }

    /// The size of the file's skeleton over the model's: the median among the bones between its bodies, by length.
    [[nodiscard]] double scale_at(double time, const Asset& asset) const {
        const std::vector<Rigidd> pose = at(time, 1);
        std::vector<std::pair<double, double>> ratios;
        double total = 0;
        for (const AssetBody& body : std::span(asset.bodies).subspan(1)) {
            const int parent = body.joint < 0 ? -1 : skeleton_.joints[body.joint].parent;
            const double bone = parent < 0 ? 0 : length(Vec3d(skeleton_.joints[body.joint].rest.position));
            if (bone < 1e-6 || objects_[parent] == no_object) continue;
            ratios.emplace_back(length(pose[body.joint].position - pose[parent].position) / bone, bone);
            total += bone;
        }
        std::ranges::sort(ratios);
        double passed = 0;
        for (const auto& [ratio, bone] : ratios) {
            passed += bone;
            // Rounded, so that agents of one size share all that is derived from it.
            if (passed >= total / 2) return std::round(ratio * 1e5) / 1e5;
        }
        return 1;
    }

private:
    Affine world_of(ObjectId id, double time, std::map<ObjectId, Affine>& known) const {
        if (id == no_object) return {};
        if (const auto found = known.find(id); found != known.end()) return found->second;
        const Affine world = world_of(scene_.objects()[id].parent, time, known) * scene_.local(id, time);
        return known[id] = world;
    }

    const Scene& scene_;
    const Skeleton& skeleton_;
    std::vector<ObjectId> objects_;
};

int first_joint_of(const Asset& asset) {
    return std::ranges::find_if(asset.bodies, [](const AssetBody& body) { return body.joint >= 0; })->joint;
}

/// Under the first body and at the height of the lowest joint, without the sway of each step.
std::vector<Vec3d> way_of(const std::vector<std::vector<Rigidd>>& poses, const Asset& asset, double rate) {
    constexpr double half_a_stride = 0.3;
    const int first = first_joint_of(asset);
    std::vector<Vec3d> points, way;
    for (const std::vector<Rigidd>& pose : poses) {
        Vec3d& point = points.emplace_back(pose[first].position);
        for (const AssetBody& body : asset.bodies) {
            if (body.joint >= 0) point.y = std::min(point.y, pose[body.joint].position.y);
        }
        // Joints that come before the first body's are markers, which may stay behind.
        for (std::size_t joint = 0; joint < pose.size(); ++joint) {
            if (asset.model->skeleton.joints[joint].parent > first) point.y = std::min(point.y, pose[joint].position.y);
        }
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
        const std::size_t reach = std::min({std::size_t(half_a_stride * rate), i, points.size() - 1 - i});
        Vec3d sum;
        for (std::size_t k = i - reach; k <= i + reach; ++k) sum += points[k];
        way.push_back(sum / double(2 * reach + 1));
    }
    return way;
}

}  // namespace

void take_motion(const AnimatedSkeleton& animated, const AnimationSampling& sampling, AgentSettings& agent) {
    const auto& [scene, transforms, objects] = animated;
    const auto& [rate, first_frame, density] = sampling;
    const ObjectId top = transforms.front();
    const Asset& asset = *agent.asset;
    const Skeleton& skeleton = asset.model->skeleton;
    // Its own keys alone decide what is sampled, so that neither other skeletons nor the shot's frames change it.
    std::vector<double> times = scene.world_sample_times(top);
    for (const ObjectId id : transforms) {
        if (const Array<double> own = scene.sample_times(id); !own.empty())
            times.insert(times.end(), {own[0], own[own.size() - 1]});
    }
    if (times.empty()) times.push_back(0);
    const double first = std::floor(rate.frame_of(std::ranges::min(times)) + 1e-3);
    const double count = (std::ceil(rate.frame_of(std::ranges::max(times)) - 1e-3) - first) * density + 1;
    if (count * double(objects.size()) > most_animated_poses)
        throw InputError({}, fmt::format("{} is animated over {:.0f} frames, which is too long; export only the shot's",
                                         agent.name, count / density));
    if (determinant(scene.world(objects[first_joint_of(asset)], rate.time_of(first)).linear) < 0)
        throw InputError({}, fmt::format("{} is mirrored by a negative scale, which its asset cannot be; mirror its "
                                         "motion instead and export it again, or give it remove = true",
                                         agent.name));
    const WorldPoses world(scene, skeleton, objects);
    const double scale = world.scale_at(rate.time_of(first), asset);
    if (!(scale >= 1e-3 && scale <= 1e3))
        throw InputError(
            {}, fmt::format("{} is {:.3g} times the size of its asset; give the animation's unit", agent.name, scale));
    std::vector<std::vector<Rigidd>> poses;
    poses.reserve(std::size_t(count));
    for (int i = 0; i < int(count); ++i) poses.push_back(world.at(rate.time_of(first + double(i) / density), scale));

    Clip clip{"animation", rate.fps() * density, objects.size()};
    const std::vector<Vec3d> way = way_of(poses, asset, clip.rate);
    std::vector<Stance> track;
    for (std::size_t i = 0; i < poses.size(); ++i) {
        track.push_back({(way[i] - way[0]) / scale});
        for (std::size_t joint = 0; joint < objects.size(); ++joint) {
            const int parent = skeleton.joints[joint].parent;
            Rigidd local = inverse(parent < 0 ? Rigidd{way[i], {}} : poses[i][parent]) * poses[i][joint];
            local.position *= 1 / scale;
            if (!is_finite(local * Vec3d{1, 1, 1}))
                throw InputError({}, fmt::format("{} is not finite at frame {:g}; mend it and export it again",
                                                 scene.path(top), first + double(i) / density));
            clip.poses.push_back(local.as<float>());
        }
    }
    agent.motion = std::make_shared<const Motion>(std::move(clip), std::move(track));
    agent.clip_offset = rate.time_of(first_frame - first);
    agent.position = way[0] + agent.motion->stance(agent.clip_offset).position * scale;
    agent.scale = scale;
    agent.snap = false;
}

}  // namespace welter
