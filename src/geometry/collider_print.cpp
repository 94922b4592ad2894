#include "geometry/collider_print.h"

#include <tbb/parallel_for_each.h>

#include <map>

#include "geometry/print_grid.h"

namespace welter {
namespace {

constexpr std::size_t most_differences = 256;

/// With room for the rounding in a query, and cut to round numbers, which compress well.
Boundsf roomy(const Boundsf& box) {
    constexpr float parts_of_a_metre = 16;
    Boundsf result = enclosing(box.as<double>().grown(0.01));
    for (int axis = 0; axis < 3; ++axis) {
        result.low[axis] = std::floor(result.low[axis] * parts_of_a_metre) / parts_of_a_metre;
        result.high[axis] = std::ceil(result.high[axis] * parts_of_a_metre) / parts_of_a_metre;
    }
    return result;
}

ColliderPrint::Cell floor_cell(const ColliderSource& source) {
    const Vec3f top{0, float(*source.floor), 0};
    return {stirred(surface_hash(source), std::bit_cast<std::uint64_t>(*source.floor)),
            {{-float_infinity, -float_infinity, -float_infinity},
             {float_infinity, roomy({top, top}).high.y, float_infinity}}};
}

/// Joins the boxes whose middles lie in one cube of a grid.
std::vector<Boundsf> joined(const std::vector<Boundsf>& boxes, double cube_size) {
    std::map<std::array<double, 3>, Boundsf> cubes;
    for (const Boundsf& box : boxes) {
        const Vec3d middle = box.as<double>().center() / cube_size;
        cubes[{std::floor(middle.x), std::floor(middle.y), std::floor(middle.z)}].add(box);
    }
    std::vector<Boundsf> result;
    result.reserve(cubes.size());
    for (const auto& [cube, box] : cubes) result.push_back(box);
    return result;
}

}  // namespace

ColliderPrint::ColliderPrint(std::span<const ColliderSource> sources, std::span<const double> step_times,
                             int substeps) {
    if (step_times.size() < 2) throw std::invalid_argument("a print of colliders needs at least one step");
    PrintGrid grid;
    std::mutex mutex;
    tbb::parallel_for_each(meshes_of(sources), [&](const ColliderMesh& mesh) {
        const PrintGrid more = grid_of(mesh, step_times, substeps);
        const std::scoped_lock lock(mutex);
        add_grid(grid, more);
    });
    for (const auto& [key, cell] : grid) cells_.push_back({cell.sum, roomy(cell.bounds)});
    for (const ColliderSource& source : sources) {
        if (source.floor) cells_.push_back(floor_cell(source));
    }
    std::ranges::sort(cells_, {}, &Cell::sum);
}

ColliderPrint::ColliderPrint(std::span<const std::byte> bytes)
    : cells_(ByteReader(bytes, {"the print of a layer's colliders"}).get_list<Cell>()) {}

Bytes ColliderPrint::bytes() const {
    ByteWriter out;
    out.put_list(cells_);
    return out.take();
}

std::vector<Boundsf> ColliderPrint::differences(const ColliderPrint& other) const {
    std::vector<Cell> unmatched;
    std::ranges::set_symmetric_difference(cells_, other.cells_, std::back_inserter(unmatched), {}, &Cell::sum,
                                          &Cell::sum);
    std::vector<Boundsf> boxes, endless;
    for (const Cell& cell : unmatched) (is_finite(cell.bounds.size()) ? boxes : endless).push_back(cell.bounds);
    double cube_size = 1;
    for (boxes = joined(boxes, cube_size); boxes.size() > most_differences; boxes = joined(boxes, cube_size)) {
        cube_size *= 2;
    }
    boxes.insert(boxes.end(), endless.begin(), endless.end());
    return boxes;
}

bool ColliderPrint::is_still(std::span<const ColliderSource> sources) {
    return std::ranges::all_of(meshes_of(sources), [](const ColliderMesh& mesh) {
        return mesh.source->scene->world_sample_times(mesh.object).empty();
    });
}

}  // namespace welter
