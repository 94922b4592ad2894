#include "solvers/rigid/contact_finder.h"

#include "solvers/rigid/escape.h"
#include "solvers/rigid/shape_contacts.h"

namespace welter {
namespace {

/// Puts contacts in order, and hands each remembered impulse to the one of the same two shapes that is most like the
/// one that bore it.
void recall(std::span<const Touch> touches, std::span<Contact> contacts, const Assembly& assembly) {
    const auto pair_of = [](const auto& item) { return std::pair(item.partner, item.shapes); };
    if (!std::ranges::is_sorted(contacts, {}, pair_of)) std::ranges::stable_sort(contacts, {}, pair_of);
    auto first = contacts.begin();
    for (const Touch& touch : touches) {
        while (first != contacts.end() && pair_of(*first) < pair_of(touch)) ++first;
        if (first == contacts.end()) return;
        const Vec3f point = assembly.bodies[first->first_body].rotation * touch.point;
        Contact* best = nullptr;
        float least = float_infinity;
        for (auto contact = first; contact != contacts.end() && pair_of(*contact) == pair_of(touch); ++contact) {
            const float turn = 1 - dot(contact->normal, touch.normal);
            const float unlikeness = length_squared(contact->first_point - point) + 0.1F * turn +
                                     squared(std::max(contact->separation, 0.0F));
            if (turn < 0.2F && unlikeness < least) {
                least = unlikeness;
                best = &*contact;
            }
        }
        if (best == nullptr) continue;
        best->impulse += touch.impulse;
        best->friction_impulse += touch.friction_impulse - best->normal * dot(touch.friction_impulse, best->normal);
    }
}

void remember(std::span<const Contact> contacts, const Assembly& assembly, std::vector<Touch>& touches) {
    touches.clear();
    for (const Contact& contact : contacts) {
        if (contact.impulse <= 0) continue;
        touches.push_back({contact.partner, contact.shapes, contact.impulse, contact.friction_impulse, contact.normal,
                           inverse(assembly.bodies[contact.first_body].rotation) * contact.first_point});
    }
}

/// A point of a wheel's rim is off the ground before the step ends, and the wheel would sink. So a rolling cylinder
/// touches as the ball on its axis that meets the rim there, which its turning leaves in place.
/// `point` is measured from the centre of mass, and `inward` is the way that the contact pushes.
void roll_on_axis(const Blueprint::Solid& solid, const BodyState& body, const Vec3f& inward, Vec3f& point,
                  float& radius, float& separation) {
    if (solid.kind != ShapeKind::cylinder) return;
    const Vec3f axis = body.rotation * solid.pose.rotation * Vec3f{0, 1, 0},
                center = body.rotation * solid.pose.position;
    const Vec3f across = inward - axis * dot(inward, axis), surface = point - inward * radius;
    const float sine = length(across), rim = solid.half_size.x, rolling = squared(dot(body.spin, axis));
    if (sine < 0.2F || rolling * sine <= length_squared(body.spin) - rolling) return;
    const Vec3f hub = center + axis * dot(surface - center, axis), lowest = hub - across * (rim / sine);
    if (length_squared(lowest - surface) > squared(0.15F * rim)) return;
    separation += dot(lowest - surface, inward);
    radius = rim / sine;
    point = lowest + inward * radius;
}

}  // namespace

void remember_contacts(const Sweep& sweep, Assembly& assembly) {
    remember(sweep.body_contacts, assembly, assembly.body_touches);
    remember(sweep.surface_contacts, assembly, assembly.surface_touches);
}

void ContactFinder::find(Neighbourhood& world, std::size_t index, const Collider& collider,
                         const StepSettings& settings) {
    world_ = &world;
    index_ = std::uint32_t(index);
    assembly_ = &world.assemblies[index];
    sweep_ = &world.sweeps[index];
    settings_ = settings;
    sweep_->body_contacts.clear();
    sweep_->surface_contacts.clear();
    sweep_->paths.clear();
    sweep_->escapes.clear();
    sweep_->partners.clear();
    sweep_->is_simulated = assembly_->has_simulated_body();
    if (!sweep_->is_simulated) return;

    for (const Linkage::Tree& tree : assembly_->linkage->trees) touch_collider(collider, tree);
    touch_itself();
    world.find_neighbours(index, neighbours_);
    for (const std::uint32_t other : neighbours_) touch_neighbour(other);
    if (!sweep_->paths.empty()) sweep_->paths.emplace_back();
    recall(assembly_->body_touches, sweep_->body_contacts, *assembly_);
    recall(assembly_->surface_touches, sweep_->surface_contacts, *assembly_);
}

Contact ContactFinder::contact_on(std::uint32_t shape, const ContactPoint& point, float radius, float friction,
                                  float restitution) const {
    const Blueprint::Solid& solid = assembly_->blueprint->shapes[shape];
    const Blueprint::Body& body = assembly_->blueprint->bodies[solid.body];
    Contact contact{.normal = point.normal,
                    .separation = point.separation,
                    .first_point = point.on_first - Vec3f(assembly_->bodies[solid.body].position - sweep_->origin),
                    .first_radius = radius,
                    .friction = std::sqrt(body.friction * friction),
                    .restitution = std::max(body.restitution, restitution),
                    .holder = assembly_->key,
                    .shapes = shape << 16,
                    .first_body = solid.body};
    roll_on_axis(solid, assembly_->bodies[solid.body], contact.normal, contact.first_point, contact.first_radius,
                 contact.separation);
    return contact;
}

Contact ContactFinder::contact_between(std::uint32_t shape, std::uint32_t other, std::uint32_t other_shape,
                                       const ContactPoint& point) const {
    const Assembly& partner = world_->assemblies[other];
    const Blueprint::Solid& solid = partner.blueprint->shapes[other_shape];
    const Blueprint::Body& body = partner.blueprint->bodies[solid.body];
    Contact contact = contact_on(shape, point, sweep_->shapes[shape].radius, body.friction, body.restitution);
    contact.second_point = point.on_second - Vec3f(partner.bodies[solid.body].position - sweep_->origin);
    contact.second_radius = solid.radius;
    roll_on_axis(solid, partner.bodies[solid.body], -contact.normal, contact.second_point, contact.second_radius,
                 contact.separation);
    contact.partner = partner.key;
    contact.shapes |= other_shape;
    contact.second_body = solid.body;
    contact.second_assembly = other;
    return contact;
}

std::span<Vec3f> ContactFinder::add_path(Contact& contact) {
    contact.path = std::int32_t(sweep_->paths.size());
    sweep_->paths.resize(sweep_->paths.size() + std::size_t(settings_.substeps));
    return std::span(sweep_->paths).subspan(std::size_t(contact.path));
}

void ContactFinder::add_contacts(std::uint32_t shape, std::uint32_t other, std::uint32_t other_shape,
                                 const Manifold& points) {
    for (const ContactPoint& point : points) {
        Contact contact = contact_between(shape, other, other_shape, point);
        const BodyState& their_body = world_->assemblies[other].bodies[contact.second_body];
        if (their_body.is_driven != 0) follow_driven_body(contact, their_body);
        (their_body.is_driven != 0 ? sweep_->surface_contacts : sweep_->body_contacts).push_back(contact);
    }
}

void ContactFinder::touch_itself() {
    const std::vector<PlacedShape>& shapes = sweep_->shapes;
    std::vector<ShapePair>& forgiven = assembly_->forgiven_pairs;
    std::erase_if(forgiven, [&](const ShapePair& pair) { return separation(shapes[pair[0]], shapes[pair[1]]) > 0; });
    Manifold points;
    const auto touch = [&](std::uint16_t a, std::uint16_t b) {
        const auto is_driven = [&](std::uint16_t shape) { return assembly_->is_driven(shapes[shape].solid->body); };
        if ((is_driven(a) && is_driven(b)) || std::ranges::binary_search(forgiven, ShapePair{a, b})) return;
        if (is_driven(a)) std::swap(a, b);
        // What the two share is no way of coming closer.
        PlacedShape first = shapes[a], second = shapes[b];
        first.travel -= second.travel;
        second.travel = {};
        find_contacts(first, second, points);
        add_contacts(a, index_, b, points);
    };
    for (std::size_t a = 0; a < shapes.size(); ++a) {
        const std::vector<std::uint32_t>& hit = assembly_->linkage->hits.rows[a];
        for (std::size_t word = a / 32; word < hit.size(); ++word) {
            std::uint32_t bits = hit[word] & sweep_->shape_bounds.overlaps(sweep_->shape_bounds[a], word);
            for (; bits != 0; bits &= bits - 1)
                touch(std::uint16_t(a), std::uint16_t(32 * word + std::countr_zero(bits)));
        }
    }
}

/// A triangle has two sides, so a limb that has got through one would be held there. It belongs on the side of its
/// root: follow each chain of bodies outward, and see whether it crosses.
void ContactFinder::find_buried_shapes(const Linkage::Tree& tree) {
    const Blueprint& blueprint = *assembly_->blueprint;
    near_triangles_.clear();
    for (const Triangle& triangle : triangles_) near_triangles_.push_back(&triangle);
    const auto extend = [&](const Crossing& so_far, const Vec3f& from, const Vec3f& to) {
        const Crossing crossing = find_crossing(near_triangles_, from, to);
        return crossing.triangle == nullptr ? so_far : so_far.triangle == nullptr ? crossing : Crossing{};
    };
    const std::vector<PlacedShape>& shapes = sweep_->shapes;
    for (const std::uint16_t index : tree.bodies) {
        const Linkage::Node& body = assembly_->linkage->bodies[index];
        const int shape = blueprint.bodies[index].shape;
        if (body.parent < 0 || shape < 0 || shapes[shape].is_concave()) continue;
        const BodyState& state = assembly_->bodies[index];
        const JointState& joint = assembly_->joints[body.parent_joint];
        const bool is_child = blueprint.joints[body.parent_joint].child == index;
        const Vec3f anchor = Vec3f(state.position - sweep_->origin) +
                             state.rotation * (is_child ? joint.child_anchor : joint.parent_anchor);
        const int above = blueprint.bodies[body.parent].shape;
        if (above < 0 || shapes[above].is_concave()) continue;
        buried_[shape] = extend(extend(buried_[above], shapes[above].center, anchor), anchor, shapes[shape].center);
    }
    for (const int i : tree.shapes) {
        const int first = blueprint.bodies[shapes[i].solid->body].shape;
        if (i != first && !shapes[first].is_concave())
            buried_[i] = extend(buried_[first], shapes[first].center, shapes[i].center);
    }
}

/// Tree by tree, as what has come off may be far from the rest.
void ContactFinder::touch_collider(const Collider& collider, const Linkage::Tree& tree) {
    Boundsf bounds;
    for (const std::uint16_t shape : tree.shapes) {
        if (!assembly_->is_driven(sweep_->shapes[shape].solid->body)) bounds.add(sweep_->shape_bounds[shape]);
    }
    collider.gather(sweep_->origin, bounds, triangles_);
    if (collider.has_solids()) {
        if (const std::optional<Escape> escape =
                find_escape(*assembly_, tree, collider, float(settings_.duration), *sweep_)) {
            sweep_->escapes.push_back(*escape);
            std::erase_if(triangles_, [](const Triangle& triangle) { return triangle.is_solid; });
        }
    }
    if (triangles_.empty()) return;
    triangle_finder_.use(triangles_);
    buried_.resize(sweep_->shapes.size());
    for (const std::uint16_t shape : tree.shapes) buried_[shape] = {};
    const std::size_t contacts = sweep_->surface_contacts.size(), paths = sweep_->paths.size();
    if (touch_triangles(collider, tree) || tree.shapes.size() == 1) return;
    find_buried_shapes(tree);
    if (std::ranges::all_of(tree.shapes, [&](std::uint16_t shape) { return buried_[shape].triangle == nullptr; }))
        return;
    sweep_->surface_contacts.resize(contacts);
    sweep_->paths.resize(paths);
    touch_triangles(collider, tree);
}

bool ContactFinder::touch_triangles(const Collider& collider, const Linkage::Tree& tree) {
    bool on_front = false, on_back = false, is_deep = false;
    for (const std::uint32_t i : tree.shapes) {
        const PlacedShape& shape = sweep_->shapes[i];
        if (assembly_->bodies[shape.solid->body].is_driven != 0) continue;
        for (const TriangleContact& found : triangle_finder_.find(shape, sweep_->shape_bounds[i], buried_[i])) {
            const Triangle& triangle = *found.triangle;
            Contact contact = contact_on(i, found.point, found.radius, triangle.friction, triangle.restitution);
            if (triangle.wander > 0) collider.trace(triangle, found.point.on_second, add_path(contact));
            sweep_->surface_contacts.push_back(contact);
            (dot(contact.normal, triangle.normal()) > 0 ? on_front : on_back) = true;
            is_deep = is_deep || contact.is_deep();
        }
    }
    return !is_deep && !(on_front && on_back);
}

void ContactFinder::follow_driven_body(Contact& contact, const BodyState& driven) {
    const auto substep = float(settings_.duration / settings_.substeps);
    const Vec3f velocity = driven.velocity + cross(driven.spin, contact.second_point);
    const std::span<Vec3f> path = add_path(contact);
    for (std::size_t i = 0; i < path.size(); ++i) path[i] = velocity * (substep * float(i + 1));

    // A driven foot would press a fallen body into the ground with no limit. It gets the force to stop the body
    // within a short way, and to lift many times its weight.
    constexpr float stopping_distance = 0.01F, lift = 200;
    const BodyState& body = assembly_->bodies[contact.first_body];
    const float closing = std::max(0.0F, dot(velocity - body.velocity, contact.normal));
    contact.most_impulse = (lift + squared(closing) / stopping_distance) * substep /
                           assembly_->blueprint->bodies[contact.first_body].inverse_mass;
}

void ContactFinder::touch_neighbour(std::uint32_t other) {
    const Assembly& partner = world_->assemblies[other];
    const bool holds_contacts = assembly_->key < partner.key;
    if (!holds_contacts && !world_->sweeps[other].has_driven_shape) return;
    const std::size_t known = sweep_->body_contacts.size();
    Manifold points;
    world_->for_near_shapes(index_, other, [&](std::uint32_t a, std::uint32_t b, const PlacedShape& theirs) {
        const BodyState& their_body = partner.bodies[theirs.solid->body];
        if (assembly_->bodies[sweep_->shapes[a].solid->body].is_driven != 0) return;
        if (their_body.is_driven == 0 && !holds_contacts) return;
        find_contacts(sweep_->shapes[a], theirs, points);
        add_contacts(a, other, b, points);
    });
    if (sweep_->body_contacts.size() > known) sweep_->partners.push_back(other);
}

}  // namespace welter
