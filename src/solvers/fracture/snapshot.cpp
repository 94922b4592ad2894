#include "solvers/fracture/snapshot.h"

namespace welter::fracture {

void Snapshot::put(ByteWriter& out, const Snapshot& before) const {
    out.put_list(broken);
    out.put_list(motions);
    out.put_list(piece_of);
    out.put_list(bends);
    out.put_list(shifts == before.shifts ? Array<Vec3f>() : shifts);
}

Snapshot Snapshot::get(ByteReader& in, const Snapshot& before) {
    Snapshot snapshot{in.get_list<std::uint8_t>(), in.get_list<Motion>(), in.get_list<std::uint32_t>(),
                      in.get_list<Quatf>(), in.get_list<Vec3f>()};
    if (snapshot.shifts.empty()) snapshot.shifts = before.shifts;
    return snapshot;
}

Snapshot snapshot_of(const Rock& rock, const State& state) {
    Snapshot snapshot{state.broken, {}, state.piece_of};
    for (const Piece& piece : state.pieces)
        snapshot.motions.push_back({piece.pose(), piece.velocity_at({}), piece.spin});
    for (const Quatd& bend : state.bends) snapshot.bends.emplace_back(bend);
    const Indices leaders = rock.skin.leaders(state.broken);
    Vectors sums(leaders.size());
    std::vector<double> counts(leaders.size());
    for (std::size_t member = 0; member < leaders.size(); ++member) {
        const Rock::Binding& binding = rock.bindings[member];
        const Element& element = rock.elements[binding.element];
        for (std::size_t k = 0; k < element.count; ++k)
            sums[leaders[member]] += state.shifts[element.corners[k]] * binding.weights[k];
        ++counts[leaders[member]];
    }
    std::vector<Vec3f> shifts(leaders.size());
    for (std::size_t member = 0; member < leaders.size(); ++member)
        shifts[member] = Vec3f(sums[leaders[member]] / counts[leaders[member]]);
    snapshot.shifts = std::move(shifts);
    return snapshot;
}

}  // namespace welter::fracture
