#include "store/store_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <thread>

namespace welter {
namespace {

int open_lock(const Store& store, int flags) {
    return open((store.folder() / "lock").c_str(), flags | O_CLOEXEC, 0666);
}

}  // namespace

StoreLock::StoreLock(const Store& store, Use use)
    : descriptor_(open_lock(store, use == Use::write ? O_RDONLY | O_CREAT : O_RDONLY)) {
    // Where there are no locks, no garbage can be collected either.
    while (descriptor_ >= 0 && flock(descriptor_, LOCK_SH) != 0 && errno == EINTR) continue;
}

StoreLock::StoreLock(const Store& store, std::chrono::milliseconds patience)
    : descriptor_(open_lock(store, O_RDWR | O_CREAT)) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (descriptor_ < 0 || flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
        const int error = errno;
        if (error == EWOULDBLOCK && std::chrono::steady_clock::now() < deadline) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            continue;
        }
        if (descriptor_ >= 0) close(descriptor_);
        const std::string name = store.folder();
        if (error != EWOULDBLOCK) throw std::system_error(error, std::generic_category(), name + ": cannot be locked");
        throw std::runtime_error(name + ": is in use by a run or a reader; try again when that has ended");
    }
}

StoreLock::~StoreLock() {
    if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace welter
