#pragma once

#include "store/encoding.h"
#include "store/history.h"

/// The bytes of a history's chunks, for its writer and its readers.
namespace welter {

struct HistoryRoot {
    Premise premise;
    /// One for each bucket.
    std::vector<Hash> cast;
    std::vector<Chapter> chapters;
    /// For each chapter, one for each bucket.
    std::vector<std::vector<Hash>> pages;
};

[[nodiscard]] Bytes history_root_bytes(const HistoryRoot& root);
[[nodiscard]] HistoryRoot read_history_root(const Chunks& chunks, const Hash& chunk);

/// The passages and events of one bucket.
[[nodiscard]] Pages read_page(const Chunks& chunks, const Hash& chunk);

/// Whether `test` holds for every chunk that a passage names.
template <class Test>
bool all_chunks(const Passage& passage, const Test& test) {
    return test(passage.end) && test(passage.trace) && (passage.poses == Hash{} || test(passage.poses));
}

}  // namespace welter
