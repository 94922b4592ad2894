#include "formats/alembic/ogawa_reader.h"

namespace welter::alembic {

OgawaReader::OgawaReader(const std::filesystem::path& path) : file_(path) {
    constexpr std::size_t header_size = 16;
    std::string start(std::min<std::uint64_t>(file_.size(), header_size), '\0');
    file_.read(0, std::as_writable_bytes(std::span(start)));
    if (start.starts_with("\x89HDF")) {
        throw InputError({path},
                         "is Alembic of the old HDF5 kind; export it again as Ogawa, or convert it with "
                         "`abcconvert -toOgawa IN OUT`");
    }
    if (!std::string_view("Ogawa").starts_with(start.substr(0, 5))) {
        throw InputError({path}, "is not an Alembic file; check that it is the file you meant");
    }
    if (start.size() < header_size) throw InputError({path}, "is cut short; copy or export it again");
    if (start[5] != '\xFF') {
        throw InputError({path}, "was never finished by the program that wrote it; wait for that, or export it again");
    }
    if (start[6] != 0 || start[7] != 1) {
        throw InputError({path}, "is damaged, or of an unknown version of Ogawa; export it again");
    }
    std::memcpy(&root_, &start[8], sizeof(root_));
}

std::uint64_t OgawaReader::length(Ref ref, bool is_blob) const {
    if (((ref & blob_bit) != 0) != is_blob) throw Damage("has data of the wrong kind");
    const std::uint64_t offset = ref & ~blob_bit;
    if (offset == 0) return 0;
    std::uint64_t length = 0;
    if (offset <= file_.size() - sizeof(length)) {
        file_.read(offset, std::as_writable_bytes(std::span(&length, 1)));
        if (length <= (file_.size() - offset - sizeof(length)) / (is_blob ? 1 : sizeof(Ref))) return length;
    }
    throw Damage("is cut short or damaged: its data lies beyond the end of the file");
}

std::vector<Ref> OgawaReader::children(Ref group) const {
    std::vector<Ref> refs(child_count(group));
    read(group, 0, std::as_writable_bytes(std::span(refs)));
    return refs;
}

Ref OgawaReader::child(Ref group, std::uint64_t index) const {
    Ref ref = empty_group;
    read(group, index * sizeof(Ref), std::as_writable_bytes(std::span(&ref, 1)));
    return ref;
}

Bytes OgawaReader::blob(Ref blob) const {
    Bytes bytes(blob_size(blob));
    read(blob, 0, bytes);
    return bytes;
}

void OgawaReader::read(Ref blob, std::uint64_t from, std::span<std::byte> into) const {
    file_.read((blob & ~blob_bit) + sizeof(std::uint64_t) + from, into);
}

}  // namespace welter::alembic
