#include <hwy/targets.h>
#include <tbb/task_arena.h>

#include "core/hash.h"
#include "solvers/crowd/venue.h"
#include "support/show.h"
#include "support/vehicles.h"

namespace welter::testing {
namespace {

/// A heap large enough to be shared among threads, and far from it marchers, carts that break, and bouncing crates,
/// rocks and bowls on ground that caves in.
CrowdSettings busy_shot() {
    CrowdSettings settings = piled_crowd(288);
    const std::shared_ptr<const Asset> soldier = ragdoll();
    const std::shared_ptr<const Motion> motion = march(*soldier);
    const auto crate = lone_body(box_shape({0.5, 0.4, 0.6}));
    crate->bodies[0].restitution = 0.4;
    Dice dice(4);
    for (int i = 0; i < 40; ++i) {
        const int row = i / 5;
        const Vec3d at{198.0 + i % 5, 0, row - 5.0};
        settings.agents.push_back({.name = fmt::format("soldier_{}", i),
                                   .asset = soldier,
                                   .motion = motion,
                                   .clip_offset = dice.between(0, 1),
                                   .position = at});
        if (i % 4 == 0)
            settings.agents.push_back(
                {.name = fmt::format("crate_{}", i), .asset = crate, .position = at + Vec3d{0.3, 2.5, 1}});
    }
    const std::array shapes{rock_shape(dice, 20, {0.3, 0.2, 0.25}), bowl_shape(0.4, 0.03, pi / 2, 12),
                            cylinder_shape(0.3, 0.2)};
    for (int i = 0; i < 6; ++i) {
        AgentSettings& team =
            settings.agents.emplace_back(rickshaw(fmt::format("team_{}", i), {194.0 + 2.4 * i, 0, 7.5}, 4));
        team.heading = pi;
        team.cues = {{.constraint = 0, .frame = 5.0 * i}, {.constraint = 1, .force = 3000, .torque = 300}};
        team.parts[0].detachments = {plan_detachment(*soldier, {}, i % 2 == 0 ? 4 : 12, 4.0 * i)};
        settings.agents.push_back({.name = fmt::format("thing_{}", i),
                                   .asset = lone_body(shapes[i % 3]),
                                   .position = {200, 3 + 0.7 * i, 0.1 * i}});
    }
    const auto cave_in = [](double t) {
        return terrain(24, 0.7, [&](double x, double z) {
            return -3 * squared(std::clamp(t - 0.3, 0.0, 1.0)) * std::max(0.0, 1 - (x * x + z * z) / 9);
        });
    };
    settings.colliders.push_back(ground(sampled(2, 30, cave_in), {{Affine::translation({200, 0, 0})}, {}}));
    return settings;
}

constexpr int last_frame = 30;

std::map<std::string, Hash> final_states(const CrowdSettings& settings, Crowd&& crowd) {
    while (crowd.frame() < last_frame) crowd.advance();
    std::map<std::string, Hash> states;
    for (std::size_t i = 0; i < settings.agents.size(); ++i)
        states[settings.agents[i].name] = hash_of(crowd.checkpoint(i));
    return states;
}

std::map<std::string, Hash> final_states(const CrowdSettings& settings, int threads = 1) {
    return tbb::task_arena(threads).execute([&] { return final_states(settings, Show(settings)); });
}

int differences(const std::map<std::string, Hash>& some, const std::map<std::string, Hash>& all) {
    return int(std::ranges::count_if(some, [&](const auto& entry) { return all.at(entry.first) != entry.second; }));
}

TEST(SameBits, OnAnyNumberOfThreads) {
    const auto alone = final_states(busy_shot());
    for (const int threads : {2, 3}) EXPECT_EQ(differences(final_states(busy_shot(), threads), alone), 0) << threads;
}

TEST(SameBits, OnEverySimdTarget) {
    const auto best = final_states(busy_shot());
    const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
    for (const std::int64_t target : targets) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_EQ(differences(final_states(busy_shot(), 2), best), 0) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(SameBits, InAnyOrderOfAgentsAndColliders) {
    CrowdSettings settings = busy_shot();
    std::ranges::shuffle(settings.agents, std::mt19937(5));
    std::ranges::reverse(settings.colliders);
    EXPECT_EQ(differences(final_states(settings), final_states(busy_shot())), 0);
}

TEST(SameBits, ForAGroupResumedAloneFromItsCheckpoints) {
    const CrowdSettings whole = busy_shot();
    const auto unbroken = final_states(whole);
    for (const int frame : {0, 13}) {
        Show show(whole);
        show.run_to(frame);
        for (const bool is_far : {false, true}) {
            CrowdSettings group = whole;
            group.agents.clear();
            std::vector<const AgentSettings*> agents;
            std::vector<Bytes> checkpoints;
            for (std::size_t i = 0; i < whole.agents.size(); ++i) {
                if ((whole.agents[i].position.x > 100) != is_far) continue;
                group.agents.push_back(whole.agents[i]);
                agents.push_back(&whole.agents[i]);
                checkpoints.push_back(show.checkpoint(i));
            }
            const auto venue = std::make_shared<Venue>(group);
            EXPECT_EQ(differences(final_states(group, Crowd(venue, agents, frame, checkpoints)), unbroken), 0)
                << frame << " " << is_far;
        }
    }
}

TEST(SameBits, BesideANeighbourThatComesCloseAndNeverTouches) {
    // Two crates fall side by side, near enough to be one island with contacts between them.
    std::vector<AgentSettings> crates{{.name = "a", .asset = lone_body(box_shape({1, 1, 1})), .position = {0, 3, 0}}};
    const auto alone = final_states(crowd_of(crates, {still_ground(flat(6, 1))}));
    crates.push_back({.name = "b", .asset = crates[0].asset, .position = {1.015, 3, 0}});
    EXPECT_EQ(differences(alone, final_states(crowd_of(crates, {still_ground(flat(6, 1))}))), 0);
}

TEST(SameBits, AsWhenTheSolverGotItsVersion) {
    ByteWriter all;
    for (const auto& [name, state] : final_states(busy_shot(), 2)) all.put(state);
    // If a change to the solver is meant to change this, raise Crowd::version with it.
    EXPECT_EQ(std::pair(Crowd::version, hash_of(all.bytes()).text()),
              std::pair(5, std::string("0d2efb78ed6f679fc82715761ab8bd62")));
}

}  // namespace
}  // namespace welter::testing
