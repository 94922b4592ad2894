#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>

namespace welter {

/// Keeps the last value made for each remainder of a number, so any `count` neighbouring numbers stay at once.
/// Safe on any thread.
template <class T, std::size_t count>
class SlotCache {
public:
    /// The value for `number`, from `make()` if it is not here. One call of `make` runs at a time.
    template <class Make>
    [[nodiscard]] std::shared_ptr<const T> get(std::uint64_t number, const Make& make) const {
        const std::scoped_lock lock(mutex_);
        Slot& slot = slots_[number % count];
        if (!slot.value || slot.number != number) slot = {number, std::make_shared<const T>(make())};
        return slot.value;
    }

private:
    struct Slot {
        std::uint64_t number = 0;
        std::shared_ptr<const T> value;
    };
    mutable std::mutex mutex_;
    mutable std::array<Slot, count> slots_;
};

}  // namespace welter
