#pragma once

#include "solvers/rigid/neighbourhood.h"
#include "solvers/rigid/triangle_contacts.h"

namespace welter {

/// Lists the contacts of one assembly after another. It holds only scratch memory; each thread needs its own.
class ContactFinder {
public:
    /// Fills the contacts of `sweeps[index]`, starting from the impulses that the assembly remembers.
    void find(Neighbourhood& world, std::size_t index, const Collider& collider, const StepSettings& settings);

private:
    void touch_itself();
    void touch_collider(const Collider& collider, const Linkage::Tree& tree);
    /// Returns whether the tree is plainly all on one side of them.
    bool touch_triangles(const Collider& collider, const Linkage::Tree& tree);
    void find_buried_shapes(const Linkage::Tree& tree);
    void touch_neighbour(std::uint32_t other);
    void add_contacts(std::uint32_t shape, std::uint32_t other, std::uint32_t other_shape, const Manifold& points);
    void follow_driven_body(Contact& contact, const BodyState& driven);
    [[nodiscard]] Contact contact_on(std::uint32_t shape, const ContactPoint& point, float radius, float friction,
                                     float restitution) const;
    [[nodiscard]] Contact contact_between(std::uint32_t shape, std::uint32_t other, std::uint32_t other_shape,
                                          const ContactPoint& point) const;
    [[nodiscard]] std::span<Vec3f> add_path(Contact& contact);

    Neighbourhood* world_ = nullptr;
    std::uint32_t index_ = 0;
    Assembly* assembly_ = nullptr;
    Sweep* sweep_ = nullptr;
    StepSettings settings_;

    std::vector<std::uint32_t> neighbours_;
    std::vector<Triangle> triangles_;
    std::vector<const Triangle*> near_triangles_;
    std::vector<Crossing> buried_;
    TriangleContactFinder triangle_finder_;
};

/// Keeps the contacts that bear a load. Call it after solving, and before the bodies take their new poses.
void remember_contacts(const Sweep& sweep, Assembly& assembly);

}  // namespace welter
