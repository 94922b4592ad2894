#include "cli/flags.h"
#include "cli/values.h"

namespace welter::cli {
namespace {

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

void declare_farm(CLI::App& app, Arguments& into) {
    Flags(app, "farm", Command::farm, "Run on a Dask cluster, by default one on this machine", into)
        .input("SHOT", "A shot file")
        .output("-o,--output", "Export the take to this file too; with --wedge, the contact sheet", false)
        .value("--scheduler", "ADDRESS", "Join a running cluster, by its scheduler's address or file",
               [](auto& to, auto& flag, auto& text) {
                   if (text.empty()) throw InputError(flag, "is empty; give an address such as tcp://head:8786");
                   to.scheduler = text;
               })
        .value("--workers", "N", "Workers to start here, or to share a crowd among",
               [](auto& to, auto& flag, auto& text) { to.workers = count_value(flag, text, 1024); })
        .value("--wedge", "KEY=A,B,C", "Make a take for each value, and a contact sheet; may be repeated",
               [](auto& to, auto&, auto& text) { to.wedges.push_back(text); })
        .layer("Only this layer and those it needs")
        .frames("In place of the shot's frames")
        .set()
        .comment("Kept with each take")
        .store()
        .library()
        .examples(
            "  welter farm ledge.toml -o ledge.abc\n"
            "  welter farm ledge.toml --scheduler tcp://head:8786 --wedge army.friction=0.3,0.6,0.9");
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
        .output("-o,--output", "The file to write, such as ledge.abc; its extension gives the format")
        .selection()
        .frames("Only these frames of the shot")
        .fps("Sample the same span of time at this rate")
        .output_space()
        .toggle("--events", "Add the events as points under /events", into.selection.events)
        .store()
        .examples(
            "  welter export ledge.toml -o ledge.abc\n"
            "  welter export ledge.toml -o army.glb --layer army\n"
            "  welter export ledge.toml -o fall.bvh --objects rider_1\n"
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

}  // namespace

void declare_shot_commands(CLI::App& app, Arguments& into) {
    declare_run(app, into);
    declare_farm(app, into);
    declare_check(app, into);
    declare_export(app, into);
    declare_info(app, into);
    declare_takes(app, into);
}

}  // namespace welter::cli
