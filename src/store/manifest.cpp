#include "store/manifest.h"

#include "store/encoding.h"
#include "store/file_header.h"

namespace welter {
namespace {

void put_info(ByteWriter& out, const TakeInfo& info) {
    out.put_list(info.comment);
    out.put_list(info.date);
    put_each(out, info.overrides, [&](const std::string& text) { out.put_list(text); });
    out.put(info.frames);
    out.put(info.rate);
    out.put_list(info.sample_offsets);
    out.put(std::uint8_t(info.complete));
}

TakeInfo get_info(ByteReader& in) {
    return {.comment = in.get_string(),
            .date = in.get_string(),
            .overrides = get_each(in, [&] { return in.get_string(); }),
            .frames = in.get<FrameRange>(),
            .rate = in.get<FrameRate>(),
            .sample_offsets = in.get_list<double>(),
            .complete = in.get<bool>()};
}

/// Whether its frames can be counted and turned into times.
bool has_timing(const TakeInfo& info) {
    constexpr double farthest_frame = 1e9;
    const double first = info.frames.first, last = info.frames.last;
    const auto is_near = [](double frame) { return std::abs(frame) <= farthest_frame; };
    return is_near(first) && is_near(last) && first <= last && last - first <= most_frames &&
           !info.sample_offsets.empty() && std::ranges::all_of(info.sample_offsets, is_near) && info.rate.fps() > 0 &&
           std::isfinite(info.rate.fps()) && std::isfinite(info.rate.time_of(4 * farthest_frame));
}

void put_layer(ByteWriter& out, const LayerInfo& layer) {
    out.put_list(layer.name);
    out.put_list(layer.kind);
    out.put(std::uint8_t(layer.exported));
    put_each(out, layer.quality, [&](const auto& figure) {
        out.put_list(figure.first);
        out.put(figure.second);
    });
    out.put(std::uint64_t(layer.element_count));
}

LayerInfo get_layer(ByteReader& in) {
    LayerInfo layer{in.get_string(), in.get_string(), in.get<bool>()};
    const auto figures = get_each(in, [&] { return std::pair{in.get_string(), in.get<double>()}; });
    layer.quality = {figures.begin(), figures.end()};
    layer.element_count = in.get<std::uint64_t>();
    return layer;
}

void put_memo(ByteWriter& out, const Memo& memo) {
    out.put(memo.key);
    out.put(memo.form);
    out.put(memo.chunk);
    out.put_list(memo.note);
}

Memo get_memo(ByteReader& in) { return {in.get<Hash>(), in.get<MemoForm>(), in.get<Hash>(), in.get_list<std::byte>()}; }

}  // namespace

Bytes manifest_bytes(const Manifest& manifest) {
    ByteWriter out;
    put_info(out, manifest.info);
    out.put(manifest.shot_text);
    put_each(out, manifest.layers, [&](const LayerInfo& layer) { put_layer(out, layer); });
    for (const LayerRoot& root : manifest.roots) {
        out.put(root.form);
        out.put(root.chunk);
    }
    put_optional(out, manifest.camera);
    for (const LayerRoot& root : manifest.roots) put_optional(out, root.history);
    put_each(out, manifest.memos, [&](const Memo& memo) { put_memo(out, memo); });
    out.put_list(manifest.locked_takes);
    out.put(std::uint8_t(manifest.info.is_partial));
    return checked_file(manifest_header, out.bytes());
}

Manifest read_manifest(const std::filesystem::path& path) {
    const std::string remedy = "use another take, or run the shot again";
    const auto [version, body] = read_checked_file(path, manifest_header, remedy);
    ByteReader in(body, {path});
    Manifest manifest{get_info(in), in.get<Hash>(), get_each(in, [&] { return get_layer(in); })};
    if (!has_timing(manifest.info)) throw InputError({path}, "has frames or a rate that no shot can have; " + remedy);
    manifest.roots.resize(manifest.layers.size());
    for (LayerRoot& root : manifest.roots) root = {in.get<LayerForm>(), in.get<Hash>()};
    manifest.camera = get_optional<Hash>(in);
    if (version < 2) return manifest;
    for (LayerRoot& root : manifest.roots) root.history = get_optional<Hash>(in);
    manifest.memos = get_each(in, [&] { return get_memo(in); });
    manifest.locked_takes = in.get_list<int>();
    manifest.info.is_partial = in.get<bool>();
    return manifest;
}

}  // namespace welter
