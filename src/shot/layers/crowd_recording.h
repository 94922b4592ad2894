#pragma once

#include "shot/layers/layer.h"

namespace welter {

/// A joint of an agent that a later layer rides.
struct FollowedJoint {
    std::size_t agent = 0;
    /// Of the model; or -1 for the one that `body` drives.
    int joint = -1;
    std::size_t body = 0;
};

/// Streams a crowd into a take as it advances. The crowd and its settings must outlive it.
class CrowdRecording {
public:
    /// `samples` are the frames to record, increasing.
    CrowdRecording(const Crowd& crowd, const CrowdSettings& settings, std::vector<double> samples,
                   std::map<std::string, FollowedJoint> followed, std::unique_ptr<PuppetRecorder> recorder);

    /// The frame that the crowd must reach.
    [[nodiscard]] int last_frame() const { return int(std::ceil(samples_.back())); }
    [[nodiscard]] bool empty() const { return times_.empty(); }

    /// Records all that falls due by the crowd's frame.
    void add_frame();
    /// Puts the samples so far, at least one, into the take.
    LayerOutput finish();

private:
    [[nodiscard]] Affine transform_of(const FollowedJoint& followed, double frames_ago) const;

    const Crowd& crowd_;
    const CrowdSettings& settings_;
    std::vector<double> samples_;
    std::map<std::string, FollowedJoint> followed_;
    std::unique_ptr<PuppetRecorder> recorder_;
    /// Of the samples recorded so far.
    std::vector<double> times_;
    std::map<std::string, std::vector<Affine>> tracks_;
};

}  // namespace welter
