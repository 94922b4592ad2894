#include "solvers/fit/stance.h"

#include "solvers/fit/rounding.h"

namespace welter::fit {
namespace {

/// The least angle between a joint's rest and any frame, in its parent's space.
double closest_approach(const Model& model, int joint) {
    double nearest = 0;
    for (const Clip& clip : model.clips) {
        for (std::size_t f = 0; f < clip.frame_count(); ++f) {
            const float alike = dot(clip.frame(f)[joint].rotation, model.skeleton.joints[joint].rest.rotation);
            nearest = std::max(nearest, double(std::abs(alike)));
        }
    }
    return 2 * trig::acos(nearest);
}

/// Arms may rest a right angle from where they ever are, but a spine may not, and nothing rests reversed.
bool rests_folded(const Model& model, const std::vector<Part>& parts) {
    return std::ranges::any_of(parts, [&](const Part& part) {
        if (part.bulk > 0.99 || part.bulk < 0.1) return false;
        return closest_approach(model, part.joint) > to_radians(part.bulk > 0.33 ? 50 : 125);
    });
}

/// Greatest where the long bones are plumb.
double straightness(const Figure& figure, const std::vector<Part>& parts, const std::vector<Rigidf>& frame) {
    double sum = 0;
    for (const Part& part : parts) {
        if (part.parent < 0) continue;
        const Vec3f bone = frame[part.joint].position - frame[figure.skeleton->joints[part.joint].parent].position;
        sum += squared(double(bone.y));
    }
    return sum;
}

/// Whether it has four limbs and a head, and hind legs much longer than its trunk. That holds in any pose.
bool is_built_like_a_person(const Anatomy& anatomy) {
    return anatomy.limbs.size() == 4 && !anatomy.neck.empty() &&
           std::ranges::any_of(anatomy.limbs, [&](const Limb& limb) {
               return !limb.is_front && limb.length > 1.6 * length(anatomy.front - anatomy.rear);
           });
}

/// From between a person's ankles to the top of the head, in one frame.
Vec3d feet_to_head(const Figure& figure, const Anatomy& anatomy, std::size_t frame) {
    const Part& head = anatomy.parts[anatomy.neck.back()];
    Vec3d line = figure.motion(frame, head.joint) * head.tip;
    for (const Limb& limb : anatomy.limbs) {
        if (limb.is_front) continue;
        const auto from_ankle = [&](int part) { return std::abs(anatomy.parts[part].reach - 0.2 * limb.length); };
        line -=
            Vec3d(figure.frames[frame][anatomy.parts[std::ranges::min(limb.path, {}, from_ankle)].joint].position) / 2;
    }
    return line;
}

}  // namespace

void take_as_rest(Skeleton& skeleton, std::span<const Rigidf> pose) {
    for (std::size_t j = 0; j < pose.size(); ++j) skeleton.joints[j].rest = pose[j];
}

void place_rest(Skeleton& skeleton, const Rigidd& placement) {
    for (Joint& joint : skeleton.joints) {
        if (joint.parent < 0) joint.rest = placement.as<float>() * joint.rest;
    }
}

std::optional<Moment> better_rest(const Model& model) {
    if (!model.meshes.empty() || model.clips.empty()) return {};
    Model posed = model;
    take_as_rest(posed.skeleton, model.clips[0].frame(0));
    const Figure figure = figure_of(posed);
    if (figure.bounds.empty()) return {};
    const Anatomy anatomy = anatomy_of(figure);
    if (!rests_folded(model, anatomy.parts)) return {};
    const bool is_person = is_built_like_a_person(anatomy);
    Moment best;
    double straightest = -infinity;
    std::size_t frame = 0;
    for (const Clip& clip : model.clips) {
        for (std::size_t f = 0; f < clip.frame_count(); ++f, ++frame) {
            // A person who lies straight makes a better rest than one who crouches, and one who stands a better still.
            const Vec3d line = is_person ? feet_to_head(figure, anatomy, frame) : Vec3d{0, 1, 0};
            const double score =
                is_person ? length(line) + 0.1 * line.y : straightness(figure, anatomy.parts, figure.frames[frame]);
            if (score <= straightest) continue;
            straightest = score;
            const Vec3d up = normalized(line);
            best = {&clip, rounded(double(f) / clip.rate, 1000), up.y > 0.95 ? Quatd{} : Quatd::between(up, {0, 1, 0})};
        }
    }
    return best;
}

Quatd righting_turn(const Figure& figure) {
    const std::vector<Part> parts = parts_of(figure);
    Vec3d up;
    double tallest = 0;
    for (std::size_t f = 0; f < figure.frames.size(); ++f) {
        const Vec3d seen = inverse(figure.motion(f, parts[0].joint).rotation) * Vec3d{0, 1, 0};
        if (seen.y > 0.5) return {};
        up += seen;
        Boundsd box;
        for (const Part& part : parts) box.add(figure.motion(f, part.joint) * part.tip);
        tallest = std::max(tallest, box.size().y);
    }
    // A figure that rests standing and only swims or sleeps is lower in its clips.
    if (tallest < 0.85 * figure.bounds.size().y) return {};
    if (-up.y > std::max(std::abs(up.x), std::abs(up.z))) return Quatd::from_euler({pi, 0, 0});
    if (std::abs(up.z) >= std::abs(up.x)) return Quatd::from_euler({std::copysign(pi / 2, -up.z), 0, 0});
    return Quatd::from_euler({0, 0, std::copysign(pi / 2, up.x)});
}

Quatd facing_turn(const Anatomy& anatomy, bool squared_up) {
    const double heading = to_degrees(trig::atan2(anatomy.forward.x, anatomy.forward.z));
    const double square = 90 * std::round(heading / 90);
    const double degrees = squared_up && std::abs(heading - square) < 15 ? square : heading;
    return degrees == 0 ? Quatd{} : Quatd::about({0, 1, 0}, to_radians(-degrees));
}

}  // namespace welter::fit
