#include "shot/fracture/record.h"

#include "scene/slot_cache.h"
#include "shot/inputs/key.h"
#include "solvers/fracture/likeness.h"
#include "store/encoding.h"
#include "store/sampled_scene.h"

namespace welter::fracture_layer {
namespace {

using fracture::Snapshot;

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

}  // namespace

bool Spell::is_whole(const Chunks& chunks) const {
    return chunks.still_has(film) && (state == Hash{} || chunks.still_has(state));
}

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

}  // namespace welter::fracture_layer
