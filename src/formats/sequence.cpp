#include "formats/sequence.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "core/error.h"
#include "core/files.h"
#include "formats/cache.h"
#include "formats/fingerprint.h"

namespace welter {
namespace {

/// Keeps one file's warnings until its turn.
struct Warnings : Reporter {
    std::vector<std::string> messages;
    void warn(const std::string& message) override { messages.push_back(message); }
};

class SequenceScene : public Scene {
public:
    SequenceScene(const NumberedPath& path, const FrameRate& rate, MemberReader read, Reporter& reporter)
        : stem_(path.stem().empty() ? "object" : path.stem()),
          read_(std::move(read)),
          members_(path.members(reporter)) {
        std::vector<double> times;
        times.reserve(members_.size());
        for (const auto& member : members_) times.push_back(rate.time_of(member.frame));
        times_ = std::move(times);
        survey(path, reporter);
    }

    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override {
        const std::size_t hidden = histories_[id].hidden_in.size();
        const bool changes = objects_[id].change != Change::none || objects_[id].attributes_change ||
                             (hidden > 0 && hidden < members_.size());
        return changes ? times_ : Array<double>();
    }
    [[nodiscard]] bool visible(ObjectId id, double time) const override {
        return !std::ranges::binary_search(histories_[id].hidden_in, bracket(times_, time).before);
    }
    [[nodiscard]] Affine local(ObjectId id, double time) const override {
        return objects_[id].kind == ObjectKind::transform ? blended(&Scene::local, id, time) : Affine{};
    }
    [[nodiscard]] Mesh mesh(ObjectId id, double time) const override { return blended(&Scene::mesh, id, time); }
    [[nodiscard]] Points points(ObjectId id, double time) const override {
        return ask(&Scene::points, id, samples_at(id, time).before);
    }
    [[nodiscard]] Curves curves(ObjectId id, double time) const override { return blended(&Scene::curves, id, time); }
    [[nodiscard]] Camera camera(ObjectId id, double time) const override {
        return ask(&Scene::camera, id, samples_at(id, time).before);
    }
    [[nodiscard]] std::vector<Attribute> attributes(ObjectId id) const override {
        return ask(&Scene::attributes_at, id, histories_[id].first_member);
    }
    [[nodiscard]] std::vector<Attribute> attributes_at(ObjectId id, double time) const override {
        if (!objects_[id].attributes_change) return attributes(id);
        return ask(&Scene::attributes_at, id, bracket(times_, time).before);
    }

private:
    struct History {
        std::size_t first_member = 0;
        Fingerprint first;
        std::size_t appearances = 0;
        std::size_t last_member = 0;
        std::vector<std::size_t> hidden_in;
        /// How many files differ from the first in topology, and one of those that has only lost faces.
        std::size_t other_topologies = 0;
        std::optional<std::size_t> lacks_faces_in;
    };
    struct Loaded {
        std::mutex mutex;
        ScenePtr scene;
        /// For each of our objects, the file's.
        std::vector<ObjectId> ids;
    };
    struct Surveyed {
        std::vector<Object> objects;
        std::vector<Fingerprint> fingerprints;
        std::vector<std::string> warnings;
        std::exception_ptr error;
    };

    [[nodiscard]] Surveyed survey_member(std::size_t member) const {
        try {
            Warnings warnings;
            const ScenePtr scene = read_(members_[member].path, warnings);
            Surveyed surveyed{.objects = scene->objects(), .warnings = std::move(warnings.messages)};
            for (ObjectId id = 0; id < ObjectId(surveyed.objects.size()); ++id) {
                surveyed.fingerprints.push_back(fingerprint_of(*scene, id, times_[member]));
            }
            return surveyed;
        } catch (const InputError&) {
            return {.error = std::current_exception()};
        }
    }

    /// Reads a few files at a time and merges them in order, so the first bad one is the one that is reported.
    void survey(const NumberedPath& path, Reporter& reporter) {
        const auto batch_size = std::size_t(std::min(2 * tbb::this_task_arena::max_concurrency(), 16));
        // Files usually have the same faults, so each must have more than all before it to be heard.
        std::size_t most_warnings = 0;
        for (std::size_t first = 0; first < members_.size(); first += batch_size) {
            std::vector<Surveyed> batch(std::min(batch_size, members_.size() - first));
            tbb::parallel_for(std::size_t(0), batch.size(),
                              [&](std::size_t i) { batch[i] = survey_member(first + i); });
            for (std::size_t i = 0; i < batch.size(); ++i) {
                merge(first + i, batch[i]);
                if (batch[i].warnings.size() <= most_warnings) continue;
                most_warnings = batch[i].warnings.size();
                for (const std::string& warning : batch[i].warnings) reporter.warn(warning);
            }
            reporter.progress("checking " + path.pattern().filename().string(), std::int64_t(first + batch.size()),
                              std::int64_t(members_.size()));
        }
        for (std::size_t id = 0; id < objects_.size(); ++id) settle_change(objects_[id], histories_[id]);
        if (!first_empty_.empty() && !objects_.empty()) {
            reporter.warn(first_empty_ + ": has no geometry, so its frame is empty");
        }
    }

    /// Our name for one of a file's objects. Exporters name a lone object after its file or its frame.
    [[nodiscard]] std::string name_of(const std::vector<Object>& objects, std::size_t id, std::size_t member) const {
        if (objects.size() == 1 && !lone_name_.empty()) return lone_name_;
        return objects[id].name == members_[member].path.stem() ? stem_ : objects[id].name;
    }

    void merge(std::size_t member, const Surveyed& file) {
        if (file.error) std::rethrow_exception(file.error);
        if (file.objects.empty() && first_empty_.empty()) first_empty_ = members_[member].path;
        if (file.objects.size() == 1 && objects_.empty()) lone_name_ = name_of(file.objects, 0, member);
        std::vector<ObjectId> ours;
        for (std::size_t i = 0; i < file.objects.size(); ++i) {
            const Object& theirs = file.objects[i];
            const Fingerprint& print = file.fingerprints[i];
            const ObjectId parent = theirs.parent == no_object ? no_object : ours[theirs.parent];
            const auto [entry, is_new] = ids_.try_emplace({parent, name_of(file.objects, i, member)}, objects_.size());
            if (is_new) {
                objects_.push_back({entry->first.second, parent, theirs.kind});
                histories_.push_back({member, print});
            }
            ours.push_back(entry->second);
            Object& object = objects_[entry->second];
            History& history = histories_[entry->second];
            if (object.kind != theirs.kind)
                fail_on_kind(member, history.first_member, object.kind == ObjectKind::points);
            record(member, print, object, history);
        }
    }

    static void record(std::size_t member, const Fingerprint& print, Object& object, History& history) {
        const Fingerprint& first = history.first;
        ++history.appearances;
        history.last_member = member;
        if (!print.visible) history.hidden_in.push_back(member);
        if (print.values != first.values) object.change = std::max(object.change, Change::values);
        if (print.attributes != first.attributes) object.attributes_change = true;
        if (print.topology == first.topology) return;
        object.change = Change::topology;
        ++history.other_topologies;
        if (print.point_count == first.point_count && print.face_count < first.face_count)
            history.lacks_faces_in = member;
    }

    /// Usually one of them is a mesh that was cut before its faces.
    [[noreturn]] void fail_on_kind(std::size_t member, std::size_t earlier, bool blame_earlier) const {
        if (blame_earlier) std::swap(member, earlier);
        throw InputError({members_[member].path},
                         fmt::format("holds another kind of geometry than {}, and may be cut short; export it again",
                                     members_[earlier].path.filename().string()));
    }

    void settle_change(Object& object, const History& history) const {
        if (history.other_topologies == 1 && history.lacks_faces_in && *history.lacks_faces_in + 1 < members_.size()) {
            throw InputError({members_[*history.lacks_faces_in].path},
                             "seems cut short: it lacks faces that every other frame has; copy or export it again");
        }
        const bool comes_and_goes = history.appearances < members_.size();
        if (is_shape(object.kind) && comes_and_goes) object.change = Change::topology;
        if (object.kind == ObjectKind::points && object.change != Change::none) object.change = Change::topology;
    }

    [[nodiscard]] std::shared_ptr<Loaded> loaded(std::size_t member) const {
        // The least cost bounds the number of files that stay open.
        constexpr std::size_t least_cost = 1 << 20;
        std::shared_ptr<Loaded> file = cache_.find(member).value_or(nullptr);
        if (!file) {
            const std::size_t cost = std::max<std::size_t>(InputFile(members_[member].path).size(), least_cost);
            file = cache_.add(member, std::make_shared<Loaded>(), cost);
        }
        const std::scoped_lock lock(file->mutex);
        if (file->scene) return file;
        Reporter silent;
        ScenePtr scene = tbb::this_task_arena::isolate([&] { return read_(members_[member].path, silent); });
        file->ids.assign(objects_.size(), no_object);
        std::vector<ObjectId> ours;
        for (const Object& theirs : scene->objects()) {
            const ObjectId parent = theirs.parent == no_object ? no_object : ours[theirs.parent];
            const auto found = ids_.find({parent, name_of(scene->objects(), ours.size(), member)});
            if (found == ids_.end()) {
                throw InputError({members_[member].path}, "changed while it was in use; run again once it is written");
            }
            file->ids[found->second] = ObjectId(ours.size());
            ours.push_back(found->second);
        }
        file->scene = std::move(scene);
        return file;
    }

    [[nodiscard]] Bracket samples_at(ObjectId id, double time) const {
        if (objects_[id].change == Change::none) return {histories_[id].first_member};
        const Bracket around = bracket(times_, time);
        return objects_[id].change == Change::values ? around : Bracket{around.before};
    }

    template <class Result>
    using Question = Result (Scene::*)(ObjectId, double) const;

    template <class Result>
    [[nodiscard]] Result ask(Question<Result> question, ObjectId id, std::size_t member) const {
        if (member < histories_[id].first_member || member > histories_[id].last_member) return Result{};
        const std::shared_ptr<Loaded> file = loaded(member);
        return file->ids[id] == no_object ? Result{} : (*file->scene.*question)(file->ids[id], times_[member]);
    }

    template <class Result>
    [[nodiscard]] Result blended(Question<Result> question, ObjectId id, double time) const {
        const Bracket at = samples_at(id, time);
        if (at.weight == 0) return ask(question, id, at.before);
        return interpolate(ask(question, id, at.before), ask(question, id, at.after), at.weight);
    }

    std::string stem_;
    MemberReader read_;
    std::vector<NumberedPath::Member> members_;
    Array<double> times_;
    std::vector<Object> objects_;
    std::vector<History> histories_;
    std::map<std::pair<ObjectId, std::string>, ObjectId> ids_;
    std::string lone_name_;
    std::string first_empty_;
    mutable Cache<std::size_t, std::shared_ptr<Loaded>> cache_{std::size_t(64) << 20, 5};
};

}  // namespace

ScenePtr read_sequence(const NumberedPath& path, const FrameRate& rate, MemberReader read, Reporter& reporter) {
    return std::make_shared<SequenceScene>(path, rate, std::move(read), reporter);
}

}  // namespace welter
