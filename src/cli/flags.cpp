#include "cli/flags.h"

#include <CLI/CLI.hpp>

#include "cli/values.h"

namespace welter::cli {
namespace {

/// `main` acts on this flag, which must work even where the rest cannot be read.
void accept_json(CLI::App& app) { app.add_flag("--json", "Print one JSON object"); }

void end_with_examples(CLI::App& app, const std::string& lines) { app.footer("EXAMPLES:\n" + lines); }

}  // namespace

void declare_group(CLI::App& group, const std::string& examples) {
    accept_json(group);
    end_with_examples(group, examples);
}

CLI::App& add_group(CLI::App& parent, const std::string& name, const std::string& job, const std::string& examples) {
    CLI::App& group = *parent.add_subcommand(name, job);
    declare_group(group, examples);
    return group;
}

Flags::Flags(CLI::App& parent, const std::string& name, Command command, const std::string& job, Arguments& into)
    : app_(*parent.add_subcommand(name, job)), into_(into) {
    app_.callback([&into, command] { into.command = command; });
    accept_json(app_);
    value("--threads", "N", "Threads to use; by default one for each processor",
          [](auto& to, auto& flag, auto& text) { to.threads = count_value(flag, text, 1024); });
}

Flags& Flags::value(const std::string& names, const std::string& type, const std::string& help, Setter set) {
    const Place flag{names.substr(names.rfind(',') + 1)};
    const auto set_each = [&into = into_, flag, set = std::move(set)](const CLI::results_t& texts) {
        for (const std::string& text : texts) set(into, flag, text);
        return true;
    };
    app_.add_option(names, set_each, help)->type_name(type)->take_all();
    return *this;
}

Flags& Flags::toggle(const std::string& name, const std::string& help, bool& value) {
    app_.add_flag(name, value, help);
    return *this;
}

Flags& Flags::input(const std::string& name, const std::string& help, bool required) {
    app_.add_option(name, into_.input, help)->type_name("")->required(required);
    return *this;
}

Flags& Flags::inputs(const std::string& name, const std::string& help) {
    app_.add_option(name, into_.inputs, help)->type_name("")->required();
    return *this;
}

Flags& Flags::bare(const std::string& name, const std::string& help, const std::function<void(Arguments&)>& set) {
    app_.add_flag_callback(name, [&into = into_, set] { set(into); }, help);
    return *this;
}

Flags& Flags::other_take(const std::string& names, const std::string& type, const std::string& help) {
    const auto set = [&into = into_](const std::string& text) {
        if (text.empty()) throw InputError({}, "the take to compare with is empty; give a number, a name or SHOT@TAKE");
        into.other_take = text;
    };
    app_.add_option_function<std::string>(names, set, help)->type_name(type);
    return *this;
}

Flags& Flags::output(const std::string& names, const std::string& help, bool required) {
    const auto set = [&into = into_](const std::string& text) {
        if (text.empty()) throw InputError({}, "the output's name is empty; name a file to write");
        into.output = text;
    };
    app_.add_option_function<std::string>(names, set, help)->type_name("FILE")->required(required);
    return *this;
}

Flags& Flags::store() {
    return value("--store", "DIR", "Where takes are kept; by default .welter beside the shot",
                 [](auto& to, auto&, auto& text) { to.store = text; });
}

Flags& Flags::library() {
    return value("--library", "DIR", "Where released assets are kept; by default WELTER_LIBRARY",
                 [](auto& to, auto& flag, auto& text) {
                     if (text.empty()) throw InputError(flag, "is empty; name a folder");
                     to.library = text;
                 });
}

Flags& Flags::set() {
    return value("--set", "KEY=VALUE", "In place of a value of the shot; may be repeated",
                 [](auto& to, auto&, auto& text) { to.set.push_back(text); });
}

Flags& Flags::comment(const std::string& help) {
    return value("--comment", "TEXT", help, [](auto& to, auto&, auto& text) { to.comment = text; });
}

Flags& Flags::frames(const std::string& help) {
    return value("--frames", "A-B", help,
                 [](auto& to, auto& flag, auto& text) { to.frames = frames_value(flag, text); });
}

Flags& Flags::fps(const std::string& help) {
    return value("--fps", "RATE", help, [](auto& to, auto& flag, auto& text) { to.rate = rate_value(flag, text); });
}

Flags& Flags::layer(const std::string& help) {
    return value("--layer", "NAME", help + "; may be repeated",
                 [](auto& to, auto&, auto& text) { to.selection.layers.push_back(text); });
}

Flags& Flags::selection() {
    layer("Only this layer, or this top object of a file");
    return value("--objects", "GLOB", "Only objects whose name or path fits; may be repeated",
                 [](auto& to, auto&, auto& text) { to.selection.objects.push_back(text); });
}

Flags& Flags::output_space() {
    value("--unit", "UNIT", "Unit of the output, such as cm; by default m",
          [](auto& to, auto& flag, auto& text) { to.writing.unit = unit_value(flag, text); });
    return value("--up", "y|z", "Up axis of the output; by default y",
                 [](auto& to, auto& flag, auto& text) { to.writing.up = up_value(flag, text); });
}

Flags& Flags::input_space() {
    const bool plain_too = app_.get_option_no_throw("--unit") == nullptr;
    value(plain_too ? "--unit,--input-unit" : "--input-unit", "UNIT", "Unit of the file, in place of its own",
          [](auto& to, auto& flag, auto& text) { to.reading.unit = unit_value(flag, text); });
    return value(plain_too ? "--up,--input-up" : "--input-up", "y|z", "Up axis of the file, in place of its own",
                 [](auto& to, auto& flag, auto& text) { to.reading.up = up_value(flag, text); });
}

Flags& Flags::clip() {
    return value("--clip", "NAME", "The animation that the file plays; by default its first",
                 [](auto& to, auto&, auto& text) { to.reading.clip = text; });
}

void Flags::examples(const std::string& lines) { end_with_examples(app_, lines); }

}  // namespace welter::cli
