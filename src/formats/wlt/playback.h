#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/error.h"
#include "core/files.h"
#include "core/transform.h"
#include "formats/wlt/ellipsoid.h"
#include "runtime/wlt.h"

/// The player of caches, with memory of its own and errors that throw.
namespace welter {

/// Safe on any thread.
class CacheFile {
public:
    /// Both throw InputError if it is cut, damaged or too new. A file is streamed; `bytes` must outlive this.
    explicit CacheFile(const std::filesystem::path& path);
    CacheFile(std::span<const std::byte> bytes, Place place);

    [[nodiscard]] const wlt_cache* cache() const { return cache_; }
    [[nodiscard]] const wlt_info& info() const { return *wlt_cache_info(cache_); }
    [[nodiscard]] const wlt_object& object(std::size_t index) const {
        return *wlt_object_info(cache_, std::uint32_t(index));
    }
    /// What its positions are multiples of.
    [[nodiscard]] float step(std::size_t index) const;
    /// Throws InputError unless all is well. `where` is put before what is wrong.
    void check(wlt_status status, const std::string& where = "") const;

private:
    void open(const wlt_source& source);

    Place place_;
    std::optional<InputFile> file_;
    std::unique_ptr<std::byte[]> memory_;
    const wlt_cache* cache_ = nullptr;
};

/// An object at one time. The lists are the streams of `wlt_buffers`, and empty unless they were wanted and it has
/// them.
struct Played {
    wlt_frame frame{};
    Affine transform;
    std::vector<Vec3f> positions;
    std::vector<std::uint32_t> indices;
    std::vector<std::uint32_t> originals;

    std::vector<Vec3f> normals;
    std::vector<Vec3f> velocities;
    std::vector<float> uvs;
    std::vector<std::uint8_t> channel;
    std::vector<wlt_part> parts;
    std::vector<std::uint8_t> colors;
    std::vector<float> sizes;
    std::vector<float> lifetimes;
    std::vector<float> ages;
    std::vector<std::uint64_t> ids;
    std::vector<Vec3f> radii;
    std::vector<Quatf> orientations;

    /// Of an object of that kind, with lengths in `unit`s from `origin`.
    [[nodiscard]] std::vector<Ellipsoid> ellipsoids(const Vec3f& origin, float unit) const;
};

/// Plays one object, on one thread at a time. It must not outlive its file.
class Playhead {
public:
    /// Each takes in those before it. A `shape` is positions, indices, originals, radii and orientations.
    enum class Detail { transform, shape, everything };

    Playhead(const CacheFile& file, std::size_t object, Detail most = Detail::everything);

    [[nodiscard]] Played play(double time, Detail detail = Detail::everything);

private:
    const CacheFile& file_;
    const wlt_object& object_;
    std::unique_ptr<std::byte[]> memory_;
    wlt_player* player_ = nullptr;
};

}  // namespace welter
