#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include "cli/flags.h"
#include "core/text.h"

namespace welter::cli {
namespace {

/// The innermost command that was named, and the words that name it.
std::pair<const CLI::App*, std::string> named_command(const CLI::App& app) {
    const CLI::App* command = &app;
    std::string words = app.get_name();
    while (!command->get_subcommands().empty()) {
        command = command->get_subcommands().front();
        words += " " + command->get_name();
    }
    return {command, words};
}

/// Throws for a word that nothing took, and for a missing command.
void refuse_leftovers(const CLI::App& app) {
    const auto [command, words] = named_command(app);
    std::vector<std::string> commands, flags;
    for (const CLI::App* each : command->get_subcommands({})) commands.push_back(each->get_name());
    for (const CLI::Option* option : command->get_options()) {
        for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
    }
    std::vector<std::string> left = app.remaining(true);
    std::erase(left, "--");
    const std::string subject = "`" + words + "` ";
    if (left.empty()) {
        if (!commands.empty()) throw InputError({}, subject + "needs a command; use one of: " + listed(commands));
        return;
    }
    const std::string& word = left.front();
    if (word.starts_with('-')) {
        const std::string flag = word.substr(0, word.find('='));
        throw InputError({}, subject + "has no flag " + flag + "; the nearest is " + nearest_word(flag, flags) +
                                 ", and --help lists them all");
    }
    if (commands.empty()) {
        throw InputError({}, subject + "has no use for \"" + word +
                                 "\"; put quotes around a glob or a name with spaces, and see --help");
    }
    throw InputError({}, subject + "has no command \"" + word + "\"; use one of: " + listed(commands));
}

}  // namespace

Arguments parse_arguments(std::span<const std::string> words) {
    // No user types this.
    if (words.size() == 1 && words[0] == "farm-worker") return {.command = Command::farm_worker};
    Arguments arguments;
    CLI::App app("welter simulates the physics between animation and rendering.", "welter");
    app.allow_extras()->require_subcommand(0, 1);
    app.get_formatter()->enable_footer_formatting(false);
    app.set_version_flag("--version", WELTER_VERSION);
    declare_group(app,
                  "  welter asset fit knight.glb -o knight.toml --height 1.8\n"
                  "  welter run ledge.toml -o ledge.abc\n"
                  "  welter playblast ledge.toml -o ledge.mp4\n"
                  "  welter run --help");
    declare_shot_commands(app, arguments);
    declare_geometry_commands(app, arguments);
    declare_asset_commands(app, arguments);
    declare_aid_commands(app, arguments);
    try {
        app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    } catch (const CLI::CallForVersion&) {
        return {.command = Command::version};
    } catch (const CLI::CallForHelp&) {
        return {.command = Command::help, .help = app.help()};
    } catch (const CLI::ParseError& error) {
        refuse_leftovers(app);
        throw InputError({}, std::string(error.what()) + "; see `" + named_command(app).second + " --help`");
    }
    refuse_leftovers(app);
    return arguments;
}

}  // namespace welter::cli
