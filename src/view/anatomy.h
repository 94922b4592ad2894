#pragma once

#include "store/take.h"
#include "view/packet.h"

namespace welter::view {

/// The joints that a frame holds for an agent: its own and its stand-ins, and then those of each part.
/// Gives where each part's begin, and last their number.
[[nodiscard]] std::vector<std::uint32_t> joint_starts(const PuppetAgent& agent);

/// For each build of agent in a crowd: who has it, and its collision shapes, masses and constraints on those joints.
[[nodiscard]] Json packed_anatomy(const PuppetCrowd& crowd, const History& history, Packet& packet);

}  // namespace welter::view
