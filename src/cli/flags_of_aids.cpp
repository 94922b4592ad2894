#include "cli/flags.h"
#include "cli/values.h"

namespace welter::cli {

void declare_aid_commands(CLI::App& app, Arguments& into) {
    Flags(app, "example", Command::example, "Write the rigs, sets and shot of an example, to learn on", into)
        .input("NAME", "ravine, octopus, spurt, ledge, chariots or wave")
        .value("-o,--output", "DIR", "The folder for them; by default this one",
               [](auto& to, auto& /*flag*/, auto& text) { to.output = text; })
        .value("--agents", "N", "For the ravine, the ledge and the wave: a smaller army",
               [](auto& to, auto& flag, auto& text) { to.agents = count_value(flag, text, 1'000'000); })
        .examples("  welter example spurt -o spurt");
    const std::string of_shots = "  welter schema shot > shot.schema.json",
                      of_assets = "  welter schema asset > asset.schema.json";
    CLI::App& schema = add_group(app, "schema", "Print a JSON Schema, for an editor to complete keys: shot, asset",
                                 of_shots + "\n" + of_assets);
    Flags(schema, "shot", Command::shot_schema, "That of shot files", into).examples(of_shots);
    Flags(schema, "asset", Command::asset_schema, "That of asset files", into).examples(of_assets);
}

}  // namespace welter::cli
