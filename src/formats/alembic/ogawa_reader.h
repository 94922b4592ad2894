#pragma once

#include "core/bytes.h"
#include "core/files.h"
#include "formats/alembic/layout.h"

namespace welter::alembic {

/// Says what is wrong with some data. The scene catches it, and adds the file and the object.
struct Damage : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The container: groups and blobs, read from any thread. Throws Damage at whatever does not lie within the file.
class OgawaReader {
public:
    /// Throws InputError if the file is no finished Ogawa file.
    explicit OgawaReader(const std::filesystem::path& path);

    [[nodiscard]] const InputFile& file() const { return file_; }
    [[nodiscard]] Ref root() const { return root_; }

    [[nodiscard]] std::uint64_t child_count(Ref group) const { return length(group, false); }
    [[nodiscard]] std::vector<Ref> children(Ref group) const;
    /// `index` must be below the group's `child_count`.
    [[nodiscard]] Ref child(Ref group, std::uint64_t index) const;

    [[nodiscard]] std::uint64_t blob_size(Ref blob) const { return length(blob, true); }
    [[nodiscard]] Bytes blob(Ref blob) const;
    /// Part of a blob, which must lie within its `blob_size`.
    void read(Ref blob, std::uint64_t from, std::span<std::byte> into) const;

private:
    [[nodiscard]] std::uint64_t length(Ref ref, bool is_blob) const;

    InputFile file_;
    Ref root_ = empty_group;
};

}  // namespace welter::alembic
