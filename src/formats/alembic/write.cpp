#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "core/error.h"
#include "formats/alembic/alembic.h"
#include "formats/alembic/object_writer.h"

namespace welter {
namespace alembic {
namespace {

/// The objects that are sampled at the same times.
struct Schedule {
    Sampling sampling;
    Array<double> times;
    std::vector<ObjectId> objects;
};

/// Some objects at one time.
struct Block {
    std::span<const ObjectId> objects;
    std::vector<Pending> pending;
};

class SceneWriter {
public:
    SceneWriter(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options, Reporter& reporter)
        : scene_(scene),
          archive_(path, options.rate),
          reporter_(reporter),
          task_("writing " + path.filename().string()),
          writers_(scene.objects().size()),
          written_(scene.objects().size()),
          children_(scene.objects().size() + 1) {
        for (ObjectId id = 0; id < ObjectId(scene.objects().size()); ++id) {
            if (scene.objects()[id].name.size() > longest_name)
                throw InputError({path}, "cannot hold a name of over 4096 bytes; shorten the one that begins " +
                                             scene.objects()[id].name.substr(0, 40));
            children(scene.objects()[id].parent).push_back(id);
        }
        plan(options.times);
    }

    void write() {
        std::vector<std::tuple<double, std::size_t, std::uint32_t>> steps;
        for (std::size_t i = 0; i < schedules_.size(); ++i) {
            const Schedule& schedule = schedules_[i];
            if (schedule.objects.empty()) continue;
            for (std::uint32_t k = 0; k < schedule.sampling.count; ++k) steps.emplace_back(schedule.times[k], i, k);
            total_ += std::int64_t(schedule.objects.size() * schedule.times.size());
        }
        std::ranges::sort(steps);
        for (const auto& [time, schedule, index] : steps) write_step(schedules_[schedule], index);
        write_tree();
    }

private:
    std::vector<ObjectId>& children(ObjectId parent) { return children_[parent + 1]; }

    void plan(const std::vector<double>& wanted_times) {
        schedules_.push_back({{}, {wanted_times.empty() ? 0 : wanted_times.front()}});
        const Array<double> wanted(wanted_times);
        std::map<std::vector<double>, std::uint32_t> known{{{}, 0}};
        if (wanted.empty()) known[schedules_[0].times.copy()] = 0;
        // Objects mostly have the very lists of their neighbours.
        std::array<std::pair<Array<double>, std::uint32_t>, 2> latest;
        const auto schedule_at = [&](const Array<double>& times, auto& last) {
            if (times != last.first) {
                last = {times, known.try_emplace(times.copy(), schedules_.size()).first->second};
                if (last.second == schedules_.size()) schedules_.push_back({archive_.add_sampling(times), times});
            }
            return last.second;
        };
        for (ObjectId id = 0; id < ObjectId(scene_.objects().size()); ++id) {
            const Array<double> times = scene_.sample_times(id);
            const std::uint32_t schedule = schedule_at(times.empty() || wanted.empty() ? times : wanted, latest[0]);
            schedules_[schedule].objects.push_back(id);
            const Array<double> own = wanted.empty() ? scene_.authored(id, 0).times : Array<double>();
            const bool is_still = scene_.objects()[id].change == Change::none;
            data_schedules_.push_back(!own.empty() ? schedule_at(own, latest[1]) : is_still ? 0 : schedule);
        }
    }

    /// Encodes blocks on all threads, a few ahead of the one that is being stored, and stores them in order.
    void write_step(const Schedule& schedule, std::uint32_t index) {
        std::span<const ObjectId> rest = schedule.objects;
        const std::size_t block_size = std::clamp<std::size_t>(rest.size() / 256, 1, 64);
        const auto next = [&](tbb::flow_control& flow) {
            if (rest.empty()) flow.stop();
            Block block{rest.first(std::min(block_size, rest.size()))};
            rest = rest.subspan(block.objects.size());
            return block;
        };
        const auto encode = [&](Block block) {
            for (const ObjectId id : block.objects) {
                const Schedule& own = schedules_[data_schedules_[id]];
                if (index == 0)
                    writers_[id] =
                        std::make_unique<ObjectWriter>(scene_, id, schedule.sampling, Clock{own.sampling, own.times});
                writers_[id]->sample(index, schedule.times[index], encoder_, block.pending);
            }
            return block;
        };
        const auto store = [&](const Block& block) { store_block(block, index + 1 == schedule.sampling.count); };
        tbb::parallel_pipeline(std::size_t(std::min(3 * tbb::this_task_arena::max_concurrency(), 32)),
                               tbb::make_filter<void, Block>(tbb::filter_mode::serial_in_order, next) &
                                   tbb::make_filter<Block, Block>(tbb::filter_mode::parallel, encode) &
                                   tbb::make_filter<Block, void>(tbb::filter_mode::serial_in_order, store));
    }

    void store_block(const Block& block, bool is_last_time) {
        for (const Pending& pending : block.pending) {
            pending.track->add(archive_.file(), pending.sample, pending.index, pending.sampling);
        }
        if (is_last_time) {
            for (const ObjectId id : block.objects) {
                written_[id] = writers_[id]->finish(archive_, children(id));
                writers_[id].reset();
            }
        }
        done_ += std::int64_t(block.objects.size());
        reporter_.progress(task_, done_, total_);
    }

    /// Children come after their parents, so going backwards meets them first.
    void write_tree() {
        std::vector<Written> objects(written_.size());
        const auto with_children_of = [&](ObjectId parent, std::vector<Written> list) {
            for (const ObjectId child : children(parent)) list.push_back(std::move(objects[child]));
            return list;
        };
        for (auto id = ObjectId(objects.size()) - 1; id >= 0; --id) {
            const Object& object = scene_.objects()[id];
            objects[id] = archive_.add_object(object.name, *written_[id].metadata, written_[id].compound,
                                              with_children_of(id, std::move(written_[id].face_sets)));
        }
        archive_.commit(with_children_of(no_object, {}));
    }

    const Scene& scene_;
    ArchiveWriter archive_;
    Encoder encoder_;
    Reporter& reporter_;
    std::string task_;
    std::int64_t done_ = 0;
    std::int64_t total_ = 0;
    /// The first is for objects that never change. Some have no objects, and only lend their times.
    std::vector<Schedule> schedules_;
    /// For each object, the schedule that has the times of its matrix, lens or shape.
    std::vector<std::uint32_t> data_schedules_;
    std::vector<std::unique_ptr<ObjectWriter>> writers_;
    std::vector<WrittenProperties> written_;
    std::vector<std::vector<ObjectId>> children_;
};

}  // namespace
}  // namespace alembic

void write_alembic(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options,
                   Reporter& reporter) {
    alembic::SceneWriter(scene, path, options, reporter).write();
}

}  // namespace welter
