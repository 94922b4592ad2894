#include "cli/commands.h"

#include "cli/input.h"
#include "farm/worker.h"
#include "shot/diff/marking.h"
#include "store/loads.h"

namespace welter::cli {
namespace {

namespace fs = std::filesystem;

void check_geometry_output(const fs::path& path) {
    check_output_place(path);
    check_writable_format(path);
}

Written write(const Footage& footage, const Arguments& arguments, Reporter& reporter) {
    WriteOptions options = arguments.writing;
    options.times = footage.times;
    options.rate = footage.rate;
    write_scene(*footage.scene, arguments.output, options, reporter);
    return {arguments.output, footage.scene->objects().size(), footage.take};
}

Ran run(const Arguments& arguments, Reporter& reporter, bool may_mend = true) {
    if (!arguments.output.empty()) check_geometry_output(arguments.output);
    Ran ran{arguments.input, arguments.command == Command::farm
                                 ? run_on_farm(arguments, reporter).front().result
                                 : run_shot(read_shot(arguments.input, overrides_of(arguments), reporter),
                                            {arguments.comment, arguments.dry_run}, reporter)};
    if (arguments.dry_run || arguments.output.empty()) return ran;
    const Take take(Store(arguments.input, arguments.store), ran.result.take);
    try {
        ran.exported = write(footage_of_take(take, {}, reporter), arguments, reporter);
    } catch (const DamagedChunk& error) {
        // Now that the damage is known, another run makes those chunks again.
        if (!may_mend) throw;
        reporter.warn(error.what());
        return run(arguments, reporter, false);
    } catch (...) {
        reporter.note(take.place().text() + " is recorded, and `welter export` can write it without another run");
        throw;
    }
    return ran;
}

Written export_take(const Arguments& arguments, Reporter& reporter) {
    check_geometry_output(arguments.output);
    if (!names_take(arguments) && fs::exists(arguments.input)) {
        throw InputError({arguments.input}, "is no shot with takes; for a geometry file use `welter convert`");
    }
    return write(footage_of_take(open_take(arguments), arguments, reporter), arguments, reporter);
}

Written convert(const Arguments& arguments, Reporter& reporter) {
    if (const auto bodies = convert_asset(arguments, reporter)) return {arguments.output, *bodies, std::nullopt};
    check_geometry_output(arguments.output);
    if (names_take(arguments)) {
        throw InputError({arguments.input}, "is no geometry file; for a shot's take use `welter export`");
    }
    return write(footage_of_file(arguments, reporter), arguments, reporter);
}

LayerDescription describe_layer(const Take& take, std::size_t index) {
    LayerDescription layer{take.layers()[index], take.crowd(index), {}, take.events(index)};
    if (const std::shared_ptr<const History> history = take.history(index)) layer.loads = read_peak_loads(*history);
    if (layer.crowd) return layer;
    const ScenePtr scene = take.scene(index);
    for (ObjectId id = 0; id < ObjectId(scene->objects().size()); ++id) {
        if (is_shape(scene->objects()[id].kind)) layer.shapes.push_back(scene->path(id).substr(1));
    }
    return layer;
}

TakeDescription describe_take(const Arguments& arguments) {
    if (arguments.rate) throw InputError({"--fps"}, "a take has its own rate; drop the flag");
    TakeDescription description{open_take(arguments)};
    const Take& take = description.take;
    for (std::size_t i = 0; i < take.layers().size(); ++i) description.layers.push_back(describe_layer(take, i));
    description.has_camera = take.camera() != nullptr;
    return description;
}

FileDescription describe_file(const Arguments& arguments, Reporter& reporter) {
    const fs::path file = arguments.input;
    FileDescription description{file, summarize(*read_scene(file, read_options(arguments), reporter), reporter)};
    description.rate = arguments.rate.value_or(file_rate(arguments.input, description.scene.times));
    description.space = inferred_space(file, read_options(arguments));
    description.physics = describe_physics(arguments, reporter);
    if (is_rig_format(file)) {
        try {
            description.rig = read_model(file, read_options(arguments), reporter);
        } catch (const InputError& error) {
            reporter.warn(std::string("it cannot serve as a rig: ") + error.what());
        }
    }
    return description;
}

/// Takes --camera for a file if there is one of that name.
void open_camera_file(PlayblastSettings& settings, Reporter& reporter) {
    const fs::path file = settings.camera;
    std::error_code ignored;
    if (!file.has_extension() || !fs::is_regular_file(file, ignored)) return;
    settings.camera_scene = read_scene(file, {.rate = settings.rate}, reporter);
    settings.camera.clear();
    if (std::ranges::count(settings.camera_scene->objects(), ObjectKind::camera, &Object::kind) == 0) {
        throw InputError({file}, "holds no camera; give --camera a file that does, a camera's name, or auto");
    }
}

Drawn draw(Arguments arguments, Reporter& reporter) {
    check_output_place(arguments.output);
    arguments.selection.keeps_cameras = true;
    const std::optional<Take> take = names_take(arguments) ? std::optional(open_take(arguments)) : std::nullopt;
    Footage footage = take ? footage_of_take(*take, arguments, reporter) : footage_of_file(arguments, reporter);
    std::optional<int> compared;
    if (!arguments.other_take.empty()) {
        if (!take) throw InputError({"--diff"}, "compares takes, and " + arguments.input + " is a file; drop the flag");
        const Take before = open_other_take(arguments);
        footage.scene = marked(footage.scene, diff_takes(before, *take, reporter), take->info().rate);
        compared = before.number();
    }
    PlayblastSettings& settings = arguments.picture;
    settings.rate = footage.rate;
    open_camera_file(settings, reporter);
    settings.frames.clear();
    for (int i = 0; i < footage.frames.count(); ++i) settings.frames.push_back(footage.frames.first + i);
    return {arguments.output, playblast(*footage.scene, settings, arguments.output, reporter), footage.take, compared};
}

}  // namespace

Outcome perform(const Arguments& arguments, Reporter& reporter) {
    switch (arguments.command) {
        case Command::run:
            return run(arguments, reporter);
        case Command::farm:
            if (arguments.wedges.empty()) return run(arguments, reporter);
            return run_wedges(arguments, reporter);
        case Command::farm_worker:
            farm::serve_jobs(reporter);
            return Worked{};
        case Command::export_take:
            return export_take(arguments, reporter);
        case Command::info:
            if (names_take(arguments)) return describe_take(arguments);
            return describe_file(arguments, reporter);
        case Command::diff:
            return compare(arguments, reporter);
        case Command::takes:
            return list(arguments, reporter);
        case Command::keep:
            return keep(arguments, reporter);
        case Command::gc:
            return collect(arguments, reporter);
        case Command::convert:
            return convert(arguments, reporter);
        case Command::playblast:
            return draw(arguments, reporter);
        case Command::bake:
            return bake_all(arguments, reporter);
        case Command::view:
            return start_viewer(arguments, reporter);
        case Command::asset_fit:
            return fit(arguments, reporter);
        case Command::asset_show:
            return show_asset(arguments, reporter);
        case Command::check:
            return check(arguments, reporter);
        case Command::asset_test:
            return test_asset(arguments, reporter);
        case Command::asset_release:
            return release(arguments, reporter);
        case Command::asset_list:
            return list_assets(arguments, reporter);
        case Command::example:
            return write_example(arguments);
        case Command::shot_schema:
            return shot_schema();
        case Command::asset_schema:
            return asset_schema();
        case Command::version:
            return Version{};
        case Command::help:
            break;
    }
    return Help{arguments.help};
}

}  // namespace welter::cli
