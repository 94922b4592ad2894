#include "shot/assets/clip_mapping.h"

#include <map>

#include "solvers/fit/retarget/joint_map.h"

namespace welter {
namespace {

using retarget::plain_name;

/// How the joints of the target pair with those of the clip.
struct Pairing {
    const Skeleton& from;
    const Skeleton& to;
    /// For each joint of `to`, one of `from` or -1.
    std::vector<int> sources;

    /// Whether the joint and its parent pair with a joint and its parent.
    [[nodiscard]] bool shares_bone(std::size_t joint) const {
        const int parent = to.joints[joint].parent, source = sources[joint];
        return source >= 0 && parent >= 0 && sources[parent] >= 0 && from.joints[source].parent == sources[parent];
    }
    [[nodiscard]] bool has_paired_ancestor(std::size_t joint) const {
        int above = to.joints[joint].parent;
        while (above >= 0 && sources[above] < 0) above = to.joints[above].parent;
        return above >= 0;
    }
    [[nodiscard]] const Vec3f& source_bone(std::size_t joint) const {
        return from.joints[sources[joint]].rest.position;
    }
    [[nodiscard]] const Vec3f& bone(std::size_t joint) const { return to.joints[joint].rest.position; }
};

Pairing pair_by_name(const Skeleton& from, const Skeleton& to) {
    std::map<std::string, int> exact, plain;
    for (int i = 0; i < int(from.joints.size()); ++i) {
        exact.emplace(from.joints[i].name, i);
        plain.emplace(plain_name(from.joints[i].name), i);
    }
    Pairing pairing{from, to, {}};
    for (const Joint& joint : to.joints) {
        const auto same = exact.find(joint.name), alike = plain.find(plain_name(joint.name));
        pairing.sources.push_back(same != exact.end() ? same->second : alike != plain.end() ? alike->second : -1);
    }
    return pairing;
}

bool is_good_fit(const Pairing& pairing, const Asset& asset) {
    const std::vector<Joint>& joints = pairing.to.joints;
    const auto is_missing = [&](const AssetBody& body) { return body.joint >= 0 && pairing.sources[body.joint] < 0; };
    if (std::ranges::any_of(asset.bodies, is_missing) || std::ranges::max(pairing.sources) < 0) return false;

    // Two people's bones differ by some degrees; two conventions for a joint's axes differ by right angles.
    constexpr double cosine_of_45_degrees = 0.707, tolerated_share = 0.15;
    double total_length = 0, turned_length = 0;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        if (!pairing.shares_bone(i)) continue;
        const Vec3f a = pairing.bone(i), b = pairing.source_bone(i);
        total_length += length(a);
        if (dot(a, b) >= cosine_of_45_degrees * length(a) * length(b)) continue;
        turned_length += length(a);
    }
    return turned_length <= tolerated_share * total_length;
}

/// The size of the target over that of the clip's skeleton: along the chain to the joint that keeps lowest, which is
/// a leg, or over all bones where that chain is too short to be one.
float size_ratio(const Pairing& pairing, const Clip& clip) {
    std::vector<double> heights(clip.joint_count);
    for (std::size_t frame = 0; frame < clip.frame_count(); frame += clip.frame_count() / 64 + 1) {
        std::vector<Rigidf> pose(clip.frame(frame).begin(), clip.frame(frame).end());
        pairing.from.to_model_space(pose);
        for (std::size_t i = 0; i < pose.size(); ++i) heights[i] += pose[i].position.y;
    }
    int lowest = -1;
    double all = 0, source_all = 0, leg = 0, source_leg = 0;
    for (int i = 0; i < int(pairing.sources.size()); ++i) {
        if (!pairing.shares_bone(i)) continue;
        all += length(pairing.bone(i));
        source_all += length(pairing.source_bone(i));
        if (lowest < 0 || heights[pairing.sources[i]] < heights[pairing.sources[lowest]]) lowest = i;
    }
    for (int i = lowest; i >= 0 && pairing.shares_bone(i); i = pairing.to.joints[i].parent) {
        leg += length(pairing.bone(i));
        source_leg += length(pairing.source_bone(i));
    }
    if (leg > 0.1 * all && source_leg > 0) return float(leg / source_leg);
    return all > 0 && source_all > 0 ? float(all / source_all) : 1;
}

}  // namespace

std::optional<Clip> mapped_clip(const Clip& clip, const Skeleton& from, const Skeleton& to, const Asset& asset) {
    const Pairing pairing = pair_by_name(from, to);
    if (!is_good_fit(pairing, asset)) return std::nullopt;
    const float ratio = size_ratio(pairing, clip);
    Clip mapped{.name = clip.name, .rate = clip.rate, .joint_count = to.joints.size()};
    mapped.poses.reserve(clip.frame_count() * to.joints.size());
    std::vector<Rigidf> world(to.joints.size());
    for (std::size_t frame = 0; frame < clip.frame_count(); ++frame) {
        const std::span<const Rigidf> local = clip.frame(frame);
        std::vector<Rigidf> source_world(local.begin(), local.end());
        from.to_model_space(source_world);
        for (std::size_t i = 0; i < to.joints.size(); ++i) {
            const int source = pairing.sources[i];
            const Rigidf parent = to.joints[i].parent >= 0 ? world[to.joints[i].parent] : Rigidf{};
            Rigidf pose = to.joints[i].rest;
            if (pairing.shares_bone(i)) {
                pose = {pose.position + (local[source].position - pairing.source_bone(i)) * ratio,
                        local[source].rotation};
            } else if (source >= 0) {
                const Rigidf wanted =
                    inverse(parent) * Rigidf{source_world[source].position * ratio, source_world[source].rotation};
                pose = {pairing.has_paired_ancestor(i) ? pose.position : wanted.position, normalized(wanted.rotation)};
            }
            world[i] = parent * pose;
            mapped.poses.push_back(pose);
        }
    }
    return mapped;
}

}  // namespace welter
