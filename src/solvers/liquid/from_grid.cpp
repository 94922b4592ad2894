#include "solvers/liquid/chance.h"
#include "solvers/liquid/transfer.h"

namespace welter::liquid {
namespace {

/// Between these levels a particle leaves the body of the liquid, and its pressure. Without that, those thrown just
/// clear would hang over the surface for ever.
constexpr float loose_level = 0.2F, held_level = 0.45F;
/// Particles that lie on one another move alike, so past this level they are shaken apart.
constexpr float crowded_level = 1.25F;
/// The drag coefficient of a surface.
constexpr float surface_grip = 0.1F;
/// A bed's drag coefficient for a friction of 1.
constexpr float bed_drag = 0.01F;

/// What the faces of one axis give: the new velocity, the whole change in it, the shift, and the pressure's part of the
/// change. Then how each changes along X, Y and Z.
template <int Axis>
inline std::array<Four, 4> sample(const std::array<Four, Tile::count>& tile, const Stencil& stencil) {
    constexpr int up = Tile::strides[1], deep = Tile::strides[2];
    const Four* at = &tile[stencil.firsts[Axis]];
    const Four x = stencil.share<Axis, 0>(), y = stencil.share<Axis, 1>(), z = stencil.share<Axis, 2>();
    const auto face = [&](int offset, Four& rise, Four& depth) {
        const Four low_rise = at[offset + up] - at[offset], high_rise = at[offset + up + deep] - at[offset + deep];
        const Four near = at[offset] + low_rise * y;
        rise = low_rise + (high_rise - low_rise) * z;
        depth = at[offset + deep] + high_rise * y - near;
        return near + depth * z;
    };
    Four left_rise, left_depth, right_rise, right_depth;
    const Four left = face(0, left_rise, left_depth), across = face(1, right_rise, right_depth) - left;
    return {left + across * x, across, left_rise + (right_rise - left_rise) * x,
            left_depth + (right_depth - left_depth) * x};
}

/// The first lanes of three, and zero.
inline Four firsts_of(Four a, Four b, Four c) {
    return __builtin_shufflevector(__builtin_shufflevector(a, b, 0, 4, 1, 5),
                                   __builtin_shufflevector(c, Four{}, 0, 4, 1, 5), 0, 1, 4, 5);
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
        if (walls_ != nullptr) {
            const Boundsf clear = walls_->barrier.clear_box();
            clear_ = {four_of(clear.low, -1), four_of(clear.high, 1)};
        }
        if (step.exposure != nullptr) exposure_.emplace(*step.exposure, key_);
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

    void move(Particle& particle, std::vector<Drop>& thrown) {
        const Stencil stencil(particle);
        Shares shares = stencil.shares();
        const bool is_near_wall = walls_ != nullptr && walls_->is_near(shares);
        if (is_near_wall) walls_->confine(particle.place, shares);
        const float level = shares.sample(levels_);
        const auto x = sample<0>(faces_[0], stencil), y = sample<1>(faces_[1], stencil),
                   z = sample<2>(faces_[2], stencil);
        const auto [velocity, change, shift, push] = transposed(x[0], y[0], z[0], Four{});
        const Four along_x = firsts_of(x[1], y[1], z[1]), along_y = firsts_of(x[2], y[2], z[2]),
                   along_z = firsts_of(x[3], y[3], z[3]);
        const Four own = four_of(particle.velocity) + change - velocity;
        particle.velocity = vector_of(velocity + own * step_.keep);
        particle.set_slope(0, along_x);
        particle.set_slope(1, along_y);
        particle.set_slope(2, along_z);

        // The path's bend, from how the flow changes along it. It is cut short where the flow changes within a step.
        const Four straight = velocity * step_.seconds;
        const float strain = sum_of(along_x * along_x + along_y * along_y + along_z * along_z);
        const Four bend =
            (along_x * spread<0>(straight) + along_y * spread<1>(straight) + along_z * spread<2>(straight)) *
            (step_.seconds / (2 + 0.5F * strain * squared(step_.seconds)));
        Four move = straight + bend + shift;
        float looseness = 0;
        if (level < 0.75F) {
            looseness = clamp01((held_level - level) * (1 / (held_level - loose_level)));
            const Four freed = push * (looseness * (1 - step_.cohesion));
            particle.velocity -= vector_of(freed);
            move -= freed * step_.seconds + (bend + shift) * looseness;
            if (level < 0.5F && step_.cohesion > 0)
                move += way_home(shares, stencil) * ((0.5F - level) * step_.cohesion * step_.share);
            if (step_.spray_chance > 0 && !is_near_wall)
                throw_spray(particle, std::sqrt(sum_of(own * own)) + 0.5F * std::sqrt(strain), thrown);
        } else if (level > crowded_level) {
            move += four_of(chance_.at(particle.place).vector()) *
                    (std::min(level - crowded_level, 0.5F) * 0.5F * step_.share);
        }
        if (exposure_) {
            // Wind has a whole drop to act on, but only rubs over a body of liquid.
            const float area = looseness + surface_grip * clamp01(2 - 2 * level);
            particle.velocity += exposure_->change(particle.place, particle.velocity, area);
        }
        if (is_any(magnitude(move) > longest_move)) move *= longest_move / most_of(magnitude(move));

        Vec3f to = vector_of(load(&particle.place.x) + move);
        if (walls_ != nullptr && !is_clear(particle.place, move)) collide(particle, to, looseness);
        particle.place = to;
        if (is_near_limits_ && !limits_.contains(to)) particle.volume = 0;
    }

private:
    /// Whether a path is sure to meet no wall.
    [[nodiscard]] bool is_clear(const Vec3f& from, Four move) const {
        const Four start = load(&from.x), end = start + move;
        return !is_any((lesser(start, end) < clear_[0]) | (greater(start, end) > clear_[1]));
    }

    /// Towards the liquid cells among the eight, if there are any. Surface tension draws strays back that way.
    [[nodiscard]] Four way_home(const Shares& shares, const Stencil& stencil) const {
        Four sum{};
        for (int i = 0; i < 8; ++i) {
            const float weight =
                shares.weights[i / 4][i % 4] > 0 ? clamp01(4 * levels_[shares.first + Shares::offsets[i]] - 1.6F) : 0;
            sum += (Four{float(i & 1), float(i >> 1 & 1), float(i >> 2), 1} - stencil.from_center * Four{1, 1, 1, 0}) *
                   weight;
        }
        return sum * Four{1, 1, 1, 0} / std::max(sum[3], 1.0F);
    }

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
    std::array<Four, 2> clear_{};
    std::optional<Exposure::Patch> exposure_;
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
        Mover mover(grid, block, scenery.limits(parcels[i].key), step);
        for (Particle& particle : parcels[i].particles) mover.move(particle, thrown[i]);
    });
    std::vector<Drop> all;
    for (const std::vector<Drop>& some : thrown) all.insert(all.end(), some.begin(), some.end());
    return all;
}

}  // namespace welter::liquid
