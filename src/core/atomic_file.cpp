#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <random>

#include "core/error.h"
#include "core/files.h"

namespace welter {
namespace {

constexpr std::size_t buffer_size = 1 << 20;

[[noreturn]] void fail(const std::filesystem::path& path) {
    throw std::system_error(errno, std::generic_category(), path.string() + ": could not be written");
}

}  // namespace

AtomicFile::AtomicFile(const std::filesystem::path& path) : path_(path) {
    std::error_code ignored;
    if (!path.has_filename() || std::filesystem::is_directory(path, ignored)) {
        throw InputError({path}, "is a folder; name a file to write");
    }
    const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
    std::filesystem::create_directories(folder, ignored);
    std::random_device random;
    hidden_path_ = folder / fmt::format(".welter-{:08x}{:08x}.partial", random(), random());
    // A file with no name vanishes with its process. Network file systems have none, and get a hidden one.
    if (std::filesystem::exists("/proc/self/fd", ignored)) {
        descriptor_ = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    }
    if (descriptor_ < 0) {
        descriptor_ = open(hidden_path_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
        has_hidden_name_ = true;
    }
    if (descriptor_ < 0) {
        throw InputError({path}, fmt::format("cannot be written ({}); choose another place", strerror(errno)));
    }
}

AtomicFile::~AtomicFile() {
    close(descriptor_);
    if (has_hidden_name_) unlink(hidden_path_.c_str());
}

void AtomicFile::write(std::span<const std::byte> bytes) {
    buffer_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (buffer_.size() >= buffer_size) flush();
}

void AtomicFile::overwrite(std::uint64_t offset, std::span<const std::byte> bytes) {
    flush();
    write_at(offset, bytes);
}

std::filesystem::path AtomicFile::path_for_child() const {
    if (has_hidden_name_) return std::filesystem::absolute(hidden_path_);
    return fmt::format("/proc/{}/fd/{}", getpid(), descriptor_);
}

void AtomicFile::commit_as(const std::filesystem::path& path) {
    finish_under_hidden_name();
    if (rename(hidden_path_.c_str(), path.c_str()) != 0) fail(path);
    has_hidden_name_ = false;
}

bool AtomicFile::commit_if_free(const std::filesystem::path& path) {
    finish_under_hidden_name();
    if (link(hidden_path_.c_str(), path.c_str()) == 0) return true;
    if (errno != EEXIST) fail(path);
    return false;
}

void AtomicFile::flush() {
    write_at(flushed_, std::as_bytes(std::span(buffer_)));
    flushed_ += buffer_.size();
    buffer_.clear();
}

void AtomicFile::write_at(std::uint64_t offset, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), off_t(offset));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) fail(path_);
        offset += std::uint64_t(count);
        bytes = bytes.subspan(std::size_t(count));
    }
}

void AtomicFile::finish_under_hidden_name() {
    flush();
    if (fdatasync(descriptor_) != 0) fail(path_);
    if (has_hidden_name_) return;
    if (linkat(AT_FDCWD, path_for_child().c_str(), AT_FDCWD, hidden_path_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail(path_);
    has_hidden_name_ = true;
}

void write_file(const std::filesystem::path& path, std::string_view content) {
    AtomicFile file(path);
    file.write(content);
    file.commit();
}

}  // namespace welter
