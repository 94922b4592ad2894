#include <tbb/parallel_for.h>

#include "formats/usd/plan.h"
#include "formats/usd/shapes_out.h"
#include "formats/usd/usd.h"

namespace welter {
namespace usd {
namespace {

/// Its items are the plan's prims, and then its instances.
class StageWriter {
public:
    StageWriter(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options, Reporter& reporter)
        : scene_(scene),
          options_(options),
          reporter_(reporter),
          task_("writing " + path.filename().string()),
          helper_(path, reporter),
          draft_(helper_.draft()),
          plan_(scene, options, reporter) {}

    void write() {
        helper_.ask("export.begin", tree(), reporter_);
        // The items that are sampled at the same times.
        std::map<std::vector<double>, std::vector<int>> schedules;
        for (int item = 0; item < std::ssize(plan_.prims) + std::ssize(plan_.instances); ++item) {
            const Array<double>& times = is_prim(item) ? plan_.prims[item].times : instance(item).times;
            schedules[times.copy()].push_back(item);
            total_ += std::max<std::int64_t>(std::ssize(times), 1);
        }
        send(schedules[{}], std::nullopt);
        std::multimap<double, const std::vector<int>*> steps;
        for (const auto& [times, items] : schedules) {
            for (const double time : times) steps.emplace(time, &items);
        }
        for (const auto& [time, items] : steps) send(*items, time);
        helper_.ask("export.finish", {}, reporter_);
        reporter_.progress(task_, total_, total_);
        helper_.commit();
    }

private:
    [[nodiscard]] bool is_prim(int item) const { return item < std::ssize(plan_.prims); }
    [[nodiscard]] const Plan::Instance& instance(int item) const { return plan_.instances[item - plan_.prims.size()]; }

    /// Rounded, so that a whole frame is a whole number.
    [[nodiscard]] double code_of(double time) const {
        const double frame = options_.rate.frame_of(time), whole = std::round(frame);
        const bool is_whole = std::abs(options_.rate.time_of(frame - whole)) < time_tolerance / 2;
        return (is_whole ? whole : std::round(frame * 1e6) / 1e6) + 0.0;
    }

    [[nodiscard]] Message tree() const {
        Message tree;
        tree["draft"] = draft_.string();
        tree["creator"] = "welter " WELTER_VERSION;
        tree["unit"] = options_.unit;
        tree["up"] = options_.up == UpAxis::z ? "z" : "y";
        tree["rate"] = options_.rate.fps();
        tree["range"] = plan_.end ? Message(std::array{code_of(plan_.start), code_of(*plan_.end)}) : Message();
        tree["objects"] = tree["figures"] = tree["outfits"] = Message::array();
        for (const Plan::Prim& prim : plan_.prims) {
            Message& entry = tree["objects"].emplace_back();
            entry["name"] = prim.name;
            entry["parent"] = prim.parent;
            entry["kind"] = prim.id == no_object ? ObjectKind::transform : scene_.objects()[prim.id].kind;
            Message& switches = entry["switches"] = Message::array();
            for (const auto& [time, is_shown] : prim.switches) switches.push_back(std::pair(code_of(time), is_shown));
        }
        for (const Plan::Instance& each : plan_.instances) {
            tree["figures"].push_back(std::tuple(each.prim, each.prototype, each.size));
            if (each.prototype < std::ssize(tree["outfits"])) continue;
            std::vector<std::string> names;
            names.reserve(each.figure.meshes.size());
            for (const ObjectId id : each.figure.meshes) names.push_back(scene_.objects()[id].name);
            tree["outfits"].push_back(plan_.prototypes[each.prototype].message(names));
        }
        return tree;
    }

    [[nodiscard]] Message sample(int item, double time) const {
        if (!is_prim(item)) {
            return plan_.prototypes[instance(item).prototype].sample(instance(item).figure.pose(scene_, time));
        }
        const Plan::Prim& prim = plan_.prims[item];
        if (prim.id == no_object) return usd::message_of(Affine::scaling(prim.scale));
        return sample_of(scene_, prim.id, time, prim.scale, options_);
    }

    /// With no time, these are their only samples.
    void send(std::span<const int> items, std::optional<double> time) {
        const std::size_t batch_size = std::clamp<std::size_t>(items.size() / 8, 1, 128);
        for (std::size_t first = 0; first < items.size(); first += batch_size) {
            const std::span<const int> batch = items.subspan(first, std::min(batch_size, items.size() - first));
            Message::array_t samples(batch.size());
            tbb::parallel_for(std::size_t(0), batch.size(),
                              [&](std::size_t i) { samples[i] = sample(batch[i], time.value_or(plan_.start)); });
            Message request;
            request["items"] = std::vector(batch.begin(), batch.end());
            request["samples"] = std::move(samples);
            request["code"] = time ? Message(code_of(*time)) : Message();
            helper_.ask("export.samples", std::move(request), reporter_);
            done_ += std::ssize(batch);
            reporter_.progress(task_, done_, total_);
        }
    }

    const Scene& scene_;
    const WriteOptions& options_;
    Reporter& reporter_;
    std::string task_;
    Helper helper_;
    std::filesystem::path draft_;
    Plan plan_;
    std::int64_t done_ = 0;
    std::int64_t total_ = 0;
};

}  // namespace
}  // namespace usd

void write_usd(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options, Reporter& reporter) {
    usd::StageWriter(scene, path, options, reporter).write();
}

}  // namespace welter
