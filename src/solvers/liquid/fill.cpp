#include <numeric>

#include "solvers/liquid/chance.h"
#include "solvers/liquid/sources.h"

namespace welter::liquid {
namespace {

/// Colliders that hide more than this share of a fill are its vessel.
constexpr double vessel_share = 0.85;
constexpr float least_cover = 0.02F;
/// How far particles under the surface lie off their lattice, which would otherwise show as stripes. Cells.
constexpr float fill_jitter = 0.12F;

/// Parts a fill's cells into the bodies that walls keep apart, and tells which of those get liquid.
class Flood {
public:
    enum State : std::uint8_t { outside, fringe, inside, kept, dropped };

    Flood(const Zone& zone, const Frame& frame, const Blocks& blocks, std::span<const WallsPtr> walls)
        : blocks_(blocks) {
        states.reset(blocks);
        gates_.reset(blocks);
        blocks.each([&](int block) {
            for (int i = 0; i < block_cells; ++i) {
                Vec3d center = frame.to_world(corner_of(blocks.key(block)) + Vec3d(Walls::center_of(cell_at(i))));
                const Room* room = walls[block] ? walls[block]->room(Tile::index(cell_at(i))) : nullptr;
                if (room != nullptr && room->clearance(Walls::center_of(cell_at(i))) < 0) continue;
                states.of(block)[i] = zone.contains(center)                         ? inside
                                      : zone.cover(center, 2 * frame.cell_size) > 0 ? fringe
                                                                                    : outside;
            }
            for (const Gate& gate : walls[block] ? walls[block]->gates : std::span<const Gate>())
                gates_.of(block)[gate.cell] |= std::uint16_t((gate.is_behind ? 65 : 1) << gate.side);
        });
        std::vector<Body> bodies;
        for (std::size_t cell = block_cells; cell < blocks.size() * block_cells; ++cell) {
            if (states[cell] == inside || states[cell] == fringe) bodies.push_back(flood(cell));
        }
        double all = 0, hidden = 0, underground = 0;
        for (const Body& body : bodies) {
            all += body.size;
            hidden += body.is_hidden ? body.size : 0;
            underground += body.is_hidden && body.ceilings > 2 * body.floors ? body.size : 0;
        }
        // A lake may be a small part of a fill that goes deep into the ground.
        const bool is_in_vessel = hidden - underground > vessel_share * all || (hidden == all && all > 0);
        for (const Body& body : bodies) {
            // One that only the fringe reaches lies beyond a wall at the fill's very edge.
            if (body.is_hidden == is_in_vessel && (body.size > 0 || all == 0)) continue;
            for (const std::size_t cell : body.cells) states[cell] = dropped;
            left_out += body.size;
        }
    }

    Field<State> states;
    /// Cells.
    double left_out = 0;

private:
    struct Body {
        std::vector<std::size_t> cells;
        double size = 0;
        /// Whether most of the walls that part it from the rest of the fill turn their backs to it.
        bool is_hidden = false;
        /// Its gates upwards, and those downwards that it sees from behind.
        std::size_t ceilings = 0;
        std::size_t floors = 0;
    };

    Body flood(std::size_t start) {
        Body body;
        const auto take = [&](std::size_t cell) {
            body.size += states[cell] == inside ? 1 : 0;
            states[cell] = kept;
            body.cells.push_back(cell);
        };
        take(start);
        std::int64_t backs = 0;
        for (std::size_t i = 0; i < body.cells.size(); ++i) {
            const std::size_t cell = body.cells[i];
            for (int side = 0; side < 6; ++side) {
                const std::size_t next = blocks_.next_to(cell, side);
                if ((gates_[cell] >> side & 1) != 0) {
                    body.floors += std::size_t(side == 2 && (gates_[cell] >> (side + 6) & 1) != 0);
                    body.ceilings += std::size_t(side == 3);
                    if (states[next] != outside) backs += (gates_[cell] >> (side + 6) & 1) != 0 ? 1 : -1;
                } else if ((states[next] == inside || states[next] == fringe) &&
                           (gates_[next] >> (side ^ 1) & 1) == 0) {
                    take(next);
                }
            }
        }
        body.is_hidden = backs > 0;
        return body;
    }

    const Blocks& blocks_;
    /// A bit for each side with a gate, and then one for each that is seen from behind.
    Field<std::uint16_t> gates_;
};

/// Cuts a particle, which stands for a box of those extents, to the room of the kept cell that has most of it, and
/// moves it to the middle of what is left.
void cut_by_walls(Particle& particle, const Vec3f& extents, const Walls& walls,
                  const std::array<Flood::State, Tile::count>& states) {
    const Shares shares = Shares::of(particle.place);
    const Room* best = nullptr;
    float most = 0;
    int home = 0;
    for (const int offset : Shares::offsets) {
        const Room* room = walls.room(shares.first + offset);
        const float cover = states[shares.first + offset] != Flood::kept ? 0
                            : room != nullptr                            ? room->cover(particle.place, extents)
                                                                         : 1;
        if (cover <= most) continue;
        most = cover;
        best = room;
        home = shares.first + offset;
    }
    particle.volume *= most;
    for (int i = 0; i < 4 && best != nullptr; ++i) {
        const float height = best->heights(particle.place)[i], half = best->widths(extents)[i] / 2;
        const float wanted = std::max((height + half) / 2, wall_gap);
        if (height < wanted) particle.place += Vec3f{best->x[i], best->y[i], best->z[i]} * (wanted - height);
    }
    // A room only roughly follows a wall that curves.
    const Int3 cell = Int3{home % Tile::side, home / Tile::side % Tile::side, home / Tile::strides[2]} - Int3{1, 1, 1};
    Barrier::Touches touches;
    if (most > 0 && !walls.barrier.sweep(Walls::center_of(cell), particle.place, wall_gap, touches))
        particle.volume = 0;
}

/// Near the surface jitter would roughen it. There each level row is slid along itself, which leaves the density as it
/// is, less and less towards the row's ends.
Vec3f stagger(const Zone& zone, const Vec3d& point, double cell_size, const Vec3<std::int64_t>& sample,
              std::uint64_t seed) {
    constexpr int taper = 5;
    Vec3f slide;
    for (const int axis : {0, 2}) {
        Vec3d step;
        step[axis] = cell_size;
        int room = 0;
        while (room <= taper && zone.contains(point + step * (room + 1)) && zone.contains(point - step * (room + 1)))
            ++room;
        const float own = Chance(seed).with(axis).with(sample.y).with(sample[2 - axis]).vector().x;
        slide[axis] = own * 0.24F * float(std::max(room - 1, 0)) / taper;
    }
    return slide;
}

}  // namespace

Filling pour(const Settings& settings, std::size_t fill, const Frame& frame, Scenery& scenery, Parcels& parcels) {
    const double time = settings.rate.time_of(settings.first_frame), size = frame.cell_size;
    const Zone zone(settings.fills[fill], time);
    std::vector<Zone> earlier;
    for (std::size_t i = 0; i < fill; ++i) {
        Zone other(settings.fills[i], time);
        if (other.bounds().overlaps(zone.bounds())) earlier.push_back(std::move(other));
    }
    const std::vector<BlockKey> keys = zone.keys(frame, scenery.limits());
    const Blocks blocks(keys);
    const std::vector<WallsPtr> walls = scenery.walls(blocks);
    const Flood flood(zone, frame, blocks, walls);
    const Vec3f velocity(zone.carriage().linear * settings.fills[fill].velocity_at(settings.first_frame) / size);
    add_parcels(parcels, keys);
    std::vector<double> volumes(blocks.size());
    blocks.each([&](int block) {
        const BlockKey key = blocks.key(block);
        const auto states = Tile::gather(blocks, block, flood.states);
        const Boundsf limits = scenery.limits(key);
        std::vector<Particle>& particles = parcel_of(parcels, key).particles;
        for_box({0, 0, 0}, {15, 15, 15}, [&](const Int3& sample) {
            const Flood::State state = states[Tile::index(sample / 2)];
            const Vec3f spot = Vec3f(sample) / 2 + Vec3f{0.25F, 0.25F, 0.25F};
            const bool is_near_wall = walls[block] && walls[block]->is_near(Shares::of(spot));
            if (state != Flood::kept && !is_near_wall) return;
            const Vec3d point = frame.to_world(corner_of(key) + Vec3d(spot));
            Vec3d center = point;
            double cover = zone.cover(center, size / 2);
            for (const Zone& other : earlier) {
                Vec3d ignored = point;
                cover = std::min(cover, 1 - other.cover(ignored, size / 2));
            }
            if (cover < least_cover) return;
            Particle particle{spot + Vec3f((center - point) / size), particle_volume * float(cover), velocity};
            if (is_near_wall) {
                const Vec3f cut = particle.place - spot;
                cut_by_walls(particle, max(Vec3f{0.5F, 0.5F, 0.5F} - max(cut, -cut) * 2, {0.01F, 0.01F, 0.01F}),
                             *walls[block], states);
            } else if (!zone.is_boundary_near(point, 4 * size)) {
                particle.place += Chance(settings.seed).with(key).at(spot).vector() * fill_jitter;
            } else {
                particle.place +=
                    stagger(zone, point, size, Vec3<std::int64_t>(corner_of(key) * 2) + Vec3<std::int64_t>(sample),
                            settings.seed);
            }
            if (particle.volume < particle_volume * least_cover || !limits.contains(particle.place)) return;
            particles.push_back(particle);
            volumes[block] += particle.volume;
        });
        particles.shrink_to_fit();
    });
    migrate(parcels);
    const double cube = size * size * size;
    return {std::accumulate(volumes.begin(), volumes.end(), 0.0) * cube, flood.left_out * cube};
}

}  // namespace welter::liquid
