#pragma once

#include <stddef.h>
#include <stdint.h>

namespace wlt {

/// Deals out the caller's memory. A copy deals out the same bytes again, so a function that takes an Arena by value
/// gives back on return all that it took.
class Arena {
public:
    Arena() = default;
    Arena(void* memory, size_t size) : next_(static_cast<uint8_t*>(memory)), left_(memory != nullptr ? size : 0) {}

    /// The most that `take<T>(count)` uses.
    template <class T>
    static constexpr uint64_t room(uint64_t count) {
        return count * sizeof(T) + alignment;
    }

    /// Not cleared. Null if there is no room, and then so are all later ones: it is enough to check the last.
    template <class T>
    [[nodiscard]] T* take(uint64_t count) {
        const size_t skip = (alignment - reinterpret_cast<uintptr_t>(next_) % alignment) % alignment;
        if (next_ == nullptr || skip > left_ || count > (left_ - skip) / sizeof(T)) {
            next_ = nullptr;
            return nullptr;
        }
        uint8_t* const taken = next_ + skip;
        next_ = taken + count * sizeof(T);
        left_ -= skip + size_t(count) * sizeof(T);
        return reinterpret_cast<T*>(taken);
    }

private:
    static constexpr size_t alignment = 16;

    uint8_t* next_ = nullptr;
    size_t left_ = 0;
};

/// Stands in for an Arena, to find how large one must be.
struct ArenaSize {
    uint64_t bytes = 0;

    template <class T>
    [[nodiscard]] T* take(uint64_t count) {
        bytes += Arena::room<T>(count);
        return nullptr;
    }
};

}  // namespace wlt
