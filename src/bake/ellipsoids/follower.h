#pragma once

#include "bake/ellipsoids/cover.h"

namespace welter::baking::fitting {

/// Keeps ellipsoids on a liquid from frame to frame.
class Follower {
public:
    /// Those of the next frame, which is `seconds` after the last, in order of id.
    const std::vector<Member>& follow(const Target& target, float seconds);

    [[nodiscard]] std::uint64_t id_count() const { return next_id_; }

private:
    std::vector<Member> members_;
    std::uint64_t next_id_ = 0;
    std::size_t frame_ = 0;
};

}  // namespace welter::baking::fitting
