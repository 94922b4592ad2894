#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/vec.h"
#include "geometry/four.h"

namespace welter::baking {

/// A place, and a second vector whose differences count as distance too, such as a scaled normal.
struct Mark {
    Vec3f place;
    Vec3f trait;
    std::uint32_t index = 0;
};

/// Finds the mark that is nearest in all six dimensions.
class MarkFinder {
public:
    /// There must be some.
    explicit MarkFinder(std::vector<Mark> marks);

    /// Its index.
    [[nodiscard]] std::uint32_t nearest(const Mark& mark) const;

private:
    struct Leaf {
        Four lanes[6];
        std::uint32_t indices[4];
    };
    struct Cut {
        int axis = 0;
        /// The end of the first half, and the start of the second.
        float below = 0, above = 0;
    };
    struct Search;

    void build(std::span<Mark> marks, std::size_t first);
    void search(Search& state, std::size_t first, std::size_t count, float gap) const;

    std::vector<Leaf> leaves_;
    /// Each at the first leaf of its second half.
    std::vector<Cut> cuts_;
};

}  // namespace welter::baking
