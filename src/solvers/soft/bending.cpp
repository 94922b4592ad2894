#include "solvers/soft/bending.h"

#include <map>

namespace welter::soft {

struct Bending::Fold {
    double cosine = 1;
    double sine = 0;
    /// Of the angle, for each node of the hinge.
    std::array<Vec3d, 4> gradient;
};

Bending::Bending(const Vectors& rest, const std::vector<Triple>& triangles, const std::vector<bool>& pins)
    : plates_(triangles.size()) {
    std::map<Edge, std::vector<Edge>> sides;
    std::vector<double> areas;
    for (std::uint32_t i = 0; i < triangles.size(); ++i) {
        const Triple& t = triangles[i];
        for (std::uint32_t side = 0; side < 3; ++side)
            sides[std::minmax(t[side], t[(side + 1) % 3])].emplace_back(i, side);
        areas.push_back(length(cross(rest[t[1]] - rest[t[0]], rest[t[2]] - rest[t[0]])) / 2);
    }
    // The part of a hinge's angle that a triangle takes up. One that is pinned whole takes none, and so is a clamp.
    std::vector<std::array<double, 3>> shares(triangles.size());
    const auto give = [&](std::uint32_t i) {
        return std::ranges::all_of(triangles[i], [&](auto n) { return pins[n]; }) ? 0 : areas[i];
    };
    for (const auto& [edge, both] : sides) {
        if (both.size() != 2) continue;
        const auto [a, side_a] = both[0];
        const auto [b, side_b] = both[1];
        const double total = give(a) + give(b);
        if (total == 0) continue;
        plates_[a].hinges[side_a] = plates_[b].hinges[side_b] = int(hinges_.size());
        hinges_.push_back({{triangles[a][side_a], triangles[a][(side_a + 1) % 3], triangles[a][(side_a + 2) % 3],
                            triangles[b][(side_b + 2) % 3]}});
        shares[a][side_a] = give(a) / total;
        shares[b][side_b] = (triangles[b][side_b] == triangles[a][side_a] ? -give(b) : give(b)) / total;
    }
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        auto& [hinges, form] = plates_[i];
        const auto along = [&](int side) { return rest[triangles[i][(side + 1) % 3]] - rest[triangles[i][side]]; };
        for (int j = 0; j < 9; ++j) {
            const Vec3d a = along(j / 3), b = along(j % 3);
            form[j / 3][j % 3] = squared(dot(a, b)) / (length(a) * length(b) * areas[i]);
        }
        // A rim turns freely, so its angle is eliminated.
        for (int rim = 0; rim < 3; ++rim) {
            const auto old = form;
            for (int j = 0; j < 9 && hinges[rim] < 0 && old[rim][rim] > 0; ++j)
                form[j / 3][j % 3] -= old[j / 3][rim] * old[rim][j % 3] / old[rim][rim];
        }
        for (int j = 0; j < 9; ++j) form[j / 3][j % 3] *= shares[i][j / 3] * shares[i][j % 3];
    }
    set_rest_angles(rest);
}

std::vector<Edge> Bending::links() const {
    std::vector<Edge> links;
    for (const Plate& plate : plates_) {
        std::vector<std::uint32_t> nodes;
        for (const int hinge : plate.hinges) {
            if (hinge >= 0) nodes.insert(nodes.end(), hinges_[hinge].nodes.begin(), hinges_[hinge].nodes.end());
        }
        std::ranges::sort(nodes);
        nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) links.emplace_back(nodes[i], nodes[j]);
        }
    }
    return links;
}

std::vector<Bending::Fold> Bending::folds(std::span<const Vec3d> nodes) const {
    std::vector<Fold> all(hinges_.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        const auto [from, to, left, right] = hinges_[i].nodes;
        const Vec3d edge = nodes[to] - nodes[from], a = nodes[left] - nodes[from], b = nodes[right] - nodes[from];
        const Vec3d normal_a = cross(edge, a), normal_b = cross(b, edge);
        const double span = length_squared(edge), size_a = length_squared(normal_a), size_b = length_squared(normal_b);
        if (!(std::min(size_a, size_b) > 1e-12 * span * span)) continue;
        const double reach = std::sqrt(span), scale = 1 / std::sqrt(size_a * size_b);
        const Vec3d at_left = normal_a * (-reach / size_a), at_right = normal_b * (-reach / size_b);
        const Vec3d at_to = at_left * (-dot(a, edge) / span) - at_right * (dot(b, edge) / span);
        all[i] = {dot(normal_a, normal_b) * scale,
                  dot(cross(normal_a, normal_b), edge) * scale / reach,
                  {-(at_left + at_right + at_to), at_to, at_left, at_right}};
    }
    return all;
}

void Bending::set_rest_angles(std::span<const Vec3d> shape) {
    const std::vector<Fold> all = folds(shape);
    for (std::size_t i = 0; i < all.size(); ++i) hinges_[i] = {hinges_[i].nodes, all[i].cosine, all[i].sine};
}

double Bending::energy(std::span<const Vec3d> nodes, std::span<const double> stiffness,
                       std::span<Vec3d> gradient) const {
    const std::vector<Fold> all = folds(nodes);
    std::vector<double> angles(all.size()), moments(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Hinge& hinge = hinges_[i];
        angles[i] = trig::atan2(all[i].sine * hinge.rest_cosine - all[i].cosine * hinge.rest_sine,
                                all[i].cosine * hinge.rest_cosine + all[i].sine * hinge.rest_sine);
    }
    for (std::size_t i = 0; i < plates_.size(); ++i) {
        const auto& [hinges, form] = plates_[i];
        for (int j = 0; j < 9; ++j) {
            if (hinges[j / 3] >= 0 && hinges[j % 3] >= 0)
                moments[hinges[j / 3]] += stiffness[i] * form[j / 3][j % 3] * angles[hinges[j % 3]];
        }
    }
    double total = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
        total += moments[i] * angles[i] / 2;
        for (int k = 0; k < 4; ++k) gradient[hinges_[i].nodes[k]] += all[i].gradient[k] * moments[i];
    }
    return total;
}

void Bending::add_hessian(std::span<const Vec3d> nodes, std::span<const double> stiffness, SparseSystem& system) const {
    const std::vector<Fold> all = folds(nodes);
    for (std::size_t i = 0; i < plates_.size(); ++i) {
        const auto& [hinges, form] = plates_[i];
        // For each node, the gradient of each side's angle.
        std::array<std::uint32_t, 6> members{};
        std::array<std::array<Vec3d, 3>, 6> slopes{};
        std::size_t count = 0;
        for (int j = 0; j < 12; ++j) {
            if (hinges[j / 4] < 0) continue;
            const std::uint32_t node = hinges_[hinges[j / 4]].nodes[j % 4];
            const auto place = std::size_t(std::find(members.begin(), members.begin() + count, node) - members.begin());
            if (place == count) members[count++] = node;
            slopes[place][j / 4] += all[hinges[j / 4]].gradient[j % 4];
        }
        for (std::size_t a = 0; a < count; ++a) {
            std::array<Vec3d, 3> pulls{};
            for (int j = 0; j < 9; ++j) pulls[j / 3] += slopes[a][j % 3] * (stiffness[i] * form[j / 3][j % 3]);
            for (std::size_t b = 0; b < count; ++b) {
                if (members[a] < members[b]) continue;
                system.add(
                    members[a], members[b],
                    outer(pulls[0], slopes[b][0]) + outer(pulls[1], slopes[b][1]) + outer(pulls[2], slopes[b][2]));
            }
        }
    }
}

}  // namespace welter::soft
