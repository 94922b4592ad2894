#pragma once

#include <list>
#include <map>
#include <mutex>
#include <optional>

namespace welter {

/// Keeps the values that were used last, up to a number of bytes. Any thread may call it.
template <class Key, class Value>
class Cache {
public:
    /// The last `fewest` values stay whatever their size.
    Cache(std::size_t bytes, std::size_t fewest) : budget_(bytes), fewest_(fewest) {}

    [[nodiscard]] std::optional<Value> find(const Key& key) {
        const std::scoped_lock lock(mutex_);
        const auto found = index_.find(key);
        if (found == index_.end()) return std::nullopt;
        entries_.splice(entries_.begin(), entries_, found->second);
        return found->second->value;
    }

    /// Returns the value that is kept, which is another if the key had one already.
    Value add(const Key& key, Value value, std::size_t bytes) {
        const std::scoped_lock lock(mutex_);
        if (const auto found = index_.find(key); found != index_.end()) return found->second->value;
        entries_.push_front({key, value, bytes + bytes_per_entry});
        index_.emplace(key, entries_.begin());
        used_ += entries_.front().bytes;
        while (used_ > budget_ && entries_.size() > fewest_) {
            used_ -= entries_.back().bytes;
            index_.erase(entries_.back().key);
            entries_.pop_back();
        }
        return value;
    }

private:
    static constexpr std::size_t bytes_per_entry = 400;
    struct Entry {
        Key key;
        Value value;
        std::size_t bytes;
    };

    std::size_t budget_;
    std::size_t fewest_;
    std::size_t used_ = 0;
    std::mutex mutex_;
    std::list<Entry> entries_;
    std::map<Key, typename std::list<Entry>::iterator> index_;
};

}  // namespace welter
