#include "formats/usd/prototype.h"

#include "formats/usd/shapes_out.h"

namespace welter::usd {
namespace {

/// To the 11 bits of a half.
double as_half(double value) {
    int exponent = 0;
    const double fraction = std::frexp(value, &exponent);
    return std::ldexp(std::nearbyint(fraction * 2048) / 2048, exponent);
}

}  // namespace

Prototype::Prototype(const Outfit& outfit, double factor)
    : outfit_(outfit), factor_(factor), boxes_(outfit.bind_pose.size()) {
    for (const Armature::Bone& joint : outfit.armature->joints) {
        const Affine undo{inverse(joint.rest.linear) * Mat3d::from(rotation_of(joint.rest.linear)), {}};
        unstretches_.push_back(is_finite(undo) ? undo.linear : Mat3d{});
    }
    for (const SkinnedMesh* skin : outfit.skins) {
        std::vector<Affine> to_joints;
        to_joints.reserve(skin->bindings.size());
        for (const auto& [joint, to_joint] : skin->bindings) {
            to_joints.push_back(Affine{inverse(unstretches_[joint]) * factor, {}} * to_joint);
        }
        for (std::size_t i = 0; i < skin->influences.size(); ++i) {
            const auto [binding, weight] = skin->influences[i];
            if (weight == 0) continue;
            const Vec3d point(skin->mesh.positions[i / skin->influence_count]);
            boxes_[skin->bindings[binding].joint].add(to_joints[binding] * point);
        }
    }
}

std::vector<Affine> Prototype::converted(std::vector<Affine> pose) const {
    for (std::size_t i = 0; i < pose.size(); ++i)
        pose[i] = {pose[i].linear * unstretches_[i], pose[i].position * factor_};
    return pose;
}

Message Prototype::message(std::span<const std::string> skin_names) const {
    const Armature& armature = *outfit_.armature;
    const std::vector<Affine> rest = converted(rest_pose(armature));
    std::vector<Affine> local_rest;
    Message message;
    for (const Armature::Bone& joint : armature.joints) {
        // A name that ends as a joint's does would pass for that joint when a crowd is read back.
        message["names"].push_back(joint.original < 0 ? joint.name : joint.name + "_cut");
        message["parents"].push_back(joint.parent);
        const Affine local = (joint.parent < 0 ? Affine{} : inverse(rest[joint.parent])) * rest[local_rest.size()];
        local_rest.push_back(is_finite(local) ? local : Affine{});
    }
    message["rests"] = packed<double>(local_rest);
    message["binds"] = packed<double>(converted(outfit_.bind_pose));
    for (std::size_t i = 0; i < outfit_.skins.size(); ++i) {
        const SkinnedMesh& skin = *outfit_.skins[i];
        Mesh mesh = skin.mesh;
        std::vector<Vec3f> positions = mesh.positions.copy();
        for (Vec3f& position : positions) position = Vec3f(Vec3d(position) * factor_);
        mesh.positions = std::move(positions);
        mesh.velocities = {};
        std::vector<std::int32_t> joints;
        std::vector<float> weights;
        for (const auto& [binding, weight] : skin.influences) {
            joints.push_back(skin.bindings[binding].joint);
            weights.push_back(weight);
        }
        const Affine& space = outfit_.skin_spaces[i];
        Message& entry = message["skins"].emplace_back();
        entry["name"] = skin_names[i];
        entry["mesh"] = message_of(mesh);
        entry["space"] = packed<double>(std::array{Affine{space.linear, space.position * factor_}});
        entry["joints"] = packed<std::int32_t>(joints);
        entry["weights"] = packed<float>(weights);
        entry["influence_count"] = skin.influence_count;
    }
    return message;
}

Message Prototype::sample(std::vector<Affine> pose) const {
    pose = converted(std::move(pose));
    const std::vector<Trs> locals = local_pose(*outfit_.armature, pose);
    std::vector<float> numbers;
    numbers.reserve(19 * pose.size() + 6);
    const auto add = [&](const Vec3d& v) { numbers.insert(numbers.end(), {float(v.x), float(v.y), float(v.z)}); };
    for (const Trs& joint : locals) add(joint.translation);
    for (const Trs& joint : locals) {
        add(joint.rotation.vector());
        numbers.push_back(float(joint.rotation.w));
    }
    for (const Trs& joint : locals) add(joint.scale);
    Boundsd box;
    for (std::size_t i = 0; i < pose.size(); ++i) box.add(transformed(pose[i], boxes_[i]));
    add(box.empty() ? Vec3d{} : box.low);
    add(box.empty() ? Vec3d{} : box.high);
    for (const Armature::Bone& joint : outfit_.armature->joints) {
        const Mat3d axes = joint.parent < 0 ? Mat3d{} : pose[joint.parent].linear;
        for (const Vec3d& axis : {axes.x, axes.y, axes.z}) add(axis);
    }
    return packed<float>(numbers);
}

double Prototype::error_of(std::vector<Affine> pose) const {
    pose = converted(std::move(pose));
    std::vector<Affine> stored;
    double error = 0;
    for (Trs joint : local_pose(*outfit_.armature, pose)) {
        const std::size_t i = stored.size();
        const int parent = outfit_.armature->joints[i].parent;
        joint.scale = {as_half(joint.scale.x), as_half(joint.scale.y), as_half(joint.scale.z)};
        stored.push_back(parent < 0 ? joint.matrix() : stored[parent] * joint.matrix());
        if (boxes_[i].empty()) continue;
        const Affine difference{stored[i].linear - pose[i].linear, stored[i].position - pose[i].position};
        const Boundsd strays = transformed(difference, boxes_[i]);
        error = std::max(error, length(max(-strays.low, strays.high)));
    }
    return error;
}

}  // namespace welter::usd
