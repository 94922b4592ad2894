#include "formats/usd/stage_scene.h"

#include <fmt/format.h>

#include "core/error.h"
#include "scene/memory_scene.h"

namespace welter::usd {
namespace {

using Role = Outline::Role;

constexpr std::size_t bytes_of_samples_kept = 128 << 20;

/// Once a file is open nobody hears of warnings, and what OpenUSD warns of is then a sample that it could not read.
class WarningsAsErrors : public Reporter {
    void warn(const std::string& message) override { throw InputError({}, message + "; check it with usdchecker"); }
};

Message request_to_open(const ReadOptions& options) {
    Message request{{"clip", options.clip}, {"unit", options.unit.value_or(0)}};
    if (options.up) request["up"] = *options.up == UpAxis::z ? "z" : "y";
    return request;
}

}  // namespace

StageScene::StageScene(std::shared_ptr<Helper> helper, const ReadOptions& options, Reporter& reporter)
    : helper_(std::move(helper)),
      outline_(helper_->ask("scene.open", request_to_open(options), reporter)),
      skins_(outline_.shapes.size()),
      blocks_(bytes_of_samples_kept, 2 * outline_.tracks.size()),
      shapes_(bytes_of_samples_kept, 8),
      held_(0, 2 * outline_.holders.size()) {
    SiblingNames names;
    for (const Outline::Row& row : outline_.rows) {
        const ObjectId parent = row.parent == 0 ? no_object : ObjectId(objects_.size()) - row.parent;
        objects_.push_back({names.claim(parent, outline_.names[row.name]), parent});
        const bool is_bare = parent != no_object && outline_.rows[parent].holder < 0;
        donors_.push_back(is_bare ? donors_[parent] : parent);
        if (row.role == Role::shape) objects_.back().kind = outline_.shapes[row.source].kind;
    }
    std::map<std::vector<int>, Array<double>> known;
    for (ObjectId id = 0; id < std::ssize(objects_); ++id) {
        const Outline::Row& row = outline_.rows[id];
        std::vector<int> clocks = clocks_of(id);
        if (row.role == Role::shape && objects_[id].kind != ObjectKind::camera) {
            for (ObjectId above = donors_[id]; above != no_object; above = donors_[above])
                clocks.push_back(outline_.holders[outline_.rows[above].holder].clock);
        }
        if (std::ranges::max(clocks) > 0) objects_[id].change = Change::values;
        if (row.role == Role::shape)
            objects_[id].change = std::max(objects_[id].change, outline_.shapes[row.source].change);
        if (row.visibility >= 0) clocks.push_back(outline_.visibilities[row.visibility].clock);
        if (row.holder >= 0) clocks.push_back(outline_.holders[row.holder].clock);
        objects_[id].attributes_change = row.holder >= 0 && clocks.back() > 0;
        const auto [entry, is_new] = known.try_emplace(std::move(clocks));
        if (is_new) {
            std::vector<double> times;
            for (const int clock : entry->first) merge_times(times, outline_.clocks[clock].times);
            entry->second = std::move(times);
        }
        times_.push_back(entry->second);
    }
}

Message StageScene::ask(const char* verb, Message request) const {
    WarningsAsErrors strict;
    return helper_->ask(verb, std::move(request), strict);
}

ObjectId StageScene::skeleton_of(ObjectId id) const {
    const Outline::Row& row = outline_.rows[id];
    return row.role == Role::shape && row.slot != 0 ? id + row.slot : no_object;
}

template <class Visit>
void StageScene::walk_to_skeleton(ObjectId id, const Visit& visit) const {
    for (ObjectId own = objects_[id].parent, other = skeleton_of(id); own != other;) {
        const bool is_over_skeleton = other > own;
        ObjectId& later = is_over_skeleton ? other : own;
        if (objects_[later].kind == ObjectKind::transform) visit(later, is_over_skeleton);
        later = objects_[later].parent;
    }
}

std::vector<int> StageScene::clocks_of(ObjectId id) const {
    const auto clock_of_pose = [&](const Outline::Pose& pose) {
        return pose.track < 0 ? 0 : outline_.tracks[pose.track].clock;
    };
    const Outline::Row& row = outline_.rows[id];
    if (row.role == Role::still) return {0};
    if (row.role == Role::moving) return {outline_.tracks[row.source].clock};
    if (row.role == Role::joint) {
        return {outline_.poses[row.source].sources[row.slot] < 0 ? 0 : clock_of_pose(outline_.poses[row.source])};
    }
    std::vector<int> clocks{outline_.shapes[row.source].clock};
    if (const ObjectId skeleton = skeleton_of(id); skeleton != no_object) {
        clocks.push_back(clock_of_pose(outline_.poses[outline_.rows[skeleton + 1].source]));
        walk_to_skeleton(id, [&](ObjectId above, bool) { clocks.push_back(clocks_of(above).front()); });
    }
    return clocks;
}

Affine StageScene::from_skeleton(ObjectId id, double time) const {
    Affine own, other;
    walk_to_skeleton(id, [&](ObjectId above, bool is_over_skeleton) {
        Affine& way = is_over_skeleton ? other : own;
        way = local(above, time) * way;
    });
    const Affine matrix = inverse(own) * other;
    return is_finite(matrix) ? matrix : Affine::scaling(0);
}

// A few samples come at once, which suits both one object at all times and all objects at one time.
template <class T>
T StageScene::numbers(int track, std::size_t sample, std::size_t first) const {
    const auto size = std::size_t(outline_.tracks[track].size);
    const std::size_t count = std::clamp<std::size_t>((1 << 15) / size, 1, 16), start = sample - sample % count;
    std::optional<Array<double>> block = blocks_.find({track, start});
    if (!block) {
        block = unpacked<double>(ask("scene.block", {{"index", track}, {"first", start}, {"count", count}}));
        blocks_.add({track, start}, *block, block->size() * sizeof(double));
    }
    T value;
    std::memcpy(static_cast<void*>(&value), &(*block)[(sample - start) * size + first], sizeof(T));
    return value;
}

Affine StageScene::local(ObjectId id, double time) const {
    const Outline::Row& row = outline_.rows[id];
    if (row.role == Role::moving) {
        const Bracket at = around(outline_.tracks[row.source].clock, time);
        const auto on = [&](std::size_t i) { return numbers<Affine>(row.source, i, row.slot * Outline::matrix_size); };
        return at.weight == 0 ? on(at.before) : interpolate(on(at.before), on(at.after), at.weight);
    }
    if (row.role != Role::joint)
        return row.role == Role::still && row.source >= 0 ? outline_.matrices[row.source] : Affine{};
    const Outline::Pose& pose = outline_.poses[row.source];
    const int source = pose.sources[row.slot];
    if (source < 0) return outline_.rigs[pose.rig].rests[row.slot];
    static_assert(sizeof(Trs) == Outline::joint_size * sizeof(double));
    const Bracket at = around(outline_.tracks[pose.track].clock, time);
    const Trs a = numbers<Trs>(pose.track, at.before, source * Outline::joint_size);
    if (at.weight == 0) return a.matrix();
    const Trs b = numbers<Trs>(pose.track, at.after, source * Outline::joint_size);
    return Trs{lerp(a.translation, b.translation, at.weight), slerp(a.rotation, b.rotation, at.weight),
               lerp(a.scale, b.scale, at.weight)}
        .matrix();
}

bool StageScene::visible(ObjectId id, double time) const {
    for (; id != no_object; id = objects_[id].parent) {
        const Outline::Row& row = outline_.rows[id];
        if (row.visibility >= 0) {
            const Outline::Visibility& own = outline_.visibilities[row.visibility];
            if (!own.is_shown[around(own.clock, time).before]) return false;
        }
        // Only an instancer hides by its track.
        if (row.role == Role::moving && outline_.tracks[row.source].may_hide != 0) {
            const std::size_t sample = around(outline_.tracks[row.source].clock, time).before;
            if (numbers<double>(row.source, sample, (row.slot + 1) * Outline::matrix_size - 1) != 0) return false;
        }
    }
    return true;
}

StageScene::Shared StageScene::shape_on(ObjectId id, double code, const Shared& first) const {
    const int index = outline_.rows[id].source;
    if (const std::optional<Shared> known = shapes_.find({index, code})) return *known;
    try {
        const Message reply = ask("scene.shape", {{"index", index}, {"code", code}, {"is_whole", first == nullptr}});
        ShapeSample sample = sample_from(reply, objects_[id].kind, first ? *first : ShapeSample{});
        const std::size_t bytes = sample.bytes;
        return shapes_.add({index, code}, std::make_shared<const ShapeSample>(std::move(sample)), bytes);
    } catch (const BadSample& fault) {
        throw InputError({helper_->file()}, fmt::format("{} has {} at time code {:g}; mend it and export it again",
                                                        path(id), fault.what(), code));
    }
}

StageScene::Shared StageScene::shape_at(ObjectId id, double time) const {
    const Outline::Shape& shape = outline_.shapes[outline_.rows[id].source];
    const Array<double>& codes = outline_.clocks[shape.clock].codes;
    if (codes.empty()) return shape_on(id, 0, nullptr);
    const Bracket at = around(shape.clock, time);
    if (shape.change == Change::topology) return shape_on(id, codes[at.before], nullptr);
    return shape_on(id, std::lerp(codes[at.before], codes[at.after], at.weight), shape_on(id, codes[0], nullptr));
}

template <class Shape>
Shape StageScene::in_own_space(ObjectId id, double time, Shape shape) const {
    const Affine matrix = skeleton_of(id) == no_object ? Affine{} : from_skeleton(id, time);
    if (matrix == Affine{}) return shape;
    const auto carry = [&](Array<Vec3f>& points) {
        std::vector<Vec3f> moved = points.copy();
        for (Vec3f& point : moved) point = Vec3f(matrix * Vec3d(point));
        points = std::move(moved);
    };
    carry(shape.positions);
    if constexpr (std::is_same_v<Shape, Mesh>) carry(shape.inner_points);
    return shape;
}

template <class Shape>
Shape StageScene::with_inherited(ObjectId id, double time, Shape shape) const {
    for (ObjectId above = donors_[id]; above != no_object; above = donors_[above]) {
        for (Attribute& each : attributes_at(above, time)) {
            if (find_attribute(shape.attributes, each.name) == nullptr) shape.attributes.push_back(std::move(each));
        }
    }
    return shape;
}

Mesh StageScene::mesh(ObjectId id, double time) const {
    if (objects_[id].kind != ObjectKind::mesh) return {};
    const Skinning blend = skinning(id, time);
    if (blend.skin == nullptr) return with_inherited(id, time, in_own_space(id, time, shape_at(id, time)->mesh));
    Mesh mesh = blend.skin->mesh;
    mesh.positions = blend.skin->blended(blend.matrices);
    std::erase_if(mesh.attributes, [](const Attribute& attribute) { return attribute.name == "N"; });
    return with_inherited(id, time, std::move(mesh));
}

Points StageScene::points(ObjectId id, double time) const {
    if (objects_[id].kind != ObjectKind::points) return {};
    return with_inherited(id, time, in_own_space(id, time, shape_at(id, time)->points));
}

Curves StageScene::curves(ObjectId id, double time) const {
    if (objects_[id].kind != ObjectKind::curves) return {};
    return with_inherited(id, time, in_own_space(id, time, shape_at(id, time)->curves));
}

Camera StageScene::camera(ObjectId id, double time) const {
    if (objects_[id].kind != ObjectKind::camera) return {};
    Camera camera = shape_at(id, time)->camera;
    camera.shutter_open /= outline_.rate;
    camera.shutter_close /= outline_.rate;
    // That is how USD says that all is in focus.
    if (camera.f_stop == 0) {
        camera.f_stop = Camera{}.f_stop;
        camera.focus_distance = Camera{}.focus_distance / outline_.unit;
    }
    return camera;
}

const SkinnedMesh& StageScene::skin_of(ObjectId id) const {
    const int index = outline_.rows[id].source;
    return *skins_[index].get(0, [&] {
        try {
            SkinnedMesh skin = skin_from(ask("scene.skin", {{"index", index}}));
            skin.name = objects_[id].name;
            return skin;
        } catch (const BadSample& fault) {
            throw InputError({helper_->file()},
                             fmt::format("{} has {}; mend it and export it again", path(id), fault.what()));
        }
    });
}

Skinning StageScene::skinning(ObjectId id, double time) const {
    const ObjectId skeleton = skeleton_of(id);
    if (skeleton == no_object || outline_.shapes[outline_.rows[id].source].is_plain == 0) return {};
    const Armature& armature = outline_.rigs[outline_.poses[outline_.rows[skeleton + 1].source].rig].armature;
    Skinning skinning{.skin = &skin_of(id), .armature = &armature};
    const Affine top = from_skeleton(id, time);
    for (const Armature::Bone& joint : armature.joints) {
        const Affine own = local(skeleton + 1 + ObjectId(skinning.joints.size()), time);
        skinning.joints.push_back((joint.parent < 0 ? top : skinning.joints[joint.parent]) * own);
    }
    for (const auto& [joint, to_joint] : skinning.skin->bindings) {
        skinning.matrices.push_back(skinning.joints[joint] * to_joint);
    }
    return skinning;
}

std::vector<Attribute> StageScene::attributes(ObjectId id) const {
    const Outline::Row& row = outline_.rows[id];
    return row.holder < 0 ? std::vector<Attribute>{} : of_instance(outline_.holders[row.holder].first, row.slot);
}

std::vector<Attribute> StageScene::attributes_at(ObjectId id, double time) const {
    if (!objects_[id].attributes_change) return attributes(id);
    const int holder = outline_.rows[id].holder, clock = outline_.holders[holder].clock;
    const Array<double>& codes = outline_.clocks[clock].codes;
    const Bracket at = around(clock, time);
    const double code = std::lerp(codes[at.before], codes[at.after], at.weight);
    std::optional<std::vector<Attribute>> held = held_.find({holder, code});
    if (!held) {
        const Message list = ask("scene.attributes", {{"index", holder}, {"code", code}});
        held = held_.add({holder, code}, held_attributes(list, outline_.holders[holder].count), 0);
    }
    return of_instance(std::move(*held), outline_.rows[id].slot);
}

}  // namespace welter::usd
