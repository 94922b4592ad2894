#include "solvers/fracture/state.h"

namespace welter::fracture {
namespace {

void for_lists(auto& state, const auto& visit) {
    std::apply([&](auto&... lists) { (visit(lists), ...); },
               std::tie(state.broken, state.pieces, state.piece_of, state.bends, state.forgiven, state.planes,
                        state.stances, state.shifts, state.speeds, state.meetings, state.pushes));
}

}  // namespace

std::vector<Indices> State::grains() const {
    std::vector<Indices> all(pieces.size());
    for (std::uint32_t grain = 0; grain < piece_of.size(); ++grain) all[piece_of[grain]].push_back(grain);
    return all;
}

Bytes State::bytes() const {
    ByteWriter out;
    out.put(peak);
    out.put(rest_print);
    out.put(quiet_print);
    out.put(quiet_push);
    for_lists(*this, [&](const auto& list) { out.put_list(list); });
    return out.take();
}

State State::from(std::span<const std::byte> bytes, const Rock& rock) {
    ByteReader in(bytes, {"a checkpoint of " + rock.rind.name});
    State state{in.get<double>(), in.get<std::uint64_t>(), in.get<std::uint64_t>(), in.get<double>()};
    for_lists(state, [&]<class T>(std::vector<T>& list) { list = in.get_list<T>(); });
    if (state.broken.size() != rock.bonds.size() || state.shifts.size() != rock.nodes.members.size() ||
        state.piece_of.size() != rock.grains.size() ||
        std::ranges::any_of(state.piece_of, [&](std::uint32_t piece) { return piece >= state.pieces.size(); }))
        throw InputError({}, "a checkpoint of " + rock.rind.name + " is of another solid; run it without its lock");
    return state;
}

}  // namespace welter::fracture
