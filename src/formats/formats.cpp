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
#include "scene/views.h"

namespace welter {
namespace {

using Path = std::filesystem::path;

/// For a format that has no unit or up axis of its own.
template <ScenePtr (*Read)(const Path&, Reporter&)>
ScenePtr in_our_space(const Path& path, const ReadOptions& options, Reporter& reporter) {
    return placed(rescaled(Read(path, reporter), options.unit.value_or(1)),
                  from_file_space(1, options.up.value_or(UpAxis::y)));
}

struct Format {
    std::string_view extension;
    ScenePtr (*read_scene)(const Path&, const ReadOptions&, Reporter&) = nullptr;
    /// Null if the format has no skeletons.
    Model (*read_model)(const Path&, const ReadOptions&, Reporter&) = nullptr;
    /// Takes a scene that is in the file's space already. Null if the format is only read.
    void (*write)(const Scene&, const Path&, const WriteOptions&, Reporter&) = nullptr;
};

constexpr std::array formats{
    Format{".abc", in_our_space<read_alembic>, nullptr, write_alembic},
    Format{".obj", in_our_space<read_obj>, nullptr, write_obj},
    Format{".gltf", read_gltf_or_fbx_scene, read_gltf_or_fbx_model},
    Format{".glb", read_gltf_or_fbx_scene, read_gltf_or_fbx_model},
    Format{".fbx", read_gltf_or_fbx_scene, read_gltf_or_fbx_model},
    Format{".bvh", read_bvh_scene, read_bvh_model},
};

enum class Use { read, write };

const Format& format_of(const Path& path, Use use) {
    const std::string extension = lower_case(path.extension().string());
    std::vector<std::string> known;
    for (const Format& format : formats) {
        if (use == Use::write && format.write == nullptr) continue;
        if (format.extension == extension) return format;
        known.emplace_back(format.extension);
    }
    if (use == Use::read) std::ignore = InputFile(path).size();  // That it is missing matters more.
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
    return format.read_scene(path, options, reporter);
}

/// A file that exists is itself, whatever its name holds.
std::optional<NumberedPath> as_sequence(const Path& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored) ? std::nullopt : NumberedPath::from(path);
}

void write_sequence(const Scene& scene, const NumberedPath& path, WriteOptions options, Reporter& reporter) {
    std::vector<double> times = options.times.empty() ? scene.all_sample_times() : options.times;
    if (times.empty()) times = {options.rate.time_of(1)};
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
    const auto read = [options](const Path& file, Reporter& to) { return read_one_scene(file, options, to); };
    const std::optional<NumberedPath> sequence = as_sequence(path);
    ScenePtr scene = sequence ? read_sequence(*sequence, options.rate, read, reporter) : read(path, reporter);
    // An empty archive is a whole one, but an empty text cannot be told from one that was cut.
    if (scene->objects().empty() && format_of(path, Use::read).write != write_alembic) {
        throw InputError({path}, "has no geometry; check that it is the file you meant, or export it again");
    }
    return scene;
}

Model read_model(const Path& path, const ReadOptions& options, Reporter& reporter) {
    if (as_sequence(path) || format_of(path, Use::read).read_model == nullptr) {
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
    const ScenePtr borrowed(ScenePtr(), &scene);
    const Affine turn{transposed(from_file_space(1, options.up).linear), {}};
    const ScenePtr in_file_space = placed(rescaled(borrowed, 1 / options.unit), turn);
    if (const std::optional<NumberedPath> sequence = NumberedPath::from(path)) {
        write_sequence(*in_file_space, *sequence, options, reporter);
    } else {
        format.write(*in_file_space, path, options, reporter);
    }
}

}  // namespace welter
