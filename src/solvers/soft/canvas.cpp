#include "solvers/soft/canvas.h"

#include <fmt/format.h>

#include <numeric>
#include <queue>

#include "core/error.h"
#include "core/text.h"

namespace welter::soft {

Flood::Flood(const Vectors& places, const std::vector<Edge>& edges, const std::vector<bool>& is_seed)
    : seeds(places.size()), distances(places.size(), infinity) {
    std::vector<std::vector<std::uint32_t>> neighbours(places.size());
    for (const auto& [a, b] : edges) {
        neighbours[a].push_back(b);
        neighbours[b].push_back(a);
    }
    std::iota(seeds.begin(), seeds.end(), 0);
    // The nearest is on top, as distances are negated.
    std::priority_queue<std::pair<double, std::uint32_t>> front;
    for (std::uint32_t i = 0; i < places.size(); ++i) {
        if (is_seed[i]) front.emplace(distances[i] = 0, i);
    }
    while (!front.empty()) {
        const auto [negated, node] = front.top();
        front.pop();
        if (-negated > distances[node]) continue;
        for (const std::uint32_t next : neighbours[node]) {
            const double distance = distances[node] + length(places[next] - places[node]);
            if (!(distance < distances[next])) continue;
            distances[next] = distance;
            seeds[next] = seeds[node];
            front.emplace(-distance, next);
        }
    }
}

std::vector<double> point_values(const Mesh& mesh, const std::string& attribute, const std::string& owner) {
    const Attribute* const found = find_attribute(mesh.attributes, attribute);
    if (found == nullptr || found->is_text() || found->element_count() == 0) {
        std::vector<std::string> names;
        for (const Attribute& each : mesh.attributes) {
            if (!each.is_text()) names.push_back(each.name);
        }
        throw InputError(
            {}, fmt::format("{} has no numbers called '{}'; {}", owner, attribute,
                            names.empty() ? "paint that attribute and export it" : "use one of: " + listed(names)));
    }
    std::vector<double> values(mesh.positions.size()), uses(values.size());
    const bool is_on_faces = (found->scope == Scope::face || found->scope == Scope::corner) && !mesh.corners.empty();
    for (std::size_t face = 0, corner = 0; face < mesh.face_sizes.size() && is_on_faces; ++face) {
        for (std::int32_t k = 0; k < mesh.face_sizes[face]; ++k, ++corner) {
            values[mesh.corners[corner]] += found->number(found->scope == Scope::face ? face : corner);
            ++uses[mesh.corners[corner]];
        }
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] =
            is_on_faces ? values[i] / std::max(uses[i], 1.0) : found->number(found->scope == Scope::point ? i : 0);
        if (!(values[i] > -1e-3 && values[i] < 1e12))
            throw InputError(
                {}, fmt::format("'{}' is {:g} at point {} of {}; paint it from 0 up", attribute, values[i], i, owner));
        values[i] = std::max(values[i], 0.0);
    }
    return values;
}

std::vector<double> Canvas::weights(const Area& area) const {
    const std::vector<double> painted = area.region ? std::vector<double>() : point_values(mesh, area.attribute, name);
    std::vector<double> all(places.size());
    for (std::size_t i = 0; i < all.size(); ++i)
        all[i] = area.region ? area.region->weight(places[i], time) : std::min(painted[sources[i]], 1.0);
    return all;
}

std::vector<bool> Canvas::chosen(const std::vector<Area>& areas) const {
    std::vector<bool> all(places.size());
    for (const Area& area : areas) {
        const std::vector<double> own = weights(area);
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = all[i] || own[i] >= 0.5;
    }
    return all;
}

Dial Canvas::dial(const Amount& amount, double least) const {
    if (amount.attribute.empty() && !amount.ramp && !amount.area) return {amount.keyed};
    std::vector<double> paint(places.size(), 1);
    if (!amount.attribute.empty()) {
        const std::vector<double> painted = point_values(mesh, amount.attribute, name);
        for (std::size_t i = 0; i < paint.size(); ++i) paint[i] = painted[sources[i]];
    }
    if (amount.ramp) {
        if (std::ranges::count(root, true) == 0)
            throw InputError({}, name +
                                     " has a ramp, and no root for it to start from; give a pin or a root that holds "
                                     "some of its points");
        const std::vector<double> distances = Flood(places, edges, root).distances;
        double farthest = 1e-12;
        for (const double distance : distances) farthest = std::max(farthest, distance < infinity ? distance : 0);
        for (std::size_t i = 0; i < paint.size(); ++i)
            paint[i] *= amount.ramp->at(std::min(distances[i] / farthest, 1.0));
    }
    const std::vector<double> within = amount.area ? weights(*amount.area) : std::vector<double>();
    for (std::size_t i = 0; i < within.size(); ++i)
        paint[i] *= amount.outside + (amount.inside - amount.outside) * within[i];
    for (double& factor : paint) factor = std::max(factor, least);
    return {amount.keyed, std::move(paint)};
}

void Canvas::dress(Body& body, const Settings& settings, double usual_follow, double usual_thickness) {
    if (!settings.root.empty()) {
        root = chosen(settings.root);
    } else if (settings.pin || root.empty()) {
        root = body.pins;
    }
    body.name = name;
    body.follow = dial(settings.follow.value_or(usual_follow));
    body.damping = dial(settings.damping);
    body.gravity = settings.gravity;
    body.tolerance = settings.tolerance;
    body.thickness = settings.thickness.value_or(usual_thickness);
    body.friction = settings.friction;
    body.meets_itself = settings.self_collide;
    body.grip.attach_distance = 0;
    if (!settings.sticky) return;
    body.stickiness = dial(settings.sticky->stiffness);
    GripRules& rules = body.grip = settings.sticky->rules;
    rules.attach_distance = settings.sticky->attach_distance.value_or(body.hull.spacing / 20);
    if (std::min({rules.release_distance, rules.release_energy, rules.release_frame}) == infinity)
        rules.release_distance = body.hull.spacing / 2;
}

}  // namespace welter::soft
