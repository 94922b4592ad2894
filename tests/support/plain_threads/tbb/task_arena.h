#pragma once

/// With the plain threads of parallel_for.h, no thread takes up other work while it waits.
namespace tbb {

struct task_arena {  // NOLINT(readability-identifier-naming)
    explicit task_arena(int /*threads*/) {}

    template <class Work>
    auto execute(const Work& work) const {
        return work();
    }
};

namespace this_task_arena {

template <class Work>
auto isolate(const Work& work) {
    return work();
}

}  // namespace this_task_arena
}  // namespace tbb
