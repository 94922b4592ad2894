#include "solvers/crowd/transition.h"

namespace welter {
namespace {

/// A body's socket and rotation, in the space of the body that it hangs from.
Rigidf hung(const Role::Limb& limb, float scale, std::span<const Rigidf> pose) {
    const Rigidf at_socket = pose[limb.body] * Rigidf{limb.socket * scale, {}};
    return limb.parent < 0 ? at_socket : inverse(pose[limb.parent]) * at_socket;
}

/// How far a pad is in the ground; 0 if there is none.
float depth_of_pad(const Stride& stride, const Vec3f& point, const Leg::Pad& pad) {
    const std::optional<Ground> ground = ground_near(stride, point, 0.4F * stride.role.size.y * stride.scale);
    return ground ? ground->height - point.y + pad.radius * stride.scale : 0;
}

/// That of the deepest; 0 if none is in it.
float depth_in_ground(const Stride& stride, const Vec3f& base, std::span<const Rigidf> pose) {
    float deepest = 0;
    for (const Role::Limb& limb : stride.role.limbs) {
        for (const Leg::Pad& pad : limb.pads)
            deepest =
                std::max(deepest, depth_of_pad(stride, base + pose[limb.body] * (pad.center * stride.scale), pad));
    }
    return deepest;
}

/// An arm, a neck or a tail that begins with that limb; or nothing.
std::vector<const Role::Limb*> free_branch(const Role& role, const Role::Limb& first) {
    const auto child_count = [&](int body) { return std::ranges::count(role.limbs, body, &Role::Limb::parent); };
    if (first.parent < 0 || child_count(first.parent) < 2 || role.is_in_leg[first.body]) return {};
    std::vector branch{&first};
    while (child_count(branch.back()->body) == 1)
        branch.push_back(&*std::ranges::find(role.limbs, int(branch.back()->body), &Role::Limb::parent));
    if (child_count(branch.back()->body) > 0) branch.clear();
    return branch;
}

/// Swings a branch outward and up until it is no deeper than `allowed`. It would else lift the whole body as it
/// sweeps from one side to the other. The swing fades out as the branch's side of the body turns to the ground, for
/// there "outward" flips, and the body is lifted instead.
void swing_clear(const Stride& stride, const Vec3f& base, std::span<const Role::Limb* const> branch, float allowed,
                 std::span<Rigidf> pose) {
    const Role::Limb& first = *branch.front();
    const Vec3f pivot = pose[first.body] * (first.socket * stride.scale),
                span = pose[branch.back()->body].position - pivot;
    const Vec3f outward = normalized(pivot - pose[first.parent].position) + normalized(span) * 0.3F;
    const Vec3f aside = normalized(Vec3f{outward.x, 0, outward.z}, {1, 0, 0});
    const float sideways = std::min(1.0F, dot(outward, aside) / 1.2F);
    // A pad that is nearer to the socket than this asks for less, since a small depth would swing it far.
    const float short_arm = 0.22F * stride.role.size.y * stride.scale;
    double angle = 0;
    for (const Role::Limb* limb : branch) {
        for (const Leg::Pad& pad : limb->pads) {
            const Vec3f arm = pose[limb->body] * (pad.center * stride.scale) - pivot;
            const float depth = depth_of_pad(stride, base + pivot + arm, pad) - allowed;
            const float out = std::max(dot(arm, aside), 0.0F), radius = std::sqrt(squared(out) + squared(arm.y));
            // It is raised no higher than its socket.
            if (depth <= 0 || arm.y >= 0) continue;
            const double needed = trig::acos(std::max(0.0F, -arm.y - depth) / radius) - trig::atan2(out, -arm.y);
            angle = std::max(angle, needed * std::min(1.0F, radius / short_arm));
        }
    }
    const Quatf turn = Quatf::about(cross(aside, Vec3f{0, 1, 0}), angle * squared(sideways) * (3 - 2 * sideways));
    for (const Role::Limb* limb : branch) {
        Rigidf& body = pose[limb->body];
        body = {pivot + turn * (body.position - pivot), normalized(turn * body.rotation)};
    }
}

}  // namespace

void Transition::begin(const Role& role, float scale, const Step& from, const Step& to, double step_duration,
                       double seconds) {
    timing_ = {.duration = seconds};
    differences_.clear();
    if (seconds == 0) return;
    for (const Role::Limb& limb : role.limbs) {
        const auto difference = [&](std::size_t end) {
            const Rigidf old = hung(limb, scale, from[end]), now = hung(limb, scale, to[end]);
            return Rigidf{old.position - now.position, normalized(old.rotation * inverse(now.rotation))};
        };
        const Rigidf first = difference(0), next = difference(1);
        const auto rate = float(1 / step_duration);
        differences_.push_back({first.position, (next.position - first.position) * rate, first.rotation.turn(),
                                (next.rotation * inverse(first.rotation)).turn() * rate});
    }
}

void Transition::note_depth(const Stride& stride, std::span<const Rigidf> pose) {
    timing_.first_depth = depth_in_ground(stride, {}, pose);
}

void Transition::elapse(double seconds) {
    if (is_over()) return;
    timing_.elapsed += seconds;
    if (timing_.elapsed >= timing_.duration) *this = {};
}

double Transition::weight() const {
    const double share = is_over() ? 1 : timing_.elapsed / timing_.duration;
    return 1 - share * share * (3 - 2 * share);
}

void Transition::apply(const Role& role, float scale, std::span<Rigidf> pose) const {
    if (is_over()) return;
    // Speed fades sooner, so that it cannot carry a limb far.
    constexpr double longest_coast = 0.3;
    const double left = std::max(0.0, 1 - timing_.elapsed / std::min(timing_.duration, longest_coast));
    const auto share = float(weight()), coasted = float(timing_.elapsed * left * left * left);
    const std::vector<Rigidf> clip(pose.begin(), pose.end());
    for (std::size_t i = 0; i < role.limbs.size(); ++i) {
        const Role::Limb& limb = role.limbs[i];
        const auto& [shift, velocity, turn, spin] = differences_[i];
        Rigidf socket = hung(limb, scale, clip);
        socket = {socket.position + shift * share + velocity * coasted,
                  Quatf::from_turn(spin * coasted) * Quatf::from_turn(turn * share) * socket.rotation};
        if (limb.parent >= 0) socket = pose[limb.parent] * socket;
        pose[limb.body] = {socket * (limb.socket * -scale), normalized(socket.rotation)};
    }
}

void Transition::apply_on_ground(const Stride& stride, const Vec3f& base, std::span<Rigidf> pose) const {
    if (is_over()) return;
    const float own = depth_in_ground(stride, base, pose);
    apply(stride.role, stride.scale, pose);
    const float allowed = own + (float(timing_.first_depth) - own) * float(weight());
    for (const Role::Limb& limb : stride.role.limbs) {
        const std::vector<const Role::Limb*> branch = free_branch(stride.role, limb);
        if (!branch.empty()) swing_clear(stride, base, branch, allowed, pose);
    }
    const float lift = std::max(0.0F, depth_in_ground(stride, base, pose) - allowed);
    for (Rigidf& body : pose) body.position.y += lift;
}

void Transition::save(ByteWriter& out) const {
    out.put(timing_);
    out.put_list(differences_);
}

void Transition::load(ByteReader& in) {
    timing_ = in.get<Timing>();
    differences_ = in.get_list<Difference>();
}

}  // namespace welter
