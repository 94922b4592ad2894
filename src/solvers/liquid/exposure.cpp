#include "solvers/liquid/exposure.h"

namespace welter::liquid {

Vec3f Exposure::Patch::change(const Vec3f& place, const Vec3f& velocity, float area) {
    const auto& [surroundings, settings, frame, seconds] =
        std::tie(exposure_.surroundings_, exposure_.settings_, exposure_.frame_, exposure_.seconds_);
    auto& cell = cells_[index_of(Int3(place))];
    if (!cell) {
        const Vec3d center = frame.to_world(corner_of(key_) + Vec3d(Int3(place)) + Vec3d{0.5, 0.5, 0.5});
        const bool may_be_wet = surroundings.liquids().may_reach(Boundsd{center, center}.grown(frame.cell_size));
        cell = {surroundings.forces().at(center),
                may_be_wet ? surroundings.liquids().at(center, frame.cell_size / 2) : Wetness{}};
    }
    const auto& [air, wetness] = *cell;
    const Vec3d own = Vec3d(velocity) * frame.cell_size;
    const double area_per_mass = area / (frame.cell_size * settings.density);
    Vec3d change = air.is_idle() ? Vec3d{} : air.velocity_change(own, area_per_mass * (1 - wetness.share), seconds);
    if (wetness.share > 0) {
        const Air current{wetness.velocity, wetness.density * wetness.share};
        change += current.velocity_change(own, area_per_mass, seconds) -
                  settings.gravity * (current.density / settings.density * seconds);
    }
    return Vec3f(change / frame.cell_size);
}

}  // namespace welter::liquid
