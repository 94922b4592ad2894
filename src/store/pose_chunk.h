#pragma once

#include "core/bytes.h"
#include "scene/puppet.h"

namespace welter {

/// One agent's samples in one block, all of one length so that each is found at once and they compress well.
///
/// A sample is its origin, its clip's time and then its joints. If any has parts or loose bodies, all begin instead
/// with a time of minus infinity, go on with counted lists, and are filled up with zeros.
class PoseChunk {
public:
    void append(const PuppetPose& pose);

    [[nodiscard]] const Bytes& bytes() const { return bytes_; }
    /// The length of a sample.
    [[nodiscard]] std::size_t stride() const { return stride_; }

private:
    Bytes bytes_;
    std::size_t stride_ = 0;
    bool is_counted_ = false;
};

/// One of the `count` samples of such a chunk.
[[nodiscard]] PuppetPose pose_in(std::span<const std::byte> chunk, std::size_t sample, std::size_t count);

}  // namespace welter
