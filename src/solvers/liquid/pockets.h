#pragma once

#include "solvers/liquid/grid.h"

namespace welter::liquid {

/// The bodies of liquid that walls seal off from all air. Their pressure has no level of its own, and they cannot
/// grow or shrink as a whole, so asking them to would keep a solve from ever ending.
class Pockets {
public:
    /// Finds them in the system that the grid's multigrid has been given, and gives each a level there.
    explicit Pockets(Grid& grid);

    /// Takes from what each is given its mean.
    void balance(Field<float>& given) const;

private:
    std::vector<std::vector<std::size_t>> pockets_;
};

}  // namespace welter::liquid
