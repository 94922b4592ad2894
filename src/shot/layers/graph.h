#pragma once

#include "shot/assets/asset_cache.h"
#include "shot/inputs/feed.h"
#include "shot/layers/layer.h"
#include "shot/source.h"

namespace welter {

/// A source that a layer takes: a file or a take, which has been read, or another layer, which has yet to run.
struct Input {
    Source source;
    /// Null for a file or a take.
    std::shared_ptr<Layer> layer;
    /// The source's view of the file, or of the layer's outline.
    ScenePtr outline;
    /// Null for a layer.
    std::shared_ptr<const Feed> feed;

    /// The key stands for the content, and for how it is picked, placed and timed.
    [[nodiscard]] KeyedScene resolve(LayerRun& run) const;
    /// As `Layer::unsimulated`.
    [[nodiscard]] ScenePtr unsimulated() const;
    /// The layer's surface, placed; the default for a file.
    [[nodiscard]] Surface surface() const;
};

/// The level floor at `height` after a placement, unless that tilts it.
[[nodiscard]] std::optional<double> placed_floor(std::optional<double> height, const Affine& placement);

/// Reads each layer of a shot when it is first named, and so finds the order in which they run.
class LayerGraph {
public:
    /// `layers` is the table [layers].
    LayerGraph(const Value& layers, const ShotSettings& settings, Inputs& inputs, Library library = Library());

    [[nodiscard]] const ShotSettings& settings() const { return settings_; }
    [[nodiscard]] Reporter& reporter() const { return reporter_; }
    [[nodiscard]] const Past& past() const;
    [[nodiscard]] Inputs& inputs() const { return inputs_; }
    [[nodiscard]] AssetCache& assets() { return assets_; }
    /// The frames from the shot's initial state to its last.
    [[nodiscard]] FrameRange frames() const { return {settings_.start_frame, settings_.frames.last}; }
    [[nodiscard]] bool is_within_shot(const FrameRange& other) const {
        return other.first >= frames().first && other.last <= frames().last;
    }
    /// The times that simulating `frames` takes in, with the shot's preroll and samples.
    [[nodiscard]] TimeSpan span_of(const FrameRange& frames) const;

    /// Throws InputError at `where` if there is no such layer, or if it needs the one that is asking.
    std::shared_ptr<Layer> layer(const std::string& name, const Value& where);
    /// For what names a layer that need not run first, or at all: `link` is called by `finish`.
    void link_later(std::function<void()> link) { links_.emplace_back(chain_.back(), std::move(link)); }
    /// Gives the layers that are to run, each after those it needs. The links may read more, which are not among them.
    [[nodiscard]] std::vector<std::shared_ptr<const Layer>> finish();
    /// Reads and checks a source, whose keys the caller has checked, for use during `frames`.
    [[nodiscard]] Input input(const Value& value, const FrameRange& frames);
    /// The same for a source of which only one frame is used.
    [[nodiscard]] Input input_at(const Value& value, int frame);
    /// The same source, for use at any time.
    [[nodiscard]] Input widened(Input input);

private:
    [[nodiscard]] Input open(const Value& value, const TimeSpan& span, const FrameRange& shown);

    Value tables_;
    std::vector<std::string> names_;
    ShotSettings settings_;
    Inputs& inputs_;
    Reporter& reporter_;
    AssetCache assets_;
    /// As `names_`; null until read.
    std::vector<std::shared_ptr<Layer>> layers_;
    /// The layers that are being read, each waiting for the next.
    std::vector<std::string> chain_;
    std::vector<std::shared_ptr<const Layer>> order_;
    /// With the layer that asked for each.
    std::vector<std::pair<std::string, std::function<void()>>> links_;
    /// The layer whose link is being called.
    std::shared_ptr<Layer> linker_;
    /// What each layer of the chain has named.
    std::map<std::string, std::set<std::string>> needs_;
};

/// "army/captain/Neck" as "army" and "captain/Neck".
[[nodiscard]] std::pair<std::string, std::string> split_layer_path(std::string_view text);

}  // namespace welter
