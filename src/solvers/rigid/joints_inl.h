// Solves packs of joints. Highway includes this once for each target.
#if defined(WELTER_JOINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELTER_JOINTS_INL_H
#undef WELTER_JOINTS_INL_H
#else
#define WELTER_JOINTS_INL_H
#endif

#include "solvers/rigid/coupling_inl.h"

HWY_BEFORE_NAMESPACE();
namespace welter::packs::HWY_NAMESPACE {

inline constexpr Softness joint_softness{0.35F, 0.125F};
inline constexpr Softness limit_softness{0.1F, 0.06F};
/// The speed at which a joint's friction has doubled. Radians a second.
inline constexpr float friction_doubling_speed = 2;
/// Below this speed its friction rises again, by this many times its value at a standstill. So no slow turn lasts: a
/// fallen body stops, and does not creep on.
inline constexpr float sticking_speed = 0.3F;
inline constexpr float sticking_gain = 2;
/// The fastest that a joint is turned back within its limits. Radians a second.
inline constexpr float most_limit_speed = 10;

template <JointMethod Kind>
struct JointKernel {
    static constexpr bool is_slider = Kind == JointMethod::slider, is_rope = Kind == JointMethod::rope;
    static constexpr bool has_axle = Kind != JointMethod::ball && !is_rope;
    static constexpr bool slides = is_slider || is_rope;
    static constexpr bool is_coupled = has_axle && Kind != JointMethod::hinge;
    static constexpr bool holds_twist = is_slider || Kind == JointMethod::weld;

    Joints& pack;
    Slice lane;
    const Context& context;

    [[nodiscard]] HWY_INLINE Motion* const* parents() const { return &pack.first[lane.at]; }
    [[nodiscard]] HWY_INLINE Motion* const* children() const { return &pack.second[lane.at]; }
    [[nodiscard]] HWY_INLINE JointState* const* states() const { return &pack.sources[lane.at]; }
    [[nodiscard]] HWY_INLINE Sym both_inertias() const { return lane(pack.parent.angular) + lane(pack.child.angular); }

    [[nodiscard]] HWY_INLINE bool has_spring() const { return !slides && !holds_twist && pack.has_spring; }

    HWY_INLINE void load(std::size_t offset, Column3& first_three, Column& fourth) const {
        const Turn values = gather(states(), offset);
        lane.set(first_three, values.v);
        lane.set(fourth, values.w);
    }

    HWY_INLINE void prepare() const {
        const Vec parent = load_inertia(context.bodies, parents(), lane, pack.parent);
        lane.set(pack.apart, load_inertia(context.bodies, children(), lane, pack.child) - parent);
        load(offsetof(JointState, parent_anchor), pack.parent_anchor, pack.twist_limit);
        load(offsetof(JointState, child_anchor), pack.child_anchor, pack.swing_limit);
        load(offsetof(JointState, parent_frame), pack.parent_frame, pack.parent_frame_w);
        load(offsetof(JointState, child_frame), pack.child_frame, pack.child_frame_w);
        load(offsetof(JointState, impulse), pack.impulse, pack.twist_impulse);
        load(offsetof(JointState, friction_impulse), pack.friction_impulse, pack.slide_impulse);
        prepare_bounds();
        const Turn rest = gather(states(), offsetof(JointState, damping_time));
        lane.set(pack.swing_impulses[0], rest.v.z);
        lane.set(pack.swing_impulses[1], rest.w);

        const Vec turning = gather(children(), offsetof(Motion, spin)).v - gather(parents(), offsetof(Motion, spin)).v;
        const Real speed = hn::Sqrt(dot(turning, turning));
        const Real sticking = hn::Max(all(1) - speed * all(1 / sticking_speed), zero()) * all(sticking_gain);
        const Real growth = all(1) + speed * all(1 / friction_doubling_speed) + sticking;
        lane.set(pack.most_friction, rest.v.y * (is_slider ? all(1) : growth) * all(context.duration));
        if (has_spring()) prepare_spring(rest.v.x);
        weigh();
        follow_bodies();
    }

    HWY_INLINE void prepare_bounds() const {
        lane.set(pack.given, {zero(), zero(), zero()});
        lane.set(pack.given_turn, {zero(), zero(), zero()});
        lane.set(pack.has_given_way, zero());
        if (!slides && !pack.can_break) return;
        const Turn bounds = gather(states(), offsetof(JointState, least_slide));
        lane.set(pack.least_slide, bounds.v.x);
        lane.set(pack.most_slide, bounds.v.y);
        lane.set(pack.most_given, bounds.v.z * all(context.step_duration));
        lane.set(pack.most_given_turn, bounds.w * all(context.step_duration));
    }

    /// An implicit spring and damper, which is stable however stiff.
    HWY_INLINE void prepare_spring(Real damping_time) const {
        load(offsetof(JointState, target), pack.target, pack.target_w);
        const Turn spin = gather(states(), offsetof(JointState, target_spin));
        const Real time = damping_time + all(context.duration);
        const Real softness = reciprocal(spin.w * time * all(context.duration));
        const Real is_on = hn::IfThenElseZero(spin.w > zero(), all(1));
        lane.set(pack.target_spin, spin.v * (damping_time / time));
        lane.set(pack.spring_rate, all(2) / time);
        lane.set(pack.spring_softness, softness);

        lane.set(pack.spring_impulse, gather(states(), offsetof(JointState, spring_impulse)).v * is_on);
    }

    HWY_INLINE void weigh() const {
        if constexpr (Kind == JointMethod::ball) lane.set(pack.friction_mass, inverse(both_inertias()));
        if (!has_spring()) return;
        const Real softness = lane(pack.spring_softness);
        lane.set(pack.spring_mass,
                 inverse(plus_diagonal(both_inertias(), softness)) * hn::IfThenElseZero(softness > zero(), all(1)));
    }

    /// Renews the arms, axes, errors and masses from where the bodies are now.
    HWY_INLINE void follow_bodies() const {
        const Turn parent = gather(parents(), offsetof(Motion, rotation));
        const Turn child = gather(children(), offsetof(Motion, rotation));
        const Vec parent_arm = parent * lane(pack.parent_anchor), child_arm = child * lane(pack.child_anchor);
        const Turn parent_way = gather(parents(), offsetof(Motion, shift)),
                   child_way = gather(children(), offsetof(Motion, shift));
        const Vec shift = child_way.v - parent_way.v;
        if (!hn::AllFalse(Tag(), hn::Min(parent_way.w, child_way.w) < zero())) {
            load_inertia(context.bodies, parents(), lane, pack.parent);
            load_inertia(context.bodies, children(), lane, pack.child);
            weigh();
        }
        const Vec gap = shift + (lane(pack.apart) + child_arm - parent_arm);
        // A slider's parent bears it wherever it has slid to.
        const Vec bearing_arm = is_slider ? parent_arm + gap : parent_arm;
        lane.set(pack.parent_arm, bearing_arm);
        lane.set(pack.child_arm, child_arm);
        lane.set(pack.gap, gap);
        const Sym turning =
            at_arm(lane(pack.parent.angular), bearing_arm) + at_arm(lane(pack.child.angular), child_arm);
        const Sym response = plus_diagonal(turning, lane(pack.parent.inverse_mass) + lane(pack.child.inverse_mass));
        if constexpr (!slides) lane.set(pack.point_mass, inverse(response));
        if constexpr (!is_rope) {
            follow_frames(parent * Turn{lane(pack.parent_frame), lane(pack.parent_frame_w)},
                          child * Turn{lane(pack.child_frame), lane(pack.child_frame_w)});
        }
        if constexpr (slides) follow_slide(gap, response);
        if constexpr (is_coupled) follow_coupling();
    }

    HWY_INLINE void follow_slide(const Vec& gap, const Sym& response) const {
        const Vec axis = is_rope ? gap * reciprocal(length(gap)) : lane(pack.twist_axis);
        lane.set(pack.slide_axis, axis);
        lane.set(pack.slide, dot(gap, axis));
        if constexpr (is_rope) {
            lane.set(pack.slide_mass, reciprocal(dot(axis, response * axis)));
        } else {
            // Its point is held only across the axis.
            const Vec impulse = lane(pack.impulse);
            lane.set(pack.point_mass, inverse_in_plane(response, lane(pack.swing_axes[0]), lane(pack.swing_axes[1])));
            lane.set(pack.gap, gap - axis * dot(gap, axis));
            lane.set(pack.impulse, impulse - axis * dot(impulse, axis));
        }
    }

    [[nodiscard]] HWY_INLINE Coupling coupling() const {
        return {lane(pack.parent.angular), lane(pack.child.angular), lane(pack.parent_arm), lane(pack.child_arm),
                lane(pack.point_mass)};
    }

    [[nodiscard]] HWY_INLINE Vec parting(const Velocity& parent, const Velocity& child) const {
        return child.at(lane(pack.child_arm)) - parent.at(lane(pack.parent_arm));
    }

    HWY_INLINE void follow_coupling() const {
        const Sym response = coupling().response_while_held();
        lane.set(pack.turn_mass, holds_twist
                                     ? inverse(response)
                                     : inverse_in_plane(response, lane(pack.swing_axes[0]), lane(pack.swing_axes[1])));
        if constexpr (is_slider) {
            Velocity parent{{zero(), zero(), zero()}, {zero(), zero(), zero()}}, child = parent;
            push(parent, child, lane(pack.slide_axis));
            give(parent, child,
                 coupling().stopping(parting(parent, child), child.spin - parent.spin, lane(pack.turn_mass)));
            lane.set(pack.slide_mass, reciprocal(dot(parting(parent, child), lane(pack.slide_axis))));
        }
    }

    HWY_INLINE void follow_frames(const Turn& parent, const Turn& child) const {
        const Turn relative = inverse(parent) * child;
        const Real level = hn::Sqrt(relative.w * relative.w + relative.v.x * relative.v.x);
        const Real twist_sine = hn::IfThenElse(relative.w < zero(), hn::Neg(relative.v.x), relative.v.x);
        lane.set(pack.twist, angle_from_quarter_tangent(twist_sine / (hn::Abs(relative.w) + level + all(1e-12F))));

        const Sym inertia = both_inertias();
        const Vec parent_x = x_axis(parent), child_x = x_axis(child), lean = cross(parent_x, child_x);
        Vec twist_axis = parent_x;
        if constexpr (has_axle) {
            const Vec y = y_axis(parent), z = cross(parent_x, y), turn_y = inertia * y;
            const Real yy = dot(y, turn_y), yz = dot(z, turn_y), zz = dot(z, inertia * z);
            const Real scale = reciprocal(yy * zz - yz * yz);
            lane.set(pack.swing_axes[0], y);
            lane.set(pack.swing_axes[1], z);
            lane.set(pack.swings[0], dot(lean, y));
            lane.set(pack.swings[1], dot(lean, z));
            lane.set(pack.swing_masses[0], zz * scale);
            lane.set(pack.swing_masses[1], hn::Neg(yz) * scale);
            lane.set(pack.swing_masses[2], yy * scale);
        } else {
            twist_axis = (parent_x + child_x) * (all(1) / hn::Max(all(1) + dot(parent_x, child_x), all(0.05F)));
            const Real aside = hn::Sqrt(relative.v.y * relative.v.y + relative.v.z * relative.v.z);
            const Vec axis = lean * (all(1) / hn::Max(all(2) * aside * level, all(1e-6F)));
            lane.set(pack.swing_axes[0], axis);
            lane.set(pack.swings[0], angle_from_quarter_tangent(aside / (all(1) + level)));
            lane.set(pack.swing_masses[0], reciprocal(dot(axis, inertia * axis) + trace(inertia) * all(1e-6F)));
        }
        lane.set(pack.twist_axis, twist_axis);
        lane.set(pack.twist_mass, reciprocal(dot(twist_axis, inertia * twist_axis)));
        if (!has_spring()) return;
        const Turn error = relative * inverse(Turn{lane(pack.target), lane(pack.target_w)});
        const Real rate = hn::IfThenElse(error.w < zero(), hn::Neg(lane(pack.spring_rate)), lane(pack.spring_rate));
        lane.set(pack.spring_bias, parent * (error.v * rate - lane(pack.target_spin)));
    }

    HWY_INLINE void turn(Velocity& parent, Velocity& child, const Vec& impulse) const {
        parent.spin = parent.spin - lane(pack.parent.angular) * impulse;
        child.spin = child.spin + lane(pack.child.angular) * impulse;
    }

    HWY_INLINE void push(Velocity& parent, Velocity& child, const Vec& impulse, const Vec& parent_turn,
                         const Vec& child_turn) const {
        parent.linear = parent.linear - impulse * lane(pack.parent.inverse_mass);
        child.linear = child.linear + impulse * lane(pack.child.inverse_mass);
        parent.spin = parent.spin - lane(pack.parent.angular) * parent_turn;
        child.spin = child.spin + lane(pack.child.angular) * child_turn;
    }

    HWY_INLINE void push(Velocity& parent, Velocity& child, const Vec& impulse) const {
        push(parent, child, impulse, cross(lane(pack.parent_arm), impulse), cross(lane(pack.child_arm), impulse));
    }

    /// All that it gives its child in this substep: at the anchor, and about it.
    [[nodiscard]] HWY_INLINE Velocity whole_impulse() const {
        Vec linear = lane(pack.impulse), angular{zero(), zero(), zero()};
        if constexpr (slides) linear = linear + lane(pack.slide_axis) * lane(pack.slide_impulse);
        if constexpr (is_slider) linear = linear + lane(pack.friction_impulse);
        if constexpr (!slides) angular = lane(pack.friction_impulse);
        if constexpr (!is_rope) {
            angular = angular + lane(pack.twist_axis) * lane(pack.twist_impulse) +
                      lane(pack.swing_axes[0]) * lane(pack.swing_impulses[0]);
        }
        if constexpr (has_axle) angular = angular + lane(pack.swing_axes[1]) * lane(pack.swing_impulses[1]);
        if (has_spring()) angular = angular + lane(pack.spring_impulse);
        return {linear, angular};
    }

    HWY_INLINE void give(Velocity& parent, Velocity& child, const Velocity& impulse) const {
        push(parent, child, impulse.linear, cross(lane(pack.parent_arm), impulse.linear) + impulse.spin,
             cross(lane(pack.child_arm), impulse.linear) + impulse.spin);
    }

    HWY_INLINE void apply(const Vec& linear, const Vec& angular) const {
        Velocity parent = load_velocity(parents()), child = load_velocity(children());
        give(parent, child, {linear, angular});
        store_velocity(parent, parents());
        store_velocity(child, children());
    }

    HWY_INLINE void warm_start() const {
        const Velocity impulse = whole_impulse();
        apply(impulse.linear, impulse.spin);
    }

    /// The impulse, of any sign, that would stop an angle with `room` left from growing past its limit.
    template <bool Closes>
    [[nodiscard]] HWY_INLINE Real against_limit(Real impulse, Real speed, Real room, Real mass) const {
        const Real exact = impulse - mass * (speed - hn::Max(room, zero()) * all(context.rate));
        if constexpr (!Closes) return exact;
        const Real back = hn::Max(room * all(limit_softness.closing * context.rate), all(-most_limit_speed));
        return hn::IfThenElse(room < zero(), (exact + mass * back) * all(1 - limit_softness.leak), exact);
    }

    template <bool Closes>
    HWY_INLINE void solve_twist(Velocity& parent, Velocity& child) const {
        const Vec axis = lane(pack.twist_axis);
        const Real old = lane(pack.twist_impulse), speed = dot(child.spin - parent.spin, axis);
        const Real mass = lane(pack.twist_mass), limit = lane(pack.twist_limit), angle = lane(pack.twist);
        const Real impulse = hn::Min(against_limit<Closes>(old, speed, limit - angle, mass), zero()) -
                             hn::Min(against_limit<Closes>(hn::Neg(old), hn::Neg(speed), limit + angle, mass), zero());
        lane.set(pack.twist_impulse, impulse);
        turn(parent, child, axis * (impulse - old));
    }

    template <bool Closes>
    HWY_INLINE void solve_swing(Velocity& parent, Velocity& child) const {
        const Vec turning = child.spin - parent.spin, first_axis = lane(pack.swing_axes[0]);
        const Real first_old = lane(pack.swing_impulses[0]);
        if constexpr (has_axle) {
            const Vec second_axis = lane(pack.swing_axes[1]);
            const Real second_old = lane(pack.swing_impulses[1]);
            const Real rate = all(Closes ? joint_softness.closing * context.rate : 0);
            const Real kept = all(Closes ? 1 - joint_softness.leak : 1);
            const Real a = dot(turning, first_axis) + lane(pack.swings[0]) * rate;
            const Real b = dot(turning, second_axis) + lane(pack.swings[1]) * rate;
            const Real first = (first_old - (lane(pack.swing_masses[0]) * a + lane(pack.swing_masses[1]) * b)) * kept;
            const Real second = (second_old - (lane(pack.swing_masses[1]) * a + lane(pack.swing_masses[2]) * b)) * kept;
            lane.set(pack.swing_impulses[0], first);
            lane.set(pack.swing_impulses[1], second);
            turn(parent, child, first_axis * (first - first_old) + second_axis * (second - second_old));
        } else {
            const Real room = lane(pack.swing_limit) - lane(pack.swings[0]);
            const Real impulse = hn::Min(
                against_limit<Closes>(first_old, dot(turning, first_axis), room, lane(pack.swing_masses[0])), zero());
            lane.set(pack.swing_impulses[0], impulse);
            turn(parent, child, first_axis * (impulse - first_old));
        }
    }

    HWY_INLINE void solve_muscle_and_friction(Velocity& parent, Velocity& child) const {
        if (pack.has_spring) {
            const Vec old = lane(pack.spring_impulse);
            const Vec change = lane(pack.spring_mass) *
                               (parent.spin - child.spin - lane(pack.spring_bias) - old * lane(pack.spring_softness));
            lane.set(pack.spring_impulse, old + change);
            turn(parent, child, change);
        }
        const Vec old = lane(pack.friction_impulse);
        const Real most = lane(pack.most_friction);
        Vec impulse;
        if constexpr (has_axle) {
            const Vec axis = lane(pack.twist_axis);
            const Real wanted = dot(old + (parent.spin - child.spin) * lane(pack.twist_mass), axis);
            impulse = axis * hn::Clamp(wanted, hn::Neg(most), most);
        } else {
            impulse = limited(old + lane(pack.friction_mass) * (parent.spin - child.spin), most);
        }
        lane.set(pack.friction_impulse, impulse);
        turn(parent, child, impulse - old);
    }

    template <bool Closes>
    HWY_INLINE void solve_slide(Velocity& parent, Velocity& child) const {
        const Vec axis = lane(pack.slide_axis);
        const Real mass = lane(pack.slide_mass), place = lane(pack.slide), old = lane(pack.slide_impulse);
        const auto sliding = [&]() HWY_ATTR { return dot(parting(parent, child), axis); };
        if constexpr (is_slider && Closes) {
            const Vec rubbed = lane(pack.friction_impulse);
            const Real most = lane(pack.most_friction);
            const Vec rubbing = axis * hn::Clamp(dot(rubbed, axis) - sliding() * mass, hn::Neg(most), most);
            lane.set(pack.friction_impulse, rubbing);
            push(parent, child, rubbing - rubbed);
            hold<Closes>(parent, child);
        }
        const Real speed = sliding();
        const Real impulse =
            hn::Min(against_limit<Closes>(old, speed, lane(pack.most_slide) - place, mass), zero()) -
            hn::Min(against_limit<Closes>(hn::Neg(old), hn::Neg(speed), place - lane(pack.least_slide), mass), zero());
        lane.set(pack.slide_impulse, impulse);
        push(parent, child, axis * (impulse - old));
        if constexpr (is_slider) hold<Closes>(parent, child);
    }

    HWY_INLINE void give_and_keep(Velocity& parent, Velocity& child, const Velocity& change) const {
        give(parent, child, change);
        lane.set(pack.impulse, lane(pack.impulse) + change.linear);
        for (std::size_t i = 0; i < 2; ++i)
            lane.set(pack.swing_impulses[i], lane(pack.swing_impulses[i]) + dot(change.spin, lane(pack.swing_axes[i])));
        if constexpr (holds_twist)
            lane.set(pack.twist_impulse, lane(pack.twist_impulse) + dot(change.spin, lane(pack.twist_axis)));
    }

    /// The vector with these parts along the axes that are held.
    [[nodiscard]] HWY_INLINE Vec on_held_axes(const Column& twist, const std::array<Column, 2>& swings) const {
        const Vec swing = lane(pack.swing_axes[0]) * lane(swings[0]) + lane(pack.swing_axes[1]) * lane(swings[1]);
        return holds_twist ? swing + lane(pack.twist_axis) * lane(twist) : swing;
    }

    /// Solves the point and the angles that are held as one.
    template <bool Closes>
    HWY_INLINE void hold(Velocity& parent, Velocity& child) const {
        Vec moving = parting(parent, child), turning = child.spin - parent.spin;
        if constexpr (Closes) {
            const Real rate = all(joint_softness.closing * context.rate);
            moving = moving + lane(pack.gap) * rate;
            turning = turning + on_held_axes(pack.twist, pack.swings) * rate;
        }
        give_and_keep(parent, child, coupling().stopping(moving, turning, lane(pack.turn_mass)));
    }

    template <bool Closes>
    HWY_INLINE void solve_coupled(Velocity& parent, Velocity& child) const {
        if constexpr (!holds_twist) solve_twist<Closes>(parent, child);
        hold<Closes>(parent, child);
        if constexpr (is_slider) solve_slide<Closes>(parent, child);
        if constexpr (Closes) {
            const Real leak = all(-joint_softness.leak);
            give_and_keep(parent, child,
                          {lane(pack.impulse) * leak, on_held_axes(pack.twist_impulse, pack.swing_impulses) * leak});
            if constexpr (is_slider) {
                // The angles balance the turn that a stop gives, so it must yield along with them.
                push(parent, child, lane(pack.slide_axis) * (lane(pack.slide_impulse) * leak));
                lane.set(pack.slide_impulse, lane(pack.slide_impulse) * (all(1) + leak));
            }
        }
    }

    template <bool Closes>
    HWY_INLINE void solve_point(Velocity& parent, Velocity& child) const {
        const Vec old = lane(pack.impulse);
        Vec moving = parting(parent, child);
        if constexpr (Closes) moving = moving + lane(pack.gap) * all(joint_softness.closing * context.rate);
        Vec impulse = old - lane(pack.point_mass) * moving;
        if constexpr (Closes) impulse = impulse * all(1 - joint_softness.leak);
        lane.set(pack.impulse, impulse);
        push(parent, child, impulse - old);
    }

    /// Takes back what passes all that the joint may give in the step, so that a weak one lets go of a hard blow
    /// without stopping it first. Once that happens in a pass that `is_final`, it gives no more.
    HWY_NOINLINE void hold_to_strength(bool is_final) const {
        const Velocity impulse = whole_impulse();
        const auto share_of = [&](const Vec& given, const Vec& more, Real most) HWY_ATTR {
            const Real room = hn::Max(most - length(given), zero()) * reciprocal(length(more));
            return hn::IfThenElse(length(given + more) > most, hn::Min(room, all(0.9999F)), all(1));
        };
        const Real whole = all(1) - lane(pack.has_given_way);
        const Real share = whole * hn::Min(share_of(lane(pack.given), impulse.linear, lane(pack.most_given)),
                                           share_of(lane(pack.given_turn), impulse.spin, lane(pack.most_given_turn)));
        if (is_final) {
            add_to_given({impulse.linear * whole, impulse.spin * whole});
            lane.set(pack.has_given_way, hn::IfThenElseZero(share < all(1), all(1)));
        }
        if (hn::AllTrue(Tag(), share == all(1))) return;
        apply(impulse.linear * (share - all(1)), impulse.spin * (share - all(1)));
        for (Column3* column : {&pack.impulse, &pack.friction_impulse, &pack.spring_impulse})
            lane.set(*column, lane(*column) * share);
        for (Column* column :
             {&pack.twist_impulse, &pack.slide_impulse, &pack.swing_impulses[0], &pack.swing_impulses[1]})
            lane.set(*column, lane(*column) * share);
    }

    HWY_INLINE void add_to_given(const Velocity& impulse) const {
        lane.set(pack.given, lane(pack.given) + impulse.linear);
        lane.set(pack.given_turn, lane(pack.given_turn) + impulse.spin);
    }

    /// With `Closes` it also closes errors. Without, it takes back the speed that doing so left behind.
    template <bool Closes>
    HWY_INLINE void solve() const {
        Velocity parent = load_velocity(parents()), child = load_velocity(children());
        if constexpr (Closes && !slides && !holds_twist) solve_muscle_and_friction(parent, child);
        if constexpr (is_coupled) {
            solve_coupled<Closes>(parent, child);
        } else if constexpr (is_rope) {
            solve_slide<Closes>(parent, child);
        } else {
            solve_twist<Closes>(parent, child);
            solve_swing<Closes>(parent, child);
            solve_point<Closes>(parent, child);
        }
        store_velocity(parent, parents());
        store_velocity(child, children());
        if (pack.can_break) {
            hold_to_strength(!Closes);
        } else if constexpr (!Closes) {
            add_to_given(whole_impulse());
        }
    }

    HWY_INLINE void finish() const {
        const Vec rest = gather(states(), offsetof(JointState, damping_time)).v;
        keep({{rest.x, rest.y, lane(pack.swing_impulses[0])}, lane(pack.swing_impulses[1])}, states(),
             offsetof(JointState, damping_time));
        keep({lane(pack.impulse), lane(pack.twist_impulse)}, states(), offsetof(JointState, impulse));
        keep({lane(pack.friction_impulse), lane(pack.slide_impulse)}, states(), offsetof(JointState, friction_impulse));
        keep({has_spring() ? lane(pack.spring_impulse) : Vec{zero(), zero(), zero()}, zero()}, states(),
             offsetof(JointState, spring_impulse));
        const Real rate = all(1 / context.step_duration);
        keep({lane(pack.given) * rate, lane(pack.has_given_way)}, states(), offsetof(JointState, force));
        keep({lane(pack.given_turn) * rate, zero()}, states(), offsetof(JointState, torque));
    }
};

}  // namespace welter::packs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
