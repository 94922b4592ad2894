#include "solvers/liquid/chance.h"
#include "solvers/liquid/transfer.h"

namespace welter::liquid {
namespace {

/// Between these levels a particle leaves the body of the liquid, and its pressure. Without that, those thrown just
/// clear would hang over the surface for ever.
constexpr float loose_level = 0.2F, held_level = 0.45F;
/// Particles that lie on one another move alike, so past this level they are shaken apart.
constexpr float crowded_level = 1.25F;
/// A bed's drag coefficient for a friction of 1.
constexpr float bed_drag = 0.01F;

/// The lanes of what a face gives.
enum Lane { new_velocity, whole_change, evening_shift, pressure_change };

struct Sample {
    Four value{};
    /// Of the new velocity.
    Vec3f slope;
};

inline Sample sample(const std::array<Four, Tile::count>& tile, const Stencil& stencil) {
    constexpr int up = Tile::strides[1], deep = Tile::strides[2];
    const Four* at = &tile[stencil.first];
    const Four x = all_four(stencil.along[0]), y = all_four(stencil.along[1]), z = all_four(stencil.along[2]);
    const auto mix = [](Four a, Four b, Four share) { return a + (b - a) * share; };
    const auto face = [&](int offset, Four& rise, Four& depth) {
        const Four low_rise = at[offset + up] - at[offset], high_rise = at[offset + up + deep] - at[offset + deep];
        const Four near = at[offset] + low_rise * y;
        rise = mix(low_rise, high_rise, z);
        depth = at[offset + deep] + high_rise * y - near;
        return near + depth * z;
    };
    Four left_rise, left_depth, right_rise, right_depth;
    const Four left = face(0, left_rise, left_depth), across = face(1, right_rise, right_depth) - left;
    return {left + across * x, {across[0], mix(left_rise, right_rise, x)[0], mix(left_depth, right_depth, x)[0]}};
}

/// Moves the particles of one block.
class Mover {
public:
    Mover(const Grid& grid, int block, const Boundsf& limits, const Step& step)
        : step_(step),
          walls_(grid.walls[block].get()),
          key_(grid.blocks.key(block)),
          limits_(limits),
          is_near_limits_(!limits.contains({-8, -8, -8}) || !limits.contains({16, 16, 16})),
          chance_(Chance(step.seed).with(key_)),
          levels_(Tile::gather(grid.blocks, block, grid.level)) {
        for (int axis = 0; axis < 3; ++axis) {
            const float *velocity = grid.velocity[axis].of(0), *push = grid.push[axis].of(0);
            const float *shift = grid.shift[axis].of(0), kick = step.kick[axis];
            const float* drag = grid.drag[axis].empty() ? nullptr : grid.drag[axis].of(0);
            Tile::each(grid.blocks, block, [&](int at, std::size_t cell) {
                const float change = kick + push[cell] + (drag != nullptr ? drag[cell] : 0);
                faces_[axis][at] = Four{velocity[cell] + change, change, shift[cell], push[cell]};
            });
        }
    }

    void move(Particle& particle, std::vector<Drop>& thrown) const {
        const std::array<Stencil, 3> stencils = stencils_of(particle.place);
        const Sample x = sample(faces_[0], stencils[0]), y = sample(faces_[1], stencils[1]);
        const Sample z = sample(faces_[2], stencils[2]);
        const auto lane = [&](Lane which) { return Vec3f{x.value[which], y.value[which], z.value[which]}; };
        Shares shares(particle.place);
        const bool is_near_wall = walls_ != nullptr && walls_->is_near(shares);
        if (is_near_wall) walls_->confine(particle.place, shares);
        float level = 0;
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i) level += shares.weights[i] * levels_[shares.first + Shares::offsets[i]];

        const float looseness = clamp01((held_level - level) * (1 / (held_level - loose_level)));
        const Vec3f flow = lane(new_velocity) - lane(pressure_change) * looseness;
        const Vec3f own = particle.velocity + lane(whole_change) - lane(new_velocity);
        particle.velocity = flow + own * step_.keep;
        particle.set_slope(0, x.slope);
        particle.set_slope(1, y.slope);
        particle.set_slope(2, z.slope);

        // The path's bend, from how the flow changes along it. It is cut short where the flow changes within a step.
        const Vec3f straight = flow * step_.seconds;
        const Vec3f bend = Vec3f{dot(x.slope, straight), dot(y.slope, straight), dot(z.slope, straight)} * step_.seconds;
        const float strain = length_squared(x.slope) + length_squared(y.slope) + length_squared(z.slope);
        Vec3f move = straight + bend * (0.5F * (1 - looseness) / (1 + 0.25F * strain * squared(step_.seconds))) +
                     lane(evening_shift) * (1 - looseness);
        if (level > crowded_level)
            move += chance_.at(particle.place).vector() * (std::min(level - crowded_level, 0.5F) * 0.5F * step_.share);
        if (const float longest = most_of(magnitude(four_of(move))); longest > longest_move)
            move *= longest_move / longest;
        if (step_.spray_chance > 0 && level < 0.75F && !is_near_wall)
            throw_spray(particle, length(own) + 0.5F * std::sqrt(strain), thrown);

        Vec3f to = particle.place + move;
        if (walls_ != nullptr) collide(particle, to, looseness);
        particle.place = to;
        if (is_near_limits_ && !limits_.contains(to)) particle.volume = 0;
    }

private:
    void throw_spray(const Particle& particle, float stir, std::vector<Drop>& thrown) const {
        const float over = std::min(stir / step_.spray_speed - 1, 3.0F);
        if (over <= 0) return;
        Chance chance = chance_.at(particle.place).with(1);
        for (int count = int(over * step_.spray_chance + chance.share()); count > 0; --count) {
            const float scatter = 0.35F * std::min(stir, 4 * step_.spray_speed);
            thrown.push_back({key_, 0, particle.place, particle.velocity + chance.vector() * scatter, 0,
                              0.5F + 0.5F * chance.share(), 0.4F + 1.2F * squared(chance.share())});
        }
    }

    void collide(Particle& particle, Vec3f& to, float looseness) const {
        Barrier::Touches touches;
        if (!walls_->barrier.sweep(particle.place, to, wall_gap, touches)) particle.volume = 0;
        for (const Touch& touch : std::span(touches.list).first(touches.count)) {
            const Vec3f relative = particle.velocity - touch.move / step_.seconds;
            const float blow = -dot(relative, touch.normal);
            if (blow <= 0) continue;
            // Stray drops and films rub as solids do, and so come to rest.
            const Vec3f slide = relative + touch.normal * blow;
            const float rubbed = std::min(1.0F, touch.friction * looseness * blow / (length(slide) + 1e-12F));
            particle.velocity += touch.normal * blow - slide * rubbed;
        }
    }

    const Step& step_;
    const Walls* walls_;
    BlockKey key_;
    Boundsf limits_;
    bool is_near_limits_;
    Chance chance_;
    std::array<float, Tile::count> levels_;
    std::array<std::array<Four, Tile::count>, 3> faces_;
};

/// The quadratic drag of a rough bed, on the particles of the cells that touch it.
void drag_on_bed(const Walls& walls, const Step& step, std::vector<Particle>& particles) {
    std::array<const Touch*, block_cells> beds{};
    bool has_any = false;
    for (const Gate& gate : walls.gates) {
        if (gate.touch.friction > 0) beds[gate.cell] = &gate.touch;
        has_any = has_any || gate.touch.friction > 0;
    }
    if (!has_any) return;
    for (Particle& particle : particles) {
        const Touch* bed = beds[index_of(Int3(particle.place))];
        if (bed == nullptr) continue;
        const Vec3f relative = particle.velocity - bed->move / step.seconds;
        const Vec3f slide = relative - bed->normal * dot(relative, bed->normal);
        const float rate = bed_drag * bed->friction * length(slide) * step.seconds;
        particle.velocity -= slide * (rate / (1 + rate));
    }
}

}  // namespace

std::vector<Drop> from_grid(const Grid& grid, const Scenery& scenery, const Step& step, Parcels& parcels) {
    std::vector<std::vector<Drop>> thrown(parcels.size());
    tbb::parallel_for(std::size_t(0), parcels.size(), [&](std::size_t i) {
        const int block = grid.blocks.find(parcels[i].key);
        if (grid.walls[block]) drag_on_bed(*grid.walls[block], step, parcels[i].particles);
        const Mover mover(grid, block, scenery.limits(parcels[i].key), step);
        for (Particle& particle : parcels[i].particles) mover.move(particle, thrown[i]);
    });
    std::vector<Drop> all;
    for (const std::vector<Drop>& some : thrown) all.insert(all.end(), some.begin(), some.end());
    return all;
}

}  // namespace welter::liquid
