#include "store/file_header.h"

#include "core/files.h"
#include "core/hash.h"

namespace welter {

bool is_header(const FileHeader& found, const FileHeader& expected, const Place& place) {
    constexpr std::uint32_t farthest_version = 100;
    if (found.magic != expected.magic || found.version > farthest_version) return false;
    if (found.version > expected.version) {
        throw NewerVersionError(place,
                                "is in version " + std::to_string(found.version) +
                                    " of the store's format, and welter " WELTER_VERSION " reads up to version " +
                                    std::to_string(expected.version) +
                                    "; use a newer welter, or if none has been here, move this damaged file away");
    }
    return found.version > 0;
}

Bytes checked_file(const FileHeader& header, std::span<const std::byte> body) {
    ByteWriter out;
    out.put(header);
    out.append(body);
    out.put(hash_of(out.bytes()));
    return out.take();
}

std::pair<std::uint32_t, Bytes> read_checked_file(const std::filesystem::path& path, const FileHeader& header,
                                                  const std::string& remedy) {
    const std::string content = read_file(path);
    const std::span<const std::byte> bytes = std::as_bytes(std::span(content));
    ByteReader in(bytes, {path});
    if (bytes.size() >= sizeof(FileHeader) + sizeof(Hash)) {
        const auto found = in.get<FileHeader>();
        const std::span<const std::byte> body = in.take(in.remaining() - sizeof(Hash), 1);
        if (is_header(found, header, {path}) && in.get<Hash>() == hash_of(bytes.first(bytes.size() - sizeof(Hash))))
            return {found.version, Bytes(body.begin(), body.end())};
    }
    throw InputError({path}, "is cut short or damaged; " + remedy);
}

}  // namespace welter
