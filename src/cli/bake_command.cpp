#include "cli/bake_command.h"

#include <fmt/format.h>

#include <map>

#include "cli/input.h"
#include "core/files.h"
#include "core/text.h"
#include "formats/numbered_files.h"

namespace welter::cli {
namespace {

/// The input's name without its take, its extension or a sequence's frame numbers.
std::string cache_name(const Arguments& one) {
    if (names_take(one)) return name_take(one.input, one).store.shot().stem().string() + ".wlt";
    std::string stem = std::filesystem::path(one.input).stem().string();
    std::error_code ignored;
    const std::optional<NumberedPath> sequence = NumberedPath::from(one.input);
    if (sequence && !std::filesystem::exists(one.input, ignored)) stem = sequence->lead();
    return (stem.empty() ? "sequence" : stem) + ".wlt";
}

/// One command line for each input, with its own output.
std::vector<Arguments> split_by_input(const Arguments& arguments) {
    const std::string extension = lower_case(arguments.output.extension().string());
    std::error_code ignored;
    const bool is_folder = std::filesystem::is_directory(arguments.output, ignored) || extension.empty() ||
                           (extension != ".wlt" && arguments.inputs.size() > 1);
    if (!is_folder && extension != ".wlt") {
        throw InputError({arguments.output}, "is no cache; end its name in .wlt, or in / for a folder");
    }
    if (!is_folder && arguments.inputs.size() > 1) {
        throw InputError({arguments.output}, "is one cache, and there are several inputs; give -o a folder");
    }
    std::vector<Arguments> all;
    std::map<std::filesystem::path, std::string> makers;
    for (const std::string& input : arguments.inputs) {
        Arguments& one = all.emplace_back(arguments);
        one.inputs.clear();
        one.input = input;
        if (is_folder) one.output /= cache_name(one);
        if (const auto [maker, is_new] = makers.emplace(one.output, input); !is_new) {
            throw InputError({one.output}, fmt::format("would be made from both {} and {}; bake them one at a time",
                                                       maker->second, input));
        }
        check_output_place(one.output);
    }
    return all;
}

Footage footage_to_bake(const Arguments& one, Reporter& reporter) {
    return names_take(one) ? footage_of_take(open_take(one), one, reporter) : footage_of_file(one, reporter);
}

}  // namespace

Baked bake_all(const Arguments& arguments, Reporter& reporter) {
    BakeSettings settings = arguments.baking;
    if (settings.error && settings.budget)
        throw InputError({"--budget"}, "chooses the error itself; drop it or --error");
    if (settings.channel_range && settings.channel.empty())
        throw InputError({"--channel-range"}, "needs an attribute; add --channel");
    settings.unit = arguments.writing.unit;
    settings.up = arguments.writing.up;
    const std::vector<Arguments> all = split_by_input(arguments);
    for (const Arguments& one : std::span(all).subspan(1))
        check_bakeable(*footage_to_bake(one, reporter).scene, {one.input});

    Baked baked;
    for (const Arguments& one : all) {
        const Footage footage = footage_to_bake(one, reporter);
        settings.times = footage.times;
        settings.rate = footage.rate;
        settings.place = {one.input};
        Cache cache = bake(*footage.scene, settings, reporter);
        AtomicFile file(one.output);
        file.write(cache.file);
        file.commit();
        baked.files.push_back({one.input, footage.take, one.output, std::move(cache.report)});
    }
    return baked;
}

}  // namespace welter::cli
