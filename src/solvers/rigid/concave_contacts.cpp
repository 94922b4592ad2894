// Concave shapes: as surfaces that others touch, and as shapes that touch a surface.
#include "solvers/rigid/concave_contacts.h"

#include "solvers/rigid/triangle_contacts.h"

namespace welter {
namespace {

/// The triangles of a concave shape that may lie in `bounds`, in its order.
void gather(const PlacedShape& concave, const Boundsf& bounds, std::vector<Triangle>& triangles) {
    const Blueprint::Solid& solid = *concave.solid;
    const Affine to_world = Affine::from(Rigidf{concave.center, concave.rotation}) * Affine::scaling(solid.scale) *
                            Affine::translation(Vec3d(-solid.hull->center));
    thread_local std::vector<std::uint32_t> found;
    found.clear();
    solid.mesh->tree.query(transformed(inverse(to_world), bounds.as<double>()).as<float>(),
                           [&](std::uint32_t index) { found.push_back(index); });
    std::ranges::sort(found);
    triangles.clear();
    for (const std::uint32_t index : found) {
        const auto [a, b, c] = solid.mesh->surface.corners(index);
        Triangle triangle;
        if (!triangle.set_corners({to_world * Vec3d(a), to_world * Vec3d(b), to_world * Vec3d(c)})) continue;
        for (const Vec3f& corner : triangle.corners) triangle.bounds.add(corner);
        triangles.push_back(triangle);
    }
}

float size_of(const PlacedShape& shape) { return length(shape.solid->half_size) + shape.radius; }

}  // namespace

Manifold contacts_with_surface(const PlacedShape& shape, const PlacedShape& concave) {
    PlacedShape mover = shape;
    mover.travel -= concave.travel;
    // Either may be stopped while the other goes on.
    mover.slack += concave.slack + std::min(length(shape.travel), length(concave.travel));
    const Boundsf bounds = mover.swept_bounds();
    thread_local std::vector<Triangle> triangles;
    thread_local TriangleContactFinder finder;
    gather(concave, bounds, triangles);
    finder.use(triangles, true);
    TriangleContacts found = finder.find(mover, bounds, {});
    const std::span all(found.begin(), found.end());
    Manifold points;
    for (auto [point, triangle, move, radius] :
         all.first(choose_spread_out(all, 8, size_of(shape), std::mem_fn(&TriangleContact::point)))) {
        point.on_first -= point.normal * (radius - shape.radius);
        points.add(point);
    }
    return points;
}

/// The corners of its hull are its own, so where only they touch, as on most ground, the hull is exact.
void TriangleContactFinder::touch_with_concave(const PlacedShape& shape, const Boundsf& bounds) {
    constexpr float deep = 0.01F;
    touch(shape, bounds, {});
    const std::size_t at_tips = tips_.empty() ? 0 : tips_[tips_.size() - 1].last;
    if (contacts_.size() == at_tips &&
        std::ranges::none_of(contacts_, [](const auto& contact) { return contact.point.separation < -deep; }))
        return;

    gathered_.clear();
    for (const Hull& patch : shape.solid->mesh->patches) {
        const float scale = shape.solid->scale;
        const Blueprint::Solid solid{
            .kind = ShapeKind::hull, .half_size = patch.half_size * scale, .scale = scale, .hull = &patch};
        const Vec3f outward = shape.rotation * ((patch.center - shape.solid->hull->center) * scale);
        PlacedShape piece = shape.moved(outward);
        piece.solid = &solid;
        // A patch may be thinner than it is pressed into the surface.
        inside_ = piece.center - normalized(outward) * std::min(length(outward), 3 * deep);
        touch(piece, piece.swept_bounds(), {});
        gathered_.insert(gathered_.end(), contacts_.begin(), contacts_.end());
    }
    gathered_.resize(choose_spread_out(std::span(gathered_), 16, size_of(shape), std::mem_fn(&TriangleContact::point)));
    contacts_.clear();
    for (const TriangleContact& contact : gathered_) contacts_.add(contact);
}

}  // namespace welter
