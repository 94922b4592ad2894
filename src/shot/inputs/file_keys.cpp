#include "shot/inputs/file_keys.h"

#include <sys/stat.h>
#include <tbb/parallel_for.h>

#include "formats/formats.h"
#include "formats/usd/usd.h"
#include "formats/whole_files.h"
#include "shot/inputs/key.h"
#include "store/encoding.h"

namespace welter {
namespace {

namespace fs = std::filesystem;

struct Stamp {
    /// Changes whenever the file is written to, unless that is within a tick of the last time.
    Hash key;
    /// The same, and also when it is renamed or its times are set back.
    Hash strict_key;
    std::uint64_t size = 0;
    /// Whether that tick has surely passed.
    bool is_settled = false;
};

Stamp stamp_of(const fs::path& path) {
    constexpr time_t longest_tick = 2;
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return {};
    const Hash key = key_of(status.st_ino, status.st_size, status.st_mtim);
    return {key, key_of(key, status.st_ctim), std::uint64_t(status.st_size),
            std::abs(time(nullptr) - status.st_ctim.tv_sec) > longest_tick};
}

Hash hash_file(const fs::path& path) {
    const InputFile file(path);
    Bytes piece;
    Hash hash;
    for (std::uint64_t offset = 0; offset < file.size(); offset += piece.size()) {
        piece.resize(std::min<std::uint64_t>(file.size() - offset, 1 << 18));
        file.read(offset, piece);
        hash = key_of(hash, hash_of(piece));
    }
    return hash;
}

}  // namespace

Hash FileKeys::content_of(const Paths& files) {
    constexpr std::uint64_t worth_remembering = 1 << 20;
    Hash stamps = key_of("files");
    std::uint64_t bytes = 0;
    bool is_settled = true;
    for (const fs::path& file : files) {
        const Stamp stamp = stamp_of(file);
        stamps_.try_emplace(file, stamp.key);
        stamps = key_of(stamps, file.filename().native(), stamp.strict_key);
        bytes += stamp.size;
        is_settled = is_settled && stamp.is_settled;
    }
    if (const auto known = past_.recall(stamps)) {
        memos_.push_back(known->memo);
        return ByteReader(known->memo.note, {}).get<Hash>();
    }
    for (const fs::path& file : files) check_file_size(file);
    std::vector<Hash> hashes(files.size());
    constexpr std::size_t group_size = 16;
    for (std::size_t first = 0; first < files.size(); first += group_size) {
        const std::size_t end = std::min(first + group_size, files.size());
        tbb::parallel_for(
            first, end, [&](std::size_t i) { hashes[i] = key_of(files[i].filename().native(), hash_file(files[i])); });
        if (files.size() > group_size)
            reporter_.progress("reading " + files[0].filename().string(), std::int64_t(end), std::ssize(files));
    }
    const Hash content = hash_of(std::as_bytes(std::span(hashes)));
    if (is_settled && bytes >= worth_remembering) {
        ByteWriter note;
        note.put(content);
        memos_.push_back({.key = stamps, .note = note.take()});
    }
    return content;
}

FileKeys::Paths FileKeys::files_beside(const Paths& files, const Hash& content) {
    if (!may_have_side_files(files[0])) return {};
    Memo memo{key_of("side files", content)};
    // A layer of USD may name others, so the file's own content does not tell them all.
    if (const auto known = is_usd(files[0]) ? std::nullopt : past_.recall(memo.key)) {
        memo = known->memo;
    } else {
        ByteWriter names;
        for (const fs::path& file : files) {
            for (const fs::path& name : side_files(file)) names.put_list(name.native());
        }
        memo.note = names.take();
    }
    Paths beside;
    for (ByteReader in(memo.note, {}); in.remaining() > 0;) beside.push_back(files[0].parent_path() / in.get_string());
    memos_.push_back(std::move(memo));
    return beside;
}

Hash FileKeys::key(const fs::path& path) {
    if (const auto known = keys_.find(path); known != keys_.end()) return known->second;
    const Paths files = member_files(path);
    const Hash own = content_of(files);
    return keys_[path] = key_of(path.filename().native(), own, content_of(files_beside(files, own)));
}

void FileKeys::check_unchanged() const {
    for (const auto& [path, stamp] : stamps_) {
        if (stamp_of(path).key != stamp)
            throw InputError({path}, "changed while it was in use; run again once it is written");
    }
}

}  // namespace welter
