#include "solvers/rigid/assembly.h"

namespace welter {

static_assert(sizeof(BodyState) == 72 && sizeof(JointState) == 208 && sizeof(Touch) == 56, "saved with no padding");

void JointState::forget_impulses() {
    swing_impulse = {};
    twist_impulse = slide_impulse = has_given_way = 0;
    impulse = friction_impulse = spring_impulse = force = torque = {};
}

bool Assembly::has_simulated_body() const {
    return std::ranges::any_of(bodies, [](const BodyState& body) { return body.is_driven == 0; });
}

Vec3f Assembly::joint_span(std::size_t joint) const {
    const BodyState &parent = bodies[blueprint->joints[joint].parent], &child = bodies[blueprint->joints[joint].child];
    return Vec3f(child.position - parent.position) + child.rotation * joints[joint].child_anchor -
           parent.rotation * joints[joint].parent_anchor;
}

Vec3f Assembly::joint_gap(std::size_t joint) const {
    const Vec3f span = joint_span(joint);
    const Blueprint::Link& link = blueprint->joints[joint];
    if (link.kind != JointKind::slider && link.kind != JointKind::rope) return span;
    const JointState& state = joints[joint];
    const Vec3f axis = link.kind == JointKind::rope
                           ? normalized(span)
                           : bodies[link.parent].rotation * state.parent_frame * Vec3f{1, 0, 0};
    return span - axis * std::clamp(dot(span, axis), state.least_slide, state.most_slide);
}

void Assembly::forgive_overlaps(const std::function<bool(ShapePair)>& is_new) {
    std::vector<Rigidf> poses;
    poses.reserve(bodies.size());
    for (const BodyState& body : bodies) poses.push_back({Vec3f(body.position - bodies[0].position), body.rotation});
    std::erase_if(forgiven_pairs, is_new);
    for (std::size_t a = 0; a < blueprint->shapes.size(); ++a) {
        for (std::size_t b = a + 1; b < blueprint->shapes.size(); ++b) {
            const ShapePair pair{std::uint16_t(a), std::uint16_t(b)};
            if (linkage->hits.has(a, b) && is_new(pair) && blueprint->are_nested(pair, poses))
                forgiven_pairs.push_back(pair);
        }
    }
    std::ranges::sort(forgiven_pairs);
}

void Assembly::forget_impulses() {
    body_touches.clear();
    surface_touches.clear();
    for (JointState& joint : joints) joint.forget_impulses();
}

void Assembly::scale_impulses(float factor) {
    for (JointState& joint : joints) {
        for (float* each :
             {&joint.swing_impulse[0], &joint.swing_impulse[1], &joint.twist_impulse, &joint.slide_impulse})
            *each *= factor;
        for (Vec3f* each : {&joint.impulse, &joint.friction_impulse, &joint.spring_impulse}) *each *= factor;
    }
    for (std::vector<Touch>* touches : {&body_touches, &surface_touches}) {
        for (Touch& touch : *touches) {
            touch.impulse *= factor;
            touch.friction_impulse *= factor;
        }
    }
}

void Assembly::save(ByteWriter& out) const {
    out.put_list(bodies);
    out.put_list(joints);
    out.put_list(travels);
    out.put_list(forgiven_pairs);
    out.put_list(body_touches);
    out.put_list(surface_touches);
}

void Assembly::load(ByteReader& in) {
    bodies = in.get_list<BodyState>();
    joints = in.get_list<JointState>();
    travels = in.get_list<Vec3f>();
    forgiven_pairs = in.get_list<ShapePair>();
    body_touches = in.get_list<Touch>();
    surface_touches = in.get_list<Touch>();
    if (bodies.size() != blueprint->bodies.size() || joints.size() != blueprint->joints.size()) {
        throw InputError({}, "a checkpoint was made with another asset; simulate from the first frame");
    }
}

}  // namespace welter
