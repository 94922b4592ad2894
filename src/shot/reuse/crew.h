#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/hash.h"

namespace welter {

/// Carries out an order for some agents of one layer. The order and its answer are chunks of the store.
using Workshop = std::function<Hash(const Hash& order)>;

/// Workers that share a store with a run, and simulate its crowds for it.
class Crew {
public:
    virtual ~Crew() = default;

    [[nodiscard]] virtual std::size_t size() = 0;
    /// The fewest agents that are worth sending to a worker.
    [[nodiscard]] virtual std::size_t least_share() const = 0;
    /// Has a `Workshop` of `layer` carry out each order, the first first, and gives their answers. `on_progress` is
    /// told often what fraction is done, and may throw.
    [[nodiscard]] virtual std::vector<Hash> carry_out(const std::string& layer, std::span<const Hash> orders,
                                                      const std::function<void(double)>& on_progress) = 0;
};

}  // namespace welter
