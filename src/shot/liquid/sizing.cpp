#include "shot/liquid/sizing.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "solvers/liquid/cloud.h"
#include "solvers/liquid/world.h"
#include "solvers/surroundings/liquid_sample.h"

namespace welter::liquid_layer {
namespace {

/// With room for a liquid that splashes, and so has more grid and surface for each. Bytes.
constexpr double particle_bytes = 200;
/// By default fills get about so many cells, and the narrowest emitter so many across.
constexpr double usual_cells = 30000, cells_across_emitter = 6;

double memory_limit() {
    double limit = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
    if (rlimit own{}; getrlimit(RLIMIT_AS, &own) == 0 && own.rlim_cur != RLIM_INFINITY)
        limit = std::min(limit, double(own.rlim_cur));
    for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        if (double bytes = 0; std::ifstream(path) >> bytes && bytes > 0) limit = std::min(limit, bytes);
    }
    return limit;
}

double volume_of(const Boundsd& box) {
    const Vec3d size = max(box.size(), {});
    return size.x * size.y * size.z;
}

/// Of a source within the bounds. Cubic metres.
double volume_in(const liquid::Zone& zone, const liquid::Settings& settings) {
    const Boundsd box = settings.bounds.value_or(zone.bounds());
    return std::min(zone.volume(), volume_of({max(box.low, zone.bounds().low), min(box.high, zone.bounds().high)}));
}

/// The first of the round sizes, ten to each power of ten, for which `is_enough`. No logarithm decides it, so it is the
/// same on every machine.
template <class IsEnough>
double round_size(const IsEnough& is_enough) {
    for (double power = 1e-6;; power *= 10) {
        for (const double digits : {1.0, 1.25, 1.6, 2.0, 2.5, 3.2, 4.0, 5.0, 6.4, 8.0}) {
            if (power > 1e5 || is_enough(digits * power)) return digits * power;
        }
    }
}

/// 0 if the sources have no size yet.
double usual_size(const liquid::Settings& settings) {
    const double time = settings.rate.time_of(settings.first_frame);
    double volume = 0, width = infinity;
    for (const liquid::Source& source : settings.fills) volume += volume_in(liquid::Zone(source, time), settings);
    for (const liquid::Source& source : settings.emitters) {
        if (const double own = liquid::Zone(source, time).width(); own > 0) width = std::min(width, own);
    }
    if (volume == 0 && width == infinity) return 0;
    return round_size([&](double size) {
        // An emitter may make the fills up to twice as fine.
        const double held = size * size * size * usual_cells;
        return (volume > 0 && held >= volume) || (8 * held >= volume && size * cells_across_emitter >= 0.99 * width);
    });
}

/// What it is sure to have by a frame. Liquid that may leave counts only for its emitters' own volume.
double volume_by(const liquid::Settings& settings, int last_frame) {
    const bool may_leave = !settings.bounds || std::ranges::count(settings.open, true) > 0;
    const double time = settings.rate.time_of(settings.first_frame);
    double volume = 0;
    for (const liquid::Source& source : settings.fills) volume += volume_in(liquid::Zone(source, time), settings);
    for (const liquid::Source& source : settings.emitters) {
        const liquid::Zone zone(source, time);
        const double own = volume_in(zone, settings),
                     first = std::max<double>(source.first_frame, settings.first_frame);
        const double frames = std::min<double>(source.last_frame, last_frame) - first;
        volume += frames >= 0 ? own : 0;
        constexpr int parts = 64;
        for (int part = 0; part < parts && !may_leave && own > 0 && frames > 0; ++part) {
            const double frame = first + (part + 0.5) * frames / parts;
            const Vec3d velocity = source.velocity_at(frame), size = zone.bounds().size();
            const double lengths =
                std::max({std::abs(velocity.x) / size.x, std::abs(velocity.y) / size.y, std::abs(velocity.z) / size.z});
            volume +=
                own * lengths * settings.rate.time_of(frames / parts) * settings.surroundings.time_scale.at(frame);
        }
    }
    return settings.bounds ? std::min(volume, volume_of(*settings.bounds)) : volume;
}

}  // namespace

std::size_t most_particles() { return std::size_t(memory_limit() / particle_bytes); }

void check_size(const Value& table, const liquid::Settings& settings, int last_frame) {
    const double size = settings.cell_size > 0 ? settings.cell_size : usual_size(settings);
    const double volume = volume_by(settings, last_frame), most = double(most_particles());
    const auto count_at = [&](double each) { return volume / (liquid::particle_volume * each * each * each); };
    if (size == 0 || count_at(size) <= most) return;
    const Value* given = table.find("cell_size");
    (given != nullptr ? *given : table)
        .fail(
            fmt::format("at a cell_size of {:g}, the {:.3g} m³ of {} are {:.3g} particles, which need {:.3g} GB of the "
                        "{:.3g} GB here; a cell_size of {:g} would fit",
                        size, volume, settings.name, count_at(size), count_at(size) * particle_bytes / 1e9,
                        memory_limit() / 1e9, round_size([&](double each) { return count_at(each) <= 0.8 * most; })));
}

liquid::Frame frame_for_sources(const Value& table, liquid::Settings settings) {
    if (settings.cell_size == 0) settings.cell_size = usual_size(settings);
    if (settings.cell_size == 0)
        table.fail(
            fmt::format("the fills and emitters of {} hold nothing within its bounds on its first frame; move "
                        "them inside, or close their meshes",
                        settings.name));
    return liquid::frame_of(settings);
}

liquid::Frame frame_for_particles(const Scene& particles, const FrameRange& frames, liquid::Settings settings) {
    liquid::Cloud fullest;
    for (int part = 0; part <= 4; ++part) {
        const int frame = frames.first + (frames.last - frames.first) * part / 4;
        liquid::Cloud cloud = liquid::cloud_of(particles, settings.rate.time_of(frame));
        if (cloud.positions.size() > fullest.positions.size()) fullest = std::move(cloud);
    }
    if (settings.cell_size == 0) {
        const double spacing = spacing_of(fullest.positions);
        settings.cell_size = round_size([&](double size) { return size >= 1.8 * spacing; });
    }
    // The grid is laid as for a fill around them.
    Boundsd box;
    for (const Vec3d& position : fullest.positions) box.add(position);
    settings.fills = {{box}};
    return liquid::frame_of(settings);
}

}  // namespace welter::liquid_layer
