// Solves packs of contacts. Highway includes this once for each target.
#if defined(WELTER_CONTACTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELTER_CONTACTS_INL_H
#undef WELTER_CONTACTS_INL_H
#else
#define WELTER_CONTACTS_INL_H
#endif

#include "solvers/rigid/lanes_inl.h"

HWY_BEFORE_NAMESPACE();
namespace welter::packs::HWY_NAMESPACE {

inline constexpr Softness contact_softness{0.13F, 0.09F};
/// The fastest that overlapping things are pushed apart. m/s.
inline constexpr float most_parting_speed = 2;
/// Slower blows do not bounce, so that things come to rest. m/s.
inline constexpr float least_bounce_speed = 0.5F;

/// Nor does a point that has since been knocked this far clear. Metres.
inline constexpr float widest_bouncing_gap = 0.01F;

/// A contact that has taken less than this share of its closing speed was only brushed.
inline constexpr float least_share_of_blow = 0.1F;

template <class Pack>
struct ContactKernel {
    static constexpr bool has_second_body = std::is_same_v<Pack, BodyContacts>;
    static constexpr bool has_path = std::is_same_v<Pack, MovingContacts>;

    Pack& pack;
    Slice lane;
    const Context& context;

    struct Velocities {
        Velocity first, second;
    };

    [[nodiscard]] HWY_INLINE Motion* const* firsts() const { return &pack.first[lane.at]; }
    [[nodiscard]] HWY_INLINE Motion* const* seconds() const { return &pack.second[lane.at]; }
    [[nodiscard]] HWY_INLINE Contact* const* contacts() const { return &pack.sources[lane.at]; }

    [[nodiscard]] HWY_INLINE Velocities load() const {
        if constexpr (has_second_body) return {load_velocity(firsts()), load_velocity(seconds())};
        const Velocity first = load_velocity(firsts());
        return {first, first};
    }

    HWY_INLINE void store(const Velocities& bodies) const {
        store_velocity(bodies.first, firsts());
        if constexpr (has_second_body) store_velocity(bodies.second, seconds());
    }

    [[nodiscard]] HWY_INLINE Vec relative_velocity(const Velocities& bodies) const {
        const Vec first = bodies.first.at(lane(pack.first_side.arm));
        if constexpr (has_second_body) return first - bodies.second.at(lane(pack.second_side.arm));
        if constexpr (has_path) return first - lane(pack.surface_velocity);
        return first;
    }

    HWY_INLINE void push(Velocities& bodies, const Vec& impulse) const {
        const ContactSide& first = pack.first_side;
        bodies.first.linear = bodies.first.linear + impulse * lane(first.inertia.inverse_mass);
        bodies.first.spin = bodies.first.spin + lane(first.inertia.angular) * cross(lane(first.arm), impulse);
        if constexpr (has_second_body) {
            const ContactSide& second = pack.second_side;
            bodies.second.linear = bodies.second.linear - impulse * lane(second.inertia.inverse_mass);
            bodies.second.spin = bodies.second.spin - lane(second.inertia.angular) * cross(lane(second.arm), impulse);
        }
    }

    HWY_INLINE void prepare_side(ContactSide& side, Motion* const* bodies, std::size_t offset,
                                 const Vec& outward) const {
        const Turn point = gather(contacts(), offset);
        lane.set(side.arm, point.v + outward * point.w);
        lane.set(side.point, inverse(gather(bodies, offsetof(Motion, rotation))) * point.v);
    }

    /// How an impulse at the contact moves it on one side.
    HWY_INLINE Sym response_of(ContactSide& side, Motion* const* bodies) const {
        load_inertia(context.bodies, bodies, lane, side.inertia);
        return plus_diagonal(at_arm(lane(side.inertia.angular), lane(side.arm)), lane(side.inertia.inverse_mass));
    }

    HWY_NOINLINE void weigh() const {
        Sym response = response_of(pack.first_side, firsts());
        Real inverse_mass = lane(pack.first_side.inertia.inverse_mass);
        if constexpr (has_second_body) {
            response = response + response_of(pack.second_side, seconds());
            inverse_mass = inverse_mass + lane(pack.second_side.inertia.inverse_mass);
        }
        const Real along_normal = dot(lane(pack.normal), response * lane(pack.normal));
        lane.set(pack.normal_mass, reciprocal(along_normal));
        // One mass for all directions in the plane, the least there is, keeps friction straight against the slip.
        lane.set(pack.friction_mass, reciprocal(trace(response) - along_normal - inverse_mass));
    }

    HWY_INLINE void prepare() const {
        const Turn plane = gather(contacts(), offsetof(Contact, normal));
        const Vec material = gather(contacts(), offsetof(Contact, friction)).v;
        const Turn impulses = gather(contacts(), offsetof(Contact, friction_impulse));
        lane.set(pack.normal, plane.v);
        lane.set(pack.friction, material.x);
        lane.set(pack.most_impulse, material.z);
        lane.set(pack.friction_impulse, impulses.v);
        lane.set(pack.impulse, impulses.w);

        prepare_side(pack.first_side, firsts(), offsetof(Contact, first_point), -plane.v);
        if constexpr (has_second_body)
            prepare_side(pack.second_side, seconds(), offsetof(Contact, second_point), plane.v);
        weigh();
        if constexpr (has_path) {
            lane.set(pack.surface_shift, {zero(), zero(), zero()});
            follow_path();
        }
        lane.set(pack.separation, plane.w);
        lane.set(pack.base_separation, plane.w - dot(plane.v, follow_sides()));
        lane.set(pack.blow, zero());
        const Real closing = hn::Neg(dot(relative_velocity(load()), plane.v));
        lane.set(pack.closing, closing);
        if (!pack.has_bounce) return;
        lane.set(pack.bounce, hn::IfThenElseZero(closing > all(least_bounce_speed), closing * material.y));
        lane.set(pack.bounce_impulse, zero());
    }

    /// Where a side's point has got to. Renews the arms of bodies that have turned far, and says so in `is_renewed`.
    HWY_INLINE Vec follow_side(ContactSide& side, Motion* const* bodies, std::size_t offset, float outward,
                               bool& is_renewed) const {
        const Turn way = gather(bodies, offsetof(Motion, shift));
        const Vec point = gather(bodies, offsetof(Motion, rotation)) * lane(side.point);
        if (const auto is_stale = way.w < zero(); !hn::AllFalse(Tag(), is_stale)) {
            const Vec arm = point + lane(pack.normal) * (gather(contacts(), offset).w * all(outward)),
                      old = lane(side.arm);
            lane.set(side.arm, {hn::IfThenElse(is_stale, arm.x, old.x), hn::IfThenElse(is_stale, arm.y, old.y),
                                hn::IfThenElse(is_stale, arm.z, old.z)});
            is_renewed = true;
        }
        return way.v + point;
    }

    /// From the second point to the first, but for where the bodies began the step.
    HWY_INLINE Vec follow_sides() const {
        bool is_renewed = false;
        Vec apart = follow_side(pack.first_side, firsts(), offsetof(Contact, first_point), -1, is_renewed);
        if constexpr (has_second_body)
            apart = apart - follow_side(pack.second_side, seconds(), offsetof(Contact, second_point), 1, is_renewed);
        if constexpr (has_path) apart = apart - lane(pack.surface_shift);
        if (is_renewed) weigh();
        return apart;
    }

    [[nodiscard]] HWY_INLINE Vec end_of_substep() const {
        return gather(&pack.paths[lane.at], sizeof(Vec3f) * std::size_t(context.substep)).v;
    }

    HWY_INLINE void follow_path() const {
        lane.set(pack.surface_velocity, (end_of_substep() - lane(pack.surface_shift)) * all(context.rate));
    }

    HWY_INLINE void follow_bodies() const {
        if constexpr (has_path) lane.set(pack.surface_shift, end_of_substep());
        lane.set(pack.separation, lane(pack.base_separation) + dot(lane(pack.normal), follow_sides()));
    }

    HWY_INLINE void warm_start() const {
        if constexpr (has_path) follow_path();
        if (hn::AllTrue(Tag(), lane(pack.impulse) == zero())) return;
        Velocities bodies = load();
        push(bodies, lane(pack.normal) * lane(pack.impulse) + lane(pack.friction_impulse));
        store(bodies);
    }

    /// With `Closes` it also parts what overlaps. Without, it takes back the speed that doing so left behind.
    template <bool Closes>
    HWY_INLINE void solve() const {
        Velocities bodies = load();
        const Vec normal = lane(pack.normal);
        const Real gap = lane(pack.separation), old = lane(pack.impulse), mass = lane(pack.normal_mass);
        // A gap may close within this substep, and no more.
        Real impulse = old - mass * (dot(relative_velocity(bodies), normal) + hn::Max(gap, zero()) * all(context.rate));
        if constexpr (Closes) {
            const Real back = hn::Max(gap * all(contact_softness.closing * context.rate), all(-most_parting_speed));
            impulse = hn::IfThenElse(gap < zero(), (impulse - mass * back) * all(1 - contact_softness.leak), impulse);
        }
        impulse = hn::Max(impulse, zero());
        if (hn::AllTrue(Tag(), impulse + old == zero())) return;
        if constexpr (has_path) impulse = hn::Min(impulse, lane(pack.most_impulse));
        lane.set(pack.impulse, impulse);
        if constexpr (!Closes) lane.set(pack.blow, lane(pack.blow) + impulse);
        push(bodies, normal * (impulse - old));

        const Vec velocity = relative_velocity(bodies), old_friction = lane(pack.friction_impulse);
        const Vec slip = velocity - normal * dot(velocity, normal);
        const Vec friction = limited(old_friction - slip * lane(pack.friction_mass), impulse * lane(pack.friction));
        lane.set(pack.friction_impulse, friction);
        push(bodies, friction - old_friction);
        store(bodies);
    }

    /// Gives back a share of the speed of a blow. That impulse is over at once, so it is not remembered.
    HWY_INLINE void bounce() const {
        if (!pack.has_bounce) return;
        Velocities bodies = load();
        const Real wanted = lane(pack.bounce), old = lane(pack.bounce_impulse);
        const Real lacking = wanted - dot(relative_velocity(bodies), lane(pack.normal));
        const Real impulse =
            hn::IfThenElseZero(hn::And(wanted > zero(), lane(pack.separation) < all(widest_bouncing_gap)),
                               hn::Clamp(old + lacking * lane(pack.normal_mass), zero(), lane(pack.blow)));
        lane.set(pack.bounce_impulse, impulse);
        push(bodies, lane(pack.normal) * (impulse - old));
        store(bodies);
    }

    HWY_INLINE void finish() const {
        keep({lane(pack.friction_impulse), lane(pack.impulse)}, contacts(), offsetof(Contact, friction_impulse));
        const Real given = lane(pack.blow), closing = lane(pack.closing);
        const Real taken =
            hn::IfThenElseZero(given > closing * lane(pack.normal_mass) * all(least_share_of_blow), closing);
        constexpr std::size_t offset = offsetof(Contact, friction);
        scatter({gather(contacts(), offset).v, hn::IfThenElseZero(given > zero(), hn::Max(taken, all(1e-9F)))},
                contacts(), offset);
    }
};

}  // namespace welter::packs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
