#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace welter {

class Reporter;

/// A file open for reading at any offset, from any thread.
class InputFile {
public:
    /// Throws InputError if it is missing, unreadable or not a plain file.
    explicit InputFile(const std::filesystem::path& path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// Fills `into` from `offset`. Throws InputError if the file ends first.
    void read(std::uint64_t offset, std::span<std::byte> into) const;

private:
    std::filesystem::path path_;
    int descriptor_ = -1;
    std::uint64_t size_ = 0;
};

/// The largest file that is read whole, in bytes.
inline constexpr std::uint64_t largest_whole_file = std::uint64_t(4) << 30;

/// A whole file. Throws InputError if it cannot be read or is larger than `limit`.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, std::uint64_t limit = largest_whole_file);

/// A text file as UTF-8 with "\n" line ends and no byte order mark, whether it was saved as UTF-8, UTF-16 or
/// Windows-1252. `reporter` is warned if it seems to be in another code page. Throws InputError as `read_file` does,
/// and if the file is not text.
[[nodiscard]] std::string read_text(const std::filesystem::path& path, Reporter* reporter = nullptr,
                                    std::uint64_t limit = largest_whole_file);

/// A file that takes its name only once it is whole. Unless it is committed it leaves nothing behind, even if the
/// program is killed, and what had the name stays as it was.
class AtomicFile {
public:
    /// Makes missing folders. Throws InputError if nothing can be written there.
    explicit AtomicFile(const std::filesystem::path& path);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    [[nodiscard]] std::uint64_t size() const { return flushed_ + buffer_.size(); }
    /// Appends, through a buffer. Like all that follows, throws std::system_error on failure, such as a full disk.
    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
    /// Replaces bytes that were written before.
    void overwrite(std::uint64_t offset, std::span<const std::byte> bytes);
    /// Empties the buffer, so that all that was written can be read back through `path_for_child`.
    void flush();
    /// A path by which a child process can write the content instead.
    [[nodiscard]] std::filesystem::path path_for_child() const;

    /// Gives the file its name, replacing what had it.
    void commit() { commit_as(path_); }
    /// The same, under another name in the same folder.
    void commit_as(const std::filesystem::path& path);
    /// Gives the file a name in the same folder unless that is taken, in which case it can be tried again.
    [[nodiscard]] bool commit_if_free(const std::filesystem::path& path);

private:
    void write_at(std::uint64_t offset, std::span<const std::byte> bytes);
    void finish_under_hidden_name();

    std::filesystem::path path_;
    std::filesystem::path hidden_path_;
    bool has_hidden_name_ = false;
    int descriptor_ = -1;
    std::uint64_t flushed_ = 0;
    std::string buffer_;
};

/// Writes a whole file atomically.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace welter
