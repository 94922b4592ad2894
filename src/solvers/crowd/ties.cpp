#include "solvers/crowd/ties.h"

#include "solvers/crowd/admission.h"

namespace welter {

bool Ties::set(std::size_t joint, Reason reason, bool is_set, std::span<Part> parts) {
    if (has(joint, reason) == is_set) return false;
    const bool was_on = is_on(joint);
    reasons_[joint] ^= reason;
    if (was_on) part_at(joint, parts);
    return true;
}

void Ties::part_at(std::size_t joint, std::span<Part> parts) const {
    const Blueprint& blueprint = *assembly_->blueprint;
    Part& part = parts[blueprint.bodies[blueprint.joints[joint].child].part];
    const Physique::Share& share = part.share();
    const auto own_ends = [&](std::size_t index) -> std::optional<std::array<std::size_t, 2>> {
        const Blueprint::Link& link = blueprint.joints[index];
        const std::array ends{link.parent - share.first_body, link.child - share.first_body};
        if (link.kind == JointKind::rope || std::ranges::max(ends) >= share.body_count) return std::nullopt;
        return ends;
    };
    const auto ends = own_ends(joint);
    if (!ends || part.pieces()[(*ends)[0]] != part.pieces()[(*ends)[1]]) return;
    DisjointSets held;
    held.reset(share.body_count);
    for (std::size_t other = 0; other < reasons_.size(); ++other) {
        if (const auto pair = own_ends(other); pair && is_on(other)) held.join((*pair)[0], (*pair)[1]);
    }
    if (held.find((*ends)[0]) == held.find((*ends)[1])) return;
    std::array<std::vector<std::size_t>, 2> sides;
    std::array<double, 2> masses{};
    for (std::size_t body = 0; body < share.body_count; ++body) {
        for (std::size_t side = 0; side < 2; ++side) {
            if (held.find(body) != held.find((*ends)[side])) continue;
            sides[side].push_back(body);
            masses[side] += 1 / double(blueprint.bodies[share.first_body + body].inverse_mass);
        }
    }
    part.let_go(sides[masses[0] < masses[1] ? 0 : 1]);
}

/// The weight of a part that rides is a body of its own while its carrier is simulated, and else lies idle.
void Ties::carry_weights(std::span<const Part> parts) const {
    for (const Part& part : parts) {
        if (!part.rides()) continue;
        const JointState& joint = assembly_->joints[part.share().weight_joint];
        const BodyState& carrier = assembly_->bodies[part.carrier()];
        BodyState& weight = assembly_->bodies[assembly_->blueprint->joints[part.share().weight_joint].child];
        if (!part.is_on_clip() || carrier.is_driven != 0) {
            weight = {.is_driven = 1};
        } else if (weight.is_driven != 0) {
            const Quatf rotation = normalized(carrier.rotation * joint.parent_frame * inverse(joint.child_frame));
            const Vec3f arm = carrier.rotation * joint.parent_anchor - rotation * joint.child_anchor;
            weight = {carrier.position + Vec3d(arm), rotation, carrier.velocity + cross(carrier.spin, arm),
                      carrier.spin};
        }
    }
}

void Ties::link(std::span<const Part> parts) const {
    const Blueprint& blueprint = *assembly_->blueprint;
    Holds holds(blueprint.joints.size());
    for (std::size_t joint = 0; joint < holds.size(); ++joint)
        holds[joint] =
            std::uint8_t(joint < reasons_.size() ? is_on(joint) : !assembly_->is_driven(blueprint.joints[joint].child));
    std::vector<int> carriers;
    for (const Part& part : parts) {
        if (!part.rides() || !part.is_on_clip()) continue;
        carriers.resize(blueprint.bodies.size(), -1);
        for (std::size_t i = 0; i < part.pieces().size(); ++i) {
            if (part.pieces()[i] == 0) carriers[part.share().first_body + i] = int(part.carrier());
        }
    }
    if (!carriers.empty()) {
        // A rider that is driven along with a simulated body must not hold that body, or anything tied to it.
        DisjointSets tied;
        tied.reset(carriers.size());
        for (std::size_t joint = 0; joint < holds.size(); ++joint) {
            const auto [a, b, kind] = blueprint.joints[joint];
            if (holds[joint] != 0 && !assembly_->is_driven(a) && !assembly_->is_driven(b)) tied.join(a, b);
        }
        const auto holds_carrier = [&](std::size_t rider, std::size_t other) {
            int carrier = carriers[rider];
            while (carrier >= 0 && carriers[carrier] >= 0) carrier = carriers[carrier];
            return carrier >= 0 && !assembly_->is_driven(other) && tied.find(carrier) == tied.find(other);
        };
        for (std::size_t joint = 0; joint < reasons_.size(); ++joint) {
            const auto [a, b, kind] = blueprint.joints[joint];
            if (holds_carrier(a, b) || holds_carrier(b, a)) holds[joint] = 0;
        }
    }
    for (const std::shared_ptr<const Linkage>& known : {assembly_->linkage, blueprint.linkage}) {
        if (!known || known->holds != holds || known->carriers != carriers) continue;
        assembly_->linkage = known;
        return;
    }
    assembly_->linkage = std::make_shared<const Linkage>(blueprint, std::move(holds), std::move(carriers));
}

void Ties::take_stock() {
    was_working_.resize(assembly_->joints.size());
    was_driven_.resize(assembly_->bodies.size());
    for (std::size_t joint = 0; joint < was_working_.size(); ++joint)
        was_working_[joint] = assembly_->is_working(joint);
    for (std::size_t body = 0; body < was_driven_.size(); ++body) was_driven_[body] = assembly_->is_driven(body);
}

void Ties::load(ByteReader& in) {
    reasons_ = in.get_list<std::uint8_t>();
    if (reasons_.size() > assembly_->joints.size())
        throw InputError({}, "a checkpoint was made with other constraints; simulate from the first frame");
}

void Ties::restore(std::span<const Part> parts) {
    assembly_->linkage = nullptr;
    link(parts);
    take_stock();
}

void Ties::update(std::span<const Part> parts, bool admits) {
    const std::shared_ptr<const Linkage> before = assembly_->linkage;
    carry_weights(parts);
    link(parts);
    for (std::size_t joint = 0; joint < was_working_.size(); ++joint) {
        if (assembly_->is_working(joint) == was_working_[joint]) continue;
        assembly_->joints[joint].forget_impulses();
        if (admits && !was_working_[joint] && joint < reasons_.size()) admit_pose(*assembly_, joint);
    }
    const auto is_freed = [&](std::uint16_t shape) {
        const std::uint16_t body = assembly_->blueprint->shapes[shape].body;
        return was_driven_[body] && !assembly_->is_driven(body);
    };
    if (admits) {
        assembly_->forgive_overlaps([&](ShapePair pair) {
            return is_freed(pair[0]) || is_freed(pair[1]) || !before->hits.has(pair[0], pair[1]);
        });
    }
    take_stock();
}

DisjointSets Ties::reach_of_triggers(std::span<const Part> parts) const {
    const Blueprint& blueprint = *assembly_->blueprint;
    DisjointSets reach;
    reach.reset(blueprint.bodies.size());
    for (std::size_t joint = 0; joint < reasons_.size(); ++joint) {
        const auto [a, b, kind] = blueprint.joints[joint];
        if (is_on(joint) && blueprint.bodies[a].inverse_mass > 0 && blueprint.bodies[b].inverse_mass > 0)
            reach.join(a, b);
    }
    for (const Part& part : parts) {
        const std::span<const std::int32_t> pieces = part.pieces();
        const std::size_t first = part.share().first_body, kept = std::ranges::find(pieces, 0) - pieces.begin();
        for (std::size_t i = kept; i < pieces.size(); ++i) {
            if (pieces[i] == 0) reach.join(first + kept, first + i);
        }
    }
    return reach;
}

}  // namespace welter
