#include "formats/wlt/playback.h"

#include <fmt/format.h>

#include "runtime/detail/cache.h"

namespace welter {

CacheFile::CacheFile(const std::filesystem::path& path) : place_{path}, file_(std::in_place, path) {
    const auto read = [](void* file, std::uint64_t offset, void* into, std::size_t size) {
        try {
            static_cast<const InputFile*>(file)->read(offset, {static_cast<std::byte*>(into), size});
            return 0;
        } catch (const std::exception&) {
            return 1;
        }
    };
    open({file_->size(), nullptr, read, &*file_});
}

CacheFile::CacheFile(std::span<const std::byte> bytes, Place place) : place_(std::move(place)) {
    open({bytes.size(), bytes.data()});
}

void CacheFile::open(const wlt_source& source) {
    // A list of like numbers takes two bytes however long it is, so a small file can ask for any memory.
    const auto check_claim = [&](double bytes) {
        if (bytes <= double(1 << 30) + 16384 * double(source.size)) return;
        throw InputError(place_,
                         fmt::format("needs {:.1f} GB to play its {} bytes, so it is taken for damaged; bake it "
                                     "again, or bake its largest object in parts",
                                     bytes / 1e9, source.size));
    };
    std::size_t size = 0;
    check(wlt_cache_size(&source, &size));
    // Each time is copied a few times over by whatever samples the scene.
    check_claim(8.0 * double(size));
    memory_ = std::make_unique_for_overwrite<std::byte[]>(size);
    check(wlt_open(&source, memory_.get(), size, &cache_));
    for (std::size_t i = 0; i < info().object_count; ++i) {
        const wlt_object& each = object(i);
        const double played = 128.0 * each.most_vertices + 32.0 * each.most_triangles;
        check_claim(played + double(each.player_size) + double(info().scratch_size));
    }
}

float CacheFile::step(std::size_t index) const { return cache_->objects[index].step; }

void CacheFile::check(wlt_status status, const std::string& where) const {
    if (status == WLT_OK) return;
    const char* const remedy = status == WLT_NEWER_FORMAT  ? "use that release, or bake it again with this one"
                               : status == WLT_NOT_A_CACHE ? "make one with `welter bake`"
                                                           : "copy it or bake it again";
    throw InputError(place_, fmt::format("{}is {}; {}", where, wlt_status_text(status), remedy));
}

std::vector<Ellipsoid> Played::ellipsoids(const Vec3f& origin, float unit) const {
    // One that is just being born has no size, and distances to it need some.
    constexpr Vec3f least{1e-3F, 1e-3F, 1e-3F};
    std::vector<Ellipsoid> all;
    all.reserve(radii.size());
    for (std::size_t i = 0; i < radii.size(); ++i)
        all.push_back({(positions[i] - origin) / unit, max(radii[i] / unit, least), Mat3f::from(orientations[i])});
    return all;
}

Playhead::Playhead(const CacheFile& file, std::size_t object, Detail most) : file_(file), object_(file.object(object)) {
    const std::size_t size = most == Detail::transform ? object_.pose_player_size : object_.player_size;
    memory_ = std::make_unique_for_overwrite<std::byte[]>(size);
    file.check(wlt_start(file.cache(), std::uint32_t(object), memory_.get(), size, &player_));
}

Played Playhead::play(double time, Detail detail) {
    Played played;
    wlt_buffers to{object_.most_vertices, object_.most_triangles};
    const auto for_each_stream = [&](const auto& visit) {
        const auto has = [&](std::uint32_t flag) { return (object_.has & flag) != 0; };
        if (detail == Detail::transform) return;
        visit(to.positions, played.positions, 1);
        visit(to.originals, played.originals, 1);
        if (has(WLT_HAS_RADII)) visit(to.radii, played.radii, 1);
        if (has(WLT_HAS_RADII)) visit(to.orientations, played.orientations, 1);
        if (detail == Detail::shape) return;
        if (object_.part_count > 0) visit(to.normals, played.normals, 1);
        if (has(WLT_HAS_MOTION) ||
            (object_.kind != WLT_CHANGING && object_.kind != WLT_RIGID && object_.kind != WLT_POINTS)) {
            visit(to.velocities, played.velocities, 1);
        }
        if (has(WLT_HAS_UVS)) visit(to.uvs, played.uvs, 2);
        if (has(WLT_HAS_CHANNEL)) visit(to.channel, played.channel, 1);
        if (has(WLT_HAS_COLORS)) visit(to.colors, played.colors, 4);
        if (has(WLT_HAS_SIZES)) visit(to.sizes, played.sizes, 1);
        if (has(WLT_HAS_LIFETIMES)) visit(to.lifetimes, played.lifetimes, 1);
        if (has(WLT_HAS_AGES)) visit(to.ages, played.ages, 1);
        if (has(WLT_HAS_IDS)) visit(to.ids, played.ids, 1);
    };
    for_each_stream([&](wlt_stream& stream, auto& values, std::size_t width) {
        values.resize(width * object_.most_vertices);
        stream.data = values.data();
    });
    if (detail != Detail::transform) played.indices.resize(3 * std::size_t(object_.most_triangles));
    if (detail == Detail::everything) played.parts.resize(object_.part_count);
    to.indices = played.indices.data();
    to.parts = played.parts.data();

    const std::size_t size = file_.info().scratch_size;
    const auto scratch = std::make_unique_for_overwrite<std::byte[]>(size);
    if (const wlt_status status = wlt_play(player_, time, scratch.get(), size, &to, &played.frame); status != WLT_OK) {
        file_.check(status, fmt::format("{} at {:g} s ", object_.path, time));
    }
    for_each_stream(
        [&](wlt_stream&, auto& values, std::size_t width) { values.resize(width * played.frame.vertex_count); });
    played.indices.resize(3 * std::size_t(played.frame.triangle_count));
    const double* const rows = played.frame.transform;
    const auto column = [&](int i) { return Vec3d(rows[i], rows[4 + i], rows[8 + i]); };
    played.transform = {{column(0), column(1), column(2)}, column(3)};
    const auto is_sound = [](const std::vector<Vec3f>& all) {
        return std::ranges::all_of(all, [](const Vec3f& v) { return is_finite(v); });
    };
    if (!is_finite(played.transform) || !is_sound(played.positions) || !is_sound(played.velocities) ||
        !is_sound(played.radii)) {
        file_.check(WLT_DAMAGED, fmt::format("{} at {:g} s ", object_.path, time));
    }
    return played;
}

}  // namespace welter
