#include "cli/input.h"

#include <fmt/format.h>

#include <unistd.h>
#include <cstring>
#include "core/text.h"
#include "scene/summary.h"

namespace welter::cli {
namespace {

bool is_toml(std::string_view name) { return lower_case(name).ends_with(".toml"); }

/// The shot, and whatever follows its "@". A name may hold an "@" of its own.
std::pair<std::string, std::optional<std::string>> split_take(const std::string& input) {
    const std::size_t at = input.rfind('@');
    std::error_code ignored;
    if (at == input.npos || is_toml(input) || std::filesystem::exists(input, ignored)) return {input, std::nullopt};
    const std::string shot = input.substr(0, at), take = input.substr(at + 1);
    if (take.find('/') != take.npos || !(is_toml(shot) || parse_number(take))) return {input, std::nullopt};
    return {shot, take};
}

/// The whole frames at `rate` that cover the seconds from `first` to `last`.
FrameRange covering_frames(const FrameRate& rate, double first, double last, const Place& place) {
    const double low = std::floor(rate.frame_of(first + time_tolerance));
    const double high = std::max(low, std::ceil(rate.frame_of(last - time_tolerance)));
    if (high - low >= most_frames || std::max(-low, high) > 2e9) {
        throw InputError(place, fmt::format("spans frames {:g} to {:g}, and the limit is {} frames; choose fewer with "
                                            "--frames, or a lower --fps",
                                            low, high, most_frames));
    }
    return {int(low), int(high)};
}

std::vector<double> frame_times(const FrameRate& rate, const FrameRange& frames) {
    return sample_times({.rate = rate}, frames);
}

FrameRange frames_within(const Take& take, const std::optional<FrameRange>& wanted, Reporter& reporter) {
    const FrameRange all = take.info().frames;
    if (!wanted) return all;
    const FrameRange both{std::max(all.first, wanted->first), std::min(all.last, wanted->last)};
    const std::string range = fmt::format("{} has frames {} to {}", take.place().text(), all.first, all.last);
    if (both.count() < 1) throw InputError({"--frames"}, range + "; choose among those");
    if (both != *wanted) reporter.warn(fmt::format("{}, so only {} to {} are used", range, both.first, both.last));
    return both;
}

Take opened(const TakeName& name) { return Take(name.store, find_take(name.store, name.take, {name.store.shot()})); }

}  // namespace

TakeName name_take(const std::string& text, const Arguments& arguments) {
    const auto [shot, take] = split_take(text);
    const Store store(shot, arguments.store);
    std::error_code ignored;
    if (store.takes().empty()) {
        if (!std::filesystem::exists(shot, ignored)) throw InputError({shot}, "there is no such file; check the path");
        if (!is_toml(shot)) throw InputError({shot}, "is no shot with takes; name a shot's .toml file");
    }
    if (take == "") throw InputError({text}, "names no take; put a number or a name after the @");
    return {store, take.value_or("")};
}

bool names_take(const Arguments& arguments) {
    const auto [shot, take] = split_take(arguments.input);
    return take || is_toml(shot) || !Store(shot, arguments.store).takes().empty();
}

Take open_take(const Arguments& arguments) {
    const ReadOptions& reading = arguments.reading;
    if (reading.unit || reading.up || !reading.clip.empty()) {
        throw InputError({arguments.input},
                         "is a take, and --clip, --unit and --up tell how to read a file; drop them");
    }
    return opened(name_take(arguments.input, arguments));
}

Take open_other_take(const Arguments& arguments) {
    const std::string& text = arguments.other_take;
    if (text.find_first_of("./") != std::string::npos || text.find('@', 1) != std::string::npos)
        return opened(name_take(text, arguments));
    return opened(
        {name_take(arguments.input, arguments).store, text.size() > 1 && text[0] == '@' ? text.substr(1) : text});
}

ReadOptions read_options(const Arguments& arguments) {
    ReadOptions options = arguments.reading;
    options.rate = arguments.rate.value_or(options.rate);
    return options;
}

Footage footage_of_take(const Take& take, const Arguments& arguments, Reporter& reporter) {
    const FrameRate own = take.info().rate, rate = arguments.rate.value_or(own);
    const FrameRange frames = frames_within(take, arguments.frames, reporter);
    Footage footage{selected(take, arguments.selection, reporter), rate, frames, {}, take.number()};
    if (rate.fps() == own.fps()) {
        footage.times = sample_times(take.info(), frames);
    } else {
        footage.frames = covering_frames(rate, own.time_of(frames.first), own.time_of(frames.last), take.place());
        footage.times = frame_times(rate, footage.frames);
    }
    return footage;
}

Footage footage_of_file(const Arguments& arguments, Reporter& reporter) {
    const Place place{arguments.input};
    const ScenePtr whole = read_scene(arguments.input, read_options(arguments), reporter);
    const std::vector<double> times = whole->all_sample_times();
    Footage footage{selected(whole, arguments.selection, place),
                    arguments.rate.value_or(file_rate(arguments.input, times))};
    const bool resampled = arguments.frames || arguments.rate || arguments.command == Command::playblast;
    if (!resampled) return footage;
    if (arguments.frames) {
        footage.frames = *arguments.frames;
    } else if (!times.empty()) {
        footage.frames = covering_frames(footage.rate, times.front(), times.back(), place);
    }
    footage.times = frame_times(footage.rate, footage.frames);
    if (!times.empty() && (footage.times.front() > times.back() + time_tolerance ||
                           footage.times.back() < times.front() - time_tolerance)) {
        reporter.warn(fmt::format("{} moves from frame {:g} to {:g}, and holds still in the frames asked for",
                                  place.file, footage.rate.frame_of(times.front()),
                                  footage.rate.frame_of(times.back())));
    }
    return footage;
}

void check_output_place(const std::filesystem::path& path) {
    std::error_code ignored;
    if (!path.has_filename() || std::filesystem::is_directory(path, ignored)) {
        throw InputError({path}, "is a folder; name a file to write");
    }
    std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
    while (folder.has_relative_path() && !std::filesystem::exists(folder, ignored)) folder = folder.parent_path();
    if (!std::filesystem::is_directory(folder, ignored)) {
        throw InputError({path}, "cannot be written, as " + folder.string() + " is no folder; choose another place");
    }
    if (access(folder.c_str(), W_OK | X_OK) != 0) {
        throw InputError({path}, std::string("cannot be written (") + strerror(errno) + "); choose another place");
    }
}

ShotOverrides overrides_of(const Arguments& arguments) {
    return {arguments.set,   arguments.frames,    arguments.selection.layers,
            arguments.store, !arguments.no_reuse, arguments.library};
}

}  // namespace welter::cli
