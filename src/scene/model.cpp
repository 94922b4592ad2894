#include "scene/model.h"

namespace welter {

int Skeleton::find(std::string_view name) const {
    const auto found = std::ranges::find(joints, name, &Joint::name);
    return found == joints.end() ? -1 : int(found - joints.begin());
}

std::vector<Rigidf> Skeleton::rest_pose() const {
    std::vector<Rigidf> pose = Clip::at_rest(*this).poses;
    to_model_space(pose);
    return pose;
}

void Skeleton::to_model_space(std::span<Rigidf> pose) const {
    for (std::size_t i = 0; i < joints.size(); ++i) {
        if (joints[i].parent >= 0) pose[i] = pose[joints[i].parent] * pose[i];
    }
}

Clip Clip::at_rest(const Skeleton& skeleton) {
    Clip clip{.name = "rest", .joint_count = skeleton.joints.size()};
    for (const Joint& joint : skeleton.joints) clip.poses.push_back(joint.rest);
    return clip;
}

std::vector<Rigidf> Clip::sample(double time) const {
    const double position = std::clamp(time * rate, 0.0, double(frame_count() - 1));
    const auto before = std::size_t(position);
    const std::span<const Rigidf> a = frame(before), b = frame(std::min(before + 1, frame_count() - 1));
    std::vector<Rigidf> pose(joint_count);
    for (std::size_t i = 0; i < joint_count; ++i) pose[i] = nlerp(a[i], b[i], float(position - double(before)));
    return pose;
}

SkinnedMesh SkinnedMesh::rigid(std::string name, Mesh mesh, const Binding& binding) {
    std::vector<Influence> influences(mesh.positions.size(), {0, 1});
    return {std::move(name), std::move(mesh), {binding}, 1, std::move(influences)};
}

std::vector<Vec3f> SkinnedMesh::posed(std::span<const Rigidf> joints, float scale) const {
    std::vector<Affine> matrices;
    matrices.reserve(bindings.size());
    for (const Binding& binding : bindings) matrices.push_back(Affine::from(joints[binding.joint]) * binding.to_joint);
    return blended(matrices, scale);
}

std::vector<Vec3f> SkinnedMesh::blended(std::span<const Affine> by_binding, float scale) const {
    struct Matrix {
        Mat3f linear;
        Vec3f position;
    };
    std::vector<Matrix> matrices;
    matrices.reserve(bindings.size());
    for (const Affine& matrix : by_binding) {
        matrices.push_back({matrix.linear.as<float>() * scale, Vec3f(matrix.position) * scale});
    }
    std::vector<Vec3f> points(mesh.positions.size());
    // The store keeps meshes alone as a model with no joints.
    if (influences.empty()) {
        std::ranges::transform(mesh.positions, points.begin(), [&](const Vec3f& point) { return point * scale; });
        return points;
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
        // Blended as offsets from the first influence, so that rounded weights do not pull a far point to the origin.
        const Influence* influence = &influences[i * influence_count];
        const Vec3f base = matrices[influence->binding].position;
        Vec3f offset;
        for (int k = 0; k < influence_count; ++k, ++influence) {
            if (influence->weight == 0) continue;
            const Matrix& matrix = matrices[influence->binding];
            offset += (matrix.linear * mesh.positions[i] + (matrix.position - base)) * influence->weight;
        }
        points[i] = base + offset;
    }
    return points;
}

void scale(Clip& clip, double factor) {
    for (Rigidf& pose : clip.poses) pose.position *= float(factor);
}

void scale(Model& model, double factor) {
    for (Joint& joint : model.skeleton.joints) joint.rest.position *= float(factor);
    for (SkinnedMesh& skin : model.meshes) {
        for (auto& binding : skin.bindings) binding.to_joint = Affine::scaling(factor) * binding.to_joint;
    }
    for (Clip& clip : model.clips) scale(clip, factor);
}

void transform(Clip& clip, const Skeleton& skeleton, const Rigidf& by) {
    for (std::size_t i = 0; i < clip.poses.size(); ++i) {
        if (skeleton.joints[i % clip.joint_count].parent < 0) clip.poses[i] = by * clip.poses[i];
    }
}

void transform(Model& model, const Rigidf& by) {
    for (Joint& joint : model.skeleton.joints) {
        if (joint.parent < 0) joint.rest = by * joint.rest;
    }
    for (Clip& clip : model.clips) transform(clip, model.skeleton, by);
}

}  // namespace welter
