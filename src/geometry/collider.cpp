#include "geometry/collider.h"

#include <tbb/parallel_for.h>

#include "geometry/collider_piece.h"

namespace welter {
namespace {

/// For the samples of earlier steps, shared among the deforming meshes.
constexpr std::size_t spare_bytes = std::size_t(128) << 20;

/// A triangle of an endless floor that covers `box` with room to spare.
Triangle floor_under(const ColliderSource& floor, const Vec3d& origin, const Boundsf& box) {
    const Vec3d middle{box.center().x, *floor.floor - origin.y, box.center().z};
    const double size = 4 * (box.size().x + box.size().z) + 10;
    Triangle triangle{.is_floor = true, .friction = float(floor.friction), .restitution = float(floor.restitution)};
    triangle.set_corners({middle + Vec3d{-size, 0, -size}, middle + Vec3d{0, 0, size}, middle + Vec3d{size, 0, -size}});
    for (const Vec3f& corner : triangle.corners) triangle.bounds.add(corner);
    triangle.bounds.low.y = -float_infinity;
    return triangle;
}

bool comes_before(const Triangle& a, const Triangle& b) {
    for (const auto part : {&Triangle::corners, &Triangle::moves}) {
        for (int i = 0; i < 3; ++i) {
            const Vec3f &p = (a.*part)[i], &q = (b.*part)[i];
            if (p != q) return std::tie(p.x, p.y, p.z) < std::tie(q.x, q.y, q.z);
        }
    }
    return std::tie(a.friction, a.restitution, a.wander) < std::tie(b.friction, b.restitution, b.wander);
}

}  // namespace

Collider::Collider(std::span<const ColliderSource> sources) {
    for (const ColliderSource& source : sources) {
        if (source.floor) floors_.push_back(source);
    }
    const std::vector<ColliderMesh> meshes = meshes_of(sources);
    const auto deforms = [](const ColliderMesh& mesh) {
        return mesh.source->scene->objects()[mesh.object].change == Change::values;
    };
    const std::size_t share = spare_bytes / std::max<std::size_t>(1, std::ranges::count_if(meshes, deforms));
    pieces_.reserve(meshes.size());
    for (const ColliderMesh& mesh : meshes) pieces_.emplace_back(*mesh.source, mesh.object, share);
    piece_bounds_.resize(pieces_.size());
}

Collider::~Collider() = default;

void Collider::set_step(double start, double end, int substeps) {
    if (is_settled_) return;
    tbb::parallel_for(std::size_t(0), pieces_.size(), [&](std::size_t i) {
        if (pieces_[i].never_changes() && !piece_bounds_[i].empty()) return;
        pieces_[i].set_step(start, end, substeps);
        piece_bounds_[i] = enclosing(pieces_[i].bounds().grown(1e-3));
    });
    tree_.refit(piece_bounds_);
    has_solids_ = std::ranges::any_of(pieces_, &ColliderPiece::is_solid);
    is_settled_ = never_changes();
}

bool Collider::never_changes() const { return std::ranges::all_of(pieces_, &ColliderPiece::never_changes); }

void Collider::gather(const Vec3d& origin, const Boundsf& box, std::vector<Triangle>& found) const {
    found.clear();
    if (box.empty()) return;
    for (const ColliderSource& floor : floors_) {
        if (box.low.y <= *floor.floor - origin.y) found.push_back(floor_under(floor, origin, box));
    }
    tree_.query(enclosing(box.as<double>().moved(origin)), [&](std::uint32_t piece) {
        const std::size_t known = found.size();
        pieces_[piece].gather(origin, box, found);
        for (std::size_t i = known; i < found.size(); ++i) found[i].piece = piece;
    });
    std::ranges::sort(found, [](const Triangle& a, const Triangle& b) { return comes_before(a, b); });
}

void Collider::trace(const Triangle& triangle, const Vec3f& point, std::span<Vec3f> path) const {
    pieces_[triangle.piece].trace(triangle.index, barycentric(triangle.corners, point), path);
}

}  // namespace welter
