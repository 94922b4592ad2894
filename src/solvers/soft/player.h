#pragma once

#include <map>
#include <set>

#include "core/bytes.h"
#include "scene/scene.h"
#include "solvers/soft/contacts.h"
#include "solvers/soft/obstacle.h"
#include "solvers/soft/prongs.h"

namespace welter::soft {

struct Step {
    double start = 0;
    double end = 0;
    double frame = 0;
    /// Its length in simulated seconds.
    double seconds = 0;
    /// Rises from 0 on the first frame to 1, so that starting depths are eased out with no jolt.
    double fade = 0;
    /// As in `Moment`.
    double time_scale = 1;
};

/// A point that has stuck to an obstacle. It has no padding.
struct Grip {
    std::uint64_t surface = 0;
    std::uint32_t triangle = 0;
    std::uint32_t is_holding = 0;
    Vec3d weights;
    /// Of its anchor, above the triangle's front.
    double height = 0;
    /// Once it has let go: when it may grip again.
    double free_time = 0;

    [[nodiscard]] Vec3d anchor(const Surface& on, double share) const {
        return on.point(triangle, weights, share) + normalized(on.area(triangle, share)) * height;
    }
};

/// A body in motion.
struct Player {
    /// Something that it may run into.
    struct Partner {
        const Surface* surface = nullptr;
        /// One of these is set.
        const Obstacle* obstacle = nullptr;
        Player* player = nullptr;
        std::vector<Contact> contacts;
        /// If set, the contacts are of these on the body's own faces.
        std::shared_ptr<Prongs> prongs;

        [[nodiscard]] std::uint64_t key() const { return surface->key + (prongs ? 1 : 0); }
    };

    /// Wind and liquid put `force` on a node, less `resistance` times its velocity at the end of the step.
    struct Draught {
        std::uint32_t node = 0;
        Vec3d force;
        double resistance = 0;
    };

    /// The bodies of a world, by the keys of their surfaces.
    using Company = std::map<std::uint64_t, Player*>;

    /// `company` must outlive it.
    Player(const Body& new_body, const Step& first, const Company& company);
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;

    /// Makes its past as if the last step had been that many times as long. Between steps it is at the shot's rate.
    void stretch_past(double factor);
    /// Works out the pull of inertia, gravity, springs, damping and draughts, and guesses where the nodes go.
    void begin(const Step& step);
    /// Brings the end of its surface to where the nodes now are.
    void place_surface(double time);
    void finish(const Step& step);
    /// How far beyond the gap its probes look for a surface.
    [[nodiscard]] double slack() const;
    [[nodiscard]] Search search(const Partner& partner) const;
    /// Looks for its contacts with a partner again, as `Search::again` does.
    void find_contacts(Partner& partner, bool is_solved) const;
    /// Makes another body a partner unless it is one.
    void meet(Player& other);
    /// The one with that key, or null.
    [[nodiscard]] const Partner* partner(std::uint64_t key) const;

    void save(ByteWriter& out) const;
    /// Contacts with partners that it no longer has are dropped. Throws InputError if the state is of another mesh.
    void load(ByteReader& in, double time);

    /// About the acceleration at which things of its size look right. m/s².
    [[nodiscard]] double usual_acceleration() const;

    const Body& body;
    const Company& others;
    /// Its place in the world.
    std::size_t number = 0;
    /// For each point of the hull, whether all its nodes are pinned.
    std::vector<bool> pinned_points;
    double mode_frequency = 0;
    Surface surface;
    /// In order of key. Other bodies join as they come near.
    std::vector<Partner> partners;
    /// The keys of those that it had when it was saved, and lacked when it was loaded.
    std::set<std::uint64_t> lost_partners;

    // With the contacts, this is all that a step changes.
    /// Now, and a step earlier.
    std::array<Vectors, 2> nodes, velocities, targets;
    std::map<std::uint32_t, Grip> grips;
    bool started_inside = false;
    /// Whether the last step had a blow, from which BDF2 would rebound as if it were elastic. The next is backward
    /// Euler.
    bool was_struck = false;

    // These hold during one step.
    std::vector<Draught> draughts;
    /// A step of BDF2 is one of backward Euler over this many seconds, from a blend of the last two states.
    double lead = 0;
    /// The newtons in its contacts at the start.
    double first_load = 0;
    /// The nodes at its end.
    Vectors next;
    /// All but elasticity and contact pulls each node to its anchor, with so many N/m.
    Vectors anchors;
    std::vector<double> stiffnesses;
    /// For a body that nothing holds: the part of those that is damping, and where that alone would leave each node.
    /// Its pull on the body as a whole is taken back, so that momentum is kept.
    std::vector<double> drags;
    Vectors undragged;
    std::vector<double> stickiness;
    double contact_stiffness = 0;
    /// What contacts added to the matrix when it was last factored, in N/m; nothing if it has not been in this step.
    std::optional<double> factored_with;
};

}  // namespace welter::soft
