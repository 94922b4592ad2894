#pragma once

#include "geometry/tread.h"
#include "solvers/crowd/venue.h"
#include "solvers/crowd/walker.h"

namespace welter {

/// Where agents would stand if they stayed on their clips for ever, and what each weighs with all its parts.
class Treads {
public:
    explicit Treads(CrowdSettings settings);

    /// One for each agent. Frames must be asked for in order; any before the crowd's first is like that.
    [[nodiscard]] const std::vector<Tread>& at(int frame);

private:
    [[nodiscard]] Moment enter_frame();
    void find_places();

    Venue venue_;
    int frame_;
    /// Nothing for an agent with no clip, which stays where it was placed.
    std::vector<std::optional<Walker>> walkers_;
    std::vector<Tread> treads_;
};

}  // namespace welter
