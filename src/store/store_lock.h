#pragma once

#include <chrono>

#include "store/store.h"

namespace welter {

/// Keeps the collection of garbage apart from all other uses of a store, for as long as it lives. It ends with its
/// program, however that ends.
class StoreLock {
public:
    enum class Use { read, write };

    /// Shared with other readers and writers; waits for a collection to end. A writer makes the lock's file if the
    /// store's folder exists.
    StoreLock(const Store& store, Use use);
    /// Shared with nothing. Throws std::runtime_error if the store is still in use after `patience`, or cannot be
    /// locked.
    StoreLock(const Store& store, std::chrono::milliseconds patience);
    StoreLock(const StoreLock&) = delete;
    StoreLock& operator=(const StoreLock&) = delete;
    ~StoreLock();

private:
    int descriptor_ = -1;
};

}  // namespace welter
