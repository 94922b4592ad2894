#include "geometry/collider_piece.h"

namespace welter {

ColliderPiece::ColliderPiece(const ColliderSource& source, ObjectId object)
    : scene_(source.scene),
      object_(object),
      friction_(float(source.friction)),
      restitution_(float(source.restitution)),
      times_(scene_->world_sample_times(object)),
      mesh_times_(scene_->sample_times(object)) {}

void ColliderPiece::set_step(double start, double end, int substeps) {
    bounds_ = {};
    if (!scene_->visible(object_, start)) return;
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
        samples_ = {{start, mesh.positions}};
        set_faces(mesh);
        fit_tree();
    }
    if (!triangles_.empty()) follow_transform(times);
}

void ColliderPiece::follow_transform(std::span<const double> times) {
    transforms_.assign(1, scene_->world(object_, times.front()));
    if (!times_.empty() && times.back() > times_.front() && times.front() < times_.back() && scene_->moves(object_)) {
        for (const double time : times.subspan(1)) transforms_.push_back(scene_->world(object_, time));
        if (std::ranges::count(transforms_, transforms_.front()) == std::ssize(transforms_)) transforms_.resize(1);
    }
    const Affine& first = transforms_.front();
    const Boundsd local = tree_.bounds().as<double>();
    reach_ = 0;
    for (const Affine& transform : transforms_) {
        bounds_.add(transformed(transform, local));
        const Boundsd moves =
            transformed({transform.linear - first.linear, transform.position - first.position}, local);
        reach_ = std::max(reach_, length(max(-moves.low, moves.high)));
    }
    to_local_ = is_finite(inverse(first)) ? std::optional(inverse(first)) : std::nullopt;
}

void ColliderPiece::follow_deformation(std::span<const double> times) {
    brackets_.clear();
    for (const double time : times) brackets_.push_back(bracket(mesh_times_, time));
    const std::size_t first = brackets_.front().before, last = brackets_.back().after;
    for (Bracket& at : brackets_) at = {at.before - first, at.after - first, at.weight};
    if (samples_.size() == last - first + 1 && samples_.front().time == mesh_times_[first]) return;

    std::vector<Sample> samples;
    for (std::size_t i = first; i <= last; ++i) {
        const auto known = std::ranges::find(samples_, mesh_times_[i], &Sample::time);
        if (known != samples_.end()) {
            samples.push_back(*known);
            continue;
        }
        const Mesh mesh = scene_->mesh(object_, mesh_times_[i]);
        // Faces are cut as they are in the first sample, so that the cut does not depend on where a run began.
        if (triangles_.empty()) set_faces(scene_->mesh(object_, mesh_times_[0]));
        samples.push_back({mesh_times_[i], mesh.positions});
    }
    samples_ = std::move(samples);
    fit_tree();
}

void ColliderPiece::follow_topology(std::span<const double> times) {
    const std::size_t sample = bracket(mesh_times_, times.front()).before;
    const bool is_new = sample != held_sample_;
    if (is_new) {
        held_sample_ = sample;
        held_ = scene_->mesh(object_, mesh_times_[sample]);
        set_faces(held_);
    }
    // Points do not correspond between samples, so only their velocities can move them.
    const bool drifts = !held_.velocities.empty() && times.back() > mesh_times_[0] && sample + 1 < mesh_times_.size();
    if (!drifts && !is_new && samples_.size() == 1) return;
    samples_.clear();
    brackets_.clear();
    if (drifts) {
        for (const double time : {times.front(), times.back()}) {
            std::vector<Vec3f> positions = held_.positions.copy();
            const auto elapsed = float(time - mesh_times_[sample]);
            for (std::size_t i = 0; i < positions.size(); ++i) positions[i] += held_.velocities[i] * elapsed;
            samples_.push_back({time, std::move(positions)});
        }
        for (std::size_t i = 0; i <= substeps_; ++i) brackets_.push_back({0, 1, double(i) / double(substeps_)});
    } else {
        samples_.push_back({mesh_times_[sample], held_.positions});
    }
    fit_tree();
}

void ColliderPiece::set_faces(const Mesh& mesh) {
    triangles_.clear();
    for (const FaceTriangle& face : triangulate(mesh)) {
        const auto [a, b, c] = face.corners;
        triangles_.push_back({mesh.corners[a], mesh.corners[b], mesh.corners[c]});
    }
    tree_ = {};
}

void ColliderPiece::fit_tree() {
    std::vector<Boundsf> boxes(triangles_.size());
    for (const Sample& sample : samples_) {
        const Vec3f* positions = sample.positions.data();
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            for (const std::int32_t point : triangles_[i]) boxes[i].add(positions[point]);
        }
    }
    tree_.refit(boxes);
}

inline bool ColliderPiece::stays_still(std::int32_t point) const {
    return transforms_.size() == 1 && std::all_of(samples_.begin() + 1, samples_.end(), [&](const Sample& sample) {
               return sample.positions[point] == samples_.front().positions[point];
           });
}

inline Vec3d ColliderPiece::position(std::int32_t point, std::size_t substep) const {
    const Affine& transform = transforms_[transforms_.size() == 1 ? 0 : substep];
    if (samples_.size() == 1) return transform * Vec3d(samples_.front().positions[point]);
    const Bracket& at = brackets_[substep];
    return transform *
           lerp(Vec3d(samples_[at.before].positions[point]), Vec3d(samples_[at.after].positions[point]), at.weight);
}

bool ColliderPiece::describe(std::uint32_t index, const Vec3d& origin, const Boundsf& box, Triangle& triangle) const {
    triangle.bounds = {};
    triangle.wander = 0;
    std::array<Vec3d, 3> starts;
    // Between samples a corner's path is straight or a short arc, which a few points bound well enough.
    const std::size_t stride = samples_.size() > 2 ? 1 : transforms_.size() > 1 ? (substeps_ + 3) / 4 : substeps_;
    for (int i = 0; i < 3; ++i) {
        const std::int32_t point = triangles_[index][i];
        const Vec3d start = position(point, 0);
        starts[i] = start - origin;
        triangle.bounds.add(Vec3f(starts[i]));
        triangle.moves[i] = {};
        if (stays_still(point)) continue;
        for (std::size_t back = 0; back < substeps_; back += stride) {
            const Vec3f move(position(point, substeps_ - back) - start);
            if (back == 0) triangle.moves[i] = move;
            triangle.bounds.add(Vec3f(starts[i]) + move);
            triangle.wander = std::max(triangle.wander, length(move));
        }
    }
    triangle.index = index;
    return triangle.bounds.overlaps(box) && triangle.set_corners(starts);
}

void ColliderPiece::gather(const Vec3d& origin, const Boundsf& box, std::vector<Triangle>& found) const {
    const Boundsd world = box.as<double>().moved(origin).grown(1e-4);
    if (!bounds_.overlaps(world)) return;
    const Boundsd near{max(world.low, bounds_.low), min(world.high, bounds_.high)};
    const Boundsf local = to_local_ ? enclosing(transformed(*to_local_, near.grown(reach_))) : tree_.bounds();
    Triangle triangle{.friction = friction_, .restitution = restitution_};
    tree_.query(local, [&](std::uint32_t index) {
        if (describe(index, origin, box, triangle)) found.push_back(triangle);
    });
}

void ColliderPiece::trace(std::uint32_t triangle, const Vec3f& weights, std::span<Vec3f> path) const {
    const auto [a, b, c] = triangles_[triangle];
    const auto in_sample = [&](std::size_t sample) {
        const Array<Vec3f>& positions = samples_[sample].positions;
        const Vec3d first(positions[a]);
        return first + (Vec3d(positions[b]) - first) * weights.y + (Vec3d(positions[c]) - first) * weights.z;
    };
    Bracket known;
    Vec3d before = in_sample(0), after = before, start;
    for (std::size_t substep = 0; substep <= substeps_; ++substep) {
        const Bracket at = samples_.size() == 1 ? Bracket{} : brackets_[substep];
        if (at.before != known.before) before = in_sample(at.before);
        if (at.after != known.after) after = in_sample(at.after);
        known = at;
        const Vec3d now = transforms_[transforms_.size() == 1 ? 0 : substep] * lerp(before, after, at.weight);
        if (substep == 0) start = now;
        if (substep > 0) path[substep - 1] = Vec3f(now - start);
    }
}

}  // namespace welter
