#include "solvers/soft/binding.h"

#include "solvers/soft/shape.h"

namespace welter::soft {

Mat3d frame_of(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
    const Vec3d along = normalized(b - a), normal = normalized(cross(b - a, c - a), perpendicular(along));
    return {along, cross(normal, along), normal};
}

std::vector<Mat3d> point_turns(const Vectors& before, const Vectors& after, const std::vector<Triple>& triangles) {
    std::vector<Mat3d> turns(before.size(), Mat3d{} * 1e-30);
    std::vector<double> areas(before.size(), 1e-30);
    for (const auto& [a, b, c] : triangles) {
        const double area = length(cross(before[b] - before[a], before[c] - before[a]));
        const Mat3d turn =
            frame_of(after[a], after[b], after[c]) * transposed(frame_of(before[a], before[b], before[c])) * area;
        for (const std::uint32_t corner : {a, b, c}) {
            turns[corner] = turns[corner] + turn;
            areas[corner] += area;
        }
    }
    for (std::size_t i = 0; i < turns.size(); ++i) turns[i] = turns[i] * (1 / areas[i]);
    return turns;
}

Binding::Binding(Vectors surface, std::vector<Triple> triangles, Vectors riders)
    : surface_(std::move(surface)), triangles_(std::move(triangles)), riders_(std::move(riders)) {
    const Surface finder = still_surface(surface_, triangles_);
    const double radius = length(bounds_of(surface_).size()) / 100;
    hits_.reserve(riders_.size());
    for (const Vec3d& rider : riders_) hits_.push_back(finder.nearest(rider, 0, radius));
}

Vectors Binding::riders(const Vectors& now) const {
    const std::vector<Mat3d> turns = point_turns(surface_, now, triangles_);
    Vectors places(riders_.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Triple& t = triangles_[hits_[i].triangle];
        const Vec3d &weights = hits_[i].weights, offset = hits_[i].away * hits_[i].distance;
        places[i] = now[t[0]];
        for (int k = 0; k < 3; ++k) places[i] += (now[t[k]] - now[t[0]] + turns[t[k]] * offset) * weights[k];
    }
    return places;
}

}  // namespace welter::soft
