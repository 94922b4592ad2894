#pragma once

#include <map>
#include <set>
#include <span>

#include "shot/shot.h"

namespace welter::farm {

/// A simulated layer of one take.
struct Task {
    /// The first of the takes that have it alike.
    std::size_t take = 0;
    std::string layer;
    /// For a crowd.
    std::size_t agents = 0;
    /// Earlier tasks.
    std::set<std::size_t> needs;
};

/// The simulated layers of some takes of one shot, each after those that it needs. A layer that no difference between
/// two takes can reach is one task for both.
class Plan {
public:
    /// The next take, which differs from the others by `wedged`, each "KEY=VALUE".
    void add(const Shot& shot, std::span<const std::string> wedged);

    [[nodiscard]] const std::vector<Task>& tasks() const { return tasks_; }
    /// Nothing for a layer that is not simulated.
    [[nodiscard]] std::optional<std::size_t> find(std::size_t take, const std::string& layer) const;

private:
    std::vector<Task> tasks_;
    /// By a layer and the wedged values that bear on it.
    std::map<std::pair<std::string, std::vector<std::string>>, std::size_t> known_;
    std::vector<std::map<std::string, std::size_t>> takes_;
};

}  // namespace welter::farm
