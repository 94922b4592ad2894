#pragma once

#include "shot/inputs/inputs.h"
#include "shot/layers/agents.h"

namespace welter {

/// Whether what the user typed is NAME@VERSION, or a .toml file that holds an asset and no shot.
[[nodiscard]] bool names_asset(const std::string& input);

/// An asset read outside any shot, as one agent on the origin with no overrides. Nothing is written.
class LoneAgent {
public:
    /// `asset` is a file or NAME@VERSION, as typed. `copies` are those of a release that has no number yet.
    /// Throws InputError at the first fault. `reporter` must outlive it.
    LoneAgent(const std::string& asset, const Library& library, Reporter& reporter,
              const std::map<std::filesystem::path, Copies>& copies = {});

    [[nodiscard]] const Value& name() const { return name_; }
    [[nodiscard]] const AgentSettings& settings() const { return planned_.settings; }
    [[nodiscard]] AssetCache& assets() { return graph_.assets(); }

    /// Reads the clips that it and its parts name but do not play.
    void read_every_clip();
    void check_unchanged() const { inputs_.check_unchanged(); }

private:
    Value name_;
    Inputs inputs_;
    LayerGraph graph_;
    PlannedAgent planned_;
};

}  // namespace welter
