#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include "cli/values.h"
#include "core/text.h"

namespace welter::cli {
namespace {

/// `main` acts on this flag, which must work even where the rest cannot be read.
void accept_json(CLI::App& app) { app.add_flag("--json", "Print one JSON object"); }

/// Declares one command's arguments and flags, which write into an Arguments.
class Flags {
public:
    Flags(CLI::App& parent, const std::string& name, Command command, const std::string& job, Arguments& into)
        : app_(*parent.add_subcommand(name, job)), into_(into) {
        app_.callback([&into, command] { into.command = command; });
        accept_json(app_);
        value("--threads", "N", "Threads to use; by default one for each processor",
              [](auto& to, auto& flag, auto& text) { to.threads = count_value(flag, text, 1024); });
    }

    using Setter = std::function<void(Arguments&, const Place& flag, const std::string& text)>;
    /// A flag with a value. `set` is called for each time that it is given.
    Flags& value(const std::string& names, const std::string& type, const std::string& help, Setter set) {
        const Place flag{names.substr(names.rfind(',') + 1)};
        const auto set_each = [&into = into_, flag, set = std::move(set)](const CLI::results_t& texts) {
            for (const std::string& text : texts) set(into, flag, text);
            return true;
        };
        app_.add_option(names, set_each, help)->type_name(type)->take_all();
        return *this;
    }
    Flags& toggle(const std::string& name, const std::string& help, bool& value) {
        app_.add_flag(name, value, help);
        return *this;
    }
    Flags& input(const std::string& name, const std::string& help, bool required = true) {
        app_.add_option(name, into_.input, help)->type_name("")->required(required);
        return *this;
    }
    Flags& inputs(const std::string& name, const std::string& help) {
        app_.add_option(name, into_.inputs, help)->type_name("")->required();
        return *this;
    }
    Flags& bare(const std::string& name, const std::string& help, const std::function<void(Arguments&)>& set) {
        app_.add_flag_callback(name, [&into = into_, set] { set(into); }, help);
        return *this;
    }
    Flags& other_take(const std::string& names, const std::string& type, const std::string& help) {
        const auto set = [&into = into_](const std::string& text) {
            if (text.empty())
                throw InputError({}, "the take to compare with is empty; give a number, a name or SHOT@TAKE");
            into.other_take = text;
        };
        app_.add_option_function<std::string>(names, set, help)->type_name(type);
        return *this;
    }
    Flags& output(const std::string& names, const std::string& help, bool required = true) {
        const auto set = [&into = into_](const std::string& text) {
            if (text.empty()) throw InputError({}, "the output's name is empty; name a file to write");
            into.output = text;
        };
        app_.add_option_function<std::string>(names, set, help)->type_name("FILE")->required(required);
        return *this;
    }
    Flags& store() {
        return value("--store", "DIR", "Where takes are kept; by default .welter beside the shot",
                     [](auto& to, auto&, auto& text) { to.store = text; });
    }
    Flags& library() {
        return value("--library", "DIR", "Where released assets are kept; by default WELTER_LIBRARY",
                     [](auto& to, auto& flag, auto& text) {
                         if (text.empty()) throw InputError(flag, "is empty; name a folder");
                         to.library = text;
                     });
    }
    Flags& set() {
        return value("--set", "KEY=VALUE", "In place of a value of the shot; may be repeated",
                     [](auto& to, auto&, auto& text) { to.set.push_back(text); });
    }
    Flags& comment(const std::string& help) {
        return value("--comment", "TEXT", help, [](auto& to, auto&, auto& text) { to.comment = text; });
    }
    Flags& frames(const std::string& help) {
        return value("--frames", "A-B", help,
                     [](auto& to, auto& flag, auto& text) { to.frames = frames_value(flag, text); });
    }
    Flags& fps(const std::string& help) {
        return value("--fps", "RATE", help, [](auto& to, auto& flag, auto& text) { to.rate = rate_value(flag, text); });
    }
    Flags& layer(const std::string& help) {
        return value("--layer", "NAME", help + "; may be repeated",
                     [](auto& to, auto&, auto& text) { to.selection.layers.push_back(text); });
    }
    Flags& selection() {
        layer("Only this layer, or this top object of a file");
        return value("--objects", "GLOB", "Only objects whose name or path fits; may be repeated",
                     [](auto& to, auto&, auto& text) { to.selection.objects.push_back(text); });
    }
    Flags& output_space() {
        value("--unit", "UNIT", "Unit of the output, such as cm; by default m",
              [](auto& to, auto& flag, auto& text) { to.writing.unit = unit_value(flag, text); });
        return value("--up", "y|z", "Up axis of the output; by default y",
                     [](auto& to, auto& flag, auto& text) { to.writing.up = up_value(flag, text); });
    }
    /// A command that writes no geometry takes plain --unit and --up for these too.
    Flags& input_space() {
        const bool plain_too = app_.get_option_no_throw("--unit") == nullptr;
        value(plain_too ? "--unit,--input-unit" : "--input-unit", "UNIT", "Unit of the file, in place of its own",
              [](auto& to, auto& flag, auto& text) { to.reading.unit = unit_value(flag, text); });
        return value(plain_too ? "--up,--input-up" : "--input-up", "y|z", "Up axis of the file, in place of its own",
                     [](auto& to, auto& flag, auto& text) { to.reading.up = up_value(flag, text); });
    }
    Flags& clip() {
        return value("--clip", "NAME", "The animation that the file plays; by default its first",
                     [](auto& to, auto&, auto& text) { to.reading.clip = text; });
    }
    void examples(const std::string& lines) { app_.footer("EXAMPLES:\n" + lines); }

private:
    CLI::App& app_;
    Arguments& into_;
};

void declare_run(CLI::App& app, Arguments& into) {
    Flags(app, "run", Command::run, "Simulate what is out of date and record the next take", into)
        .input("SHOT", "A shot file")
        .output("-o,--output", "Export the take to this file too", false)
        .layer("Only this layer and those it needs")
        .frames("In place of the shot's frames")
        .set()
        .comment("Kept with the take")
        .toggle("--no-reuse", "Read and simulate everything again", into.no_reuse)
        .toggle("--dry-run", "Check the shot and say what is out of date", into.dry_run)
        .store()
        .library()
        .examples(
            "  welter run ledge.toml -o ledge.abc\n"
            "  welter run ledge.toml --frames 1001-1040 --set layers.army.substeps=32");
}

void declare_check(CLI::App& app, Arguments& into) {
    Flags(app, "check", Command::check, "Find problems before the simulation does", into)
        .input("INPUT", "A shot, an asset or a geometry file")
        .layer("Only this layer of a shot and those it needs")
        .frames("In place of the shot's frames")
        .set()
        .input_space()
        .store()
        .library()
        .examples("  welter check ledge.toml\n  welter check chariot@3\n  welter check ground.abc --unit cm");
}

void declare_export(CLI::App& app, Arguments& into) {
    Flags(app, "export", Command::export_take, "Write a take as a geometry cache", into)
        .input("SHOT", "SHOT for its latest take, or SHOT@TAKE")
        .output("-o,--output", "The file to write, such as ledge.abc")
        .selection()
        .frames("Only these frames of the shot")
        .fps("Sample the same span of time at this rate")
        .output_space()
        .toggle("--events", "Add the events as points under /events", into.selection.events)
        .store()
        .examples(
            "  welter export ledge.toml -o ledge.abc\n"
            "  welter export ledge.toml@3 -o riders.abc --objects 'rider_*' --unit cm");
}

void declare_info(CLI::App& app, Arguments& into) {
    Flags(app, "info", Command::info, "Describe a take or a geometry file", into)
        .input("INPUT", "SHOT, SHOT@TAKE or a geometry file")
        .clip()
        .fps("The rate of a file's frames and of a sequence's numbers")
        .input_space()
        .store()
        .examples("  welter info ledge.toml@2\n  welter info knight.glb --json");
}

void declare_takes(CLI::App& app, Arguments& into) {
    Flags(app, "diff", Command::diff, "Say what changed between two takes, and why", into)
        .input("SHOT", "SHOT for its last two takes, or SHOT@TAKE for the earlier take")
        .other_take("LATER", "", "The later take, as SHOT@TAKE or TAKE; by default the latest")
        .store()
        .examples(
            "  welter diff ledge.toml\n  welter diff ledge.toml@approved\n  welter diff ledge.toml@2 ledge.toml@5");
    Flags(app, "takes", Command::takes, "List a shot's takes", into)
        .input("SHOT", "A shot file")
        .store()
        .examples("  welter takes ledge.toml");
    Flags(app, "keep", Command::keep, "Protect a take from gc, and name it", into)
        .input("SHOT", "SHOT for its latest take, or SHOT@TAKE")
        .value("--name", "NAME", "A name to use in place of its number",
               [](auto& to, auto& flag, auto& text) {
                   if (text.empty()) throw InputError(flag, "is empty; give a name such as approved");
                   to.name = text;
               })
        .toggle("--forget", "Stop keeping it, and take away its names", into.forget)
        .store()
        .examples("  welter keep ledge.toml@3 --name approved");
    Flags(app, "gc", Command::gc, "Remove a shot's takes but the latest, kept and locked ones", into)
        .input("SHOT", "A shot file")
        .toggle("--dry-run", "Only say what would go", into.dry_run)
        .store()
        .examples("  welter gc ledge.toml --dry-run");
}

void declare_convert(CLI::App& app, Arguments& into) {
    Flags(app, "convert", Command::convert, "Write a geometry file in another format", into)
        .input("IN", "A geometry file or a numbered sequence")
        .output("OUT", "The file to write, such as ground.abc")
        .selection()
        .frames("Only these frames")
        .fps("Sample at this rate, which is also that of a sequence's numbers")
        .output_space()
        .clip()
        .input_space()
        .examples(
            "  welter convert 'ground.####.obj' ground.abc --fps 25 --input-unit cm\n"
            "  welter convert horse.glb gallop.abc --clip Gallop");
}

void declare_playblast(CLI::App& app, Arguments& into) {
    Flags(app, "playblast", Command::playblast, "Draw a take or a geometry file", into)
        .input("INPUT", "SHOT, SHOT@TAKE or a geometry file")
        .output("-o,--output", "A contact sheet (a.png), numbered frames (a.####.png) or a movie (a.mp4)")
        .value("--camera", "NAME", "A camera's name or path, a file that holds one, or auto to frame the action",
               [](auto& to, auto&, auto& text) { to.picture.camera = text; })
        .value("--plate", "IMAGES", "An image or a numbered sequence to draw over",
               [](auto& to, auto&, auto& text) { to.picture.plate = text; })
        .other_take("--diff", "TAKE", "Colour what changed since this take: a number, a name or SHOT@TAKE")
        .value("--size", "W[xH]", "Pixels of a frame, or the width of a sheet",
               [](auto& to, auto& flag, auto& text) {
                   const auto [width, height] = size_value(flag, text);
                   to.picture.width = width;
                   to.picture.height = height;
               })
        .value("--sheet-frames", "N", "The most frames on a contact sheet; by default 12",
               [](auto& to, auto& flag, auto& text) { to.picture.sheet_frames = count_value(flag, text, 400); })
        .selection()
        .frames("Only these frames; one frame gives one large picture")
        .fps("Draw at this rate")
        .clip()
        .input_space()
        .store()
        .examples(
            "  welter playblast ledge.toml -o ledge.mp4\n"
            "  welter playblast ledge.toml@2 -o look.png --frames 1060 --camera auto");
}

void declare_bake(CLI::App& app, Arguments& into) {
    Flags(app, "bake", Command::bake, "Make real-time caches for a game", into)
        .inputs("INPUT", "Geometry files, or SHOT or SHOT@TAKE")
        .output("-o,--output", "The cache to write, such as blood.wlt, or a folder for one of each input")
        .value("--error", "LENGTH",
               "The farthest that a vertex may move, such as 0.5mm; by default 1/2000 of the diagonal",
               [](auto& to, auto& flag, auto& text) { to.baking.error = distance_value(flag, text); })
        .value("--budget", "BYTES", "In place of --error: the best quality that fits each cache in this, such as 2MB",
               [](auto& to, auto& flag, auto& text) { to.baking.budget = bytes_value(flag, text); })
        .value("--channel", "ATTRIBUTE", "Store this in one byte a vertex, such as mask or Cd.r",
               [](auto& to, auto& flag, auto& text) {
                   if (text.empty()) throw InputError(flag, "is empty; name an attribute");
                   to.baking.channel = text;
               })
        .value("--channel-range", "LOW:HIGH",
               "Its values at 0 and 255; by default 0:1, or its own range if that is wider",
               [](auto& to, auto& flag, auto& text) { to.baking.channel_range = range_value(flag, text); })
        .value("--normals", "auto|keep|derive", "Store the source's normals, or derive them while playing",
               [](auto& to, auto& flag, auto& text) {
                   to.baking.normals = NormalChoice(choice_value(flag, text, {"auto", "keep", "derive"}));
               })
        .bare("--no-motion", "No in-betweens for changing topology, and no velocities for points",
              [](auto& to) { to.baking.has_motion = false; })
        .bare("--ellipsoids",
              "Fit liquids with ellipsoids that last from frame to frame; --error then holds for nearly all of the "
              "surface",
              [](auto& to) { to.baking.has_ellipsoids = true; })
        .selection()
        .frames("Only these frames")
        .fps("Bake at this rate, which is also that of a sequence's numbers")
        .output_space()
        .clip()
        .input_space()
        .store()
        .examples(
            "  welter bake blood.abc -o blood.wlt --channel mask --error 0.5mm\n"
            "  welter bake blood.abc -o blood.wlt --ellipsoids --budget 200kB\n"
            "  welter bake spurts/*.abc -o caches --budget 2MB --fps 15\n"
            "  welter bake ledge.toml@3 -o army.wlt --layer army --unit cm --up z");
}

void declare_view(CLI::App& app, Arguments& into) {
    Flags(app, "view", Command::view, "Play takes, geometry files and caches in the browser", into)
        .inputs("INPUT", "SHOT or SHOT@TAKE, geometry files, or caches with their sources")
        .other_take("--diff", "TAKE", "Compare with this take: a number, a name or SHOT@TAKE")
        .value("--port", "N", "The port on 127.0.0.1; by default any that is free",
               [](auto& to, auto& flag, auto& text) { to.port = text == "0" ? 0 : count_value(flag, text, 65535); })
        .toggle("--no-open", "Only print the address, and start no browser", into.no_open)
        .fps("The rate of a file's frames and of a sequence's numbers")
        .clip()
        .input_space()
        .store()
        .examples("  welter view ledge.toml --diff approved\n  welter view blood.wlt blood.abc");
}

void declare_asset(CLI::App& app, Arguments& into) {
    CLI::App& asset = *app.add_subcommand("asset", "Make, try and publish physical assets: fit, test, release, list");
    accept_json(asset);
    Flags(asset, "fit", Command::asset_fit, "Fit a ragdoll to a rig", into)
        .input("RIG", "A glTF, FBX or BVH file")
        .output("-o,--output", "The asset file to write, such as knight.toml")
        .value("--height", "METRES", "Of the figure at rest; by default as the rig has it",
               [](auto& to, auto& flag, auto& text) { to.height = length_value(flag, text); })
        .input_space()
        .examples("  welter asset fit knight.glb -o knight.toml --height 1.8");
    Flags(asset, "test", Command::asset_test, "Drop, push, roll and tumble an asset, and report on it", into)
        .input("ASSET", "An asset file, or NAME@VERSION")
        .output("-o,--output", "The picture to write, or a folder for it; by default NAME_test.png", false)
        .library()
        .examples("  welter asset test chariot.toml -o chariot.png");
    Flags(asset, "release", Command::asset_release, "Publish the next version of an asset, with all its files", into)
        .input("ASSET", "An asset file")
        .comment("Kept with the version")
        .library()
        .examples("  welter asset release chariot.toml --comment 'stronger axle'");
    Flags(asset, "list", Command::asset_list, "List released assets", into)
        .input("NAME", "Only those whose name fits this name or glob", false)
        .library()
        .examples("  welter asset list\n  welter asset list 'chariot*' --library /show/assets");
}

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
    Arguments arguments;
    CLI::App app("welter simulates the physics between animation and rendering.", "welter");
    app.allow_extras()->require_subcommand(0, 1);
    app.get_formatter()->enable_footer_formatting(false);
    app.set_version_flag("--version", WELTER_VERSION);
    accept_json(app);
    for (const auto declare : {declare_run, declare_check, declare_export, declare_info, declare_takes, declare_convert,
                               declare_playblast, declare_bake, declare_view, declare_asset}) {
        declare(app, arguments);
    }
    app.footer(
        "EXAMPLES:\n"
        "  welter asset fit knight.glb -o knight.toml --height 1.8\n"
        "  welter run ledge.toml -o ledge.abc\n"
        "  welter playblast ledge.toml -o ledge.mp4\n"
        "  welter run --help");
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
