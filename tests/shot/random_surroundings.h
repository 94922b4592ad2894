#pragma once

#include "support/dice.h"
#include "support/files.h"
#include "support/liquid_files.h"

namespace welter::testing {

/// The liquids, forces and time scale of a random shot, which grow with its notes.
class RandomSurroundings {
public:
    /// One more block of water, which is still or slides along.
    void add_liquid(Dice& dice) {
        const Vec3d corner{dice.between(-8, 2), -0.1, dice.between(-8, 4)};
        blocks_.push_back({{corner, corner + Vec3d{3, dice.between(0.3, 1.5), 3}},
                           dice.between(0, 1) < 0.4 ? 0 : dice.between(0.1, 0.25)});
    }

    void add_force(Dice& dice, int frame) {
        const std::string place = fmt::format("[{}, 0.5, {}]", dice.between(-6, 3), dice.between(-6, 6));
        const std::string region = fmt::format("region = {{ sphere = {}, radius = 2, falloff = 1 }}", place);
        const std::array forces{
            fmt::format("kind = 'wind', velocity = [35, 5, 0], turbulence = 0.3, density.keys = [[{}, 0], [{}, 4]], {}",
                        frame, frame + 3, region),
            fmt::format("kind = 'drag', rate.keys = [[{}, 3], [{}, 0]], {}", frame, frame + 1, region),
            fmt::format("kind = 'blast', position = {}, radius = 3, speed = 6, frame = {}", place, frame)};
        forces_ = "{ " + forces.at(int(dice.between(0, 3))) + " }, " + forces_;
    }

    /// Slows or stops time for a while from `frame` on.
    void retime(Dice& dice, int frame) {
        time_scale_ = fmt::format("{{ keys = [[{0}, 1], [{1}, {4}], [{2}, {4}], [{3}, 1]] }}", frame, frame + 2,
                                  frame + 9, frame + 10, dice.between(0, 1) < 0.5 ? 0 : 0.3);
    }

    /// Writes its files for a shot that begins at `first`, and gives the keys of a layer.
    [[nodiscard]] std::string write(const ScratchFolder& folder, int first) const {
        for (int sample = 0; sample < 8 && !blocks_.empty(); ++sample) {
            std::string text;
            for (const auto& [box, pace] : blocks_) text += box_obj(box.moved({5 * sample * pace, 0, 0}));
            folder.write(fmt::format("water.{}.obj", 100 + 5 * sample), text);
        }
        return fmt::format("forces = [{}]\ntime_scale = {}\n", forces_, time_scale_) +
               (blocks_.empty() ? "" : fmt::format("liquids = {{ file = 'water.###.obj', start = {} }}\n", first));
    }

private:
    struct Block {
        Boundsd box;
        /// Metres in a frame.
        double pace = 0;
    };
    std::vector<Block> blocks_;
    std::string forces_;
    std::string time_scale_ = "1";
};

}  // namespace welter::testing
