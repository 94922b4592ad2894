// What takes a part off its clip: a frame, a region or a collider.
#include "solvers/crowd/part.h"
#include "solvers/rigid/triangle_contacts.h"

namespace welter {
namespace {

/// Walking into a wall faster than this stops a part that needs support. m/s.
constexpr float blocking_speed = 0.3F;

}  // namespace

bool Part::is_in_region(const Moment& moment) const {
    for (const Region& region : settings_->triggers.regions) {
        const auto is_inside = [&](const Vec3d& point) { return region.weight(point, moment.time) > 0.5; };
        if (walks() && is_inside(departure_.base)) return true;
        for (std::size_t i = 0; i < pieces_.size(); ++i) {
            if (pieces_[i] == 0 && is_inside(bodies()[i].position)) return true;
        }
    }
    return false;
}

std::optional<Occasion> Part::place_or_time_trigger(const Moment& moment) const {
    if (bodies().empty()) return std::nullopt;
    const Vec3d& center = bodies()[0].position;
    const double frame = has_recovered() ? programme_.next_trigger : settings_->triggers.frame.value_or(infinity);
    if (moment.frame >= frame - 1e-6) return Occasion{"frame", center};
    if (programme_.has_left_regions != 0 && is_in_region(moment)) return Occasion{"region", center};
    return std::nullopt;
}

std::optional<Occasion> Part::collider_blow(const Sweep& sweep, const Collider& collider, bool is_fixed,
                                            double duration) const {
    thread_local std::vector<Triangle> triangles;
    thread_local TriangleContactFinder finder;
    const auto body_of = [&](std::size_t shape) { return sweep.shapes[shape].solid->body - share().first_body; };
    const auto is_own = [&](std::size_t shape) {
        return body_of(shape) < pieces_.size() && pieces_[body_of(shape)] == 0;
    };
    Boundsf bounds;
    for (std::size_t i = 0; i < sweep.shapes.size(); ++i) {
        if (is_own(i)) bounds.add(sweep.shape_bounds[i]);
    }
    // What it saw as it set out is still there, unless that was steps ago.
    if (walks() && is_on_clip() && (is_fixed || !settings_->path) &&
        walker_->is_on_still_ground(bounds.as<double>().moved(sweep.origin)))
        return std::nullopt;
    collider.gather(sweep.origin, bounds, triangles);
    const auto is_still_ground = [](const Triangle& t) {
        return t.wander == 0 && std::abs(t.normal().y) >= least_upward;
    };
    if (std::ranges::all_of(triangles, is_still_ground)) return std::nullopt;
    finder.use(triangles);

    const Triggers& triggers = settings_->triggers;
    for (std::size_t i = 0; i < sweep.shapes.size(); ++i) {
        if (!is_own(i)) continue;
        const PlacedShape& shape = sweep.shapes[i];
        for (const TriangleContact& contact : finder.find(shape, sweep.shape_bounds[i], {})) {
            const ContactPoint& point = contact.point;
            const Vec3f move = contact.move;
            if (point.normal.y >= least_upward || point.separation > dot(move - shape.travel, point.normal)) continue;
            // Legs step over what they walk into, so only what comes at them counts.
            const bool is_leg = walks() && role_->is_in_leg[body_of(i)];
            const Vec3f own = is_leg ? Vec3f(departure_.ground_velocity) : travel();
            const double speed = dot(move / float(duration) - own, point.normal);
            const Vec3d position = sweep.origin + Vec3d(point.on_second);
            if (triggers.impact && speed >= *triggers.impact) return Occasion{"impact", position, speed};
            if (triggers.unsupported && !is_leg && !is_towed() && speed >= blocking_speed)
                return Occasion{"unsupported", position};
        }
    }
    return std::nullopt;
}

}  // namespace welter
