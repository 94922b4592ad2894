#pragma once

#include <atomic>
#include <future>
#include <vector>

/// Takes oneTBB's place under the thread sanitizer, which cannot see how a library that was built without it orders
/// work.
namespace tbb {

template <class Index, class Work>
void parallel_for(Index first, Index end, const Work& work) {
    constexpr Index most_threads = 4;
    std::atomic<Index> next = first;
    const auto take_turns = [&] {
        // Relaxed, so that the sanitizer takes no item to come after another.
        for (Index i = 0; (i = next.fetch_add(1, std::memory_order_relaxed)) < end;) work(i);
    };
    std::vector<std::future<void>> others;
    for (Index i = 1; i < most_threads && first + i < end; ++i)
        others.push_back(std::async(std::launch::async, take_turns));
    take_turns();
    for (std::future<void>& other : others) other.get();
}

}  // namespace tbb
