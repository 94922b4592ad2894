#pragma once

#include <functional>

#include "cli/arguments.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace welter::cli {

/// Declares one command's arguments and flags, which write into an Arguments.
class Flags {
public:
    Flags(CLI::App& parent, const std::string& name, Command command, const std::string& job, Arguments& into);

    using Setter = std::function<void(Arguments&, const Place& flag, const std::string& text)>;
    /// A flag with a value. `set` is called for each time that it is given.
    Flags& value(const std::string& names, const std::string& type, const std::string& help, Setter set);
    Flags& toggle(const std::string& name, const std::string& help, bool& value);
    Flags& bare(const std::string& name, const std::string& help, const std::function<void(Arguments&)>& set);
    Flags& input(const std::string& name, const std::string& help, bool required = true);
    Flags& inputs(const std::string& name, const std::string& help);
    Flags& other_take(const std::string& names, const std::string& type, const std::string& help);
    Flags& output(const std::string& names, const std::string& help, bool required = true);

    Flags& store();
    Flags& library();
    Flags& set();
    Flags& comment(const std::string& help);
    Flags& frames(const std::string& help);
    Flags& fps(const std::string& help);
    Flags& layer(const std::string& help);
    Flags& selection();
    Flags& output_space();
    /// A command that writes no geometry takes plain --unit and --up for these too.
    Flags& input_space();
    Flags& clip();

    /// Ends its help.
    void examples(const std::string& lines);

private:
    CLI::App& app_;
    Arguments& into_;
};

/// Lets a command that only holds others take --json, and ends its help with `examples`.
void declare_group(CLI::App& group, const std::string& examples);
/// Adds such a command.
[[nodiscard]] CLI::App& add_group(CLI::App& parent, const std::string& name, const std::string& job,
                                  const std::string& examples);

/// Each adds its commands, in the order in which help lists them.
void declare_shot_commands(CLI::App& app, Arguments& into);
void declare_geometry_commands(CLI::App& app, Arguments& into);
void declare_asset_commands(CLI::App& app, Arguments& into);
void declare_aid_commands(CLI::App& app, Arguments& into);

}  // namespace welter::cli
