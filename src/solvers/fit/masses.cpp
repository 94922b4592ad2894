#include "solvers/fit/masses.h"

#include <numeric>

namespace welter::fit {
namespace {

constexpr double gravity = 9.81;
/// Less than that of flesh, since shapes take in the lungs, the coat and the hollows of the skin. kg/m³.
constexpr double density = 850;
constexpr double greatest_mass_ratio = 9;
/// A person's mass over the cube of their height, from slight to stout: 72 to 90 kg at 1.8 m.
constexpr double slight_build = 12.3;
constexpr double stout_build = 15.4;
/// Metres.
constexpr double miniature = 1;
constexpr double short_adult = 1.45;
constexpr double tall_adult = 1.8;
/// The most that a humanoid's head weighs, as a share of the rest of it.
constexpr double heaviest_head = 0.1;

/// The volume of a capsule, less its share of where it overlaps the others in `all`.
double own_volume(const Capsule& capsule, const Capsules& all) {
    constexpr int across = 6, along = 12;
    Capsules near;
    std::ranges::copy_if(all, std::back_inserter(near),
                         [&](const Capsule& other) { return other.bounds().overlaps(capsule.bounds()); });
    const double r = capsule.radius, tube = length(capsule.ends[1] - capsule.ends[0]);
    const Vec3d y = normalized(capsule.ends[1] - capsule.ends[0]), x = perpendicular(y), z = cross(x, y);
    const auto cell = [](int index, int count) { return (2 * (index % count) + 1.0) / count - 1; };
    double inside = 0, owned = 0;
    for (int i = 0; i < across * across * along; ++i) {
        const Vec3d point = capsule.at(0.5) + (x * cell(i, across) + z * cell(i / across, across)) * r +
                            y * (cell(i / (across * across), along) * (tube / 2 + r));
        if (capsule.distance(point) >= 0) continue;
        inside += 1;
        owned += 1 / double(std::ranges::count_if(near, [&](const Capsule& c) { return c.distance(point) < 0; }));
    }
    return pi * r * r * (tube + r * 4 / 3) * owned / inside;
}

double sum(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

/// Raises the lighter of each two neighbours: once towards the root, and once away from it.
void even_out(const std::vector<Segment>& segments, std::vector<double>& masses) {
    for (std::size_t s = segments.size(); s-- > 1;) {
        masses[segments[s].parent] = std::max(masses[segments[s].parent], masses[s] / greatest_mass_ratio);
    }
    for (std::size_t s = 1; s < segments.size(); ++s) {
        masses[s] = std::max(masses[s], masses[segments[s].parent] / greatest_mass_ratio);
    }
}

double friction_share(Role role) {
    if (role == Role::trunk || role == Role::neck || role == Role::head) return 0.2;
    return role == Role::link ? 0.08 : 0.04;
}

}  // namespace

std::vector<double> masses_of(const Anatomy& anatomy, const std::vector<Segment>& segments,
                              const std::vector<Capsules>& shapes, double height) {
    Capsules all;
    for (const Capsules& capsules : shapes) all.insert(all.end(), capsules.begin(), capsules.end());
    std::vector<double> masses(segments.size());
    for (std::size_t s = 0; s < segments.size(); ++s) {
        for (const Capsule& capsule : shapes[s]) masses[s] += density * own_volume(capsule, all);
    }
    double total = sum(masses);
    if (anatomy.is_humanoid()) {
        double& head = masses[std::ranges::find(segments, Role::head, &Segment::role) - segments.begin()];
        head = std::min(head, heaviest_head * (total - head));
        // Among adults mass goes with the square of height. Miniatures and giants go with its cube, as `scale` does.
        const double grown = std::min(1.0, (height - miniature) / (short_adult - miniature));
        const double bulk = height * height * std::max(height, miniature + grown * (tall_adult - miniature));
        total = std::clamp(sum(masses), slight_build * bulk, stout_build * bulk);
    }
    even_out(segments, masses);
    const double factor = total / sum(masses);
    for (double& mass : masses) mass *= factor;
    return masses;
}

std::vector<double> frictions_of(const Anatomy& anatomy, const std::vector<Segment>& segments,
                                 const std::vector<Capsules>& shapes, const std::vector<double>& masses) {
    // 0.1 N m for a person. Torques go with the fourth power of size, so with mass times length.
    const double least = 0.1 * (sum(masses) / 70) * (anatomy.size / 1.8);
    std::vector<double> frictions(segments.size());
    for (std::size_t joint = 1; joint < segments.size(); ++joint) {
        std::vector<int> side(segments.size());
        std::array<double, 2> mass{}, moment{};
        for (std::size_t s = 0; s < segments.size(); ++s) {
            side[s] = s == joint || (s > joint && side[segments[s].parent] == 1) ? 1 : 0;
            const Vec3d center = lerp(shapes[s].front().at(0.5), shapes[s].back().at(0.5), 0.5);
            mass[side[s]] += masses[s];
            moment[side[s]] += masses[s] * length(center - segments[joint].anchor);
        }
        const double torque = gravity * moment[mass[1] <= mass[0] ? 1 : 0];
        frictions[joint] = std::max(friction_share(segments[joint].role) * torque, least);
    }
    return frictions;
}

}  // namespace welter::fit
