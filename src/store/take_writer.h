#pragma once

#include "scene/scene.h"
#include "store/past.h"

namespace welter {

/// Records the next take of a shot, layer by layer. Unless it is committed it leaves nothing but its last draft.
/// Throws InputError if the store cannot be written to, and std::system_error on a full disk.
class TakeWriter {
public:
    /// Stores nothing that `past` has, which need not outlive it.
    TakeWriter(const Past& past, TakeInfo info, Reporter& reporter);
    ~TakeWriter();

    [[nodiscard]] ChunkSink& sink();
    /// With the date set.
    [[nodiscard]] const TakeInfo& info() const;
    /// Adds a layer whose chunks the store has, in place of any of that name.
    void put_layer(LayerInfo layer, const LayerRoot& root);
    /// Adds a memo whose chunks the store has, unless the take has one with that key.
    void put_memo(Memo memo);
    /// Records the shot's camera: a scene with one camera and the transforms above it.
    void set_camera(const Scene& scene);
    /// Says that this take is locked to another of its shot, which then stays as long as this one does.
    void add_locked_take(int take);

    /// Whether enough time has passed for a draft to be worth its cost.
    [[nodiscard]] bool is_draft_due() const;
    /// Lets a later run find all that was put so far, even if this one is killed.
    void save_draft();

    /// Makes the take appear, whole, and gives its number. `complete` is false for a run that stopped early.
    /// Removes this run's draft, and those of its past that have no other layers.
    int commit(bool complete = true);
    /// Makes `commit` leave the drafts of its past, which other runs still need.
    void spare_drafts();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace welter
