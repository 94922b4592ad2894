#include "solvers/fracture/exposure.h"

#include <tbb/parallel_for.h>

namespace welter::fracture {
namespace {

/// A piece wakes under a push of this share of the weight with which it lies.
constexpr double stirring_share = 0.2;

/// How a volume is spread about its centre, from its inertia for each kilogram. Square metres.
Mat3d spread_of(const Mat3d& inertia) { return Mat3d{} * ((inertia.x.x + inertia.y.y + inertia.z.z) / 2) - inertia; }

/// What the ellipsoid of the same volume and inertia shows to a flow, for each cubic metre.
double area_for_volume(const Piece& piece, const Vec3d& flow) {
    const Vec3d along = inverse(piece.rotation) * normalized(flow);
    const Mat3d spread = spread_of(piece.inertia * (1 / piece.mass)) + Mat3d{} * (1e-6 * squared(piece.radius));
    return 0.75 * std::sqrt(std::max(0.0, dot(along, inverse(spread * 5.0) * along)));
}

struct ExposedGrain {
    Parcel parcel;
    Air air;
    Wetness wetness;
    Vec3d arm;
};

std::vector<ExposedGrain> feel_grains(const Rock& rock, const Indices& grains, const Piece& piece, double density,
                                      const Surroundings& surroundings) {
    const Vec3d center = rock.rind.center + piece.position, up = inverse(piece.rotation) * Vec3d{0, 1, 0};
    const bool is_near_liquid = surroundings.liquids().may_reach(Boundsd{center, center}.grown(2 * piece.radius));
    std::vector<ExposedGrain> felt;
    if (!is_near_liquid && surroundings.forces().empty()) return felt;
    for (const std::uint32_t index : grains) {
        const Grain& grain = rock.grains[index];
        if (!(grain.volume > 0)) continue;
        const Vec3d arm = piece.rotation * (grain.center - piece.center);
        const double half_height =
            std::sqrt(std::max(3 * dot(up, spread_of(grain.inertia) * up), squared(0.01 * grain.radius)));
        const Air air = surroundings.forces().at(center + arm);
        const Wetness wetness = is_near_liquid ? surroundings.liquids().at(center + arm, half_height) : Wetness{};
        if (!air.is_idle() || wetness.share > 0)
            felt.push_back({{{}, density * grain.volume, grain.volume, half_height}, air, wetness, arm});
    }
    return felt;
}

void blast_piece(std::span<const ExposedGrain> felt, Piece& piece) {
    Vec3d impulse, torque;
    for (const auto& [parcel, air, wetness, arm] : felt) {
        impulse += air.blast * parcel.mass;
        torque += cross(arm, air.blast * parcel.mass);
    }
    if (impulse == Vec3d{} && torque == Vec3d{}) return;
    piece.velocity += impulse / piece.mass;
    piece.spin += piece.rotation * (inverse(piece.inertia) * (inverse(piece.rotation) * torque));
    piece.calm_time = 0;
}

Draught draught_on(std::span<ExposedGrain> felt, const Vec3d& gravity, double duration, Piece& piece) {
    Draught draught;
    Vec3d drag, weight = gravity * piece.mass;
    for (auto& [parcel, air, wetness, arm] : felt) {
        parcel.velocity = piece.velocity + cross(piece.spin, arm);
        if (air.density > 0) parcel.dry_area = parcel.volume * area_for_volume(piece, air.wind - parcel.velocity);
        if (wetness.share > 0)
            parcel.wet_area = parcel.volume * area_for_volume(piece, wetness.velocity - parcel.velocity);
        const Pull pull = pull_on(parcel, air, wetness, gravity, duration);
        draught.pull.add(pull, arm, parcel.half_height);
        draught.drag_rate += air.drag_rate * parcel.mass / piece.mass;
        drag += pull.drag;
        weight += pull.lift;
    }
    if (length(drag) * length(gravity) >= stirring_share * dot(weight, gravity)) piece.calm_time = 0;
    return draught;
}

}  // namespace

std::vector<std::optional<Draught>> expose(const Rock& rock, const Settings& settings, const Surroundings& surroundings,
                                           bool has_been_done, double duration, State& state) {
    if (surroundings.is_idle()) return {};
    const std::vector<Indices> grains = state.grains();
    std::vector<std::optional<Draught>> draughts(state.pieces.size());
    tbb::parallel_for(std::size_t(1), draughts.size(), [&](std::size_t i) {
        Piece& piece = state.pieces[i];
        std::vector<ExposedGrain> felt = feel_grains(rock, grains[i], piece, settings.density, surroundings);
        if (felt.empty()) return;
        if (!has_been_done) blast_piece(felt, piece);
        draughts[i] = draught_on(felt, settings.gravity, duration, piece);
    });
    return draughts;
}

}  // namespace welter::fracture
