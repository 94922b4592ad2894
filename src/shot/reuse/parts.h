#pragma once

#include <map>

#include "solvers/crowd/asset.h"
#include "solvers/crowd/motion.h"
#include "solvers/crowd/path.h"
#include "store/chunks.h"

namespace welter {

/// The assets, motions and paths of a crowd, known by all in them that bears on motion and events: not by skins or
/// files. A take keeps those bytes, so that a locked agent can be made again whatever becomes of its files.
class Parts {
public:
    [[nodiscard]] Hash add(const std::shared_ptr<const Asset>& asset);
    /// Zero for null.
    [[nodiscard]] Hash add(const std::shared_ptr<const Motion>& motion);
    [[nodiscard]] Hash add(const std::shared_ptr<const Path>& path);

    /// One that was added, or else the one that `chunks` keep, as `get_asset` gives it.
    [[nodiscard]] std::shared_ptr<const Asset> asset(const Hash& hash, const Chunks& chunks);
    [[nodiscard]] std::shared_ptr<const Motion> motion(const Hash& hash, const Chunks& chunks);
    [[nodiscard]] std::shared_ptr<const Path> path(const Hash& hash, const Chunks& chunks);

    /// Of one that was added or asked for.
    [[nodiscard]] const Bytes& bytes(const Hash& hash) const { return bytes_.at(hash); }

private:
    Hash keep(const void* part, Bytes bytes);

    std::map<const void*, Hash> hashes_;
    std::map<Hash, Bytes> bytes_;
    std::map<Hash, std::shared_ptr<const Asset>> assets_;
    std::map<Hash, std::shared_ptr<const Motion>> motions_;
    std::map<Hash, std::shared_ptr<const Path>> paths_;
};

}  // namespace welter
