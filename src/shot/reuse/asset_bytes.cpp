#include "shot/reuse/asset_bytes.h"

#include "store/encoding.h"

namespace welter {
namespace {

// Every field is named in the bindings below, so that a new one cannot be forgotten.

void put_shapes(ByteWriter& out, const std::vector<Shape>& shapes) {
    put_each(out, shapes, [&](const Shape& shape) {
        const auto& [kind, pose, radius, shape_length, size, mesh, mesh_scale] = shape;
        out.put(kind);
        out.put(pose);
        out.put(std::array{radius, shape_length});
        out.put(size);
        if (!mesh) return;
        out.put_list(mesh->surface.points);
        out.put_list(mesh->surface.triangles);
        out.put(mesh_scale);
    });
}

std::vector<Shape> get_shapes(ByteReader& in) {
    return get_each(in, [&] {
        Shape shape{in.get<ShapeKind>(), in.get<Rigidd>(), in.get<double>(), in.get<double>(), in.get<Vec3d>()};
        if (shape.kind != ShapeKind::hull && shape.kind != ShapeKind::concave) return shape;
        shape.mesh = std::make_shared<const Polyhedron>(
            Facets{in.get_list<Vec3f>(), in.get_list<std::array<std::int32_t, 3>>()}, shape.kind == ShapeKind::concave);
        shape.mesh_scale = in.get<double>();
        return shape;
    });
}

void put_body(ByteWriter& out, const AssetBody& body) {
    const auto& [name, joint, carried_joints, pose, shapes, mesh, mass, center_of_mass, inertia, friction, restitution,
                 ignored_bodies, ignored_in_parts, rolling_friction, groups, ignored_groups, is_static, velocity,
                 spin] = body;
    out.put(joint);
    out.put_list(carried_joints);
    out.put(pose);
    put_shapes(out, shapes);
    out.put(mass);
    put_optional(out, center_of_mass);
    put_optional(out, inertia);
    out.put(std::array{friction, restitution});
    out.put_list(ignored_bodies);
}

AssetBody get_body(ByteReader& in) {
    return {.joint = in.get<int>(),
            .carried_joints = in.get_list<int>(),
            .pose = in.get<Rigidd>(),
            .shapes = get_shapes(in),
            .mass = in.get<double>(),
            .center_of_mass = get_optional<Vec3d>(in),
            .inertia = get_optional<Vec3d>(in),
            .friction = in.get<double>(),
            .restitution = in.get<double>(),
            .ignored_bodies = in.get_list<int>()};
}

void put_constraint(ByteWriter& out, const AssetConstraint& constraint) {
    const auto& [name, kind, bodies, anchor, axis, limits, swing, swing_center, friction, parts, far_anchor, slide,
                 drive] = constraint;
    out.put(kind);
    out.put(bodies);
    out.put(std::array{anchor, axis});
    put_optional(out, limits);
    put_optional(out, swing);
    put_optional(out, swing_center);
    out.put(friction);
}

AssetConstraint get_constraint(ByteReader& in) {
    return {.kind = in.get<ConstraintKind>(),
            .bodies = in.get<std::array<int, 2>>(),
            .anchor = in.get<Vec3d>(),
            .axis = in.get<Vec3d>(),
            .limits = get_optional<AngleRange>(in),
            .swing = get_optional<double>(in),
            .swing_center = get_optional<Vec3d>(in),
            .friction = in.get<double>()};
}

/// What bodies and constraints have had since version 3 of the store comes after all the rest. Events give names.
void put_more(ByteWriter& out, const AssetBody& body) {
    out.put_list(body.name);
    out.put_list(body.ignored_in_parts);
    out.put(body.rolling_friction);
    for (const auto* names : {&body.groups, &body.ignored_groups})
        put_each(out, *names, [&](const std::string& name) { out.put_list(name); });
}

void get_more(ByteReader& in, AssetBody& body) {
    body.name = in.get_string();
    body.ignored_in_parts = in.get_list<BodyPlace>();
    body.rolling_friction = in.get<double>();
    for (auto* names : {&body.groups, &body.ignored_groups}) *names = get_each(in, [&] { return in.get_string(); });
}

void put_more(ByteWriter& out, const AssetConstraint& constraint) {
    out.put_list(constraint.name);
    out.put(constraint.parts);
    out.put(constraint.far_anchor);
    put_optional(out, constraint.slide);
}

void get_more(ByteReader& in, AssetConstraint& constraint) {
    constraint.name = in.get_string();
    constraint.parts = in.get<std::array<int, 2>>();
    constraint.far_anchor = in.get<Vec3d>();
    constraint.slide = get_optional<std::array<double, 2>>(in);
}

/// These come last, and only if the asset has any, so that the bytes of every other stay as takes have them.
bool has_scenery(const Asset& asset) {
    const auto is_special = [](const AssetBody& body) {
        return body.is_static || body.velocity != Vec3d{} || body.spin != Vec3d{};
    };
    return std::ranges::any_of(asset.bodies, is_special) ||
           std::ranges::any_of(asset.constraints, [](const AssetConstraint& each) { return each.drive.has_value(); });
}

void put_scenery(ByteWriter& out, const Asset& asset) {
    for (const AssetBody& body : asset.bodies) {
        out.put(std::uint8_t(body.is_static));
        out.put(std::array{body.velocity, body.spin});
    }
    for (const AssetConstraint& constraint : asset.constraints) put_optional(out, constraint.drive);
}

void get_scenery(ByteReader& in, Asset& asset) {
    for (AssetBody& body : asset.bodies) {
        body.is_static = in.get<bool>();
        body.velocity = in.get<Vec3d>();
        body.spin = in.get<Vec3d>();
    }
    for (AssetConstraint& constraint : asset.constraints) constraint.drive = get_optional<Drive>(in);
}

}  // namespace

Bytes asset_bytes(const Asset& asset) {
    const auto& [name, model, bodies, constraints] = asset;
    ByteWriter out;
    out.put(std::uint8_t(model != nullptr));
    if (model) {
        put_each(out, model->skeleton.joints, [&](const Joint& joint) {
            out.put(joint.parent);
            out.put(joint.rest);
        });
    }
    put_each(out, bodies, [&](const AssetBody& body) { put_body(out, body); });
    put_each(out, constraints, [&](const AssetConstraint& constraint) { put_constraint(out, constraint); });
    for (const AssetBody& body : bodies) put_more(out, body);
    for (const AssetConstraint& constraint : constraints) put_more(out, constraint);
    if (has_scenery(asset)) put_scenery(out, asset);
    return out.take();
}

Asset get_asset(ByteReader& in) {
    Asset asset;
    if (in.get<bool>()) {
        const auto get_joint = [&] { return Joint{{}, in.get<int>(), in.get<Rigidf>()}; };
        asset.model = std::make_shared<const Model>(Model{{get_each(in, get_joint)}});
    }
    asset.bodies = get_each(in, [&] { return get_body(in); });
    asset.constraints = get_each(in, [&] { return get_constraint(in); });
    if (in.remaining() == 0) return asset;
    for (AssetBody& body : asset.bodies) get_more(in, body);
    for (AssetConstraint& constraint : asset.constraints) get_more(in, constraint);
    if (in.remaining() > 0) get_scenery(in, asset);
    return asset;
}

void put_detachment(ByteWriter& out, const Detachment& detachment) {
    const auto& [frame, joint, name, split] = detachment;
    out.put(frame);
    out.put(joint);
    out.put_list(name);
    out.put(std::uint8_t(split.has_value()));
    if (!split) return;
    const auto& [host, body, host_mass, host_shapes] = *split;
    out.put(host);
    put_body(out, body);
    out.put(host_mass);
    put_shapes(out, host_shapes);
    put_more(out, body);
}

Detachment get_detachment(ByteReader& in) {
    Detachment detachment{in.get<double>(), in.get<int>(), in.get_string()};
    if (!in.get<bool>()) return detachment;
    detachment.split = Detachment::Split{in.get<int>(), get_body(in), in.get<double>(), get_shapes(in)};
    get_more(in, detachment.split->body);
    return detachment;
}

bool is_same(const Detachment& a, const Detachment& b) {
    ByteWriter first, second;
    put_detachment(first, a);
    put_detachment(second, b);
    return first.bytes() == second.bytes();
}

}  // namespace welter
