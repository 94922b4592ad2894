#include "store/take_info.h"

#include <algorithm>
#include <cmath>

namespace welter {

int block_of(double frame) { return int(std::clamp(std::floor(frame / block_frames), -1e9, 1e9)); }

TimeSpan TakeInfo::span() const {
    const auto [earliest, latest] = std::ranges::minmax(sample_offsets);
    return {rate.time_of(frames.first + std::min(earliest, 0.0)), rate.time_of(frames.last + std::max(latest, 0.0))};
}

std::vector<double> sample_frames(const FrameRange& frames, const std::vector<double>& offsets) {
    std::vector<double> samples;
    for (int i = 0; i < frames.count(); ++i) {
        for (const double offset : offsets) samples.push_back(frames.first + i + offset);
    }
    std::ranges::sort(samples);
    samples.erase(std::ranges::unique(samples).begin(), samples.end());
    return samples;
}

}  // namespace welter
