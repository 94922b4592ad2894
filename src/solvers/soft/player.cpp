#include "solvers/soft/player.h"

#include <numeric>

#include "core/hash.h"
#include "solvers/soft/modes.h"
#include "solvers/soft/settle.h"

namespace welter::soft {
namespace {

double load_on(const Player& player) {
    double sum = 0;
    for (const Player::Partner& partner : player.partners) {
        for (const Contact& contact : partner.contacts) sum += contact.force;
    }
    return sum;
}

bool is_ever_zero(const Dial& dial) {
    return std::ranges::count(dial.keyed.values, 0.0) + std::ranges::count(dial.paint, 0.0) > 0;
}

}  // namespace

Player::Player(const Body& new_body, const Step& first, const Company& company) : body(new_body), others(company) {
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
    if (!body.material->follows_pose() && std::ranges::max(follow) > 0) {
        nodes[0] = settled(body, now, follow);
        for (std::size_t i = 0; i < now.size(); ++i) nodes[1][i] += nodes[0][i] - now[i];
    }
    stretch_past(1 / first.time_scale);
    next = nodes[0];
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
    if (body.meets_itself || (body.meets_others && (!partners.empty() || others.size() > 1)) || stiffnesses.empty())
        surface.fit();
}

void Player::stretch_past(double factor) {
    for (auto* past : {&nodes, &velocities}) {
        for (std::size_t i = 0; i < (*past)[0].size() && factor != 1; ++i)
            (*past)[1][i] = lerp((*past)[0][i], (*past)[1][i], factor);
    }
}

void Player::begin(const Step& step) {
    const std::size_t count = next.size();
    lead = was_struck ? step.seconds : 2 * step.seconds / 3;
    first_load = load_on(*this);
    const auto blend_of_past = [&](const std::array<Vectors, 2>& past, std::size_t node) {
        return past[0][node] + (past[0][node] - past[1][node]) * (was_struck ? 0 : 1.0 / 3);
    };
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
        // Stiff springs will make it swerve as the animation does, and inertia will keep it on its way.
        const Vec3d swerve = (goals[i] - targets[0][i]) - (targets[0][i] - targets[1][i]);
        const double heed = frequency * frequency / (frequency * frequency + 0.1 / (lead * lead));
        next[i] = body.pins[i] ? goals[i] : nodes[0][i] + (nodes[0][i] - nodes[1][i]) + swerve * heed;
    }
    targets = {goals, std::move(targets[0])};
    // Contacts that grew stiffer as time slowed would shoot out what rests on them.
    const double mean = std::accumulate(stiffnesses.begin(), stiffnesses.end(), 0.0) / double(count);
    contact_stiffness = body.material->contact_stiffness(mean * squared(std::min(step.time_scale, 1.0)));
    for (const auto& [node, force, resistance] : draughts) {
        stiffnesses[node] += resistance / lead;
        anchors[node] +=
            (force + (blend_of_past(nodes, node) - anchors[node]) * (resistance / lead)) / stiffnesses[node];
    }
    factored_with.reset();
    for (const Partner& each : partners) {
        if (each.prongs) each.prongs->follow(*each.surface);
    }
    surface.start = surface.end;
}

void Player::finish(const Step& step) {
    Vectors speed(next.size());
    const bool is_struck = std::abs(load_on(*this) - first_load) >
                           0.5 * usual_acceleration() * std::accumulate(body.masses.begin(), body.masses.end(), 0.0);
    for (std::size_t i = 0; i < next.size(); ++i) {
        const Vec3d move = next[i] - nodes[0][i];
        speed[i] = (was_struck || is_struck ? move : move * 1.5 - (nodes[0][i] - nodes[1][i]) * 0.5) / step.seconds;
    }
    was_struck = is_struck;
    velocities = {std::move(speed), std::move(velocities[0])};
    nodes = {next, std::move(nodes[0])};
}

double Player::usual_acceleration() const { return 9.81 * std::max(1.0, length(bounds_of(body.rest).size()) / 2); }

double Player::slack() const { return std::max(0.6 * body.hull.spacing, body.grip.attach_distance); }

Search Player::search(const Partner& partner) const {
    const double gap =
        partner.player != nullptr ? std::max(body.thickness, partner.player->body.thickness) : body.thickness;
    if (partner.prongs)
        return {partner.prongs->hull,   partner.prongs->surface, surface, partner.prongs->pins, gap,
                0.6 * body.hull.spacing};
    return {body.hull, surface, *partner.surface, pinned_points, gap, slack(), partner.obstacle != nullptr};
}

void Player::find_contacts(Partner& partner, bool is_solved) const {
    partner.contacts = search(partner).again(partner.contacts, is_solved);
    if (!partner.prongs) return;
    std::erase_if(partner.contacts,
                  [&](const Contact& contact) { return partner.prongs->is_hook(contact, *partner.surface); });
}

void Player::meet(Player& other) {
    if (partner(other.surface.key) != nullptr) return;
    partners.insert(std::ranges::lower_bound(partners, other.surface.key, {}, &Partner::key),
                    {&other.surface, nullptr, &other});
}

const Player::Partner* Player::partner(std::uint64_t key) const {
    const auto found = std::ranges::lower_bound(partners, key, {}, &Partner::key);
    return found != partners.end() && found->key() == key ? &*found : nullptr;
}

void Player::save(ByteWriter& out) const {
    out.put(std::array<std::uint64_t, 2>{next.size(), body.hull.points.size()});
    out.put(std::array{started_inside, was_struck});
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
        out.put(each.key());
        out.put_list(each.contacts);
    }
}

void Player::load(ByteReader& in, double time) {
    const auto [node_count, point_count] = in.get<std::array<std::uint64_t, 2>>();
    if (node_count != next.size() || point_count != body.hull.points.size())
        throw InputError(
            {}, body.name +
                    " has another mesh than in the take that it is locked to; lock all its frames, or remove the lock");
    started_inside = in.get<bool>();
    was_struck = in.get<bool>();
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
        const auto key = in.get<std::uint64_t>();
        if (const auto other = others.find(key); body.meets_others && other != others.end() && other->second != this)
            meet(*other->second);
        const Partner* const known = partner(key);
        std::vector<Contact> contacts = in.get_list<Contact>();
        if (known != nullptr) partners[known - partners.data()].contacts = std::move(contacts);
        if (known == nullptr) lost_partners.insert(key);
    }
    for (const auto& [point, grip] : grips) {
        if (grip.is_holding != 0 && partner(grip.surface) == nullptr) lost_partners.insert(grip.surface);
    }
    const auto has_a_point_for_each = [&](const Vectors& values) {
        return values.size() == next.size() && std::ranges::all_of(values, [](const Vec3d& v) { return is_finite(v); });
    };
    if (!std::ranges::all_of(nodes, has_a_point_for_each))
        throw InputError({}, "a checkpoint of " + body.name + " is damaged; run it without its lock");
    next = nodes[0];
    place_surface(time);
}

}  // namespace welter::soft
