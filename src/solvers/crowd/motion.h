#pragma once

#include <array>
#include <optional>

#include "core/bytes.h"
#include "scene/model.h"

namespace welter {

struct MotionSettings {
    /// The part of the clip to play, in seconds; by default all but an opening T-pose.
    std::optional<std::array<double, 2>> range;
    /// Whether it carries on after its end, or holds its last pose.
    bool loop = true;
};

/// Where a moving figure is on level ground.
struct Stance {
    /// Y is 0, but for a motion that `is_in_world`.
    Vec3d position;
    /// Radians about Y; 0 faces +Z, and pi / 2 faces +X.
    double heading = 0;
};

/// A clip made ready for agents to play for any length of time: a pose on the spot, and a smooth track that carries it.
/// At time 0 the track is at the origin with heading 0, and a clip that travels sets off along +Z. The clip's floor
/// is at Y = 0. Nothing pops where a loop starts over, and each cycle carries on from where the last one ended.
class Motion {
public:
    /// `clip` is on the skeleton of `model`, whose skin, if it has one, helps to find the floor.
    /// Throws InputError, with no place, if the range does not lie in the clip.
    Motion(const Model& model, const Clip& clip, const MotionSettings& settings);
    /// One that plays just as it was animated in the world: `poses` with the stance of `track` that carries each, which
    /// may climb. It holds its ends.
    Motion(Clip poses, std::vector<Stance> track);
    /// Reads what `save` wrote. Throws InputError if that is cut short.
    explicit Motion(ByteReader& in);

    /// All but its name. Takes keep these bytes for their locks, so every release must read them.
    void save(ByteWriter& out) const;

    /// The poses, in the space of the track's stance, at 100 frames a second or more. Around the range they hold
    /// the blends into the cycles before and after it, so playing time 0 need not be their time 0.
    [[nodiscard]] const Clip& on_the_spot() const { return on_the_spot_; }
    /// Where in `on_the_spot` a figure is after playing for `time` seconds, which may be negative.
    [[nodiscard]] double clip_time(double time) const;
    /// Where the track is after playing for `time` seconds, which may be negative.
    [[nodiscard]] Stance stance(double time) const;
    /// The mean speed of the track. m/s; about 0 for a clip that walks on the spot.
    [[nodiscard]] double speed() const { return speed_; }
    [[nodiscard]] bool is_in_world() const { return is_in_world_; }

private:
    /// What repeats beyond one end of `on_the_spot_`.
    struct Cycle {
        /// 0 if the end is held.
        double frames = 0;
        /// How the whole track moves from one pass to the next, going away from time 0.
        Stance step;
    };
    /// A frame of `on_the_spot_`, reached after going round a cycle some times.
    struct Position {
        double frame = 0;
        double passes = 0;
        Stance step;
    };
    [[nodiscard]] Position position_at(double time) const;

    Clip on_the_spot_;
    /// One for each frame of `on_the_spot_`.
    std::vector<Stance> track_;
    /// The frame that plays at time 0.
    double start_ = 0;
    Cycle before_, after_;
    double speed_ = 0;
    bool is_in_world_ = false;
};

}  // namespace welter
