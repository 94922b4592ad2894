#include "solvers/rigid/islands.h"

#include <tbb/parallel_for.h>

namespace welter {
namespace {

/// Metres. Larger tiles have fewer contacts across their borders, and smaller ones share out more evenly.
constexpr double tile_size = 4;

std::uint64_t tile_at(const Vec3d& position) {
    const auto cell = [](double x) { return std::uint64_t(std::clamp(std::floor(x / tile_size), -1e9, 1e9) + 1e9); };
    return cell(position.x) << 32 | cell(position.z);
}

}  // namespace

const std::vector<Group>& Islands::find(const Neighbourhood& world) {
    const auto count = std::uint32_t(world.sweeps.size());
    sets_.reset(count);
    tiles_.resize(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        tiles_[i] = tile_at(world.sweeps[i].origin);
        for (const std::uint32_t partner : world.sweeps[i].partners) sets_.join(i, partner);
    }

    // A counting sort by island, after which `starts_` holds where each one ends.
    starts_.assign(count + 1, 0);
    for (std::uint32_t i = 0; i < count; ++i) starts_[sets_.find(i) + 1] += world.sweeps[i].is_simulated ? 1 : 0;
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    members_.resize(starts_.back());
    for (std::uint32_t i = 0; i < count; ++i) {
        const Sweep& sweep = world.sweeps[i];
        const std::size_t cost = 3 * sweep.shapes.size() + sweep.body_contacts.size() + sweep.surface_contacts.size();
        if (sweep.is_simulated) members_[starts_[sets_.find(i)]++] = {i, std::uint32_t(cost), world.assemblies[i].key};
    }

    groups_.clear();
    for (std::uint32_t island = 0, first = 0; island < count; first = starts_[island++]) {
        const std::span<const Member> members(members_.begin() + first, members_.begin() + starts_[island]);
        std::size_t cost = 0;
        for (const Member& member : members) cost += member.cost;
        if (members.empty()) continue;
        if (groups_.empty() || groups_.back().cost + cost > batch_cost) groups_.push_back({members.first(0), 0});
        Group& group = groups_.back();
        group = {{group.members.data(), group.members.size() + members.size()}, group.cost + cost};
    }
    tbb::parallel_for(std::size_t(0), groups_.size(), [&](std::size_t i) {
        const auto first = members_.begin() + (groups_[i].members.data() - members_.data());
        std::ranges::sort(first, first + std::ssize(groups_[i].members), {},
                          [&](const Member& member) { return std::pair(tiles_[member.assembly], member.key); });
    });
    return groups_;
}

}  // namespace welter
