#include "scene/soundness.h"

#include <set>

namespace welter {
namespace {

/// A negative index becomes a huge one.
template <class T>
bool is_below(T index, std::size_t end) {
    return std::size_t(index) < end;
}

template <class Indices>
bool all_below(const Indices& indices, std::size_t end) {
    std::uint32_t greatest = 0;
    for (const auto index : indices) greatest = std::max(greatest, std::uint32_t(index));
    return indices.empty() || greatest < std::min<std::size_t>(end, INT32_MAX);
}

bool is_parent_of(int parent, std::size_t child) { return parent == -1 || is_below(parent, child); }

std::uint64_t sum_of_counts(const Array<std::int32_t>& counts) {
    std::uint64_t sum = 0;
    for (const std::int32_t count : counts) sum += std::uint32_t(count);
    return sum;
}

template <class T>
bool is_none_or(const Array<T>& values, std::size_t count) {
    return values.empty() || values.size() == count;
}

/// `counts` are the elements of each scope.
std::string_view fault_in_attributes(const std::vector<Attribute>& attributes,
                                     const std::array<std::size_t, 4>& counts) {
    for (const Attribute& attribute : attributes) {
        if (!is_below(attribute.scope, counts.size()) ||
            std::size_t(attribute.meaning) > std::size_t(Meaning::matrix) ||
            attribute.form.type > NarrowType::wide_text || attribute.width < 1) {
            return "an attribute is of no known kind";
        }
        const std::size_t size = std::visit([](const auto& values) { return values.size(); }, attribute.values);
        if (!all_below(attribute.indices, size / std::size_t(attribute.width)) ||
            attribute.element_count() < counts[std::size_t(attribute.scope)]) {
            return "an attribute has too few values";
        }
    }
    return {};
}

bool suits_skeleton(const Clip& clip, const Skeleton& skeleton) {
    const std::size_t joints = skeleton.joints.size();
    return clip.joint_count == joints && clip.rate > 0 && std::isfinite(clip.rate) &&
           (joints == 0 || (!clip.poses.empty() && clip.poses.size() % joints == 0));
}

std::string_view fault_in_skin(const SkinnedMesh& skin, std::size_t joint_count) {
    const auto is_bound = [&](const Influence& influence) { return influence.binding < skin.bindings.size(); };
    if (!std::ranges::all_of(skin.bindings,
                             [&](const auto& binding) { return is_below(binding.joint, joint_count); }) ||
        !std::ranges::all_of(skin.influences, is_bound)) {
        return "a skin follows a joint that does not exist";
    }
    if (skin.influence_count < 1 || skin.influences.size() != skin.mesh.positions.size() * skin.influence_count)
        return "a skin's weights do not suit its points";
    return fault_in(skin.mesh);
}

std::string_view fault_in_model(const Model& model, std::size_t stand_ins, bool may_be_bare) {
    const std::vector<Joint>& joints = model.skeleton.joints;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        if (!is_parent_of(joints[i].parent, i)) return "a joint does not come after its parent";
    }
    for (const SkinnedMesh& skin : model.meshes) {
        // Meshes alone are kept as a model with no joints.
        const bool is_bare = may_be_bare && joints.empty() && skin.bindings.empty() && skin.influences.empty();
        const std::string_view fault = is_bare ? fault_in(skin.mesh) : fault_in_skin(skin, joints.size() + stand_ins);
        if (!fault.empty()) return fault;
    }
    const auto suits = [&](const Clip& clip) { return suits_skeleton(clip, model.skeleton); };
    return std::ranges::all_of(model.clips, suits) ? "" : "a clip does not suit its skeleton";
}

/// So small that blending two cannot overflow.
bool is_clip_time(double time) { return std::abs(time) < 1e100; }

}  // namespace

std::string_view fault_in(const std::vector<Object>& objects) {
    for (std::size_t i = 0; i < objects.size(); ++i) {
        if (!is_parent_of(objects[i].parent, i)) return "an object does not come after its parent";
        if (std::size_t(objects[i].kind) > std::size_t(ObjectKind::curves) ||
            std::size_t(objects[i].change) > std::size_t(Change::topology)) {
            return "an object is of no known kind";
        }
    }
    return {};
}

std::string_view fault_in(const std::vector<Attribute>& attributes) { return fault_in_attributes(attributes, {1}); }

std::string_view fault_in(const Mesh& mesh) {
    const std::size_t points = mesh.positions.size(), faces = mesh.face_sizes.size();
    if (!is_none_or(mesh.velocities, points)) return "velocities do not suit their points";
    if (sum_of_counts(mesh.face_sizes) > mesh.corners.size()) return "a mesh has too few corners for its faces";
    if (!all_below(mesh.corners, points)) return "a face is on a point that does not exist";
    if (mesh.tetrahedra.size() % 4 != 0 || !all_below(mesh.tetrahedra, points + mesh.inner_points.size()))
        return "a tetrahedron is on a point that does not exist";
    if (!std::ranges::all_of(mesh.face_sets, [&](const FaceSet& set) { return all_below(set.faces, faces); }))
        return "a face set has a face that does not exist";
    return fault_in_attributes(mesh.attributes, {1, faces, points, mesh.corners.size()});
}

std::string_view fault_in(const Points& points) {
    const std::size_t count = points.positions.size();
    if (!is_none_or(points.velocities, count) || !is_none_or(points.ids, count))
        return "velocities or ids do not suit their points";
    return fault_in_attributes(points.attributes, {1, 0, count});
}

std::string_view fault_in(const Curves& curves) {
    const std::size_t points = curves.positions.size(), count = curves.counts.size();
    if (curves.type > CurveType::variable_order || curves.basis > CurveBasis::power)
        return "curves are of no known kind";
    if (sum_of_counts(curves.counts) != points || !is_none_or(curves.velocities, points) ||
        !is_none_or(curves.weights, points) || !is_none_or(curves.orders, count)) {
        return "curves do not suit their points";
    }
    return fault_in_attributes(curves.attributes, {1, count, points, curves.segment_end_count()});
}

std::string_view fault_in(const Model& model) { return fault_in_model(model, 0, true); }

std::string_view fault_in(const Puppet& puppet) {
    const std::size_t joints = puppet.model->skeleton.joints.size();
    const auto has_joints = [&](const StandIn& each) {
        return is_below(each.joint, joints) && is_below(each.carrier, joints);
    };
    if (!suits_skeleton(puppet.detail, puppet.model->skeleton) || puppet.owners.size() != joints ||
        !all_below(puppet.owners, puppet.driven_joints.size()) || !all_below(puppet.driven_joints, joints) ||
        !std::ranges::all_of(puppet.stand_ins, has_joints)) {
        return "an agent's bodies do not suit its skeleton";
    }
    return fault_in_model(*puppet.model, puppet.stand_ins.size(), false);
}

std::string_view fault_in(const PuppetAgent& agent) {
    std::set<std::string_view> paths;
    for (const PuppetAgent& part : agent.parts) {
        const std::string_view path = part.name;
        const std::size_t slash = path.rfind('/');
        if (slash != path.npos && !paths.contains(path.substr(0, slash))) return "a part is in one that does not exist";
        paths.insert(path);
        if (const std::string_view fault = fault_in(part); !fault.empty()) return fault;
    }
    return agent.scale > 0 ? fault_in(agent.attributes) : "an agent has no size";
}

std::string_view fault_in(const PuppetPose& pose, const Puppet& puppet) {
    constexpr std::string_view misfit = "a pose does not suit its agent";
    // Each body that was split off is listed, after the one that it came from.
    std::size_t bodies = puppet.driven_joints.size();
    for (const LooseBody& loose : pose.loose) {
        if (std::size_t(loose.body) == bodies && is_below(loose.host, bodies)) ++bodies;
        if (!is_below(loose.body, bodies) || loose.joint >= std::ssize(puppet.owners) ||
            !is_clip_time(loose.detail_time))
            return misfit;
    }
    const bool has_times = is_clip_time(pose.detail_time) && is_clip_time(pose.fade.time);
    return pose.joints.size() >= bodies && has_times ? "" : misfit;
}

bool are_times(std::span<const double> times) {
    return std::ranges::all_of(times, [](double time) { return std::isfinite(time); }) && std::ranges::is_sorted(times);
}

}  // namespace welter
