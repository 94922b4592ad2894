#include "solvers/soft/exposure.h"

#include "solvers/surroundings/pull.h"

namespace welter::soft {
namespace {

/// The drag along a sheet, as a share of that across it.
constexpr double skin_friction = 0.02;

/// Calls `visit` with each node that bears a triangle of the surface, the area that it bears, and the normal.
template <class Visit>
void share_out_faces(const Player& player, const Visit& visit) {
    const Surface& surface = player.surface;
    for (std::uint32_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
        const Vec3d twice = surface.area(triangle, 1), normal = normalized(twice);
        for (const std::uint32_t point : surface.triangles[triangle]) {
            const Stencil& stencil = player.body.hull.points[point];
            double total = 0;
            for (const double weight : stencil.weights) total += std::max(weight, 0.0);
            for (std::size_t k = 0; k < stencil.nodes.size(); ++k) {
                if (stencil.weights[k] > 0)
                    visit(stencil.nodes[k], length(twice) / 6 * stencil.weights[k] / total, normal);
            }
        }
    }
}

struct ExposedNode {
    Air air;
    Wetness wetness;
    Parcel parcel;
    /// On a sheet, what takes a vector to its part across that.
    Mat3d across = Mat3d{} * 0.0;
};

/// Each becomes the mean of the triangles around it. Pressure does not follow every wrinkle, and would deepen them.
void smooth_over(const std::vector<Triple>& triangles, const Hull& hull, std::vector<Mat3d>& values) {
    const int passes = std::clamp(int(std::sqrt(double(values.size())) / 3), 1, 24);
    for (int pass = 0; pass < passes; ++pass) {
        std::vector<Mat3d> sums(values.size(), Mat3d{} * 0.0);
        for (const auto& [a, b, c] : triangles) {
            const Triple nodes{hull.points[a].nodes[0], hull.points[b].nodes[0], hull.points[c].nodes[0]};
            const Mat3d sum = (values[nodes[0]] + values[nodes[1]] + values[nodes[2]]) * 0.0625;
            for (const std::uint32_t node : nodes) sums[node] = sums[node] + sum;
        }
        values = std::move(sums);
    }
}

void measure_sheet(const Player& player, std::span<ExposedNode> nodes) {
    const Body& body = player.body;
    std::vector<Mat3d> facings(nodes.size(), Mat3d{} * 0.0);
    share_out_faces(player, [&](std::uint32_t node, double area, const Vec3d& normal) {
        facings[node] = facings[node] + outer(normal, normal) * area;
    });
    smooth_over(player.surface.triangles, body.hull, facings);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const double weight = facings[i].x.x + facings[i].y.y + facings[i].z.z;
        if (!(weight > 0)) continue;
        Parcel& parcel = nodes[i].parcel;
        parcel.dry_area = parcel.wet_area = body.volumes[i] / std::max(body.thickness, least_sheet_depth);
        nodes[i].across = facings[i] * (1 / weight);
        const double tilt = std::sqrt(std::max(0.0, 1 - nodes[i].across.y.y));
        parcel.half_height =
            std::clamp(body.thickness / 2, parcel.half_height * std::clamp(tilt, 0.05, 1.0), parcel.half_height);
    }
}

/// Half of a closed surface faces the flow.
void measure_solid(const Player& player, std::span<ExposedNode> nodes) {
    share_out_faces(player, [&](std::uint32_t node, double area, const Vec3d& normal) {
        auto& [air, wetness, parcel, across] = nodes[node];
        if (air.density > 0)
            parcel.dry_area += area / 2 * std::abs(dot(normal, normalized(air.wind - parcel.velocity)));
        if (wetness.share > 0)
            parcel.wet_area += area / 2 * std::abs(dot(normal, normalized(wetness.velocity - parcel.velocity)));
    });
}

}  // namespace

Boundsd expose(Player& player, const Surroundings& surroundings, const Step& step) {
    const Body& body = player.body;
    player.draughts.clear();
    if (body.volumes.empty()) return {};
    const Boundsd reach = bounds_of(player.nodes[0]).grown(body.hull.spacing);
    const bool is_near_liquid = surroundings.liquids().may_reach(reach);
    if (!is_near_liquid && surroundings.forces().empty()) return reach;

    std::vector<ExposedNode> nodes(body.volumes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i)
        nodes[i].parcel = {player.velocities[0][i], body.masses[i], body.volumes[i], body.hull.spacing / 2};
    const bool is_sheet = !player.surface.is_solid;
    if (is_sheet) measure_sheet(player, nodes);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (body.pins[i]) continue;
        auto& [air, wetness, parcel, across] = nodes[i];
        air = surroundings.forces().at(player.nodes[0][i]);
        if (is_near_liquid) wetness = surroundings.liquids().at(player.nodes[0][i], parcel.half_height);
        // A level sheet that floats has all of one side in the liquid, however little of it is under.
        if (wetness.share > 0) parcel.wet_area *= 1 + across.y.y * (1 / std::max(wetness.share, 0.02) - 1);
        if (air.blast == Vec3d{}) continue;
        for (Vectors& past : player.velocities) past[i] += air.blast;
        player.nodes[1][i] -= air.blast * step.seconds;
        parcel.velocity += air.blast;
    }
    if (!is_sheet) measure_solid(player, nodes);

    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
        const auto& [air, wetness, parcel, across] = nodes[i];
        if ((air.density == 0 && air.drag_rate == 0 && wetness.share == 0) || !(parcel.mass > 0)) continue;
        const Pull pull = pull_on(parcel, air, wetness, body.gravity, step.seconds);
        Vec3d drag = pull.drag - parcel.velocity * pull.resistance;
        if (is_sheet) drag = lerp(across * drag, drag, skin_friction);
        // A node has one stiffness for all directions, so what resists only one resists any change of velocity.
        const double resistance = pull.resistance + pull.heave;
        const Vec3d now = drag + pull.lift - Vec3d{0, pull.heave * parcel.velocity.y, 0};
        player.draughts.push_back({i, now + parcel.velocity * resistance, resistance + air.drag_rate * parcel.mass});
    }
    return reach;
}

}  // namespace welter::soft
