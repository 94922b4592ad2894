#pragma once

#include <map>
#include <set>

#include "geometry/region.h"
#include "geometry/tread.h"
#include "shot/check/check.h"
#include "shot/reuse/crew.h"
#include "shot/run.h"
#include "shot/values/keys.h"
#include "store/take_writer.h"

namespace welter {

/// What a layer that has run gives to later ones.
struct LayerOutput {
    ScenePtr scene;
    /// For each part that `Layer::follow` was given, what to ride.
    std::map<std::string, Region::Attachment> followed;
    /// Stands for the content of `scene`.
    Hash key;
    /// False if only running would tell, as in a dry run of a layer that is out of date. `scene` is then its outline,
    /// and `followed` may be empty.
    bool is_known = true;
};

/// By layer's name.
using LayerOutputs = std::map<std::string, LayerOutput>;

/// What layers run with.
struct LayerRun {
    const Past& past;
    /// Null in a dry run.
    TakeWriter* take;
    Reporter& reporter;
    LayerOutputs outputs;
    /// Set by a layer whose solver has failed after it recorded frames that are worth keeping.
    bool keep_unfinished = false;
    /// Null unless there are workers to share crowds with.
    Crew* crew = nullptr;
    /// Of `outputs`, by the layer's name and the source's key, so that sources which are alike share one.
    std::map<Hash, ScenePtr> views;
};

/// How a layer meets what collides with it.
struct Surface {
    double friction = 0.6;
    double restitution = 0;
    /// The height of an endless level floor that stands in for its meshes.
    std::optional<double> floor;
};

class LayerGraph;

/// A pass of a shot, read and checked. While the shot is read, later layers tell it what they need of it.
class Layer {
public:
    virtual ~Layer() = default;

    /// The objects that running will give; of a simulated layer, only their names and kinds.
    [[nodiscard]] virtual ScenePtr outline() const = 0;
    /// A later layer takes this one as a source.
    virtual void mark_needed() {}
    /// A later layer takes this one at times outside the shot's frames, or on a clock of its own.
    virtual void mark_all_times_needed(LayerGraph& /*graph*/) {}
    /// A later layer's elements start within `bounds` and collide with this one.
    virtual void mark_touched(const Boundsd& /*bounds*/) {}
    /// A later layer rides the object `part`. Throws InputError at `where` if there is no such thing.
    virtual void follow(const std::string& part, const Value& where) = 0;

    /// What is known of the result before running.
    [[nodiscard]] virtual LayerResult plan() const = 0;
    /// Records the layer in the take, and completes `result`. In a dry run it writes nothing, and tells in
    /// `result.reuse` what is out of date.
    [[nodiscard]] virtual LayerOutput run(LayerRun& run, LayerResult& result) const = 0;
    /// Its surface with no physics, whether or not it has run; no scene if it has none.
    [[nodiscard]] virtual ScenePtr unsimulated() const { return nullptr; }
    /// For a crowd, what gives the weight of its agents as they move on their clips; else nothing.
    [[nodiscard]] virtual std::function<std::vector<Tread>(int frame)> treads() const { return {}; }
    /// Looks for what would spoil a run, in a dry one.
    virtual void inspect(LayerRun& /*run*/, Findings& /*findings*/) const {}

    /// For a crowd, what a worker needs to simulate shares of it; else nothing. `run` must outlive it.
    [[nodiscard]] virtual Workshop workshop(LayerRun& /*run*/) const { return {}; }

    LayerInfo info;
    Surface surface;
    /// The layers that must run before it, and those whose settings it reads though they need not.
    std::set<std::string> needs;
    std::set<std::string> links;
};

/// The keys that layers of every kind take, and that the graph reads.
[[nodiscard]] const Keys& common_layer_keys();

/// `surface` with the `friction` and `restitution` that a table gives.
[[nodiscard]] Surface read_surface(const Value& table, Surface surface);

/// The one topmost object that fits `part`, or if that is empty the only mesh. Throws InputError at `where` otherwise.
[[nodiscard]] ObjectId find_object(const ScenePtr& scene, const std::string& part, const Value& where);

/// The readers of each kind, which ask `graph` for the layers that theirs names.
[[nodiscard]] std::shared_ptr<Layer> read_import_layer(const Value& table, LayerGraph& graph);
[[nodiscard]] std::shared_ptr<Layer> read_crowd_layer(const Value& table, LayerGraph& graph);
[[nodiscard]] std::shared_ptr<Layer> read_strip_layer(const Value& table, LayerGraph& graph);
[[nodiscard]] std::shared_ptr<Layer> read_flesh_layer(const Value& table, LayerGraph& graph);
[[nodiscard]] std::shared_ptr<Layer> read_suckers_layer(const Value& table, LayerGraph& graph);
[[nodiscard]] std::shared_ptr<Layer> read_fracture_layer(const Value& table, LayerGraph& graph);
[[nodiscard]] std::shared_ptr<Layer> read_liquid_layer(const Value& table, LayerGraph& graph);

}  // namespace welter
