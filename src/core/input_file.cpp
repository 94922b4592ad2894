#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "core/error.h"
#include "core/files.h"
#include "core/reporter.h"

namespace welter {
namespace {

/// `bytes` as UTF-8, if they are valid in `encoding`.
std::optional<std::string> decoded(std::string& bytes, const char* encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
    std::string result, piece(1 << 16, '\0');
    result.reserve(bytes.size());
    char* in = bytes.data();
    bool valid = true;
    for (std::size_t in_left = bytes.size(); valid && in_left > 0;) {
        char* out = piece.data();
        std::size_t room = piece.size();
        valid = iconv(converter, &in, &in_left, &out, &room) != SIZE_MAX || errno == E2BIG;
        result.append(piece.data(), out);
    }
    iconv_close(converter);
    return valid ? std::optional(std::move(result)) : std::nullopt;
}

/// Another code page shows as words that are all accents, or that begin with a sign such as ± and an accent, which no
/// Western language has. Lines that are comments do not count.
void warn_of_other_scripts(std::string_view bytes, Place place, Reporter& reporter) {
    int run = 0;
    bool is_comment = false;
    unsigned char last = '\n';
    for (const unsigned char c : bytes) {
        place.line += int(c == '\n');
        if (last == '\n' || last == '\r') is_comment = c == '#';
        run = c >= 0x80 && !is_comment ? run + 1 : 0;
        const bool follows_sign = run == 2 && last >= 0xB0 && last <= 0xBE && c >= 0xC0;
        last = c;
        if (run < 3 && !follows_sign) continue;
        reporter.warn(place.text() +
                      ": is not UTF-8, and is read as Windows-1252, which seems to garble its names; "
                      "save it as UTF-8");
        return;
    }
}

std::optional<std::string> as_utf8(std::string bytes, const std::filesystem::path& path, Reporter* reporter) {
    // Without a byte order mark, UTF-16 shows in the zero half of a first character that is ASCII.
    if (bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[0] != 0 && bytes[1] == 0)) {
        return decoded(bytes, "UTF-16LE");
    }
    if (bytes.starts_with("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == 0 && bytes[1] != 0)) {
        return decoded(bytes, "UTF-16BE");
    }
    if (std::ranges::all_of(bytes, [](unsigned char c) { return c < 0x80; })) return bytes;
    if (auto text = decoded(bytes, "UTF-8")) return text;
    if (reporter != nullptr) warn_of_other_scripts(bytes, {path, 1}, *reporter);
    return decoded(bytes, "WINDOWS-1252");
}

void unify_line_ends(std::string& text) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '\r' && text[i + 1] == '\n') continue;
        text[kept++] = text[i] == '\r' ? '\n' : text[i];
    }
    text.resize(kept);
}

/// Files that were joined end to end have one at the start of each.
void drop_byte_order_marks(std::string& text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    std::size_t kept = std::min(text.find(mark), text.size());
    for (std::size_t i = kept; i < text.size();) {
        if ((kept == 0 || text[kept - 1] == '\n') && text.compare(i, mark.size(), mark) == 0) {
            i += mark.size();
        } else {
            text[kept++] = text[i++];
        }
    }
    text.resize(kept);
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : path_(path), descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0) {
        const bool is_from_windows = path.native().find_first_of("\\\t\n\r\b\f") != std::string::npos;
        if (errno == ENOENT)
            throw InputError({path}, is_from_windows ? "there is no such file; write paths with /"
                                                     : "there is no such file; check the path");
        throw InputError({path}, fmt::format("cannot be read ({}); check the path and its rights", strerror(errno)));
    }
    struct stat status{};
    if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(descriptor_);
        throw InputError({path}, "is a folder or a device; name a file");
    }
    size_ = std::uint64_t(status.st_size);
}

InputFile::~InputFile() { close(descriptor_); }

void InputFile::read(std::uint64_t offset, std::span<std::byte> into) const {
    while (!into.empty()) {
        const ssize_t count = offset < size_ ? pread(descriptor_, into.data(), into.size(), off_t(offset)) : 0;
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) throw std::system_error(errno, std::generic_category(), path_.string() + ": cannot be read");
        if (count == 0) throw InputError({path_}, "is cut short; copy or export it again");
        offset += std::uint64_t(count);
        into = into.subspan(std::size_t(count));
    }
}

std::string read_file(const std::filesystem::path& path, std::uint64_t limit) {
    const InputFile file(path);
    if (file.size() > limit) {
        throw InputError({path}, fmt::format("has {} bytes, and the limit for its kind is {}; split it or check that "
                                             "it is the file you meant",
                                             file.size(), limit));
    }
    std::string bytes(file.size(), '\0');
    file.read(0, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

std::string read_text(const std::filesystem::path& path, Reporter* reporter, std::uint64_t limit) {
    std::optional<std::string> text = as_utf8(read_file(path, limit), path, reporter);
    if (!text || text->find('\0') != std::string::npos) {
        throw InputError({path}, "is not text, or is damaged; save it again as UTF-8 text");
    }
    // DOS marks the end of a file with Ctrl-Z.
    if (text->ends_with('\x1A')) text->pop_back();
    if (text->find('\r') != std::string::npos) unify_line_ends(*text);
    drop_byte_order_marks(*text);
    return std::move(*text);
}

}  // namespace welter
