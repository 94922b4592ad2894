#include "geometry/print_grid.h"

#include <tbb/parallel_for.h>

#include "core/hash.h"

namespace welter {
namespace {

/// Points or triangles in one task.
constexpr std::size_t grain = 8192;

/// Steps in a row in which a mesh shows and has the same triangles.
struct Spell {
    /// Where one step starts, and the farthest that its transforms take a point from there.
    struct Place {
        Affine transform;
        double reach = 0;
    };

    void add_step(const MeshMotion& motion, std::span<const double> start_and_end) {
        schedule.append(start_and_end);
        schedule.put(motion.substeps());
        schedule.put_list(motion.sample_times());
        if (motion.samples().size() > 1) schedule.put_list(motion.brackets());
        schedule.put_list(motion.transforms());
        for (std::size_t i = 0; i < motion.samples().size(); ++i) {
            if (std::ranges::count(sample_times, motion.sample_times()[i]) > 0) continue;
            sample_times.push_back(motion.sample_times()[i]);
            samples.push_back(motion.samples()[i]);
        }
        const bool is_moving = motion.transforms().size() > 1;
        for (; is_moving && bounded_samples < samples.size(); ++bounded_samples) {
            bounds.add(bounds_of(samples[bounded_samples]));
        }
        places.push_back({motion.transform(0), motion.reach(bounds)});
        is_carried = is_carried || is_moving || motion.transform(0) != places[0].transform;
    }

    TrianglePoints triangles;
    bool is_solid = false;
    /// All that the steps lie among.
    std::vector<Array<Vec3f>> samples;
    std::vector<double> sample_times;
    /// Around the first so many of them.
    Boundsd bounds;
    std::size_t bounded_samples = 0;
    std::vector<Place> places;
    /// Whether its transform changes, and so moves every point.
    bool is_carried = false;
    /// All besides its samples that bears on a point that moves.
    ByteWriter schedule;
};

/// One point over a spell.
struct Course {
    std::uint64_t hash = 0;
    /// In the world.
    Vec3f start;
    /// Around its samples: in the world, or in its own space if the mesh is carried.
    Boundsf bounds;
};

std::uint64_t with_point(std::uint64_t hash, const Vec3f& point) {
    const auto bits = [](float value) { return std::uint64_t(std::bit_cast<std::uint32_t>(value)); };
    return stirred(stirred(hash, bits(point.x) << 32 | bits(point.y)), bits(point.z));
}

/// A point that stays still hashes by its place alone. Each sample in which it is elsewhere adds to that.
std::vector<Course> courses_of(const Spell& spell) {
    const Affine& transform = spell.places[0].transform;
    const std::uint64_t schedule = hash_of(spell.schedule.bytes()).low;
    const std::uint64_t placing = spell.is_carried ? schedule : hash_of(std::as_bytes(std::span(&transform, 1))).low;
    const Vec3f* starts = spell.samples[0].data();
    std::vector<Course> courses(spell.samples[0].size());
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, courses.size(), grain), [&](const auto& range) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) {
            courses[i] = {with_point(placing, starts[i]), Vec3f(transform * Vec3d(starts[i])), {starts[i], starts[i]}};
        }
        for (std::size_t sample = 1; sample < spell.samples.size(); ++sample) {
            const Vec3f* positions = spell.samples[sample].data();
            const std::uint64_t when = stirred(schedule, sample);
            for (std::size_t i = range.begin(); i < range.end(); ++i) {
                if (positions[i] == starts[i]) continue;
                courses[i].hash += with_point(when, positions[i]);
                courses[i].bounds.add(positions[i]);
            }
        }
        if (spell.is_carried) return;
        for (Course& course : std::span(courses).subspan(range.begin(), range.size())) {
            Boundsf& box = course.bounds;
            box = box.low == box.high ? Boundsf{course.start, course.start}
                                      : transformed(transform, box.as<double>()).as<float>();
        }
    });
    return courses;
}

/// The cell that holds a triangle. Its width is a power of two, four to eight times the triangle's and at least 2 m.
/// It is four times as tall, since most ground lies flat.
std::uint64_t cell_of(const Vec3f& a, const Vec3f& b, const Vec3f& c) {
    const Vec3f low = min(a, min(b, c)), size = max(a, max(b, c)) - low;
    const std::uint32_t exponent = std::bit_cast<std::uint32_t>(std::max({0.25F, size.x, size.y, size.z})) & 0x7F800000;
    const float scale = 0.125F / std::bit_cast<float>(exponent);
    const auto number = [](float place) {
        constexpr double farthest = 1e9;
        return std::uint64_t(std::min(2 * farthest, std::max(0.0, place + farthest)));
    };
    return stirred(stirred(exponent | number(low.y * scale / 4) << 32, number(low.x * scale)), number(low.z * scale));
}

PrintGrid grid_of(const Spell& spell, std::uint64_t surface) {
    const std::vector<Course> courses = courses_of(spell);
    PrintGrid grid;
    std::mutex mutex;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, spell.triangles.size(), grain), [&](const auto& range) {
        PrintGrid part;
        auto cell = part.end();
        for (const auto& points : std::span(spell.triangles).subspan(range.begin(), range.size())) {
            const Course &a = courses[points[0]], &b = courses[points[1]], &c = courses[points[2]];
            const std::uint64_t key = cell_of(a.start, b.start, c.start);
            if (cell == part.end() || cell->first != key) cell = part.try_emplace(key).first;
            cell->second.sum += stirred(stirred(stirred(surface, a.hash), b.hash), c.hash);
            for (const Course* corner : {&a, &b, &c}) cell->second.bounds.add(corner->bounds);
        }
        const std::scoped_lock lock(mutex);
        add_grid(grid, part);
    });
    if (!spell.is_carried) return grid;
    for (auto& [key, cell] : grid) {
        Boundsd swept;
        for (const Spell::Place& place : spell.places) {
            swept.add(transformed(place.transform, cell.bounds.as<double>()).grown(place.reach));
        }
        cell.bounds = swept.as<float>();
    }
    return grid;
}

}  // namespace

std::uint64_t surface_hash(const ColliderSource& source) {
    return with_point(0, {float(source.friction), float(source.restitution), 0});
}

PrintGrid grid_of(const ColliderMesh& mesh, std::span<const double> step_times, int substeps) {
    MeshMotion motion(mesh.source->scene, mesh.object, 0);
    const std::size_t steps = motion.never_changes() ? 1 : step_times.size() - 1;
    // A spell weighs the mark at its end less that at its start. So a triangle that stays through all the steps weighs
    // 1, however they are cut into spells.
    const auto mark = [&](std::size_t step) -> std::uint64_t {
        return step == 0 ? 0 : step == steps ? 1 : stirred(1, std::bit_cast<std::uint64_t>(step_times[step]));
    };
    PrintGrid grid;
    Spell spell;
    for (std::size_t step = 0; step <= steps; ++step) {
        const bool shows = step < steps && motion.set_step(step_times[step], step_times[step + 1], substeps);
        if (!spell.places.empty() && (!shows || motion.triangles().data() != spell.triangles.data())) {
            PrintGrid more = grid_of(spell, surface_hash(*mesh.source) + std::uint64_t(spell.is_solid));
            for (auto& [key, cell] : more) cell.sum *= mark(step) - mark(step - spell.places.size());
            add_grid(grid, more);
            spell = {};
        }
        if (!shows) continue;
        spell.triangles = motion.triangles();
        spell.is_solid = motion.is_solid();
        spell.add_step(motion, step_times.subspan(step, 2));
    }
    return grid;
}

void add_grid(PrintGrid& grid, const PrintGrid& more) {
    for (const auto& [key, cell] : more) {
        ColliderPrint::Cell& total = grid[key];
        total.sum += cell.sum;
        total.bounds.add(cell.bounds);
    }
}

}  // namespace welter
