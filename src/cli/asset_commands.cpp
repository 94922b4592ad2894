#include "cli/asset_commands.h"

#include "cli/input.h"
#include "core/text.h"
#include "shot/fitted_asset.h"
#include "shot/library/release.h"

namespace welter::cli {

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
    draw_rows(rows, {}, picture, reporter);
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
