#pragma once

#include "core/error.h"
#include "formats/formats.h"

namespace welter::rigs {

/// The skeleton and the one clip that a BVH's text spells, in its own unit and axes.
[[nodiscard]] Model parse_bvh(std::string_view text, const Place& place, Reporter& reporter);

/// How tall a person with these bones would stand, in the clip's unit; 0 if the bones have no length.
[[nodiscard]] double standing_height(const Skeleton& skeleton, const Clip& clip);

/// The axis along which a figure of that height stands on a steady floor.
[[nodiscard]] UpAxis infer_up_axis(const Skeleton& skeleton, const Clip& clip, double height);

struct KnownUnit {
    const char* name;
    double metres;
};

/// The unit in which a figure of that height is of a plausible size, if there is one.
[[nodiscard]] std::optional<KnownUnit> infer_unit(double height);

}  // namespace welter::rigs
