#pragma once

#include "shot/layers/graph.h"
#include "solvers/crowd/settings.h"

namespace welter {

/// The skeletons of a crowd layer's `animation`.
class AnimatedCrowd {
public:
    /// Throws InputError if the layer's `assets`, or else its `asset`, fit none.
    AnimatedCrowd(const Value& layer, const FrameRange& frames, LayerGraph& graph);

    /// For each skeleton, a table that is called as its agent is and gives its asset.
    [[nodiscard]] const std::vector<Value>& placements() const { return placements_; }

    /// As `take_motion`, for the skeleton that is called as the agent is.
    /// Throws InputError, naming the joints, if the skeleton is not that of the agent's asset.
    void animate(AgentSettings& agent) const;

private:
    struct Pattern;

    void find_skeletons(ObjectId id, std::span<Pattern> patterns,
                        std::vector<std::pair<ObjectId, const Value*>>& found) const;
    [[nodiscard]] std::vector<ObjectId> transforms_under(ObjectId top) const;
    [[nodiscard]] std::vector<ObjectId> paired_joints(ObjectId top, const Asset& asset) const;

    Value source_;
    ScenePtr scene_;
    FrameRate rate_;
    int first_frame_;
    /// Poses in each frame.
    int density_;
    std::vector<std::vector<ObjectId>> children_;
    std::map<std::string, ObjectId> tops_;
    std::vector<Value> placements_;
};

}  // namespace welter
