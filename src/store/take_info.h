#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/time.h"

namespace welter {

/// Frames in one block. Block n runs from frame 16 n up to frame 16 (n + 1), whatever the shot's range.
inline constexpr int block_frames = 16;

/// The block that a frame, whole or not, lies in.
[[nodiscard]] int block_of(double frame);

/// Seconds, both ends included.
struct TimeSpan {
    double first = 0;
    double last = 0;

    friend bool operator==(const TimeSpan&, const TimeSpan&) = default;
};

/// What a take says of itself.
struct TakeInfo {
    std::string comment;
    /// UTC, such as "2026-03-01T09:30:00Z". Left empty, it is set when writing begins.
    std::string date;
    /// The shot file as it was.
    std::string shot_text;
    /// Each KEY=VALUE that was laid over the shot file.
    std::vector<std::string> overrides;
    FrameRange frames;
    FrameRate rate;
    /// Offsets from each frame at which it is sampled. Frames.
    std::vector<double> sample_offsets{0.0};
    /// False if the run stopped early, so that layers or their later frames are missing.
    bool complete = true;
    /// Whether the run was asked for only some of the shot's layers, or for other frames.
    bool is_partial = false;

    /// From its first frame or sample to its last.
    [[nodiscard]] TimeSpan span() const;
};

/// Each of `frames` plus each offset, increasing and without repeats.
[[nodiscard]] std::vector<double> sample_frames(const FrameRange& frames, const std::vector<double>& offsets);

/// Figures by name, such as "worst_joint_gap", in metres and seconds.
using Quality = std::map<std::string, double>;

struct LayerInfo {
    /// Unlike any other's in the take.
    std::string name;
    /// As in the shot file, such as "crowd".
    std::string kind;
    /// Whether exports and pictures hold it unless told otherwise.
    bool exported = true;
    Quality quality;
    /// Agents, or else meshes and point clouds.
    std::size_t element_count = 0;
};

}  // namespace welter
