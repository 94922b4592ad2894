#pragma once

#include "solvers/soft/element.h"

namespace welter::soft {

/// When an envelope and its skeleton fit each other.
struct BindTime {
    double time = 0;
    /// Whether the strips count as they are at rest, and not as they are at that time.
    bool is_at_rest = false;
};

/// A soft solid within `envelope`, at rest as that lies at the bind time. It is tied to the strips of `skeleton`, or if
/// there are none to the envelope's own animation.
[[nodiscard]] Element make_flesh(const std::string& name, const Shape& envelope, const std::vector<Shape>& skeleton,
                                 const BindTime& bind, const Settings& settings, double first_time);

}  // namespace welter::soft
