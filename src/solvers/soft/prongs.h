#pragma once

#include "solvers/soft/contacts.h"

namespace welter::soft {

/// Points of an obstacle that are kept out of one body's faces, so that it cannot slip between the body's own probes:
/// its corners, and points along its sharp edges.
class Prongs {
public:
    /// The obstacle must keep its triangles.
    Prongs(const Vectors& points, const std::vector<Triple>& triangles, const Hull& body);

    void follow(const Surface& obstacle);
    /// Whether a contact would push a sheet into a solid obstacle, as when it has slipped past a corner.
    [[nodiscard]] bool is_hook(const Contact& contact, const Surface& obstacle) const;

    /// Its probes are all the points of `surface`, which has no triangles.
    Hull hull;
    Surface surface;
    std::vector<bool> pins;

private:
    /// For each probe, the obstacle's triangles that meet there. Only for a sheet.
    std::vector<std::vector<std::uint32_t>> faces_;
};

}  // namespace welter::soft
