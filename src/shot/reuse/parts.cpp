#include "shot/reuse/parts.h"

#include "shot/reuse/asset_bytes.h"

namespace welter {

Hash Parts::keep(const void* part, Bytes bytes) {
    const Hash hash = hash_of(bytes);
    bytes_.try_emplace(hash, std::move(bytes));
    return hashes_[part] = hash;
}

Hash Parts::add(const std::shared_ptr<const Asset>& asset) {
    if (const auto known = hashes_.find(asset.get()); known != hashes_.end()) return known->second;
    return assets_.try_emplace(keep(asset.get(), asset_bytes(*asset)), asset).first->first;
}

Hash Parts::add(const std::shared_ptr<const Motion>& motion) {
    if (!motion) return {};
    if (const auto known = hashes_.find(motion.get()); known != hashes_.end()) return known->second;
    ByteWriter out;
    motion->save(out);
    return motions_.try_emplace(keep(motion.get(), out.take()), motion).first->first;
}

Hash Parts::add(const std::shared_ptr<const Path>& path) {
    if (!path) return {};
    if (const auto known = hashes_.find(path.get()); known != hashes_.end()) return known->second;
    ByteWriter out;
    out.put_list(path->points());
    return paths_.try_emplace(keep(path.get(), out.take()), path).first->first;
}

std::shared_ptr<const Path> Parts::path(const Hash& hash, const Chunks& chunks) {
    if (hash == Hash{}) return nullptr;
    if (!paths_.contains(hash)) {
        ByteReader in(bytes_[hash] = chunks.read(hash), chunks.place());
        paths_[hash] = std::make_shared<const Path>(in.get_list<Vec3d>());
    }
    return paths_[hash];
}

std::shared_ptr<const Asset> Parts::asset(const Hash& hash, const Chunks& chunks) {
    if (!assets_.contains(hash)) {
        ByteReader in(bytes_[hash] = chunks.read(hash), chunks.place());
        assets_[hash] = std::make_shared<const Asset>(get_asset(in));
    }
    return assets_[hash];
}

std::shared_ptr<const Motion> Parts::motion(const Hash& hash, const Chunks& chunks) {
    if (hash == Hash{}) return nullptr;
    if (!motions_.contains(hash)) {
        ByteReader in(bytes_[hash] = chunks.read(hash), chunks.place());
        motions_[hash] = std::make_shared<const Motion>(in);
    }
    return motions_[hash];
}

}  // namespace welter
