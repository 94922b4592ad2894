#pragma once

#include <deque>
#include <map>

#include "store/pack.h"
#include "store/store_lock.h"

namespace welter {

/// The packs that a store had when this was made, with one index of them all. Safe on any thread.
class Shelf {
public:
    /// Holds a reader's lock.
    explicit Shelf(const Store& store);
    /// For a caller that has locked the store.
    Shelf(const Store& store, const StoreLock& held);

    [[nodiscard]] const std::deque<Pack>& packs() const { return packs_; }
    /// A whole message for each pack that cannot be opened.
    [[nodiscard]] const std::map<std::filesystem::path, std::string>& faults() const { return faults_; }
    /// Throws NewerVersionError if that is one of the faults.
    void refuse_if_newer() const;
    /// Looks for damage in the packs that are not sealed, and warns of it. Throws as `refuse_if_newer` does.
    void verify(Reporter& reporter) const;

    /// Whether `test(pack, entry)` holds for any copy of a chunk.
    template <class Test>
    [[nodiscard]] bool any_copy(const Hash& hash, const Test& test) const {
        const std::size_t mask = slots_.size() - 1;
        for (std::size_t i = hash.low & mask; slots_[i].pack != no_pack; i = (i + 1) & mask) {
            const Pack& pack = packs_[slots_[i].pack];
            if (pack.entries()[slots_[i].entry].hash == hash && test(pack, slots_[i].entry)) return true;
        }
        return false;
    }
    /// Whether there is a copy in which no damage has been found.
    [[nodiscard]] bool has(const Hash& hash) const {
        return any_copy(hash, [](const Pack& pack, std::size_t entry) { return !pack.is_damaged(entry); });
    }

private:
    static constexpr std::uint32_t no_pack = ~0U;
    struct Slot {
        std::uint32_t pack = no_pack;
        std::uint32_t entry = 0;
    };
    void open_packs(const Store& store);

    std::optional<StoreLock> lock_;
    std::deque<Pack> packs_;
    std::map<std::filesystem::path, std::string> faults_;
    std::exception_ptr newer_;
    /// A hash table with linear probing, at most half full, in which a chunk has a slot for each copy.
    std::vector<Slot> slots_;
};

}  // namespace welter
