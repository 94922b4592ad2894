#include "solvers/liquid/particles.h"

namespace welter::liquid {
namespace {

/// Those that leave one block, by their ways.
struct Leavers {
    std::vector<Particle> particles;
    std::array<std::uint32_t, 28> starts{};

    [[nodiscard]] std::span<const Particle> going(int way) const {
        return std::span(particles).subspan(starts[way], starts[way + 1] - starts[way]);
    }
};

bool is_at_home(const Particle& particle) {
    const Four at = load(&particle.place.x);
    // The fourth lane is the volume.
    return !is_any((at < Four{0, 0, 0, 1e-9F}) | (at >= float(block_side)));
}

Leavers take_leavers(std::vector<Particle>& particles) {
    thread_local std::vector<std::pair<Particle, int>> found;
    found.clear();
    Leavers leavers;
    for (std::size_t i = 0; i < particles.size();) {
        if (is_at_home(particles[i])) {
            ++i;
            continue;
        }
        if (particles[i].volume > 0) {
            const int way = cross_border(particles[i].place);
            ++leavers.starts[way + 1];
            found.emplace_back(particles[i], way);
        }
        particles[i] = particles.back();
        particles.pop_back();
    }
    for (int way = 0; way < 27; ++way) leavers.starts[way + 1] += leavers.starts[way];
    leavers.particles.resize(found.size());
    std::array<std::uint32_t, 28> next = leavers.starts;
    for (const auto& [particle, way] : found) leavers.particles[next[way]++] = particle;
    return leavers;
}

/// Keeps a little room to spare, and no more: particles are most of the memory.
void make_room(std::vector<Particle>& particles, std::size_t count) {
    if (count <= particles.capacity() && particles.capacity() <= count + count / 6 + 8) return;
    std::vector<Particle> roomy;
    roomy.reserve(count + count / 16);
    roomy.assign(particles.begin(), particles.end());
    particles = std::move(roomy);
}

}  // namespace

Boundsf Parcel::bounds() const {
    Four low = all_four(float_infinity), high = -low;
    for (const Particle& particle : particles) {
        const Four at = load(&particle.place.x);
        low = lesser(low, at);
        high = greater(high, at);
    }
    return {vector_of(low), vector_of(high)};
}

std::size_t count_of(const Parcels& parcels) {
    std::size_t count = 0;
    for (const Parcel& parcel : parcels) count += parcel.particles.size();
    return count;
}

void add_parcels(Parcels& parcels, std::vector<BlockKey> keys) {
    std::ranges::sort(keys);
    keys.erase(std::ranges::unique(keys).begin(), keys.end());
    std::erase_if(keys, [&](BlockKey key) { return std::ranges::binary_search(parcels, key, {}, &Parcel::key); });
    for (const BlockKey key : keys) parcels.push_back({key});
    std::ranges::inplace_merge(parcels, parcels.end() - std::ssize(keys), {}, &Parcel::key);
}

Parcel& parcel_of(Parcels& parcels, BlockKey key) { return *std::ranges::lower_bound(parcels, key, {}, &Parcel::key); }

Blocks blocks_around(const Parcels& parcels, float margin) {
    std::vector<Boundsf> boxes(parcels.size());
    tbb::parallel_for(std::size_t(0), parcels.size(), [&](std::size_t i) { boxes[i] = parcels[i].bounds(); });
    std::vector<BlockKey> keys;
    for (std::size_t i = 0; i < parcels.size(); ++i) add_keys(parcels[i].key, boxes[i].grown(margin), keys);
    return Blocks(std::move(keys));
}

std::vector<const Parcel*> parcels_by_block(const Parcels& parcels, const Blocks& blocks) {
    std::vector<const Parcel*> found(blocks.size());
    for (const Parcel& parcel : parcels) found[blocks.find(parcel.key)] = &parcel;
    found[0] = nullptr;
    return found;
}

int cross_border(Vec3f& place) {
    Int3 step;
    for (int axis = 0; axis < 3; ++axis) {
        step[axis] = int(place[axis] >= block_side) - int(place[axis] < 0);
        place[axis] = std::clamp(place[axis] - float(step[axis] * block_side), 0.0F, 7.99999F);
    }
    return way_of(step);
}

void migrate(Parcels& parcels) {
    std::vector<Leavers> leavers(parcels.size());
    tbb::parallel_for(std::size_t(0), parcels.size(),
                      [&](std::size_t i) { leavers[i] = take_leavers(parcels[i].particles); });
    std::vector<BlockKey> sources, targets;
    for (std::size_t i = 0; i < parcels.size(); ++i) {
        sources.push_back(parcels[i].key);
        for (int way = 0; way < 27; ++way) {
            if (!leavers[i].going(way).empty()) targets.push_back(key_beside(parcels[i].key, way));
        }
    }
    add_parcels(parcels, std::move(targets));
    tbb::parallel_for(std::size_t(0), parcels.size(), [&](std::size_t i) {
        std::vector<Particle>& own = parcels[i].particles;
        std::array<std::span<const Particle>, 27> comers;
        std::size_t count = own.size();
        for (int way = 0; way < 27; ++way) {
            const BlockKey from = key_beside(parcels[i].key, way);
            const auto source = std::ranges::lower_bound(sources, from);
            if (source != sources.end() && *source == from)
                comers[way] = leavers[source - sources.begin()].going(26 - way);
            count += comers[way].size();
        }
        make_room(own, count);
        for (const std::span<const Particle> some : comers) own.insert(own.end(), some.begin(), some.end());
    });
    std::erase_if(parcels, [](const Parcel& parcel) { return parcel.particles.empty(); });
}

}  // namespace welter::liquid
