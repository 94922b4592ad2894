#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "store/store_lock.h"

namespace welter {

/// Keeps a shot's drafts from `gc`, and from other runs that record a take, for as long as it or its program lives.
/// It locks the folder of the shot's takes, which must exist; over a network, other machines may not see that.
class DraftHold {
public:
    explicit DraftHold(const Store& store) : lock_(store, StoreLock::Use::write), descriptor_(open_takes(store)) {
        while (descriptor_ >= 0 && flock(descriptor_, LOCK_SH) != 0 && errno == EINTR) continue;
    }
    DraftHold(const DraftHold&) = delete;
    DraftHold& operator=(const DraftHold&) = delete;
    ~DraftHold() {
        if (descriptor_ >= 0) close(descriptor_);
    }

    [[nodiscard]] static bool is_on(const Store& store) {
        const int descriptor = open_takes(store);
        if (descriptor < 0) return false;
        const bool is_held = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        close(descriptor);
        return is_held;
    }

private:
    static int open_takes(const Store& store) {
        return open(store.take_folder().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    }

    StoreLock lock_;
    int descriptor_;
};

}  // namespace welter
