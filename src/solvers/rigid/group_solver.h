#pragma once

#include <functional>

#include "solvers/rigid/islands.h"
#include "solvers/rigid/packer.h"

namespace welter {

/// Takes one group of islands after another through the substeps of a step. It holds only scratch memory.
class GroupSolver {
public:
    struct Job {
        Neighbourhood& world;
        const Islands& islands;
        const StepSettings& settings;
        /// For each assembly, where its bodies begin among those of its group. Groups use their own entries only.
        std::span<std::uint32_t> first_bodies;
        /// Called for each assembly with the motion of its bodies, once its joints and contacts hold their impulses.
        std::function<void(std::uint32_t assembly, std::span<const packs::Motion>)> finish;
    };

    /// With more than one thread, they work on the group together.
    void solve(const Group& group, const Job& job, int threads);

private:
    using ContactItem = packs::Packer::Item<Contact>;
    using JointItem = packs::Packer::Item<JointState>;

    struct Part {
        std::span<const Member> members;
        std::uint32_t first_body = 0;
        std::uint32_t body_count = 0;
        packs::Batch batch;
        packs::Packer packer;
        std::array<std::vector<JointItem>, packs::joint_methods> joints;
        std::vector<ContactItem> inner, distant, moving, still, leaving, border;
        bool has_bounce = false;

        JointState idle_joint;
        Contact idle_contact;
        std::vector<Vec3f> idle_path;

        [[nodiscard]] std::uint32_t idle_body() const { return first_body + body_count - 1; }
    };

    void split(const Group& group, const Job& job, int threads);
    void load_bodies(const Part& part, const Job& job);
    void pack_inside(Part& part, const Job& job);
    void share_border();
    void apply_draughts(const Part& part, const Job& job);
    template <class Work>
    void for_parts(int threads, const Work& work);

    packs::Bodies bodies_;
    /// The first `part_count_` are in use.
    std::vector<Part> parts_;
    std::size_t part_count_ = 0;
    DisjointSets border_sets_;
};

}  // namespace welter
