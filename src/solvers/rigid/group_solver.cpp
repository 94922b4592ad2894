#include "solvers/rigid/group_solver.h"

#include <tbb/parallel_for.h>

namespace welter {

using packs::JointMethod;
using packs::Stage;

namespace {

/// Whether a push at the anchor moves that many times more by turning the body than by carrying it along. A rod that
/// is held by its end gives 6.
bool is_on_long_arm(const Assembly& assembly, std::size_t index, const Vec3f& arm) {
    constexpr float long_arm = 20;
    const Blueprint::Body& body = assembly.blueprint->bodies[index];
    const Mat3f& turning = body.inverse_inertia;
    const float across = (turning.x.x + turning.y.y + turning.z.z) * dot(arm, arm) - dot(arm, turning * arm);
    return !assembly.is_driven(index) && across > long_arm * body.inverse_mass;
}

JointMethod method_of(const Assembly& assembly, std::size_t index) {
    const auto [parent, child, kind] = assembly.blueprint->joints[index];
    const JointState& joint = assembly.joints[index];
    if (kind == JointKind::ball) return JointMethod::ball;
    if (kind != JointKind::hinge) return kind == JointKind::rope ? JointMethod::rope : JointMethod::slider;
    if (joint.twist_limit == 0) return JointMethod::weld;
    const bool is_lever =
        is_on_long_arm(assembly, parent, joint.parent_anchor) || is_on_long_arm(assembly, child, joint.child_anchor);
    return is_lever ? JointMethod::lever : JointMethod::hinge;
}

}  // namespace

/// Cuts the group between tiles into parts of about equal cost, as many for each thread.
void GroupSolver::split(const Group& group, const Job& job, int threads) {
    const std::size_t wanted = threads * std::max<std::size_t>(1, group.cost / (threads * Islands::batch_cost));
    const std::span<const Member> members = group.members;
    const auto tile = [&](std::size_t i) { return job.islands.tile_of(members[i].assembly); };
    part_count_ = wanted;
    if (parts_.size() < wanted) parts_.resize(wanted);
    std::size_t end = 0, cost = 0;
    std::uint32_t body = 0;
    for (std::size_t index = 0; index < wanted; ++index) {
        const std::size_t begin = end;
        while (end < members.size()) {
            std::size_t tile_end = end, tile_cost = 0;
            for (; tile_end < members.size() && tile(tile_end) == tile(end); ++tile_end)
                tile_cost += members[tile_end].cost;
            if (cost + tile_cost / 2 > group.cost * (index + 1) / wanted) break;
            cost += tile_cost;
            end = tile_end;
        }
        Part& part = parts_[index];
        part.members = members.subspan(begin, end - begin);
        part.first_body = body;
        for (const Member& member : part.members) {
            job.first_bodies[member.assembly] = body;
            body += std::uint32_t(job.world.assemblies[member.assembly].bodies.size());
        }
        body = (body / packs::width + 1) * packs::width;
        part.body_count = body - part.first_body;
    }
    bodies_.motions.resize(std::max<std::size_t>(body, bodies_.motions.size()));
    bodies_.masses.resize(bodies_.motions.size());
}

void GroupSolver::load_bodies(const Part& part, const Job& job) {
    std::uint32_t slot = part.first_body;
    for (const Member& member : part.members) {
        const Assembly& assembly = job.world.assemblies[member.assembly];
        for (std::size_t i = 0; i < assembly.bodies.size(); ++i, ++slot) {
            const BodyState& body = assembly.bodies[i];
            bodies_.motions[slot] = {.velocity = body.velocity, .spin = body.spin, .rotation = body.rotation};
            packs::Mass& mass = bodies_.masses[slot] = {.position = Vec3f(body.position - assembly.bodies[0].position)};
            if (body.is_driven != 0) continue;
            mass.inverse_inertia = &assembly.blueprint->bodies[i].inverse_inertia;
            mass.turn_to(body.rotation);
            mass.inverse_mass = assembly.blueprint->bodies[i].inverse_mass;
        }
    }
    for (; slot <= part.idle_body(); ++slot) {
        bodies_.motions[slot] = {};
        bodies_.masses[slot] = {};
    }
}

void GroupSolver::pack_inside(Part& part, const Job& job) {
    for (std::vector<JointItem>& list : part.joints) list.clear();
    for (auto* list : {&part.distant, &part.inner, &part.moving, &part.still, &part.leaving, &part.border})
        list->clear();
    part.has_bounce = false;
    for (const Member& member : part.members) {
        Assembly& assembly = job.world.assemblies[member.assembly];
        Sweep& sweep = job.world.sweeps[member.assembly];
        const std::uint32_t first = job.first_bodies[member.assembly];
        for (std::size_t i = 0; i < assembly.joints.size(); ++i) {
            const Blueprint::Link& link = assembly.blueprint->joints[i];
            if (assembly.is_working(i))
                part.joints[std::size_t(method_of(assembly, i))].push_back(
                    {&assembly.joints[i], first + link.parent, first + link.child});
        }
        for (Contact& contact : sweep.body_contacts) {
            const bool stays = job.islands.tile_of(contact.second_assembly) == job.islands.tile_of(member.assembly);
            const std::uint32_t second = job.first_bodies[contact.second_assembly] + contact.second_body;
            (!stays                 ? part.leaving
             : contact.is_distant() ? part.distant
                                    : part.inner)
                .push_back({&contact, first + contact.first_body, second});
            part.has_bounce = part.has_bounce || contact.restitution > 0;
        }
        for (Contact& contact : sweep.surface_contacts) {
            const std::uint32_t body = first + contact.first_body;
            const Vec3f* path = contact.path < 0 ? nullptr : &sweep.paths[contact.path];
            (path == nullptr ? part.still : part.moving).push_back({&contact, body, body, path});
            part.has_bounce = part.has_bounce || contact.restitution > 0;
        }
    }
    part.inner.insert(part.inner.end(), part.distant.begin(), part.distant.end());
    part.idle_path.resize(std::size_t(job.settings.substeps) + 1);
    const JointItem no_joint{&part.idle_joint, part.idle_body(), part.idle_body()};
    const ContactItem no_contact{&part.idle_contact, part.idle_body(), part.idle_body(), part.idle_path.data()};
    packs::Batch& batch = part.batch;
    batch.motions = std::span(bodies_.motions).subspan(part.first_body, part.body_count);
    for (std::size_t kind = 0; kind < part.joints.size(); ++kind)
        part.packer.deal(std::span<const JointItem>(part.joints[kind]), no_joint, bodies_.motions, batch.joints[kind]);
    part.packer.deal(std::span<const ContactItem>(part.inner), no_contact, bodies_.motions, batch.inner_contacts);
    part.packer.deal(std::span<const ContactItem>(part.moving), no_contact, bodies_.motions, batch.moving_contacts);
    part.packer.deal(std::span<const ContactItem>(part.still), no_contact, bodies_.motions, batch.still_contacts);
}

/// Gives the contacts across tiles to the parts, so that those that share a body go to one part.
void GroupSolver::share_border() {
    const std::span<Part> parts(parts_.data(), part_count_);
    border_sets_.reset(parts.back().idle_body());
    for (const Part& part : parts) {
        for (const ContactItem& item : part.leaving) border_sets_.join(item.first, item.second);
    }
    for (const Part& part : parts) {
        for (const ContactItem& item : part.leaving) {
            const auto after = std::ranges::upper_bound(parts, border_sets_.find(item.first), {}, &Part::first_body);
            std::prev(after)->border.push_back(item);
        }
    }
}

/// They come after gravity and the last substep's impulses, so a body that those hold still feels them in full.
void GroupSolver::apply_draughts(const Part& part, const Job& job) {
    for (const Member& member : part.members) {
        for (const Draught& draught : job.world.assemblies[member.assembly].draughts) {
            packs::Motion& motion = bodies_.motions[job.first_bodies[member.assembly] + draught.body];
            const auto [gain, turn] = draught.change(motion.velocity, motion.spin);
            motion.velocity += gain;
            motion.spin += turn;
        }
    }
}

template <class Work>
void GroupSolver::for_parts(int threads, const Work& work) {
    if (threads == 1) {
        for (std::size_t i = 0; i < part_count_; ++i) work(parts_[i]);
        return;
    }
    // Each thread takes the same parts in every stage, so they stay in its cache.
    tbb::parallel_for(std::size_t(0), part_count_, [&](std::size_t i) { work(parts_[i]); }, tbb::static_partitioner());
}

void GroupSolver::solve(const Group& group, const Job& job, int threads) {
    split(group, job, threads);
    for_parts(threads, [&](Part& part) {
        load_bodies(part, job);
        pack_inside(part, job);
    });
    share_border();
    for_parts(threads, [&](Part& part) {
        std::ranges::stable_sort(part.border, {}, [](const ContactItem& item) {
            return std::pair(item.source->is_distant(), item.source->holder);
        });
        part.packer.deal(std::span<const ContactItem>(part.border),
                         {&part.idle_contact, part.idle_body(), part.idle_body()}, bodies_.motions,
                         part.batch.border_contacts);
        packs::run_stage(Stage::prepare, part.batch, bodies_, job.settings, 0);
    });

    const auto run = [&](std::initializer_list<Stage> stages, int substep) {
        for (const Stage stage : stages) {
            for_parts(threads, [&](Part& part) {
                packs::run_stage(stage, part.batch, bodies_, job.settings, substep);
                if (stage == Stage::start) apply_draughts(part, job);
            });
        }
    };
    for (int substep = 0; substep < job.settings.substeps; ++substep) {
        run({Stage::start, Stage::solve_border, Stage::solve_and_move, Stage::relax_border}, substep);
    }
    if (std::any_of(parts_.data(), parts_.data() + part_count_, [](const Part& part) { return part.has_bounce; })) {
        // A box lands on four corners, which take a few passes to share the bounce.
        constexpr int bounce_passes = 6;
        for (int pass = 0; pass < bounce_passes; ++pass) run({Stage::bounce_border, Stage::bounce}, 0);
    }
    run({Stage::finish}, 0);
    for_parts(threads, [&](const Part& part) {
        for (const Member& member : part.members) {
            job.finish(member.assembly, std::span(bodies_.motions).subspan(job.first_bodies[member.assembly]));
        }
    });
}

}  // namespace welter
