#include "geometry/mesh_motion.h"

namespace welter {
namespace {

/// Enough to go back 16 frames at two samples a frame.
constexpr std::size_t most_spare_samples = 34;

std::vector<bool> buried_in(const Mesh& mesh) {
    const Attribute* const flags = find_attribute(mesh.attributes, buried_attribute);
    if (flags == nullptr || flags->scope != Scope::face) return {};
    std::vector<bool> buried(mesh.face_sizes.size());
    for (std::size_t face = 0; face < buried.size(); ++face) buried[face] = flags->number(face) > 0.5;
    return buried;
}

}  // namespace

MeshMotion::MeshMotion(ScenePtr scene, ObjectId object, std::size_t spare_bytes)
    : scene_(std::move(scene)),
      object_(object),
      spare_bytes_(spare_bytes),
      times_(scene_->world_sample_times(object)),
      mesh_times_(scene_->sample_times(object)) {}

bool MeshMotion::set_step(double start, double end, int substeps) {
    if (!scene_->visible(object_, start)) return false;
    substeps_ = std::size_t(substeps);
    std::vector<double> times(substeps_ + 1, end);
    for (int i = 0; i < substeps; ++i) times[i] = start + (end - start) * i / substeps;

    const Change change = mesh_times_.empty() ? Change::none : scene_->objects()[object_].change;
    if (change == Change::values) {
        follow_deformation(times);
    } else if (change == Change::topology) {
        follow_topology(times);
    } else if (samples_.empty()) {
        const Mesh mesh = scene_->mesh(object_, start);
        samples_ = {mesh.positions};
        sample_times_ = {0};
        set_faces(mesh);
    }
    if (triangles_.empty()) return false;
    follow_transform(times);
    return true;
}

double MeshMotion::reach(const Boundsd& box) const {
    const Affine& first = transforms_.front();
    double farthest = 0;
    for (const Affine& transform : std::span(transforms_).subspan(1)) {
        const Boundsd moves = transformed({transform.linear - first.linear, transform.position - first.position}, box);
        farthest = std::max(farthest, length(max(-moves.low, moves.high)));
    }
    return farthest;
}

void MeshMotion::follow_transform(std::span<const double> times) {
    transforms_.assign(1, scene_->world(object_, times.front()));
    if (!times_.empty() && times.back() > times_.front() && times.front() < times_.back() && scene_->moves(object_)) {
        for (const double time : times.subspan(1)) transforms_.push_back(scene_->world(object_, time));
        if (std::ranges::count(transforms_, transforms_.front()) == std::ssize(transforms_)) transforms_.resize(1);
    }
}

void MeshMotion::follow_deformation(std::span<const double> times) {
    brackets_.clear();
    for (const double time : times) brackets_.push_back(bracket(mesh_times_, time));
    const std::size_t first = brackets_.front().before, last = brackets_.back().after;
    for (Bracket& at : brackets_) at = {at.before - first, at.after - first, at.weight};

    if (kept_.empty()) {
        // Faces are cut as they are in the first sample, so that the cut does not depend on where a run began.
        const Mesh mesh = scene_->mesh(object_, mesh_times_[0]);
        set_faces(mesh);
        kept_[0] = {mesh.positions, buried_};
    }
    samples_.clear();
    for (std::size_t i = first; i <= last; ++i) {
        if (!kept_.contains(i)) {
            const Mesh mesh = scene_->mesh(object_, mesh_times_[i]);
            kept_[i] = {mesh.positions, buried_in(mesh)};
        }
        samples_.push_back(kept_[i].positions);
    }
    // A crack that is open by the last sample opens on the way there.
    if (is_solid_ && kept_[last].buried != buried_) bury(kept_[last].buried);
    sample_times_.assign(mesh_times_.begin() + first, mesh_times_.begin() + last + 1);
    const std::size_t spare = std::min(most_spare_samples, spare_bytes_ / (1 + sizeof(Vec3f) * samples_[0].size()));
    while (kept_.size() > samples_.size() + spare) {
        const std::size_t earliest = kept_.begin()->first, latest = kept_.rbegin()->first;
        kept_.erase(first - earliest >= latest - last ? earliest : latest);
    }
}

void MeshMotion::follow_topology(std::span<const double> times) {
    const std::size_t sample = bracket(mesh_times_, times.front()).before;
    if (sample != held_sample_) {
        held_ = scene_->mesh(object_, mesh_times_[sample]);
        held_sample_ = sample;
        set_faces(held_);
    }
    samples_.clear();
    brackets_.clear();
    // Points do not correspond between samples, so only their velocities can move them.
    if (held_.velocities.empty() || times.back() <= mesh_times_[0] || sample + 1 == mesh_times_.size()) {
        samples_.push_back(held_.positions);
        sample_times_ = {mesh_times_[sample]};
        return;
    }
    sample_times_ = {times.front(), times.back()};
    for (const double time : sample_times_) {
        std::vector<Vec3f> positions = held_.positions.copy();
        const auto elapsed = float(time - mesh_times_[sample]);
        for (std::size_t i = 0; i < positions.size(); ++i) positions[i] += held_.velocities[i] * elapsed;
        samples_.emplace_back(std::move(positions));
    }
    for (std::size_t i = 0; i <= substeps_; ++i) brackets_.push_back({0, 1, double(i) / double(substeps_)});
}

void MeshMotion::set_faces(const Mesh& mesh) {
    const std::vector<FaceTriangle> faces = triangulate(mesh);
    std::vector<std::array<std::int32_t, 3>> triangles;
    triangles.reserve(faces.size());
    for (const FaceTriangle& face : faces) {
        const auto [a, b, c] = face.corners;
        triangles.push_back({mesh.corners[a], mesh.corners[b], mesh.corners[c]});
    }
    triangles_ = std::move(triangles);
    const std::vector<bool> buried = buried_in(mesh);
    is_solid_ = !buried.empty();
    if (!is_solid_) return;
    all_triangles_ = triangles_;
    faces_.resize(faces.size());
    std::ranges::transform(faces, faces_.begin(), &FaceTriangle::face);
    bury(buried);
}

void MeshMotion::bury(const std::vector<bool>& buried) {
    buried_ = buried;
    std::vector<std::array<std::int32_t, 3>> open;
    for (std::size_t i = 0; i < faces_.size(); ++i) {
        if (buried.empty() || !buried[faces_[i]]) open.push_back(all_triangles_[i]);
    }
    triangles_ = std::move(open);
}

}  // namespace welter
