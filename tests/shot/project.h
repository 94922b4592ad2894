#pragma once

#include <fmt/format.h>

#include "core/files.h"
#include "shot/inputs/inputs.h"
#include "shot/layers/agents.h"
#include "shot/values/parse.h"
#include "support/files.h"

namespace welter::testing {

/// A capture of legs `leg` metres long that walks along +Z at `leg` metres a second for one second.
inline std::string walk_bvh(double leg = 0.9, std::string_view knee = "Knee") {
    std::string text = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n";
    text += "CHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation\n";
    for (const auto& [side, x] : {std::pair{"Left", 0.1}, {"Right", -0.1}}) {
        text += fmt::format(
            "JOINT {0}Hip\n{{\nOFFSET {1} 0 0\n{4}\nJOINT {0}{2}\n{{\nOFFSET 0 {3} 0\n{4}\n"
            "End Site\n{{\nOFFSET 0 {3} 0\n}}\n}}\n}}\n",
            side, x * leg, knee, -leg / 2, "CHANNELS 3 Zrotation Yrotation Xrotation");
    }
    text += "}\nMOTION\nFrames: 31\nFrame Time: 0.0333333333\n";
    for (int frame = 0; frame <= 30; ++frame) {
        const double swing = 20 * std::sin(frame * 2 * pi / 30);
        text += fmt::format("0 {} {} 0 0 0 0 0 {} 0 0 10 0 0 {} 0 0 10\n", leg, leg * frame / 30, swing, -swing);
    }
    return text;
}

/// A folder with a crate, a walker and its capture, in which to try shots.
class Project : public ::testing::Test, public Reporter {
protected:
    Project() {
        folder.write("crate.toml", "[bodies.box]\nshape = { kind = \"box\", size = [1, 1, 1] }\n");
        folder.write("walk.bvh", walk_bvh());
        folder.write("walker.toml", R"(
[asset]
model = { file = "walk.bvh", unit = "m", up = "y" }
position = [0, 0.9, 0]
[clips.stroll]
name = "walk"
speed = 0.5
[bodies.hips]
joint = "Hips"
shape = { kind = "sphere", radius = 0.15 }
[bodies.shin]
joint = "LeftKnee"
shape = { kind = "capsule", radius = 0.05, length = 0.3, position = [0, -0.2, 0] }
mass = 4
[constraints.knee]
kind = "hinge"
bodies = ["hips", "shin"]
limits = [0, 90]
)");
    }

    void warn(const std::string& message) override { warnings += message + "\n"; }

    Shot shot(std::string_view text, const ShotOverrides& overrides = {}) {
        return read_shot(folder.write("shot.toml", text), overrides, *this);
    }
    std::string shot_error(std::string_view text, const ShotOverrides& overrides = {}) {
        return input_error_of([&] { std::ignore = shot(text, overrides); });
    }

    /// The agents of a crowd layer whose table is `text`.
    std::vector<PlannedAgent> agents(const std::string& text) {
        const Value table = parse_toml(text, folder.path() / "shot.toml");
        Inputs inputs(std::make_shared<Past>(Store(folder.path() / "shot.toml"), true, *this), *this);
        LayerGraph graph(Value::of_table(table.label()), {}, inputs);
        RegionSet regions;
        return read_agents(table, {1, 100}, regions, graph);
    }
    std::string agents_error(const std::string& text) {
        return input_error_of([&] { std::ignore = agents(text); });
    }

    /// The asset whose file is `text`.
    Asset asset(std::string_view text) {
        folder.write("thing.toml", text);
        return *agents("agents.a.asset = 'thing.toml'")[0].settings.asset;
    }
    std::string asset_error(std::string_view text) {
        return input_error_of([&] { std::ignore = asset(text); });
    }

    ScratchFolder folder;
    std::string warnings;
};

#define EXPECT_CLOSE(a, b, tolerance) EXPECT_LE(length((a) - (b)), tolerance)

}  // namespace welter::testing
