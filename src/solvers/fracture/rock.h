#pragma once

#include "solvers/fracture/shards.h"
#include "solvers/rigid/blueprint.h"

namespace welter::fracture {

/// Whether each bond is broken.
using Breaks = std::vector<std::uint8_t>;

/// Places that grains share. Each grain has its own *member* at a place, and those that bonds still join move as one.
struct Junctions {
    struct Member {
        std::uint32_t place = 0;
        std::uint32_t grain = 0;
        friend auto operator<=>(const Member&, const Member&) = default;
    };
    struct Link {
        std::uint32_t first = 0;
        std::uint32_t second = 0;
        std::uint32_t bond = 0;
        friend auto operator<=>(const Link&, const Link&) = default;
    };

    /// In order.
    std::vector<Member> members;
    std::vector<Link> links;

    [[nodiscard]] std::uint32_t find(std::uint32_t place, std::uint32_t grain) const {
        return std::uint32_t(std::ranges::lower_bound(members, Member{place, grain}) - members.begin());
    }
    /// For each member, the first of those that it is joined to.
    [[nodiscard]] Indices leaders(const Breaks& broken) const;
};

/// A few tetrahedra that share their mean strain, without which they would be too stiff in bending.
struct Element {
    static constexpr std::size_t most_corners = 8;
    using Weights = std::array<double, most_corners>;

    /// Members of `Rock::nodes`.
    std::array<std::uint32_t, most_corners> corners{};
    std::uint32_t count = 0;
    std::uint32_t grain = 0;
    /// The mean gradient of a displacement is the sum of each corner's times its slope.
    std::array<Vec3d, most_corners> slopes{};
    /// Times the displacements of two corners, how far the tetrahedra depart from that mean, in the square. Metres.
    std::array<Weights, most_corners> departure{};
    /// The solid that goes with each corner, and all of it. Cubic metres.
    Weights shares{};
    double volume = 0;
    Vec3d center;
    /// Whether it holds enough of the solid for its stress to tell anything.
    bool is_telling = true;

    /// Those of its corners that give a place, which may lie outside it.
    [[nodiscard]] Weights weights_at(const Vec3d& place) const;
    /// The nearest to those that are not negative, for sharing out a force.
    [[nodiscard]] Weights shares_at(const Vec3d& place) const;
};

struct Bond {
    std::array<std::uint32_t, 2> grains{};
    Vec3d middle;
    /// Of their shared face, towards the second.
    Vec3d normal;
    double area = 0;
    /// Whether it alone can keep them in one piece. Others only keep shared places together.
    bool holds = false;
    /// The normal of the seam that lies between them, if one does.
    std::optional<Vec3d> seam;

    [[nodiscard]] std::uint32_t other_than(std::uint32_t grain) const { return grains[grains[0] == grain ? 1 : 0]; }
};

/// A convex stand-in for a grain.
struct Lump {
    std::shared_ptr<const Hull> hull;
    Blueprint::Solid solid;
    Vec3d center;
};

struct Grain {
    Vec3d seed;
    /// Of its shard. The inertia is about the centre, for each kilogram.
    double volume = 0;
    Vec3d center;
    Mat3d inertia;
    /// How far it reaches from the centre.
    double radius = 0;
    Indices elements;
    /// Of `Rock::nodes`.
    Indices members;
    Indices bonds;
    bool is_outer = false;
    /// What meets colliders; and what meets other grains, which stands back from them so that rough cracks can slide.
    /// Neither has a hull if its shard is empty.
    Lump whole;
    Lump core;
};

/// A solid with all the ways in which it can break. It never changes. Places are at rest, and from `rind.center`.
struct Rock {
    /// Where a member of `skin` is among the elements.
    struct Binding {
        std::uint32_t element = 0;
        Element::Weights weights{};
    };

    /// Throws InputError with no place.
    Rock(const Shaping& shaping, Reporter& reporter);

    /// The element of a grain whose centre is nearest.
    [[nodiscard]] std::uint32_t element_near(std::uint32_t grain, const Vec3d& place) const;
    [[nodiscard]] const Vec3d& place_of(std::uint32_t member) const { return places[nodes.members[member].place]; }

    Rind rind;
    std::uint64_t seed = 0;
    double cell_size = 0;
    std::size_t tetrahedra = 0;
    /// Whether those are the artist's.
    bool is_meshed = false;
    Vectors places;
    Junctions nodes;
    std::vector<Element> elements;
    std::vector<Grain> grains;
    std::vector<Bond> bonds;
    Shards shards;
    /// Of the shards' sites.
    Junctions skin;
    std::vector<Binding> bindings;
};

}  // namespace welter::fracture
