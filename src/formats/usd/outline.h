#pragma once

#include "core/time.h"
#include "core/units.h"
#include "formats/usd/helper.h"
#include "scene/armature.h"

namespace welter::usd {

/// A stage as welter-usd describes it, in the stage's own space. Whatever is not here is asked for by its number.
struct Outline {
    enum class Role : std::int32_t { still, moving, joint, shape };

    /// One object.
    struct Row {
        /// How many rows back its parent is; 0 if it has none.
        std::int32_t parent = 0;
        std::int32_t name = 0;
        Role role = Role::still;
        /// By its role: a matrix (or -1), a track, a pose or a shape.
        std::int32_t source = -1;
        /// Which matrix of the track, or which joint of the pose. For a shape that is skinned, how many rows on its
        /// skeleton is, which its joints follow in order; else 0.
        std::int32_t slot = 0;
        /// These may be -1.
        std::int32_t visibility = -1;
        std::int32_t holder = -1;
    };
    /// The same times as time codes and as seconds. Clock 0 has none.
    struct Clock {
        Array<double> codes, times;
    };
    /// Samples of `size` numbers each: `matrix_size` for each matrix, or `joint_size` for each joint.
    struct Track {
        std::int32_t clock = 0, size = 0, may_hide = 0;
    };
    /// An Affine, and 1 if it is hidden.
    static constexpr std::size_t matrix_size = 13;
    /// A Trs.
    static constexpr std::size_t joint_size = 10;

    struct Shape {
        ObjectKind kind = ObjectKind::mesh;
        /// Apart from its skeleton's motion, if it is plain.
        Change change = Change::none;
        std::int32_t clock = 0;
        /// Whether it is skinned by linear blending alone, which is done here.
        std::int32_t is_plain = 0;
    };
    struct Visibility {
        int clock = 0;
        std::vector<bool> is_shown;
    };
    /// The attributes of a transform, or of all instances of an instancer by their slots.
    struct Holder {
        int clock = 0;
        /// Of instances; else 0.
        std::size_t count = 0;
        std::vector<Attribute> first;
    };
    struct Rig {
        Armature armature;
        /// Each joint in its parent's space.
        std::vector<Affine> rests;
    };
    /// A rig with its animation.
    struct Pose {
        int rig = 0;
        /// Or -1.
        int track = -1;
        /// For each joint, its place in the track, or -1.
        std::vector<std::int32_t> sources;
    };

    explicit Outline(const Message& description);

    /// Metres in one unit, and time codes in one second.
    double unit, rate;
    UpAxis up;
    std::vector<Row> rows;
    std::vector<std::string> names;
    std::vector<Affine> matrices;
    std::vector<Clock> clocks;
    std::vector<Track> tracks;
    std::vector<Shape> shapes;
    std::vector<Visibility> visibilities;
    std::vector<Holder> holders;
    std::vector<Rig> rigs;
    std::vector<Pose> poses;
    /// The names of the animations that skeletons play, and of all others.
    std::vector<std::string> played, spare_clips;
};

}  // namespace welter::usd
