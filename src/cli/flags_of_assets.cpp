#include "cli/flags.h"
#include "cli/values.h"

namespace welter::cli {

void declare_asset_commands(CLI::App& app, Arguments& into) {
    CLI::App& asset = add_group(app, "asset", "Make, try and publish physical assets: fit, show, test, release, list",
                                "  welter asset fit knight.glb -o knight.toml --height 1.8\n"
                                "  welter asset test knight.toml\n"
                                "  welter asset release knight.toml");
    Flags(asset, "fit", Command::asset_fit, "Fit a ragdoll to a rig", into)
        .input("RIG", "A glTF, FBX, USD or BVH file")
        .output("-o,--output", "The asset file to write, such as knight.toml")
        .value("--height", "METRES", "Of the figure at rest; by default as the rig has it",
               [](auto& to, auto& flag, auto& text) { to.height = length_value(flag, text); })
        .input_space()
        .examples("  welter asset fit knight.glb -o knight.toml --height 1.8");
    Flags(asset, "show", Command::asset_show, "List an asset's bodies, shapes and constraints as they are read", into)
        .input("ASSET", "An asset file, a UsdPhysics file, or NAME@VERSION")
        .output("-o,--output", "Write its meshes at rest to this geometry file", false)
        .library()
        .examples("  welter asset show chariot.toml -o at_rest.glb");
    Flags(asset, "test", Command::asset_test, "Drop, push, roll and tumble an asset, and report on it", into)
        .input("ASSET", "An asset file, a UsdPhysics file, or NAME@VERSION")
        .output("-o,--output", "The picture to write, or a folder for it; by default NAME_test.png", false)
        .library()
        .examples("  welter asset test chariot.toml -o chariot.png");
    Flags(asset, "release", Command::asset_release, "Publish the next version of an asset, with all its files", into)
        .input("ASSET", "An asset file or a UsdPhysics file")
        .comment("Kept with the version")
        .library()
        .examples("  welter asset release chariot.toml --comment 'stronger axle'");
    Flags(asset, "list", Command::asset_list, "List released assets", into)
        .input("NAME", "Only those whose name fits this name or glob", false)
        .library()
        .examples("  welter asset list\n  welter asset list 'chariot*' --library /show/assets");
}

}  // namespace welter::cli
