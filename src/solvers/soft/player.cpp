#include "solvers/soft/player.h"

#include <numeric>

#include "core/hash.h"
#include "solvers/soft/modes.h"

namespace welter::soft {
namespace {

Vec3d blend_of_past(const std::array<Vectors, 2>& past, std::size_t node) {
    return past[0][node] + (past[0][node] - past[1][node]) / 3;
}

bool is_ever_zero(const Dial& dial) {
    return std::ranges::count(dial.keyed.values, 0.0) + std::ranges::count(dial.paint, 0.0) > 0;
}

}  // namespace

Player::Player(const Body& new_body, const Step& first) : body(new_body) {
    for (const Stencil& point : body.hull.points) {
        bool is_pinned = true;
        for (int k = 0; k < 4; ++k) is_pinned &= std::abs(point.weights[k]) < 1e-6 || body.pins[point.nodes[k]];
        pinned_points.push_back(is_pinned);
    }
    body.material->set_time(first.start, first.frame);
    if (is_ever_zero(body.follow)) mode_frequency = lowest_frequency(body);

    // It starts with the speed of whatever holds it, so that nothing jerks.
    const Vectors now = body.targets(first.start), soon = body.targets(first.end);
    const std::vector<double> follow = body.follow.at(first.frame, now.size());
    const bool is_held = std::ranges::count(body.pins, true) > 0 || std::ranges::max(follow) > 0;
    Vectors speed(now.size()), before = now;
    for (std::size_t i = 0; i < now.size() && is_held; ++i) {
        speed[i] = (soon[i] - now[i]) / first.seconds;
        before[i] -= soon[i] - now[i];
    }
    nodes = targets = {now, before};
    velocities = {speed, speed};
    next = now;
    surface.key = hash_of(body.name).low;
    surface.triangles = body.hull.triangles;
    surface.is_solid = body.hull.is_solid;
    surface.friction = body.friction;
    place_surface(first.start);
}

void Player::place_surface(double time) {
    const Hull& hull = body.hull;
    if (hull.skin) {
        surface.end = hull.skin(next, time);
    } else {
        surface.end.resize(hull.points.size());
        for (std::size_t i = 0; i < hull.points.size(); ++i) surface.end[i] = hull.points[i].of(next);
    }
    if (surface.start.empty()) surface.start = surface.end;
    if (body.meets_itself || (body.meets_others && !partners.empty()) || stiffnesses.empty()) surface.fit();
}

void Player::begin(const Step& step) {
    const std::size_t count = next.size();
    const double lead = step.lead();
    const Vectors goals = body.targets(step.end);
    const std::vector<double> follow = body.follow.at(step.frame, count), damping = body.damping.at(step.frame, count);
    body.material->set_time(step.end, step.frame);
    stickiness = body.stickiness.at(step.frame, count);

    Vectors coasting(count), wanted(count), drift;
    for (std::size_t i = 0; i < count; ++i) {
        coasting[i] = blend_of_past(velocities, i) + body.gravity * lead;
        wanted[i] = (goals[i] - blend_of_past(targets, i)) / lead;
    }
    // Where no spring acts, damping spares the rigid motion of the pins, or else of the whole.
    if (std::ranges::count(follow, 0.0) > 0) {
        std::vector<double> held(count);
        for (std::size_t i = 0; i < count; ++i) held[i] = body.pins[i] ? 1 : 0;
        drift = std::ranges::max(held) > 0 ? rigid_part(nodes[0], wanted, held)
                                           : rigid_part(nodes[0], coasting, body.masses);
    }
    anchors.resize(count);
    stiffnesses.resize(count);
    const bool is_free = std::ranges::max(follow) == 0 && std::ranges::count(body.pins, true) == 0;
    drags.resize(is_free ? count : 0);
    undragged.resize(drags.size());
    for (std::size_t i = 0; i < count; ++i) {
        const double frequency = 2 * pi * follow[i];
        const double inertia = body.masses[i] / (lead * lead), spring = body.tied_masses[i] * frequency * frequency;
        const double drag = 2 * damping[i] * (frequency > 0 ? frequency : mode_frequency) * body.masses[i] / lead;
        const Vec3d base = blend_of_past(nodes, i);
        stiffnesses[i] = inertia + spring + drag;
        anchors[i] = base + (coasting[i] * (lead * inertia) + (goals[i] - base) * spring +
                             (frequency > 0 ? wanted[i] : drift[i]) * (lead * drag)) /
                                stiffnesses[i];
        if (is_free) std::tie(drags[i], undragged[i]) = std::pair(drag, base + drift[i] * lead);
        next[i] = body.pins[i] ? goals[i] : nodes[0][i] + (nodes[0][i] - nodes[1][i]);
    }
    targets = {goals, std::move(targets[0])};
    contact_stiffness =
        body.material->contact_stiffness(std::accumulate(stiffnesses.begin(), stiffnesses.end(), 0.0) / double(count));
    factored_with.reset();
    surface.start = surface.end;
}

void Player::finish(const Step& step) {
    Vectors speed(next.size());
    for (std::size_t i = 0; i < next.size(); ++i) speed[i] = (next[i] - blend_of_past(nodes, i)) / step.lead();
    velocities = {std::move(speed), std::move(velocities[0])};
    nodes = {next, std::move(nodes[0])};
}

Search Player::search(const Partner& partner) const {
    const double gap =
        partner.player != nullptr ? std::max(body.thickness, partner.player->body.thickness) : body.thickness;
    return {body.hull,
            surface,
            *partner.surface,
            pinned_points,
            gap,
            std::max(0.6 * body.hull.spacing, body.grip.attach_distance),
            partner.obstacle != nullptr};
}

const Player::Partner* Player::partner(std::uint64_t key) const {
    const auto found = std::ranges::find(partners, key, [](const Partner& each) { return each.surface->key; });
    return found != partners.end() ? &*found : nullptr;
}

void Player::save(ByteWriter& out) const {
    out.put(std::array<std::uint64_t, 3>{next.size(), body.hull.points.size(), started_inside ? 1U : 0U});
    for (const auto* past : {&nodes, &velocities, &targets}) {
        for (const Vectors& values : *past) out.put_list(values);
    }
    out.put(std::uint64_t(grips.size()));
    for (const auto& [point, grip] : grips) {
        out.put(point);
        out.put(grip);
    }
    for (const Partner& each : partners) {
        if (each.contacts.empty()) continue;
        out.put(each.surface->key);
        out.put_list(each.contacts);
    }
}

void Player::load(ByteReader& in, double time) {
    const auto [node_count, point_count, was_inside] = in.get<std::array<std::uint64_t, 3>>();
    if (node_count != next.size() || point_count != body.hull.points.size())
        throw InputError(
            {}, body.name +
                    " has another mesh than in the take that it is locked to; lock all its frames, or remove the lock");
    started_inside = was_inside != 0;
    for (auto* past : {&nodes, &velocities, &targets}) {
        for (Vectors& values : *past) values = in.get_list<Vec3d>();
    }
    grips.clear();
    for (auto left = in.get<std::uint64_t>(); left > 0; --left) {
        const auto point = in.get<std::uint32_t>();
        grips[point] = in.get<Grip>();
    }
    for (Partner& each : partners) each.contacts.clear();
    while (in.remaining() > 0) {
        const Partner* const known = partner(in.get<std::uint64_t>());
        std::vector<Contact> contacts = in.get_list<Contact>();
        if (known != nullptr) partners[known - partners.data()].contacts = std::move(contacts);
    }
    next = nodes[0];
    place_surface(time);
}

}  // namespace welter::soft
