#include "shot/reuse/parts.h"

#include "store/encoding.h"

namespace welter {
namespace {

// Every field is named in the bindings below, so that a new one cannot be forgotten.

void put_body(ByteWriter& out, const AssetBody& body) {
    const auto& [name, joint, carried_joints, pose, shapes, mesh, mass, center_of_mass, inertia, friction, restitution,
                 ignored_bodies] = body;
    out.put(joint);
    out.put_list(carried_joints);
    out.put(pose);
    put_each(out, shapes, [&](const Shape& shape) {
        const auto& [kind, shape_pose, radius, shape_length, size] = shape;
        out.put(kind);
        out.put(shape_pose);
        out.put(std::array{radius, shape_length});
        out.put(size);
    });
    out.put(mass);
    put_optional(out, center_of_mass);
    put_optional(out, inertia);
    out.put(std::array{friction, restitution});
    out.put_list(ignored_bodies);
}

AssetBody get_body(ByteReader& in) {
    const auto get_shape = [&] {
        return Shape{in.get<ShapeKind>(), in.get<Rigidd>(), in.get<double>(), in.get<double>(), in.get<Vec3d>()};
    };
    return {.joint = in.get<int>(),
            .carried_joints = in.get_list<int>(),
            .pose = in.get<Rigidd>(),
            .shapes = get_each(in, get_shape),
            .mass = in.get<double>(),
            .center_of_mass = get_optional<Vec3d>(in),
            .inertia = get_optional<Vec3d>(in),
            .friction = in.get<double>(),
            .restitution = in.get<double>(),
            .ignored_bodies = in.get_list<int>()};
}

void put_constraint(ByteWriter& out, const AssetConstraint& constraint) {
    const auto& [name, kind, bodies, anchor, axis, limits, swing, swing_center, friction] = constraint;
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
    return out.take();
}

Asset get_asset(ByteReader& in) {
    Asset asset;
    if (in.get<std::uint8_t>() != 0) {
        const auto get_joint = [&] { return Joint{{}, in.get<int>(), in.get<Rigidf>()}; };
        asset.model = std::make_shared<const Model>(Model{{get_each(in, get_joint)}});
    }
    asset.bodies = get_each(in, [&] { return get_body(in); });
    asset.constraints = get_each(in, [&] { return get_constraint(in); });
    return asset;
}

}  // namespace

Hash Parts::keep(const void* part, Bytes bytes) {
    const Hash hash = hash_of(bytes);
    bytes_.try_emplace(hash, std::move(bytes));
    return hashes_[part] = hash;
}

Hash Parts::add(const std::shared_ptr<const Asset>& asset) {
    if (const auto known = hashes_.find(asset.get()); known != hashes_.end()) return known->second;
    return assets_.try_emplace(keep(asset.get(), asset_bytes(*asset)), asset).first->first;
}

Hash Parts::add(const std::shared_ptr<const Motion>& motion) {
    if (!motion) return {};
    if (const auto known = hashes_.find(motion.get()); known != hashes_.end()) return known->second;
    ByteWriter out;
    motion->save(out);
    return motions_.try_emplace(keep(motion.get(), out.take()), motion).first->first;
}

std::shared_ptr<const Asset> Parts::asset(const Hash& hash, const Chunks& chunks) {
    if (!assets_.contains(hash)) {
        ByteReader in(bytes_[hash] = chunks.read(hash), chunks.place());
        assets_[hash] = std::make_shared<const Asset>(get_asset(in));
    }
    return assets_[hash];
}

std::shared_ptr<const Motion> Parts::motion(const Hash& hash, const Chunks& chunks) {
    if (hash == Hash{}) return nullptr;
    if (!motions_.contains(hash)) {
        ByteReader in(bytes_[hash] = chunks.read(hash), chunks.place());
        motions_[hash] = std::make_shared<const Motion>(in);
    }
    return motions_[hash];
}

}  // namespace welter
