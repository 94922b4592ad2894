#pragma once

#include <utility>

#include "solvers/rigid/packs.h"

namespace welter::packs {

/// Deals constraints into packs so that solving the packs in turn equals solving the constraints in turn, to the bit:
/// each goes into the first pack with room that comes after those of all earlier constraints on its bodies.
class Packer {
public:
    /// A constraint between two of the bodies, which are one and the same against a surface.
    template <class Source>
    struct Item {
        Source* source;
        std::uint32_t first, second;
        const Vec3f* path = nullptr;
    };

    /// `idle` fills the lanes that are left over, and nothing that is written to it matters.
    template <class Pack, class Source>
    void deal(std::span<const Item<Source>> items, const Item<Source>& idle, std::span<Motion> motions,
              List<Pack>& packs) {
        after_.resize(std::max(after_.size(), motions.size()));
        places_.clear();
        counts_.clear();
        next_open_.clear();
        for (const Item<Source>& item : items) {
            const std::uint32_t pack = first_open(std::max(after_[item.first], after_[item.second]));
            after_[item.first] = after_[item.second] = pack + 1;
            places_.push_back(pack * width + counts_[pack]);
            if (++counts_[pack] == width) next_open_[pack] = pack + 1;
        }
        packs.resize(counts_.size());
        for (std::size_t i = 0; i < counts_.size(); ++i) {
            packs[i].count = counts_[i];
            clear_flags(packs[i]);
            for (std::size_t lane = counts_[i]; lane < width; ++lane) put(idle, motions, packs[i], lane);
        }
        for (std::size_t i = 0; i < items.size(); ++i) {
            put(items[i], motions, packs[places_[i] / width], places_[i] % width);
            after_[items[i].first] = after_[items[i].second] = 0;
        }
    }

private:
    /// Flags mark the work that most packs can skip.
    static void clear_flags(Joints& pack) { pack.has_spring = pack.can_break = false; }
    static void clear_flags(Contacts& pack) { pack.has_bounce = false; }
    static void raise_flags(Joints& pack, const JointState& joint) {
        pack.has_spring |= joint.stiffness > 0;
        pack.can_break |= std::min(joint.most_force, joint.most_torque) < float_infinity;
    }
    static void raise_flags(Contacts& pack, const Contact& contact) { pack.has_bounce |= contact.restitution > 0; }

    template <class Pack, class Source>
    static void put(const Item<Source>& item, std::span<Motion> motions, Pack& pack, std::size_t lane) {
        pack.sources[lane] = item.source;
        pack.first[lane] = &motions[item.first];
        pack.second[lane] = &motions[item.second];
        raise_flags(pack, *item.source);
        if constexpr (std::is_same_v<Pack, MovingContacts>) pack.paths[lane] = item.path;
    }

    /// The first pack with room from `pack` on, which may be a new one.
    std::uint32_t first_open(std::uint32_t pack) {
        const std::uint32_t start = pack;
        while (pack < next_open_.size() && next_open_[pack] != pack) pack = next_open_[pack];
        if (pack == next_open_.size()) {
            next_open_.push_back(pack);
            counts_.push_back(0);
        }
        for (std::uint32_t full = start; full != pack;) full = std::exchange(next_open_[full], pack);
        return pack;
    }

    /// For each body, the pack after the last that holds it; 0 between deals.
    std::vector<std::uint32_t> after_;
    std::vector<std::uint32_t> places_;
    std::vector<std::uint32_t> counts_;
    /// For each pack, itself if it has room, or else a later one to try.
    std::vector<std::uint32_t> next_open_;
};

}  // namespace welter::packs
