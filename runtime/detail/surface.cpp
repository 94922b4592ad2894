#include "surface.h"

namespace wlt {
namespace {

bool read_copies(Reader& in, Topology& topology, Arena scratch) {
    const uint32_t points = topology.points, copies = topology.vertices - points;
    if (copies == 0) return true;
    const uint32_t* const counts = take_list(in, points, scratch);
    const uint32_t* const shares = take_list(in, copies, scratch);
    auto* const firsts = scratch.take<uint32_t>(points);
    if (!in.require(firsts != nullptr)) return false;
    uint32_t made = 0;
    for (uint32_t point = 0; point < points; ++point) {
        if (!in.require(counts[point] <= copies - made)) return false;
        firsts[point] = points + made;
        for (uint32_t i = 1; i <= counts[point]; ++i, ++made) {
            const uint32_t back = shares[made];
            topology.copies[made] = {point, back < i ? points + made - back : point};
        }
    }
    uint32_t* const end = topology.corners + 3 * size_t(topology.triangles);
    uint32_t choices = 0;
    for (const uint32_t* corner = topology.corners; corner != end; ++corner) choices += uint32_t(counts[*corner] > 0);
    const uint32_t* choice = take_list(in, choices, scratch);
    if (!in.require(made == copies)) return false;
    for (uint32_t* corner = topology.corners; corner != end; ++corner) {
        if (counts[*corner] == 0) continue;
        const uint32_t copy = least(*choice++, counts[*corner]);
        if (copy > 0) *corner = firsts[*corner] + copy - 1;
    }
    return true;
}

/// Sorts the triangles by part.
bool read_parts(Reader& in, const Topology& topology, uint32_t count, wlt_part* parts, Arena scratch) {
    for (uint32_t i = 0; i < count; ++i) parts[i] = {0, count == 1 ? topology.triangles : 0};
    if (count == 1) return true;
    uint32_t* const part_of = take_list(in, topology.triangles, scratch);
    auto* const unsorted = scratch.take<uint32_t>(3 * uint64_t(topology.triangles));
    if (!in.require(unsorted != nullptr)) return false;
    for (uint32_t i = 0, part = 0; i < topology.triangles; ++i) {
        if (part_of[i] > 0) part = least(part_of[i], count) - 1;
        part_of[i] = part;
        ++parts[part].triangle_count;
    }
    for (uint32_t i = 0, end = 0; i < count; ++i) parts[i].first_triangle = end += parts[i].triangle_count;
    for (size_t i = 0; i < 3 * size_t(topology.triangles); ++i) unsorted[i] = topology.corners[i];
    for (size_t i = topology.triangles; i-- > 0;) {
        const size_t place = --parts[part_of[i]].first_triangle;
        for (size_t k = 0; k < 3; ++k) topology.corners[3 * place + k] = unsorted[3 * i + k];
    }
    return true;
}

bool read_uvs(Reader& in, const Topology& topology, const Neighbours* neighbours, float* uvs, Arena scratch) {
    const auto step = in.finite<float>();
    Rule* const rules = scratch.take<Rule>(context_count);
    Int4* const values = scratch.take<Int4>(topology.points);
    if (!in.require(values != nullptr) || !read_rules(in, rules, scratch) ||
        !read_field(in, {2, false}, neighbours, topology.points, rules, values, scratch)) {
        return false;
    }
    const uint32_t* change = take_list(in, 2 * (topology.vertices - topology.points), scratch);
    Int4 uv = Int4::all(0);
    for (size_t i = 0; change != nullptr && i < topology.vertices; ++i) {
        if (i < topology.points) {
            uv = values[i];
        } else {
            uv = uv + Int4::of(unfolded(change[0]), unfolded(change[1]), 0, 0);
            change += 2;
        }
        for (int axis = 0; axis < 2; ++axis) uvs[2 * i + size_t(axis)] = float(uv[axis]) * step;
    }
    return change != nullptr;
}

/// One slot after another. Each joint is stored against that of a neighbour, and the first weight is what is left.
bool read_influences(Reader& in, const Object& object, const Neighbours* neighbours, Surface& surface, Arena scratch) {
    const size_t points = surface.topology.points, slots = object.info.influence_count;
    auto* const values = scratch.take<uint32_t>(points);
    if (!in.require(values != nullptr)) return false;
    for (size_t slot = 0; slot < slots; ++slot) {
        if (!read_list(in, uint32_t(points), values, scratch)) return false;
        for (size_t i = 0; i < points; ++i) {
            const uint32_t near = i > 0 ? surface.joints[neighbours[i].points[0] * slots + slot] : 0;
            const uint32_t joint = near + uint32_t(unfolded(values[i]));
            if (!in.require(joint < object.info.matrix_count)) return false;
            surface.joints[i * slots + slot] = uint16_t(joint);
        }
        if (slot > 0 && !read_list(in, uint32_t(points), values, scratch)) return false;
        for (size_t i = 0; i < points; ++i) {
            uint16_t* const weights = surface.weights + i * slots;
            weights[slot] = uint16_t(slot > 0 ? values[i] : whole_weight);
            if (slot > 0) weights[0] = uint16_t(weights[0] - weights[slot]);
        }
    }
    return true;
}

}  // namespace

uint64_t Surface::scratch_size(const Object& object) {
    const Counts& most = object.most;
    const uint64_t vertices = object.info.most_vertices, corners = 3 * uint64_t(most.triangles);
    uint64_t size = greatest(connectivity_scratch(most), field_scratch(most.points));
    size = greatest(size, Arena::room<uint32_t>(3 * vertices));
    if (vertices > most.points || object.info.part_count > 1) {
        size = greatest(size, 2 * Arena::room<uint32_t>(vertices) + 2 * Arena::room<uint32_t>(corners));
    }
    if (!object.has(WLT_HAS_UVS)) return size;
    return greatest(size, Arena::room<Rule>(context_count) + Arena::room<Int4>(most.points) + rules_scratch +
                              field_scratch(object.info.most_vertices));
}

bool Surface::read(Reader& in, const Object& object, const Rule* rules, Neighbours* neighbours, Arena scratch) {
    Counts counts;
    counts.points = topology.points = in.count(object.most.points);
    counts.triangles = topology.triangles = in.count(object.most.triangles);
    counts.fillers = in.count(object.most.fillers);
    counts.steps = in.count(object.most.steps);
    topology.vertices = counts.points + in.count(object.info.most_vertices - object.most.points);
    return read_connectivity(in, counts, topology.corners, neighbours, scratch) && read_copies(in, topology, scratch) &&
           read_parts(in, topology, object.info.part_count, parts, scratch) &&
           read_field(in, {3, object.has(WLT_HAS_CHANNEL)}, neighbours, counts.points, rules, grid, scratch) &&
           (uvs == nullptr || read_uvs(in, topology, neighbours, uvs, scratch)) &&
           (normal_misses == nullptr ||
            read_normal_misses(in, topology.vertices, object.normal_step, normal_misses, scratch)) &&
           (joints == nullptr || read_influences(in, object, neighbours, *this, scratch));
}

}  // namespace wlt
