#pragma once

#include <fmt/format.h>

#include "shot/inputs/key.h"
#include "shot/layers/graph.h"
#include "shot/values/quantities.h"
#include "store/encoding.h"
#include "store/scene_layer.h"
#include "store/take.h"

/// The history of a layer that is one element, as a solid or a liquid is: spells from one checkpoint to the next, each
/// known by the checkpoint that it starts from and by all that acts on it.
///
/// A kind's `Spell` has `kind` and `noun` for keys and messages, and `first_frame`, `last_frame`, `has_checkpoint`,
/// `is_whole`, `keep`, `put`, `get` and `print_after`.
namespace welter {

/// From a frame to the next checkpoint, which lies at a multiple of 8 or at `last_frame`.
[[nodiscard]] FrameRange spell_after(int frame, int last_frame);
/// Counts frames as simulated.
void note_simulated(const FrameRange& frames, Reuse& reuse);
/// The only lock of a layer's table, and its take. Nothing if it has none.
[[nodiscard]] std::optional<std::pair<Value, int>> read_whole_lock(const Value& table, std::string_view noun,
                                                                   LayerGraph& graph);
/// The memo of that key, which a take's layer left. Throws InputError if there is none.
[[nodiscard]] Memo memo_of_layer(const Take& take, const std::string& layer, const Hash& key);
/// Throws InputError unless a locked take has the shot's rate and is whole.
void check_locked(const Take& take, const Memo& memo, const FrameRate& own, const FrameRate& shot,
                  bool are_spells_whole);

template <class Spell>
[[nodiscard]] std::optional<Spell> recall_spell(const Hash& key, const Past& past, Reuse& reuse) {
    const auto found = past.recall(key);
    if (!found) return std::nullopt;
    ByteReader in(found->memo.note, past.chunks()->place());
    Spell spell = Spell::get(in);
    if (!spell.is_whole(*past.chunks())) return std::nullopt;
    if (std::ranges::count(reuse.takes, found->take) == 0)
        reuse.takes.insert(std::ranges::upper_bound(reuse.takes, found->take), found->take);
    return spell;
}

/// So that `recall_spell` finds it in a later run, even if this one is killed.
template <class Spell>
void remember_spell(const Hash& key, const Spell& spell, TakeWriter& take) {
    ByteWriter note;
    spell.put(note);
    spell.keep(take);
    take.put_memo({key, MemoForm::note, {}, note.take()});
    if (take.is_draft_due()) take.save_draft();
}

/// What a take keeps of the layer, for later ones to lock to.
template <class Spell>
struct Chronicle {
    FrameRate rate;
    /// They stand for what a checkpoint has no meaning without; and for that and the other settings that never change.
    Hash shape_print;
    Hash print;
    /// The root of a scene layer with all its spells.
    Hash scene;
    std::vector<Spell> spells;

    /// Stands for the scene.
    [[nodiscard]] Hash key() const {
        Hash key = key_of(std::string(Spell::kind) + " scene", shape_print, rate);
        for (const Spell& spell : spells) key = spell.print_after(key);
        return key;
    }

    /// Has the take keep all its chunks too.
    void put(const std::string& layer, TakeWriter& take) const {
        ByteWriter out;
        out.put(rate);
        out.put(std::array{shape_print, print});
        put_each(out, spells, [&](const Spell& spell) {
            spell.put(out);
            spell.keep(take);
        });
        take.put_memo({key_in_take(layer), MemoForm::scene, scene, out.take()});
        take.put_memo({key(), MemoForm::scene, scene});
    }

    /// Throws InputError if the take lacks the layer, has another rate or is damaged.
    [[nodiscard]] static Chronicle read(const Take& take, const std::string& layer, const FrameRate& shot_rate) {
        const Memo memo = memo_of_layer(take, layer, key_in_take(layer));
        ByteReader in(memo.note, take.place());
        Chronicle own{in.get<FrameRate>(), in.get<Hash>(), in.get<Hash>(), memo.chunk,
                      get_each(in, [&] { return Spell::get(in); })};
        check_locked(take, memo, own.rate, shot_rate, std::ranges::all_of(own.spells, [&](const Spell& spell) {
                         return spell.is_whole(*take.chunks());
                     }));
        return own;
    }

    /// Drops the spells after a lock's `frames`. If it drops any, `scene` is zero.
    void cut_to(const Value& frames, Reporter& reporter) {
        const FrameRange asked = read_frame_range(frames),
                         all{spells.front().first_frame(), spells.back().last_frame()};
        if (asked.first > all.last || asked.last < all.first)
            frames.reject(fmt::format("choose among the frames of that take, which are {} to {}", all.first, all.last));
        const auto last = std::ranges::lower_bound(spells, std::min(asked.last, all.last), {}, &Spell::last_frame);
        if (last->last_frame() > asked.last || asked.first > all.first)
            reporter.note(fmt::format("{}: the lock holds frames {} to {}, from the {}'s start to a checkpoint",
                                      frames.place().text(), all.first, last->last_frame(), Spell::noun));
        if (last + 1 != spells.end()) scene = {};
        spells.erase(last + 1, spells.end());
    }

private:
    [[nodiscard]] static Hash key_in_take(const std::string& layer) {
        return key_of(std::string(Spell::kind) + " record", layer);
    }
};

/// A layer's lock, and the part of its take's chronicle that it holds.
template <class Spell>
struct Approval {
    int take = 0;
    Place place;
    Chronicle<Spell> chronicle;

    [[nodiscard]] bool reaches(int frame) const { return chronicle.spells.back().last_frame() >= frame; }

    /// Tells the take and the result of the lock. Throws InputError if the layer cannot go on from it to `last_frame`.
    void apply(const std::string& layer, int last_frame, LayerRun& run, LayerResult& result) const {
        result.locked_agents = 1;
        result.reuse.takes = {take};
        if (run.take != nullptr) run.take->add_locked_take(take);
        if (!reaches(last_frame) && !chronicle.spells.back().has_checkpoint())
            throw InputError(place,
                             fmt::format("take {} has no checkpoint of {} at its end; lock fewer frames", take, layer));
    }
    /// `what` lists the settings that a `shape_print` stands for.
    [[noreturn]] void refuse_shape(const std::string& layer, std::string_view what) const {
        throw InputError(place,
                         fmt::format("{} has another {} than in take {}, and cannot carry on from that; set them "
                                     "back, lock all the frames of the shot, or remove the lock",
                                     layer, what, take));
    }
    void warn_of_changes(const std::string& layer, Reporter& reporter) const {
        reporter.warn(fmt::format("{}: {} is locked to take {}, so the changes to it have no effect on those frames",
                                  place.text(), layer, take));
    }

    /// Nothing if the table has no lock. Throws InputError if the take is missing or damaged, or lacks the layer.
    [[nodiscard]] static std::optional<Approval> read(const Value& table, LayerGraph& graph) {
        const auto found = read_whole_lock(table, Spell::noun, graph);
        if (!found) return std::nullopt;
        const Value& lock = found->first;
        const Take take(graph.past(), found->second);
        Approval approval{take.number(), lock.place(), lock.blamed([&] {
                              return Chronicle<Spell>::read(take, table.key(), graph.settings().rate);
                          })};
        if (const Value* frames = lock.find("frames")) approval.chronicle.cut_to(*frames, graph.reporter());
        return approval;
    }
};

/// The frames of such a layer.
struct Tenure {
    /// `own` are those that the layer asks for.
    Tenure(const FrameRange& own, const ShotSettings& shot);

    /// Records a layer's chronicle, unless the run is dry, and gives its scene. Then throws `failure` if that is set.
    template <class Spell>
    [[nodiscard]] LayerOutput conclude(LayerInfo info, const Chronicle<Spell>& chronicle, const Quality& quality,
                                       const std::exception_ptr& failure, LayerRun& run) const {
        const ScenePtr scene =
            read_scene_layer(run.take != nullptr ? run.take->sink().chunks() : run.past.chunks(), chronicle.scene);
        if (run.take != nullptr) {
            info.quality = quality;
            put_layer(info, chronicle.scene, *scene, run);
            chronicle.put(info.name, *run.take);
        }
        run.keep_unfinished = failure != nullptr;
        if (failure) std::rethrow_exception(failure);
        return {scene, {}, chronicle.scene};
    }

    FrameRange recorded;
    /// With those that the last frame's samples need.
    int last_frame = 0;
    FrameRate rate;
    /// The times that the take records.
    TimeSpan span;

private:
    /// Puts the layer into the take with only the times that it records, from a scene layer that may have more.
    void put_layer(LayerInfo info, const Hash& root, const Scene& scene, LayerRun& run) const;
};

}  // namespace welter
