#include <tbb/parallel_for.h>

#include "bake/kinds/kinds.h"
#include "bake/quantize.h"

namespace welter::baking {
namespace {

struct GridFrame {
    Mesh mesh;
    Layout layout;
    std::vector<wlt::Int4> grid;
};

GridFrame grid_frame(const Job& job, std::size_t frame, float step) {
    GridFrame result{job.subject.mesh(frame)};
    result.layout = lay_out(result.mesh, job.subject.seams(result.mesh), job.allowance);
    result.grid = on_grid(result.mesh, result.layout, step, job.channel);
    return result;
}

}  // namespace

void bake_changing(const Job& job, BakedObject& object) {
    const Subject& subject = job.subject;
    const std::size_t count = subject.times.size();
    object.kind = WLT_CHANGING;
    object.step = grid_step(job.error, subject.bounds);
    object.is_simplified = job.allowance > 0;

    // Rules are learnt from a few frames, and from fewer if those are large.
    constexpr std::size_t most_lessons = 12, enough_points = 400'000;
    const std::size_t middle_points = subject.positions(count / 2).size();
    const std::vector<std::size_t> taught =
        spread_over(count, std::clamp<std::size_t>(enough_points / (middle_points + 1), 1, most_lessons));
    std::vector<GridFrame> lessons(taught.size());
    tbb::parallel_for(std::size_t(0), taught.size(),
                      [&](std::size_t i) { lessons[i] = grid_frame(job, taught[i], object.step); });
    std::vector<Field> fields;
    fields.reserve(lessons.size());
    for (const GridFrame& lesson : lessons)
        fields.push_back({lesson.grid, lesson.layout.connectivity.neighbours, {3, subject.has(WLT_HAS_CHANNEL)}});
    const Rules rules = learn_rules(fields, double(count) / double(taught.size()));
    ChunkWriter rest;
    rest.add(rules.bytes);
    object.rest = rest.finish(Stream::positions);

    object.frames.resize(count);
    object.orders.resize(count);
    std::mutex mutex;
    tbb::parallel_for(std::size_t(0), count, [&](std::size_t index) {
        const auto known = std::ranges::find(taught, index);
        GridFrame frame =
            known != taught.end() ? std::move(lessons[known - taught.begin()]) : grid_frame(job, index, object.step);
        ChunkWriter out;
        write_surface(out, object, frame.mesh, frame.layout, frame.grid, rules);
        if (!job.motion.empty() && !frame.grid.empty())
            write_motion(out, *job.motion[index], frame.grid, object.step, out.size());
        object.frames[index] = {out.finish(Stream::motion)};
        job.progress.add();
        const std::scoped_lock lock(mutex);
        frame.layout.note_sizes(object);
        object.orders[index] = std::move(frame.layout.connectivity.points);
    });
}

}  // namespace welter::baking
