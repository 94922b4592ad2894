#include "bake/kinds/paths.h"

#include <numbers>
#include <numeric>
#include <optional>

#include "bake/linear_algebra.h"
#include "bake/quantize.h"
#include "bake/track.h"

namespace welter::baking {
namespace {

/// Rounding to a grid moves a point by up to this many steps.
constexpr double farthest_rounding = std::numbers::sqrt3 / 2;
constexpr float correction_step = 0.99F;

/// One way that points may go: three numbers for each frame, as multiples of a step.
struct Path {
    float step = 1;
    std::vector<std::int32_t> numbers;

    /// `heft` is the root of the sum of the squares of the weights that it will have. Its rounding then does about as
    /// much harm for each bit as that of the weights.
    Path(std::span<const double> exact, double heft) : step(float(1.5 / std::max(heft, 3.0))) {
        for (const double value : exact) step = std::max(step, float(std::abs(value) * 0x1p-28));
        for (const double value : exact) numbers.push_back(whole(value / step));
    }
    [[nodiscard]] float at(std::size_t index) const { return float(numbers[index]) * step; }
    [[nodiscard]] std::vector<float> values() const {
        std::vector<float> all(numbers.size());
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = at(i);
        return all;
    }
};

/// What is still to be explained of each point's path.
struct Remainder {
    std::size_t width = 0;
    std::vector<float> numbers;

    [[nodiscard]] std::size_t points() const { return numbers.size() / width; }
    [[nodiscard]] std::span<float> of(std::size_t point) { return std::span(numbers).subspan(point * width, width); }
    void take_away(std::size_t point, const std::vector<float>& path, float weight) {
        float* const own = &numbers[point * width];
        for (std::size_t i = 0; i < width; ++i) own[i] -= weight * path[i];
    }
};

Vec3d vector_of(wlt::Int4 steps) { return {double(steps[0]), double(steps[1]), double(steps[2])}; }

Remainder away_from_rest(const Journey& journey) {
    Remainder left{3 * journey.frames.size()};
    left.numbers.reserve(left.width * journey.rest.size());
    for (std::size_t point = 0; point < journey.rest.size(); ++point) {
        for (const std::vector<Vec3d>& frame : journey.frames) {
            const Vec3f away(frame[point] - vector_of(journey.rest[point]));
            left.numbers.insert(left.numbers.end(), {away.x, away.y, away.z});
        }
    }
    return left;
}

/// The four paths whose weights the player has already: 1, and the rest position. They carry any affine motion.
std::vector<Path> take_affine_paths(const Journey& journey, Remainder& left) {
    const auto weights_of = [&](std::size_t point) {
        const Vec3d place = vector_of(journey.rest[point] - journey.rest[0]);
        return std::array{1.0, place.x, place.y, place.z};
    };
    std::array<double, 16> normal{};
    std::vector<std::array<double, 4>> fits(left.width);
    for (std::size_t point = 0; point < left.points(); ++point) {
        const std::array weights = weights_of(point);
        for (std::size_t i = 0; i < 16; ++i) normal[i] += weights[i / 4] * weights[i % 4];
        for (std::size_t i = 0; i < 4 * left.width; ++i) fits[i / 4][i % 4] += weights[i % 4] * left.of(point)[i / 4];
    }
    // A flat rest mesh has only its rounding across it, which explains nothing.
    for (std::size_t i = 1; i < 4; ++i) normal[5 * i] += 4 * normal[0];
    for (std::array<double, 4>& fit : fits) solve_positive_definite(normal, fit);
    std::vector<Path> paths;
    paths.reserve(4);
    for (std::size_t k = 0; k < 4; ++k) {
        std::vector<double> exact(left.width);
        for (std::size_t i = 0; i < exact.size(); ++i) exact[i] = fits[i][k];
        const std::vector<float> path = paths.emplace_back(exact, std::sqrt(normal[5 * k])).values();
        for (std::size_t point = 0; point < left.points(); ++point)
            left.take_away(point, path, float(weights_of(point)[k]));
    }
    return paths;
}

std::vector<Eigenvector> principal_paths(Remainder& left) {
    // A fair share of the points finds them as well as all would.
    const std::size_t stride = left.points() / 20'000 + 1;
    std::vector<double> products(left.width * left.width);
    for (std::size_t point = 0; point < left.points(); point += stride) {
        const std::vector<double> own(left.of(point).begin(), left.of(point).end());
        for (std::size_t i = 0; i < own.size(); ++i) {
            double* const row = &products[i * own.size()];
            const double factor = own[i] * double(stride);
            for (std::size_t j = i; j < own.size(); ++j) row[j] += factor * own[j];
        }
    }
    return eigenvectors(products, left.width);
}

/// Adds the paths that matter at a `grain`, which is the step of the weights, and returns the fields of those.
std::vector<wlt::Int4> take_principal_paths(std::span<const Eigenvector> principal, double grain, Remainder left,
                                            std::vector<Path>& paths) {
    const std::size_t points = left.points();
    const auto matters = [&](const Eigenvector& path) { return path.value > squared(0.4 * grain) * double(points); };
    const auto fields = std::size_t(std::ranges::count_if(principal, matters) + 2) / 3;
    std::vector<wlt::Int4> weights(fields * points, wlt::Int4::all(0));
    for (std::size_t k = 0; k < 3 * fields; ++k) {
        std::vector<double> exact = principal[k].direction;
        for (double& value : exact) value *= grain;
        const std::vector<float> path =
            paths.emplace_back(exact, std::sqrt(std::max(principal[k].value, 0.0)) / grain).values();
        const double size = std::inner_product(path.begin(), path.end(), path.begin(), 1e-30);
        for (std::size_t point = 0; point < points; ++point) {
            const std::int32_t weight =
                whole(std::inner_product(path.begin(), path.end(), left.of(point).begin(), 0.0) / size);
            left.take_away(point, path, float(weight));
            wlt::Int4& three = weights[k / 3 * points + point];
            three = three + wlt::Int4::of(k % 3 == 0 ? weight : 0, k % 3 == 1 ? weight : 0, k % 3 == 2 ? weight : 0, 0);
        }
    }
    return weights;
}

void write_paths(Writer& out, const std::vector<Path>& paths) {
    LevelWriter levels;
    for (const Path& path : paths) {
        std::array trends{wlt::Trend(0), wlt::Trend(0), wlt::Trend(0)};
        for (std::size_t i = 0; i < path.numbers.size(); ++i) add_to_trend(levels, trends[i % 3], path.numbers[i]);
    }
    levels.write(out);
    for (const Path& path : paths) out.put(path.step);
}

/// Plays the frames into `block`, and writes what brings each stray point back.
void write_corrections(Writer& out, const Journey& journey, const std::vector<Path>& paths,
                       const std::vector<wlt::Int4>& weights, PathBlock& block) {
    const auto points = std::uint32_t(journey.rest.size());
    List counts(journey.frames.size()), gaps, offsets;
    std::vector<wlt::Float4> now(paths.size());
    for (std::size_t frame = 0; frame < journey.frames.size(); ++frame) {
        for (std::size_t k = 0; k < paths.size(); ++k)
            now[k] = wlt::Float4::of(paths[k].at(3 * frame), paths[k].at(3 * frame + 1), paths[k].at(3 * frame + 2), 0);
        std::vector<wlt::Float4>& played = block.frames.emplace_back(points);
        wlt::blend_paths(journey.rest.data(), points, weights.data(), block.fields, now.data(), played.data());
        for (std::uint32_t point = 0, next = 0; point < points; ++point) {
            const Vec3d miss =
                journey.frames[frame][point] - Vec3d(played[point][0], played[point][1], played[point][2]);
            if (length(miss) <= farthest_rounding) continue;
            const Vec3d steps = miss / correction_step;
            const wlt::Correction correction{point, {whole(steps.x), whole(steps.y), whole(steps.z)}};
            played[point] = wlt::corrected(played[point], correction, correction_step);
            ++counts[frame];
            gaps.push_back(point - std::exchange(next, point + 1));
            for (const std::int32_t offset : correction.offset) offsets.push_back(wlt::folded(offset));
        }
    }
    block.corrections = std::uint32_t(gaps.size());
    out.put(correction_step);
    for (const List* list : {&counts, &gaps, &offsets}) write_list(out, *list);
}

PathBlock block_at(double grain, const Journey& journey, std::span<const Eigenvector> principal, const Remainder& left,
                   std::vector<Path> paths) {
    const std::size_t points = journey.rest.size();
    const std::vector<wlt::Int4> weights = take_principal_paths(principal, grain, left, paths);
    PathBlock block{.fields = std::uint32_t(weights.size() / points)};
    ChunkWriter out;
    out.number(block.fields);
    write_paths(out, paths);
    write_corrections(out, journey, paths, weights, block);
    std::vector<Field> fields(block.fields);
    for (std::size_t i = 0; i < fields.size(); ++i)
        fields[i] = {std::span(weights).subspan(i * points, points), journey.neighbours};
    if (!fields.empty()) {
        const Rules rules = learn_rules(fields);
        out.add(rules.bytes);
        for (const Field& field : fields) write_field(out, field, rules);
    }
    block.chunk = out.finish(Stream::positions);
    return block;
}

}  // namespace

PathBlock bake_paths(const Journey& journey) {
    Remainder left = away_from_rest(journey);
    const std::vector<Path> affine = take_affine_paths(journey, left);
    const std::vector<Eigenvector> principal = principal_paths(left);
    // Coarser weights cost less, until the corrections that they need cost more.
    std::optional<PathBlock> best;
    for (const double grain : {0.9, 1.3, 1.8, 2.5, 3.5, 5.0, 7.0}) {
        PathBlock block = block_at(grain, journey, principal, left, affine);
        if (best && block.chunk->bytes.size() >= best->chunk->bytes.size()) break;
        best = std::move(block);
    }
    return std::move(*best);
}

}  // namespace welter::baking
