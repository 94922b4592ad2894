#include "cli/asset_commands.h"

#include "cli/input.h"
#include "core/text.h"
#include "shot/fitted_asset.h"
#include "shot/library/release.h"
#include "shot/lone_agent.h"
#include "shot/usd_physics/usd_physics.h"

namespace welter::cli {
namespace {

AssetTotals totals_of(const AgentSettings& agent) {
    AssetTotals totals;
    for (std::size_t i = 0; i <= agent.parts.size(); ++i) {
        const AgentSettings& part = agent.part(i);
        totals.bodies += part.asset->bodies.size();
        totals.constraints += part.asset->constraints.size();
        for (const AssetBody& body : part.asset->bodies)
            totals.mass += body.is_static ? 0 : body.mass * part.scale * part.scale * part.scale;
    }
    return totals;
}

}  // namespace

std::optional<AssetTotals> describe_physics(const Arguments& arguments, Reporter& reporter) {
    Reporter quiet;
    if (!holds_usd_physics(arguments.input, quiet)) return std::nullopt;
    try {
        return totals_of(LoneAgent(arguments.input, Library(arguments.library), reporter).settings());
    } catch (const InputError& error) {
        reporter.warn(std::string("it cannot serve as an asset: ") + error.what());
        return std::nullopt;
    }
}

std::optional<std::size_t> convert_asset(const Arguments& arguments, Reporter& reporter) {
    const bool is_to_asset = is_usd(arguments.input) && lower_case(arguments.output.extension().string()) == ".toml";
    const std::string kind = lower_case(std::filesystem::path(arguments.input).extension().string());
    if (!is_to_asset && !((kind.empty() || kind == ".toml") && names_asset(arguments.input))) return std::nullopt;
    check_output_place(arguments.output);
    const Selection& selection = arguments.selection;
    const ReadOptions& reading = arguments.reading;
    if (!selection.layers.empty() || !selection.objects.empty() || arguments.frames || arguments.rate ||
        !reading.clip.empty()) {
        throw InputError({arguments.input},
                         "is converted whole, as an asset; drop --layer, --objects, --frames, --fps and --clip");
    }
    if (is_to_asset) {
        if (arguments.writing.unit != 1 || arguments.writing.up != UpAxis::y)
            throw InputError({arguments.output}, "an asset file is in metres with Y up; drop --unit and --up");
        return convert_usd_asset(arguments.input, arguments.output, reading, reporter);
    }
    if (reading.unit || reading.up)
        throw InputError({arguments.input}, "an asset is in metres with Y up; drop --input-unit and --input-up");
    if (!is_usd(arguments.output) || lower_case(arguments.output.extension().string()) == ".usdz")
        throw InputError({arguments.output}, "an asset is written as UsdPhysics; end the name in .usda, .usdc or .usd");
    LoneAgent agent(arguments.input, Library(arguments.library), reporter);
    write_usd_asset(agent.assets().asset(agent.name(), {}), arguments.output, arguments.writing, reporter);
    return totals_of(agent.settings()).bodies;
}

Fitted fit(const Arguments& arguments, Reporter& reporter) {
    check_output_place(arguments.output);
    if (lower_case(arguments.output.extension().string()) != ".toml") {
        throw InputError({arguments.output}, "is no name for an asset file; end it in .toml");
    }
    Model model = read_model(arguments.input, arguments.reading, reporter);
    Fitted result{arguments.output};
    try {
        result.fitted = fit_asset(std::move(model), {arguments.output.stem(), arguments.height}, reporter);
    } catch (const InputError& error) {
        throw InputError({arguments.input}, error.what());
    }
    write_fitted_asset(result.fitted, arguments.input, arguments.reading, arguments.output);
    for (const AssetBody& body : result.fitted.asset.bodies) result.mass += body.mass;
    return result;
}

Checked check(const Arguments& arguments, Reporter& reporter) {
    return {arguments.input, check_input(arguments.input, overrides_of(arguments), arguments.reading, reporter)};
}

Tried test_asset(const Arguments& arguments, Reporter& reporter) {
    std::filesystem::path picture = arguments.output;
    if (!picture.has_extension() || std::filesystem::is_directory(picture)) {
        const std::filesystem::path input = arguments.input;
        picture /= (names_release(arguments.input) ? input : input.stem()).string() + "_test.png";
    }
    if (lower_case(picture.extension().string()) != ".png")
        throw InputError({picture}, "is no name for a picture; end it in .png");
    check_output_place(picture);
    Tried tried{try_asset(arguments.input, Library(arguments.library), reporter), picture};
    std::vector<SheetRow> rows;
    for (const Trial& trial : tried.report.trials) {
        const int last = trial.last_frame;
        rows.push_back({trial.scene, {1, last / 8, last / 5, last / 3, last}});
    }
    draw_rows(rows, RowCamera::own, picture, reporter);
    return tried;
}

Released release(const Arguments& arguments, Reporter& reporter) {
    const Library library(arguments.library);
    return {library.folder(), release_asset(arguments.input, library, arguments.comment, reporter)};
}

Shelved list_assets(const Arguments& arguments, Reporter& reporter) {
    const Library library(arguments.library);
    Shelved shelved{library.folder()};
    for (const std::string& name : library.names()) {
        if (!arguments.input.empty() && !matches_glob(lower_case(arguments.input), lower_case(name))) continue;
        for (const int version : library.versions(name)) {
            try {
                shelved.releases.push_back(library.describe(name, version));
            } catch (const InputError& error) {
                reporter.warn(error.what());
            }
        }
    }
    return shelved;
}

}  // namespace welter::cli
