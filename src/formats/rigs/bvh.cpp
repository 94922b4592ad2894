#include "formats/rigs/bvh.h"

#include <fmt/format.h>

#include "core/files.h"
#include "formats/rigs/node_tree.h"
#include "formats/rigs/rigs.h"

namespace welter {
namespace {

using namespace rigs;

double inferred_unit(double height, const Place& place, Reporter& reporter) {
    constexpr double usual_height = 1.75;
    if (const std::optional<KnownUnit> unit = infer_unit(height)) {
        reporter.note(
            fmt::format("{}: taken as {}, which makes the figure about {:.1f} m tall; set `unit` if that is wrong",
                        place.file, unit->name, height * unit->metres));
        return unit->metres;
    }
    if (height == 0) {
        reporter.warn(place.file +
                      ": has no bones to tell its unit by, and is taken as metres; set `unit` if that is wrong");
        return 1;
    }
    reporter.warn(
        fmt::format("{}: a figure {:.3g} units tall fits no usual unit, so it is made {} m tall with {:.4g} m a unit; "
                    "set `unit` if that is wrong",
                    place.file, height, usual_height, usual_height / height));
    return usual_height / height;
}

/// Says what had to be inferred.
FileSpace space_of(const Model& model, const Place& place, const ReadOptions& options, Reporter& reporter) {
    const double height = standing_height(model.skeleton, model.clips.front());
    const UpAxis up = options.up ? *options.up : infer_up_axis(model.skeleton, model.clips.front(), height);
    if (!options.up)
        reporter.note(
            fmt::format("{}: taken as {} up; set `up` if it is not", place.file, up == UpAxis::y ? "Y" : "Z"));
    return {options.unit ? *options.unit : inferred_unit(height, place, reporter), up};
}

/// An elongated octahedron from a joint to each of its children.
std::shared_ptr<const Shape> bones_to(const std::vector<Vec3f>& tips) {
    constexpr float width = 0.08F, widest_at = 0.2F;
    std::vector<Vec3f> positions;
    std::vector<std::int32_t> corners;
    for (const Vec3f& tip : tips) {
        const Vec3f side = perpendicular(normalized(tip)) * (length(tip) * width), other = cross(normalized(tip), side);
        const Vec3f waist = tip * widest_at;
        const auto first = std::int32_t(positions.size());
        positions.insert(positions.end(), {waist + side, waist + other, waist - side, waist - other, {}, tip});
        for (int i = 0; i < 4; ++i) {
            const std::int32_t a = first + i, b = first + (i + 1) % 4;
            corners.insert(corners.end(), {b, a, first + 4, a, b, first + 5});
        }
    }
    auto shape = std::make_shared<Shape>();
    shape->skin.mesh = {
        .positions = positions, .face_sizes = std::vector<std::int32_t>(corners.size() / 3, 3), .corners = corners};
    return shape;
}

Animation animation_of(const Clip& clip) {
    Animation animation{clip.name, 0, clip.duration()};
    for (std::size_t joint = 0; joint < clip.joint_count; ++joint) {
        Curve position{.width = 3}, rotation{.width = 4};
        for (std::size_t frame = 0; frame < clip.frame_count(); ++frame) {
            const auto& [p, q] = clip.frame(frame)[joint];
            position.times.push_back(double(frame) / clip.rate);
            position.values.insert(position.values.end(), {p.x, p.y, p.z});
            rotation.values.insert(rotation.values.end(), {q.x, q.y, q.z, q.w});
        }
        rotation.times = position.times;
        animation.movements[int(joint)] = {std::move(position), std::move(rotation), Curve::constant({1, 1, 1})};
    }
    return animation;
}

}  // namespace

Model read_bvh_model(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter) {
    const Place place{path.string()};
    Model model = parse_bvh(read_text(path, &reporter), place, reporter);
    model.clips.front().name = path.stem().string();
    const auto [unit, up] = space_of(model, place, options, reporter);
    scale(model, unit);
    if (up != UpAxis::y) transform(model, {{}, Quatf(from_file_space(1, up).linear.rotation())});
    return model;
}

FileSpace read_bvh_space(const std::filesystem::path& path, const ReadOptions& options) {
    const Place place{path.string()};
    Reporter silent;
    return space_of(parse_bvh(read_text(path), place, silent), place, options, silent);
}

ScenePtr read_bvh_scene(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter) {
    const Model model = read_bvh_model(path, options, reporter);
    const Clip& clip = model.clips.front();
    NodeTree tree{.place = {path.string()}, .animations = {animation_of(clip)}};
    std::vector<std::vector<Vec3f>> tips(clip.joint_count);
    for (std::size_t i = 0; i < clip.joint_count; ++i) {
        const Joint& joint = model.skeleton.joints[i];
        tree.nodes.push_back({joint.name, joint.parent, Affine::from(joint.rest)});
        if (joint.parent >= 0 && joint.rest.position != Vec3f{}) tips[joint.parent].push_back(joint.rest.position);
    }
    for (std::size_t i = 0; i < tips.size(); ++i) {
        if (!tips[i].empty()) tree.nodes[i].shape = bones_to(tips[i]);
    }
    return scene_of(std::move(tree), options.clip, reporter);
}

}  // namespace welter
