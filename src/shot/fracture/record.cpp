#include "shot/fracture/record.h"

#include <fmt/format.h>

#include "scene/slot_cache.h"
#include "shot/inputs/key.h"
#include "shot/layers/locks.h"
#include "shot/values/quantities.h"
#include "solvers/fracture/likeness.h"
#include "store/encoding.h"
#include "store/reach.h"
#include "store/sampled_scene.h"
#include "store/take.h"

namespace welter::quarry {
namespace {

using fracture::Snapshot;

Hash record_key(const std::string& layer) { return key_of("fracture record", layer); }

std::vector<Snapshot> read_film(const Chunks& chunks, const Spell& spell) {
    Decoder in(chunks, spell.film);
    std::ignore = in.get_events();
    std::vector<Snapshot> all;
    while (in.remaining() > 0) all.push_back(Snapshot::get(in, all.empty() ? Snapshot{} : all.back()));
    return all;
}

class FilmScene : public SampledScene {
public:
    FilmScene(const fracture::Rock& rock, ChunksPtr chunks, std::vector<Spell> spells, const FrameRate& rate)
        : chunks_(std::move(chunks)),
          spells_(std::move(spells)),
          center_(rock.rind.center),
          likeness_(rock, read_film(*chunks_, spells_.back()).back()) {
        std::vector<double> times;
        for (std::size_t spell = 0; spell < spells_.size(); ++spell) {
            for (std::size_t i = 0; i < spells_[spell].frames.size(); ++i) {
                times.push_back(rate.time_of(spells_[spell].frames[i]));
                places_.emplace_back(spell, i);
            }
        }
        times_ = std::move(times);
    }

    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override { return id == 0 ? Array<double>() : times_; }
    [[nodiscard]] std::vector<Event> events() const override {
        std::vector<Event> all;
        for (const Spell& spell : spells_)
            std::ranges::move(Decoder(*chunks_, spell.film).get_events(), std::back_inserter(all));
        return all;
    }

private:
    [[nodiscard]] std::shared_ptr<const Sample> sample(ObjectId id, std::size_t index) const override {
        if (id == 0) return std::make_shared<Sample>(Affine::translation(center_));
        const std::size_t spell = places_[index].first;
        const auto film = films_.get(spell, [&] { return read_film(*chunks_, spells_[spell]); });
        return std::make_shared<Sample>(likeness_.mesh(film->at(places_[index].second)));
    }

    ChunksPtr chunks_;
    std::vector<Spell> spells_;
    Vec3d center_;
    fracture::Likeness likeness_;
    std::vector<Object> objects_{{"surface"}, {"surface", 0, ObjectKind::mesh, Change::values}};
    Array<double> times_;
    /// For each time, its spell and its place in that.
    std::vector<std::pair<std::size_t, std::size_t>> places_;
    SlotCache<std::vector<Snapshot>, 1> films_;
};

Record read_record(const Take& take, const std::string& layer, const FrameRate& rate) {
    std::ignore = take.find_layer(layer);
    const std::vector<Memo>& memos = take.manifest().memos;
    const auto memo = std::ranges::find(memos, record_key(layer), &Memo::key);
    if (memo == memos.end())
        throw InputError(take.place(), fmt::format("has a layer {} of another kind; lock to a later take", layer));
    ByteReader in(memo->note, take.place());
    Record record{in.get<FrameRate>(), in.get<Hash>(), in.get<Hash>(), memo->chunk,
                  get_each(in, [&] { return Spell::get(in); })};
    if (record.rate.fps() != rate.fps())
        throw InputError(take.place(),
                         fmt::format("is at {:g} fps, and the shot at {:g}; set fps back, or remove the lock",
                                     record.rate.fps(), rate.fps()));
    if (!is_whole(*take.chunks(), *memo) ||
        !std::ranges::all_of(record.spells, [&](const Spell& spell) { return spell.is_whole(*take.chunks()); }))
        throw InputError(take.place(),
                         "is damaged; restore the store from a copy, or mend it by running the shot once without the "
                         "lock, as it was for that take");
    return record;
}

void cut_to(const Value& frames, Record& record, Reporter& reporter) {
    const FrameRange asked = read_frame_range(frames),
                     all{int(record.spells.front().frames.front()), record.spells.back().last_frame()};
    if (asked.first > all.last || asked.last < all.first)
        frames.reject(fmt::format("choose among the frames of that take, which are {} to {}", all.first, all.last));
    const auto last = std::ranges::lower_bound(record.spells, std::min(asked.last, all.last), {}, &Spell::last_frame);
    if (last->last_frame() > asked.last || asked.first > all.first)
        reporter.note(fmt::format("{}: the lock holds frames {} to {}, from the solid's start to a checkpoint",
                                  frames.place().text(), all.first, last->last_frame()));
    if (last + 1 != record.spells.end()) record.scene = {};
    record.spells.erase(last + 1, record.spells.end());
}

}  // namespace

bool Spell::is_whole(const Chunks& chunks) const { return chunks.has(film) && (state == Hash{} || chunks.has(state)); }

void Spell::keep(TakeWriter& take) const {
    for (const Hash& chunk : {film, state}) {
        if (chunk != Hash{}) take.put_memo({key_of("fracture chunk", chunk), MemoForm::bytes, chunk});
    }
}

void Spell::put(ByteWriter& out) const {
    out.put_list(frames);
    out.put(std::array{film, state});
    out.put(figures);
}

Spell Spell::get(ByteReader& in) { return {in.get_list<double>(), in.get<Hash>(), in.get<Hash>(), in.get<Figures>()}; }

Hash write_film(ChunkSink& sink, const std::vector<Event>& events, std::span<const Snapshot> snapshots) {
    return sink.write([&](ChunkSink::Batch& batch) {
        Encoder out(batch);
        out.put_events(events);
        for (std::size_t i = 0; i < snapshots.size(); ++i) snapshots[i].put(out, i > 0 ? snapshots[i - 1] : Snapshot{});
        return out.finish();
    });
}

ScenePtr scene_of(const fracture::Rock& rock, ChunksPtr chunks, std::vector<Spell> spells, const FrameRate& rate) {
    return std::make_shared<FilmScene>(rock, std::move(chunks), std::move(spells), rate);
}

Hash Record::key() const {
    Hash key = key_of("fracture scene", shape_print, rate);
    for (const Spell& spell : spells) key = key_of(key, spell.film, hash_of(std::as_bytes(std::span(spell.frames))));
    return key;
}

void Record::put(const std::string& layer, TakeWriter& take) const {
    ByteWriter out;
    out.put(rate);
    out.put(std::array{shape_print, print});
    put_each(out, spells, [&](const Spell& spell) {
        spell.put(out);
        spell.keep(take);
    });
    take.put_memo({record_key(layer), MemoForm::scene, scene, out.take()});
    take.put_memo({key(), MemoForm::scene, scene});
}

std::optional<Approval> read_approval(const Value& table, LayerGraph& graph) {
    const Value* list = table.find("lock");
    if (list == nullptr || list->items().empty()) return std::nullopt;
    if (list->items().size() > 1) list->reject("give a solid one lock, as it has one history");
    const Value& lock = list->items().front();
    const Take take(graph.past(), read_locked_take(lock, graph.past().store()));
    if (const Value* agents = lock.find("agents")) agents->reject("remove it, as a solid is locked whole");
    Approval approval{take.number(), lock.place(),
                      lock.blamed([&] { return read_record(take, table.key(), graph.settings().rate); })};
    if (const Value* frames = lock.find("frames")) cut_to(*frames, approval.record, graph.reporter());
    return approval;
}

}  // namespace welter::quarry
