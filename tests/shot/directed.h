#pragma once

#include "studio.h"
#include "support/asset_files.h"
#include "support/crowds.h"

namespace welter::testing {

/// The joints of one agent, in the world, at each sample.
using Trail = std::vector<std::vector<Vec3d>>;

/// A studio with the ragdoll as man.toml, and the clips walk, run and stand for it. Its head is carried by its chest.
class Directed : public Studio {
protected:
    Directed() {
        write_asset(*ragdoll(), folder);
        std::string text = read_text(folder.path() / "ragdoll.toml");
        for (const auto& [name, speed, swing, look] :
             {std::tuple{"walk", 1.0, 17.0, 0.0}, {"run", 3.0, 35.0, 50.0}, {"stand", 0.0, 0.0, -50.0}}) {
            folder.write(fmt::format("man_{}.bvh", name), capture(speed, swing, look));
            text += fmt::format("\n[clips.{0}]\nfile = 'man_{0}.bvh'\nunit = 'm'\nup = 'y'\n", name);
        }
        for (const char* table : {"[bodies.head]", "[constraints.head]"})
            text.erase(text.find(table), text.find("\n[", text.find(table)) + 1 - text.find(table));
        folder.write("man.toml", text);
    }

    /// A shot of frames 0 to `last` on a floor, whose crowd has the keys `army`.
    static std::string on_floor(int last, const std::string& army) {
        return fmt::format(
            "[shot]\nframes = [0, {}]\n[layers.ground]\nkind = 'import'\nplane = 0\n"
            "[layers.army]\nkind = 'crowd'\ncolliders = ['ground']\nasset = 'man.toml'\n{}\n",
            last, army);
    }

    /// Those of the agent or one of its parts.
    static Trail trail_of(const Take& take, const std::string& name, std::size_t part = 0) {
        const PuppetCrowd crowd = take.crowd(take.find_layer("army")).value();
        const auto agent =
            std::size_t(std::ranges::find(crowd.agents, name, &PuppetAgent::name) - crowd.agents.begin());
        const PuppetAgent& look = crowd.agents.at(agent).part(part);
        Trail trail(crowd.times.size());
        for (std::size_t sample = 0; sample < trail.size(); ++sample) {
            for (const Rigidf& joint :
                 joint_pose(*look.puppet, crowd.poses->pose(agent, sample).part(part), {}, look.scale))
                trail[sample].push_back(Vec3d(joint.position) * look.scale);
        }
        return trail;
    }

    /// The most by which the step of a joint differs from the one before, on the way to some frames. Metres.
    static double worst_jerk(const Trail& trail, std::size_t first, std::size_t last) {
        double worst = 0;
        for (std::size_t frame = first; frame <= last; ++frame) {
            for (std::size_t i = 0; i < trail[frame].size(); ++i)
                worst = std::max(worst, length(trail[frame][i] - trail[frame - 1][i] * 2 + trail[frame - 2][i]));
        }
        return worst;
    }

    /// As "kind frame", but for impacts.
    static std::vector<std::string> story_of(const Take& take, const std::string& name) {
        std::vector<std::string> story;
        for (const Event& event : take.events(take.find_layer("army"))) {
            if (event.element == name && event.kind != "impact")
                story.push_back(fmt::format("{} {:.0f}", event.kind, event.time * 24));
        }
        return story;
    }

private:
    static std::string capture(double speed, double swing, double look) {
        const std::shared_ptr<const Asset> asset = ragdoll();
        std::string text = "HIERARCHY\n" + edited(hierarchy_of(asset->model->skeleton, 12, 0), "CHANNELS 3",
                                                  "CHANNELS 6 Xposition Yposition Zposition");
        text += "MOTION\nFrames: 61\nFrame Time: 0.0166666667\n";
        for (int frame = 0; frame <= 60; ++frame) {
            const double angle = swing * std::sin(frame * pi / 30), lift = 2 * swing * std::cos(frame * pi / 30);
            // The pelvis, belly, chest and head; then two arms and two legs, of two joints each.
            text += fmt::format("0 {} {} 0 0 0 0 0 0 0 0 0 {} 0 0", 0.98 - 0.865 * (1 - std::cos(to_radians(angle))),
                                speed * frame / 60, look);
            for (const double side : {1, -1}) text += fmt::format(" 0 {} 0 0 -20 0", side * angle);
            for (const double side : {1, -1})
                text += fmt::format(" 0 {} 0 0 {} 0", -side * angle, squared(std::max(0.0, side * lift)) / 50);
            text += "\n";
        }
        return text;
    }
};

}  // namespace welter::testing
