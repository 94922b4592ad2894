#include "bake/motion/surface_finder.h"

#include "geometry/longest_side_cut.h"

namespace welter::baking {
namespace {

using FourPoints = std::array<Four, 3>;

Four dot_of_fours(const FourPoints& a, const FourPoints& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// The first part gets whole nodes, so that few are left part empty.
template <class Item>
std::array<std::span<Item>, 2> cut_in_two(std::span<Item> items) {
    if (items.size() <= 4) return {items, {}};
    const std::size_t unit = items.size() > 16 ? 16 : 4;
    return cut_across_longest_side(items, (items.size() + unit) / (2 * unit) * unit);
}

}  // namespace

SurfaceFinder::SurfaceFinder(const TriangleMesh& mesh) {
    std::vector<Item> items;
    items.reserve(mesh.triangles.size());
    for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
        const auto [a, b, c] = mesh.triangles[i];
        const Vec3f sum = mesh.positions[a] + mesh.positions[b] + mesh.positions[c];
        if (is_finite(sum)) items.push_back({{sum.x, sum.y, sum.z}, i});
    }
    leaves_.reserve(items.size() / 4 + 1);
    Boundsf box;
    if (!items.empty()) add_node(mesh, items, box);
}

std::int32_t SurfaceFinder::add_node(const TriangleMesh& mesh, std::span<Item> items, Boundsf& box) {
    const std::size_t index = nodes_.size();
    nodes_.emplace_back();
    int count = 0;
    const auto add = [&](std::span<Item> part) {
        if (part.empty()) return;
        Boundsf own;
        const std::int32_t child = part.size() > 4 ? add_node(mesh, part, own) : add_leaf(mesh, part, own);
        nodes_[index].children[count] = child;
        nodes_[index].boxes.set(count++, own);
        box.add(own);
    };
    for (const std::span<Item> half : cut_in_two(items)) {
        if (items.size() > 16 && half.size() <= 16) {
            add(half);
        } else {
            std::ranges::for_each(cut_in_two(half), add);
        }
    }
    return std::int32_t(index);
}

std::int32_t SurfaceFinder::add_leaf(const TriangleMesh& mesh, std::span<const Item> items, Boundsf& box) {
    Leaf& leaf = leaves_.emplace_back();
    for (std::size_t lane = 0; lane < 4; ++lane) {
        leaf.triangles[lane] = items[std::min(lane, items.size() - 1)].triangle;
        std::array<Vec3d, 3> corners;
        for (int i = 0; i < 3; ++i) {
            const Vec3f& corner = mesh.positions[mesh.triangles[leaf.triangles[lane]][i]];
            for (int axis = 0; axis < 3; ++axis) leaf.corners[i][axis][lane] = corner[axis];
            corners[i] = Vec3d(corner);
            box.add(corner);
        }
        const Vec3d normal = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]), {});
        for (int axis = 0; axis < 3; ++axis) leaf.normal[axis][lane] = float(normal[axis]);
    }
    return ~std::int32_t(leaves_.size() - 1);
}

inline SurfaceFinder::FourVectors SurfaceFinder::Leaf::offsets(const Vec3f& point) const {
    FourVectors best{}, from{};
    Four least = FourBoxes::far;
    FourTruths is_over = ~FourTruths{};
    for (int i = 0; i < 3; ++i) {
        const FourVectors &start = corners[i], &end = corners[i == 2 ? 0 : i + 1];
        const FourVectors along{end[0] - start[0], end[1] - start[1], end[2] - start[2]};
        from = {point.x - start[0], point.y - start[1], point.z - start[2]};
        // An edge of no length gives NaN, and so 0.
        Four share = dot_of_fours(from, along) / dot_of_fours(along, along);
        share = share > 0 ? share : 0;
        share = share < 1 ? share : 1;
        const FourVectors offset{along[0] * share - from[0], along[1] * share - from[1], along[2] * share - from[2]};
        const Four distance = dot_of_fours(offset, offset);
        const FourTruths is_nearer = distance < least;
        least = is_nearer ? distance : least;
        best = {is_nearer ? offset[0] : best[0], is_nearer ? offset[1] : best[1], is_nearer ? offset[2] : best[2]};
        is_over &=
            dot_of_fours(normal, {along[1] * from[2] - along[2] * from[1], along[2] * from[0] - along[0] * from[2],
                                  along[0] * from[1] - along[1] * from[0]}) > 0;
    }
    const Four depth = -dot_of_fours(from, normal);
    return {is_over ? normal[0] * depth : best[0], is_over ? normal[1] * depth : best[1],
            is_over ? normal[2] * depth : best[2]};
}

std::optional<SurfaceFinder::Foot> SurfaceFinder::nearest(const Vec3f& point, float reach, const Vec3f& facing) const {
    if (nodes_.empty() || !is_finite(point)) return std::nullopt;
    struct Entry {
        std::int32_t child;
        float distance;
    };
    std::array<Entry, 64> stack;
    std::size_t top = 0;
    stack[top++] = {0, 0};
    std::optional<Foot> best;
    float least = reach * reach;
    while (top > 0) {
        const Entry entry = stack[--top];
        if (entry.distance >= least) continue;
        if (entry.child < 0) {
            const Leaf& leaf = leaves_[~entry.child];
            const FourVectors& normal = leaf.normal;
            const FourTruths faces = normal[0] * facing.x + normal[1] * facing.y + normal[2] * facing.z >= 0;
            if ((faces[0] | faces[1] | faces[2] | faces[3]) == 0) continue;
            const FourVectors offsets = leaf.offsets(point);
            const Four distances = faces ? dot_of_fours(offsets, offsets) : FourBoxes::far;
            int i = 0;
            for (int other = 1; other < 4; ++other) i = distances[other] < distances[i] ? other : i;
            if (!(distances[i] < least)) continue;
            least = distances[i];
            best = {{offsets[0][i], offsets[1][i], offsets[2][i]},
                    {normal[0][i], normal[1][i], normal[2][i]},
                    leaf.triangles[i]};
            continue;
        }
        const Node& node = nodes_[entry.child];
        const auto gap_along = [&](int axis, float place) {
            const Four below = node.boxes.low[axis] - place, above = place - node.boxes.high[axis];
            const Four gap = below > above ? below : above;
            return gap > 0 ? gap * gap : 0;
        };
        const Four distances = gap_along(0, point.x) + gap_along(1, point.y) + gap_along(2, point.z);
        // The nearest goes on top.
        int first = 0;
        for (int i = 1; i < 4; ++i) first = distances[i] < distances[first] ? i : first;
        for (int turn = 3; turn >= 0; --turn) {
            const int i = first ^ turn;
            stack[top] = {node.children[i], distances[i]};
            top += std::size_t(distances[i] < least);
        }
    }
    return best;
}

}  // namespace welter::baking
