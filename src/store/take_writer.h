#pragma once

#include <functional>
#include <span>

#include "core/bytes.h"
#include "core/reporter.h"
#include "scene/puppet_scene.h"
#include "store/past.h"

namespace welter {

/// Streams one layer of puppets into a take. It holds one block of frames at a time, and calls the functions that it
/// is given once for each agent, on the threads of the current oneTBB arena.
class PuppetRecorder {
public:
    virtual ~PuppetRecorder() = default;

    /// The pose of every agent at `frame`, which need not be whole and is later than the last.
    virtual void add_sample(double frame, const std::function<PuppetPose(std::size_t agent)>& pose) = 0;
    /// The solver's state at `frame`, which is later than the last: where `starts_block`, and at the end.
    virtual void add_checkpoints(int frame, const std::function<Bytes(std::size_t agent)>& checkpoint) = 0;
    /// Events no earlier than those before, each naming an agent.
    virtual void add_events(std::span<const Event> events) = 0;
    /// Puts the layer into the take, with however many samples it has (at least one), and gives it as a scene that can
    /// be read at once. A layer that is not finished is no part of the take.
    virtual ScenePtr finish(const Quality& quality) = 0;
};

/// Records the next take of a shot, layer by layer. Unless it is committed it leaves nothing but its last draft.
/// Throws InputError if the store cannot be written to or is of a newer version, and std::system_error on a full disk.
class TakeWriter {
public:
    TakeWriter(const Store& store, TakeInfo info, Reporter& reporter);
    /// Stores nothing that `past` has, which need not outlive it.
    TakeWriter(const Past& past, TakeInfo info, Reporter& reporter);
    ~TakeWriter();

    [[nodiscard]] ChunkSink& sink();
    /// With the date set.
    [[nodiscard]] const TakeInfo& info() const;
    /// Adds a layer whose chunks the store has, in place of any of that name.
    void put_layer(LayerInfo layer, const LayerRoot& root);
    /// Adds a memo whose chunks the store has, unless the take has one with that key. Safe on any thread.
    void put_memo(Memo memo);
    /// The root of a scene layer with one camera and the transforms above it.
    void set_camera(const Hash& root);
    /// Says that this take is locked to another of its shot, which then stays as long as this one does.
    void add_locked_take(int take);

    /// Whether enough time has passed for a draft to be worth its cost.
    [[nodiscard]] bool is_draft_due() const;
    /// Lets a later run find all that was put so far, even if this one is killed. The disk is waited for on another
    /// thread, and a failure there is thrown by the next `save_draft` or by `commit`.
    void save_draft();

    /// Records as much of any scene as the take's frames need, at the scene's own rate, with its events.
    /// The result is the recorded layer, and can be read at once.
    ScenePtr add_scene(LayerInfo layer, const Scene& scene);
    /// Begins a layer of puppets. Agents that share a puppet by pointer share its work. The writer must outlive it.
    [[nodiscard]] std::unique_ptr<PuppetRecorder> add_puppets(LayerInfo layer, std::vector<PuppetAgent> agents);
    /// Records the shot's camera: a scene with one camera and the transforms above it.
    void set_camera(const Scene& scene);

    /// Makes the take appear, whole, and gives its number. `complete` is false for a run that stopped early.
    /// Removes this run's draft, and those that its past had.
    int commit(bool complete = true);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace welter
