#include "cli/flags.h"
#include "cli/values.h"

namespace welter::cli {
namespace {

void declare_convert(CLI::App& app, Arguments& into) {
    Flags(app, "convert", Command::convert, "Write a geometry file in another format, or an asset as UsdPhysics", into)
        .input("IN", "A geometry file or a numbered sequence; an asset, or NAME@VERSION")
        .output("OUT", "The file to write, such as ground.abc; a .toml file for an asset from UsdPhysics")
        .selection()
        .frames("Only these frames")
        .fps("Sample at this rate, which is also that of a sequence's numbers")
        .output_space()
        .clip()
        .input_space()
        .library()
        .examples(
            "  welter convert 'ground.####.obj' ground.abc --fps 25 --input-unit cm\n"
            "  welter convert horse.glb gallop.abc --clip Gallop\n"
            "  welter convert knight.toml knight.usda");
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

}  // namespace

void declare_geometry_commands(CLI::App& app, Arguments& into) {
    declare_convert(app, into);
    declare_playblast(app, into);
    declare_bake(app, into);
    declare_view(app, into);
}

}  // namespace welter::cli
