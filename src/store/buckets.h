#pragma once

#include <array>
#include <vector>

#include "core/hash.h"

namespace welter {

/// Stands for an agent in the traces of others.
[[nodiscard]] inline std::uint64_t agent_key(std::string_view name) { return hash_of(name).low; }

/// Agents fall into this many buckets by their keys, so that a note on one leaves most lists as they were.
inline constexpr std::size_t bucket_count = 64;

[[nodiscard]] inline std::size_t bucket_of(std::string_view name) { return agent_key(name) % bucket_count; }

template <class T>
using Buckets = std::array<std::vector<T>, bucket_count>;

/// The places in `agents` of those in each bucket, increasing.
template <class Range>
[[nodiscard]] Buckets<std::size_t> into_buckets(const Range& agents) {
    Buckets<std::size_t> buckets;
    for (std::size_t i = 0; i < agents.size(); ++i) buckets[bucket_of(agents[i].name)].push_back(i);
    return buckets;
}

}  // namespace welter
