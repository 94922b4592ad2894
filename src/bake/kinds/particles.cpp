#include <numeric>

#include "bake/coding/entropy.h"
#include "bake/kinds/kinds.h"
#include "bake/kinds/particle_writer.h"
#include "bake/quantize.h"

namespace welter::baking {
namespace {

/// The first of these that the points have as numbers.
const Attribute* any_of_names(const std::vector<Attribute>& attributes, std::initializer_list<std::string_view> names,
                              int least_width = 1) {
    for (const std::string_view name : names) {
        const Attribute* const found = find_attribute(attributes, name);
        if (found != nullptr && !found->is_text() && found->width >= least_width && found->element_count() > 0)
            return found;
    }
    return nullptr;
}

/// The attributes that programs are wont to give particles.
struct Traits {
    const Attribute *color, *alpha, *size, *lifetime, *age, *id;

    explicit Traits(const std::vector<Attribute>& all)
        : color(any_of_names(all, {"Cd", "color", "Cs", "rgbPP", "displayColor"}, 3)),
          alpha(any_of_names(all, {"Alpha", "alpha", "opacityPP"})),
          size(any_of_names(all, {"widths", "width", "size", "pscale", "radius", "radiusPP"})),
          lifetime(any_of_names(all, {"life", "lifetime", "lifespan", "lifespanPP"})),
          age(any_of_names(all, {"age"})),
          id(any_of_names(all, {"id", "particleId"})) {}
};

using Values = std::array<double, wlt::column_count>;

/// One frame, in order of id.
struct Swarm {
    List order;
    std::vector<std::uint64_t> ids;
    std::vector<Values> values;
    bool has_ids = false;
    bool has_velocities = false;
};

double trait(const Attribute* attribute, std::size_t point, int component, double otherwise) {
    if (attribute == nullptr || component >= attribute->width) return otherwise;
    const double value = attribute->number(attribute->element_count() > point ? point : 0, component);
    return std::isfinite(value) ? std::clamp(value, -1e30, 1e30) : otherwise;
}

Swarm swarm_of(const Job& job, std::size_t frame) {
    const Points points = job.subject.points(frame);
    const std::size_t count = points.positions.size();
    if (count > wlt::most_elements) throw Unbakeable("has more points than a cache holds in one object; split it");
    const Traits traits(points.attributes);
    const Mesh dots{.positions = points.positions, .velocities = points.velocities, .attributes = points.attributes};
    const std::vector<float> channel = job.channel.values(dots);
    const Array<Vec3f> velocities = velocities_of(dots);
    const auto id_of = [&](std::uint32_t point) {
        return !points.ids.empty()
                   ? points.ids[point]
                   : std::uint64_t(std::int64_t(std::clamp(trait(traits.id, point, 0, point), -9e18, 9e18)));
    };
    Swarm swarm{List(count), {}, {}, !points.ids.empty() || traits.id != nullptr, !velocities.empty()};
    std::iota(swarm.order.begin(), swarm.order.end(), 0);
    std::ranges::stable_sort(swarm.order, {}, id_of);
    const bool is_radius =
        traits.size != nullptr && (traits.size->name == "pscale" || traits.size->name.starts_with("radius"));
    const auto byte = [](double fraction) { return 255 * std::clamp(fraction, 0.0, 1.0); };
    for (const std::uint32_t point : swarm.order) {
        swarm.ids.push_back(id_of(point));
        Values& values = swarm.values.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            values[wlt::velocity_column + axis] = velocities.empty() ? 0 : velocities[point][axis];
            values[wlt::position_column + axis] = points.positions[point][axis];
            values[wlt::color_column + axis] = byte(trait(traits.color, point, axis, 1));
        }
        values[wlt::color_column + 3] = byte(trait(traits.alpha, point, 0, trait(traits.color, point, 3, 1)));
        values[wlt::size_column] = trait(traits.size, point, 0, 0) * (is_radius ? 2 : 1);
        values[wlt::lifetime_column] = trait(traits.lifetime, point, 0, 0);
        values[wlt::age_column] = trait(traits.age, point, 0, 0);
        values[wlt::channel_column] = channel.empty() ? 0 : job.channel.byte(channel[point]);
    }
    return swarm;
}

Vec3d three(const Values& values, std::uint32_t column) {
    return {values[column], values[column + 1], values[column + 2]};
}

/// For each particle, its place on the frame before, or `wlt::none`.
List links_between(const Swarm& before, const Swarm& now, double seconds, double error) {
    List links(now.ids.size(), wlt::none);
    if (!now.has_ids && !now.has_velocities && before.ids.size() != now.ids.size()) return links;
    for (std::uint32_t i = 0, old = 0; i < links.size(); ++i) {
        while (old < before.ids.size() && before.ids[old] < now.ids[i]) ++old;
        if (old == before.ids.size() || before.ids[old] != now.ids[i]) continue;
        // Some programs number their particles afresh on each frame, or use an id again.
        const Values &from = before.values[old++], &to = now.values[i];
        const double speed =
            std::max(length(three(from, wlt::velocity_column)), length(three(to, wlt::velocity_column)));
        const double distance = length(three(to, wlt::position_column) - three(from, wlt::position_column));
        if (speed == 0 || distance <= 3 * speed * seconds + 8 * error) links[i] = old - 1;
    }
    return links;
}

/// Also notes whether there are ids.
ColumnSteps column_steps(const Job& job, BakedObject& object) {
    const Array<double>& times = job.subject.times;
    Values greatest{};
    for (std::size_t frame = 0; frame < times.size(); ++frame) {
        const Swarm swarm = swarm_of(job, frame);
        if (swarm.has_ids) object.flags |= WLT_HAS_IDS;
        for (const Values& values : swarm.values) {
            for (std::size_t i = 0; i < values.size(); ++i) greatest[i] = std::max(greatest[i], std::abs(values[i]));
        }
    }
    // Parts of the greatest value: as fine as the default error is against the size of the cloud, and in step with it.
    const double grain = std::clamp(object.step / std::max(length(job.subject.bounds.size()), 1e-30), 1e-6, 1.0 / 64);
    const double speed = std::max({greatest[0], greatest[1], greatest[2]});
    ColumnSteps steps{};
    for (std::uint32_t i = 0; i < steps.size(); ++i) {
        const bool is_byte = (i >= wlt::color_column && i < wlt::size_column) || i == wlt::channel_column;
        const double step = is_byte                    ? 1
                            : i < wlt::position_column ? 4 * grain * speed
                            : i < wlt::color_column    ? object.step
                                                       : grain * greatest[i];
        steps[i] = float(std::max(step, 1e-30));
    }
    return steps;
}

}  // namespace

std::uint32_t particle_flags(const Mesh& points) {
    const Traits traits(points.attributes);
    const bool has_alpha = traits.alpha != nullptr || (traits.color != nullptr && traits.color->width > 3);
    std::uint32_t flags = 0;
    if (!velocities_of(points).empty()) flags |= WLT_HAS_MOTION;
    if (traits.color != nullptr || has_alpha) flags |= WLT_HAS_COLORS;
    if (has_alpha) flags |= WLT_HAS_ALPHAS;
    if (traits.size != nullptr) flags |= WLT_HAS_SIZES;
    if (traits.lifetime != nullptr) flags |= WLT_HAS_LIFETIMES;
    if (traits.age != nullptr) flags |= WLT_HAS_AGES;
    return flags;
}

void bake_particles(const Job& job, BakedObject& object) {
    const Array<double>& times = job.subject.times;
    object.kind = WLT_POINTS;
    object.step = grid_step(job.error, job.subject.bounds);
    const ColumnSteps steps = column_steps(job, object);
    ParticleWriter writer(object, steps);

    Swarm last;
    for (std::size_t frame = 0; frame < times.size(); ++frame) {
        Swarm swarm = swarm_of(job, frame);
        const double seconds = frame > 0 ? times[frame] - times[frame - 1] : 0;
        const List links = links_between(last, swarm, seconds, job.error);
        std::vector<wlt::Particle> now(links.size());
        for (std::size_t i = 0; i < now.size(); ++i) {
            now[i] = {swarm.ids[i], links[i], {}};
            for (std::uint32_t column = 0; column < wlt::column_count; ++column) {
                if (wlt::has_column(object.flags, column))
                    now[i].columns[column] = whole(swarm.values[i][column] / steps[column]);
            }
        }
        object.orders.emplace_back(swarm.order);
        object.most.points = std::max(object.most.points, std::uint32_t(now.size()));
        writer.add(std::move(now));
        last = std::move(swarm);
        job.progress.add();
    }
}

}  // namespace welter::baking
