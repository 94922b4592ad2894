#include <tbb/parallel_for.h>

#include "bake/kinds/paths.h"
#include "bake/kinds/rest.h"

namespace welter::baking {
namespace {

class DeformingBaker {
public:
    DeformingBaker(const Job& job, BakedObject& object)
        : job_(job), object_(object), rest_(job, job.subject.mesh(0), object) {
        object.rest = rest_.out.finish(Stream::positions);
        const std::size_t steps = job.subject.times.size() - 1;
        if (job.subject.channel_moves || job.subject.has(WLT_HAS_NORMALS)) object.frames.resize(steps + 1);
        // Longer blocks are smaller, but baking one holds all its frames.
        const std::size_t longest = std::clamp<std::size_t>((std::size_t(1) << 22) / rest_.grid.size(), 8, 64);
        const std::size_t count = (steps + longest - 1) / longest;
        std::vector<std::vector<Block>> runs(count);
        tbb::parallel_for(std::size_t(0), count,
                          [&](std::size_t i) { add_blocks(i * steps / count, (i + 1) * steps / count, runs[i]); });
        for (const std::vector<Block>& run : runs) object.shapes.insert(object.shapes.end(), run.begin(), run.end());
        job.progress.add();
    }

private:
    [[nodiscard]] PathBlock paths_between(std::size_t first, std::size_t last) const {
        Journey journey{rest_.grid, rest_.layout.connectivity.neighbours};
        for (std::size_t frame = first; frame <= last; ++frame) {
            const Array<Vec3f> positions = job_.subject.positions(frame);
            std::vector<Vec3d>& places = journey.frames.emplace_back();
            places.reserve(positions.size());
            for (const std::uint32_t point : rest_.layout.connectivity.points)
                places.push_back(Vec3d(positions[point]) / object_.step);
        }
        return bake_paths(journey);
    }

    void add_blocks(std::size_t first, std::size_t last, std::vector<Block>& run) {
        // The player decodes all of a block's fields at once, which must not make it miss a frame.
        constexpr std::size_t most_fields = 16, few_weights = 60'000;
        PathBlock block = paths_between(first, last);
        if (last - first > 1 && ((block.fields > most_fields && block.fields * rest_.grid.size() > few_weights) ||
                                 block.corrections > wlt::most_elements)) {
            block = {};
            add_blocks(first, (first + last) / 2, run);
            add_blocks((first + last) / 2, last, run);
            return;
        }
        run.push_back({block.chunk, std::uint32_t(last - first)});
        const std::size_t end = last + 1 == object_.frames.size() ? last + 1 : last;
        for (std::size_t frame = first; frame < end && !object_.frames.empty(); ++frame) {
            object_.frames[frame] = rest_.frame(frame, std::move(block.frames[frame - first]));
        }
        job_.progress.add(last - first);
        const std::scoped_lock lock(mutex_);
        object_.most_fields = std::max(object_.most_fields, block.fields);
        object_.most_corrections = std::max(object_.most_corrections, block.corrections);
    }

    const Job& job_;
    BakedObject& object_;
    Rest rest_;
    std::mutex mutex_;
};

}  // namespace

void bake_deforming(const Job& job, BakedObject& object) {
    object.kind = WLT_DEFORMING;
    object.step = grid_step(job.error, job.subject.bounds);
    const DeformingBaker baker(job, object);
}

}  // namespace welter::baking
