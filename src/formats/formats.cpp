#include "formats/formats.h"

#include <fmt/format.h>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "formats/alembic/alembic.h"
#include "formats/obj/obj.h"
#include "formats/rigid_model.h"
#include "formats/rigs/rigs.h"
#include "formats/sequence.h"
#include "formats/tetrahedra/tetrahedra.h"
#include "formats/usd/usd.h"
#include "formats/wlt/playback.h"
#include "formats/wlt/wlt.h"
#include "formats/writers/writers.h"
#include "scene/summary.h"
#include "scene/views.h"

namespace welter {
namespace {

using Path = std::filesystem::path;

/// For a format that has no unit or up axis of its own.
ScenePtr in_our_space(ScenePtr scene, const ReadOptions& options) {
    return placed(rescaled(std::move(scene), options.unit.value_or(1)),
                  from_file_space(1, options.up.value_or(UpAxis::y)));
}

ScenePtr in_our_space(const FarContent& content, const ReadOptions& options) {
    return in_our_space(placed(content.scene, Affine::translation(content.origin)), options);
}

ScenePtr read_alembic_scene(const Path& path, const ReadOptions& options, Reporter& reporter) {
    return in_our_space(read_alembic(path, reporter), options);
}

ScenePtr read_wlt_scene(const Path& path, const ReadOptions& options, Reporter& /*reporter*/) {
    const auto [scene, space] = read_wlt(path);
    return in_our_space(scene, {options.unit.value_or(space.unit), options.up.value_or(space.up)});
}

struct Format {
    std::string_view extension;
    ScenePtr (*read_scene)(const Path&, const ReadOptions&, Reporter&) = nullptr;
    /// Null if the format has no skeletons.
    Model (*read_model)(const Path&, const ReadOptions&, Reporter&) = nullptr;
    /// Takes a scene that is in the file's space already. Null if the format is only read.
    void (*write)(const Scene&, const Path&, const WriteOptions&, Reporter&) = nullptr;
    /// In place of `read_scene`.
    FarContent (*read_content)(const Path&, std::optional<Vec3d>, Reporter&) = nullptr;
};

constexpr std::array formats{
    Format{".abc", read_alembic_scene, nullptr, write_alembic},
    Format{".obj", nullptr, nullptr, write_obj, read_obj},
    Format{".gltf", read_gltf_or_fbx_scene, read_gltf_or_fbx_model, write_gltf},
    Format{".glb", read_gltf_or_fbx_scene, read_gltf_or_fbx_model, write_gltf},
    Format{".fbx", read_gltf_or_fbx_scene, read_gltf_or_fbx_model},
    Format{".bvh", read_bvh_scene, read_bvh_model, write_bvh},
    Format{.extension = ".npz", .write = write_npz},
    Format{".usd", read_usd_scene, read_usd_model, write_usd},
    Format{".usda", read_usd_scene, read_usd_model, write_usd},
    Format{".usdc", read_usd_scene, read_usd_model, write_usd},
    Format{".usdz", read_usd_scene, read_usd_model},
    Format{".wlt", read_wlt_scene},
    Format{".mesh", nullptr, nullptr, write_medit, read_tetrahedra},
    Format{.extension = ".msh", .read_content = read_tetrahedra},
    Format{.extension = ".node", .read_content = read_tetrahedra},
    Format{.extension = ".ele", .read_content = read_tetrahedra},
};

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

enum class Use { read, write };

const Format& format_of(const Path& path, Use use) {
    const std::string extension = extension_of(path);
    std::vector<std::string> known;
    for (const Format& format : formats) {
        if (use == Use::write && format.write == nullptr) continue;
        if (use == Use::read && format.read_scene == nullptr && format.read_content == nullptr) continue;
        if (format.extension == extension) return format;
        known.emplace_back(format.extension);
    }
    if (use == Use::read) std::ignore = InputFile(path).size();  // That it is missing matters more.
    if (extension == ".wlt") throw InputError({path}, "is a real-time cache; make it with `welter bake`");
    const std::string what = extension.empty() ? "files with no extension" : extension + " files";
    throw InputError({path}, fmt::format("this release of welter cannot {} {}; use one of {}",
                                         use == Use::read ? "read" : "write", what, listed(known)));
}

void refuse_placeholder(const Path& path) {
    constexpr std::string_view pointer = "version https://git-lfs";
    const InputFile file(path);
    std::string start(std::min<std::uint64_t>(file.size(), pointer.size()), '\0');
    file.read(0, std::as_writable_bytes(std::span(start)));
    if (start == pointer) {
        throw InputError({path}, "is a Git LFS pointer, and not the file itself; fetch that with `git lfs pull`");
    }
}

ScenePtr read_one_scene(const Path& path, const ReadOptions& options, Reporter& reporter) {
    const Format& format = format_of(path, Use::read);
    refuse_placeholder(path);
    if (format.read_content != nullptr) return in_our_space(format.read_content(path, std::nullopt, reporter), options);
    return format.read_scene(path, options, reporter);
}

FarContent read_far_member(const Path& path, const std::optional<Vec3d>& origin, Reporter& reporter) {
    refuse_placeholder(path);
    return format_of(path, Use::read).read_content(path, origin, reporter);
}

/// Every file is kept about the origin of the first that has geometry, so that the transform above them stays still.
ScenePtr read_far_sequence(const NumberedPath& path, const ReadOptions& options, Reporter& reporter) {
    Reporter silent;
    FarContent first;
    for (const NumberedPath::Member& member : path.members(silent)) {
        first = read_far_member(member.path, std::nullopt, silent);
        if (!first.scene->objects().empty()) break;
    }
    const auto read = [origin = first.origin](const Path& file, Reporter& to) {
        return read_far_member(file, origin, to).scene;
    };
    return in_our_space(FarContent{read_sequence(path, options.rate, read, reporter), first.origin}, options);
}

ScenePtr read_many_scenes(const NumberedPath& path, const ReadOptions& options, Reporter& reporter) {
    const auto format = std::ranges::find(formats, extension_of(path.pattern()), &Format::extension);
    if (format != formats.end() && format->read_content != nullptr) return read_far_sequence(path, options, reporter);
    const auto read = [options](const Path& file, Reporter& to) { return read_one_scene(file, options, to); };
    return read_sequence(path, options.rate, read, reporter);
}

/// A file that exists is itself, whatever its name holds.
std::optional<NumberedPath> as_sequence(const Path& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored) ? std::nullopt : NumberedPath::from(path);
}

void write_sequence(const Scene& scene, const NumberedPath& path, WriteOptions options, Reporter& reporter) {
    std::vector<double> times = options.times.empty() ? scene.all_sample_times() : options.times;
    if (times.empty()) times = {options.rate.time_of(1)};
    path.check_span(options.rate.frame_of(times.front()), options.rate.frame_of(times.back()));
    const auto first = int(std::lround(options.rate.frame_of(times.front())));
    const auto last = int(std::lround(options.rate.frame_of(times.back())));
    Reporter silent;
    for (int frame = first; frame <= last; ++frame) {
        options.times = {options.rate.time_of(frame)};
        format_of(path.pattern(), Use::write).write(scene, path.at(frame), options, silent);
        reporter.progress("writing " + path.pattern().filename().string(), frame - first + 1, last - first + 1);
    }
}

}  // namespace

ScenePtr read_scene(const Path& path, const ReadOptions& options, Reporter& reporter) {
    const std::optional<NumberedPath> sequence = as_sequence(path);
    ScenePtr scene =
        sequence ? read_many_scenes(*sequence, options, reporter) : read_one_scene(path, options, reporter);
    // An empty archive is a whole one, but an empty text cannot be told from one that was cut.
    if (scene->objects().empty() && format_of(path, Use::read).write != write_alembic) {
        throw InputError({path}, "has no geometry; check that it is the file you meant, or export it again");
    }
    return scene;
}

std::vector<Path> member_files(const Path& path) {
    const std::optional<NumberedPath> sequence = as_sequence(path);
    if (!sequence) return {path};
    Reporter silent;
    std::vector<Path> files;
    for (const NumberedPath::Member& member : sequence->members(silent)) files.push_back(member.path);
    return files;
}

bool may_have_side_files(const Path& path) {
    const std::string extension = extension_of(path);
    return extension == ".gltf" || extension == ".glb" || extension == ".node" || extension == ".ele" || is_usd(path);
}

std::vector<Path> side_files(const Path& path) {
    if (!may_have_side_files(path)) return {};
    refuse_placeholder(path);
    if (is_usd(path)) return usd_side_files(path);
    if (!is_rig_format(path)) return {tetgen_partner(path).filename()};
    return gltf_side_files(path);
}

bool is_rig_format(const Path& path) {
    const auto format = std::ranges::find(formats, extension_of(path), &Format::extension);
    return format != formats.end() && format->read_model != nullptr;
}

std::optional<FileSpace> inferred_space(const Path& path, const ReadOptions& options) {
    if (extension_of(path) != ".bvh" || as_sequence(path)) return std::nullopt;
    return read_bvh_space(path, options);
}

FrameRate file_rate(const Path& path, std::span<const double> times) {
    if (as_sequence(path)) return likely_rate(times);
    const std::string extension = extension_of(path);
    if (extension == ".wlt") return {CacheFile(path).info().frames_per_second, 1};
    const bool is_gltf = extension == ".gltf" || extension == ".glb";
    const double fps = is_usd(path) ? usd_fps(path) : is_gltf ? gltf_fps(path) : 0;
    if (fps < 1e-3 || fps > 1e6) return likely_rate(times);
    const double nominal = std::round(fps * 1.001);
    const bool is_ntsc = fps != nominal && std::abs(fps * 1.001 - nominal) < 1e-9;
    return is_ntsc ? FrameRate{nominal * 1000, 1001} : FrameRate{fps, 1};
}

Model read_model(const Path& path, const ReadOptions& options, Reporter& reporter) {
    if (as_sequence(path) || !is_rig_format(path)) {
        return rigid_model(*read_scene(path, options, reporter), path.stem());
    }
    refuse_placeholder(path);
    return format_of(path, Use::read).read_model(path, options, reporter);
}

const Clip* find_clip(const std::vector<Clip>& clips, std::string_view name) {
    if (name.empty()) return clips.empty() ? nullptr : &clips.front();
    const std::string wanted = lower_case(name);
    const auto lowered = [](const Clip& clip) { return lower_case(clip.name); };
    const auto ending = [](const Clip& clip) { return lower_case(clip.name.substr(clip.name.rfind('|') + 1)); };
    auto found = std::ranges::find(clips, name, &Clip::name);
    if (found == clips.end()) found = std::ranges::find(clips, wanted, lowered);
    if (found == clips.end()) found = std::ranges::find(clips, wanted, ending);
    return found == clips.end() ? nullptr : &*found;
}

void check_writable_format(const Path& path) { format_of(path, Use::write); }

void write_scene(const Scene& scene, const Path& path, const WriteOptions& options, Reporter& reporter) {
    const Format& format = format_of(path, Use::write);
    const ScenePtr converted = in_file_space(ScenePtr(ScenePtr(), &scene), options.unit, options.up);
    if (const std::optional<NumberedPath> sequence = NumberedPath::from(path)) {
        write_sequence(*converted, *sequence, options, reporter);
    } else {
        format.write(*converted, path, options, reporter);
    }
}

}  // namespace welter
