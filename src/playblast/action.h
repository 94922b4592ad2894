#pragma once

#include "playblast/cast.h"

namespace welter {

/// Where the action is at one time.
struct Glimpse {
    double time = 0;
    /// Around a fair sample of the actors, less the few that have strayed far from the rest. Never empty.
    std::vector<Boundsd> boxes;

    [[nodiscard]] Boundsd bounds() const;
};

/// The action at some of the increasing `times`, from the first to the last: at all of them if there are few actors.
/// Times at which no actor shows are left out; if that is all of them, there is one moment, with a box at the origin.
[[nodiscard]] std::vector<Glimpse> follow_action(const Scene& scene, const Cast& cast, std::span<const double> times);

/// At most `most` of `all`, evenly spaced, with the first and the last; or the middle one alone.
template <class T>
[[nodiscard]] std::vector<T> evenly_spaced(std::span<const T> all, std::size_t most) {
    if (all.size() <= most) return {all.begin(), all.end()};
    if (most == 1) return {all[all.size() / 2]};
    std::vector<T> chosen(most);
    for (std::size_t i = 0; i < most; ++i) chosen[i] = all[(i * (all.size() - 1) + (most - 1) / 2) / (most - 1)];
    return chosen;
}

}  // namespace welter
