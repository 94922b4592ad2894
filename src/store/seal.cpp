#include "store/seal.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>

namespace welter {
namespace {

/// In whole microseconds, which more file systems keep, and never zero, which those that keep none would give.
long nanoseconds_of(const Hash& index) { return long(1 + index.low % 999'999) * 1000; }

bool touch(const std::filesystem::path& path) { return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0; }

}  // namespace

void seal(const std::filesystem::path& pack, const Hash& index) {
    // The seconds are those of the file system's clock, which may be another machine's.
    struct stat status{};
    if (!touch(pack) || stat(pack.c_str(), &status) != 0) return;
    const std::array<timespec, 2> times{{{0, UTIME_OMIT}, {status.st_ctim.tv_sec - 1, nanoseconds_of(index)}}};
    utimensat(AT_FDCWD, pack.c_str(), times.data(), 0);
}

bool is_sealed(const std::filesystem::path& pack, const Hash& index) {
    struct stat status{};
    return stat(pack.c_str(), &status) == 0 && status.st_mtim.tv_nsec == nanoseconds_of(index) &&
           status.st_ctim.tv_sec - status.st_mtim.tv_sec <= 2;
}

void break_seal(const std::filesystem::path& pack, const Hash& index) {
    if (is_sealed(pack, index)) touch(pack);
}

}  // namespace welter
