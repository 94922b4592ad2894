#pragma once

#include "core/bytes.h"
#include "core/hash.h"
#include "shot/run.h"

namespace welter::farm {

/// What a worker is to do. Paths are from the folder in which the farm was started, where workers run too.
struct Job {
    std::filesystem::path shot;
    ShotOverrides overrides;
    std::string layer;
    /// For a share of a crowd.
    Hash order;
    /// For the take that a failing solver leaves.
    std::string comment;
};

/// What came of a job.
struct Outcome {
    enum class Status : std::uint32_t { done, bad_input, failed };

    Status status = Status::done;
    std::string error;
    std::vector<std::string> warnings;
    /// For a share of a crowd.
    Hash answer;
    /// For a layer.
    Reuse reuse;
    double seconds = 0;
};

[[nodiscard]] Bytes bytes_of(const Job& job);
[[nodiscard]] Bytes bytes_of(const Outcome& outcome);
/// Throws InputError if another version of welter wrote it.
[[nodiscard]] Job read_job(std::span<const std::byte> bytes);
[[nodiscard]] Outcome read_outcome(std::span<const std::byte> bytes);

}  // namespace welter::farm
