#pragma once

#include "core/disjoint_sets.h"
#include "solvers/crowd/part.h"

namespace welter {

/// Which of an agent's joints hold, and all that follows from that in its assembly.
class Ties {
public:
    /// Any of these keeps a constraint from holding.
    enum Reason : std::uint8_t { broken = 1, detached = 2, disabled = 4 };

    /// The assembly must outlive it.
    Ties(Assembly& assembly, std::size_t constraints) : assembly_(&assembly), reasons_(constraints) {}

    [[nodiscard]] bool is_on(std::size_t joint) const { return reasons_[joint] == 0; }
    [[nodiscard]] bool has(std::size_t joint, Reason reason) const { return (reasons_[joint] & reason) != 0; }
    /// Sets or clears a reason. If a part falls in two by that, the lighter side comes off.
    /// Returns whether anything changed, in which case `update` must follow.
    bool set(std::size_t joint, Reason reason, bool is_set, std::span<Part> parts);

    /// Makes the assembly's linkage fit the reasons and which bodies are driven. With `admits`, joints that come to
    /// work and shapes that come to collide take the bodies as they lie.
    void update(std::span<const Part> parts, bool admits);
    /// The same after `load`, or a change of blueprint: it changes nothing that is saved.
    void restore(std::span<const Part> parts);

    /// The bodies along which a trigger passes: those of a part that have not come off, and those that are tied.
    [[nodiscard]] DisjointSets reach_of_triggers(std::span<const Part> parts) const;

    void save(ByteWriter& out) const { out.put_list(reasons_); }
    void load(ByteReader& in);

private:
    void part_at(std::size_t joint, std::span<Part> parts) const;
    void carry_weights(std::span<const Part> parts) const;
    void link(std::span<const Part> parts) const;
    /// Notes which joints work and which bodies are driven.
    void take_stock();

    Assembly* assembly_;
    std::vector<std::uint8_t> reasons_;
    /// As of the last update.
    std::vector<bool> was_working_;
    std::vector<bool> was_driven_;
};

}  // namespace welter
