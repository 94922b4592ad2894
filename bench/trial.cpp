#include "trial.h"

#include <tbb/task_arena.h>

#include <chrono>

namespace welter::bench {
namespace {

/// Steps in a second, each about a sixth more than the last.
constexpr std::array rates{72,  96,  120, 144, 168, 192, 216, 240,  288, 336,
                           384, 432, 504, 576, 672, 768, 888, 1008, 1152};

/// Roughly, in iterations: finding contacts costs about ten.
double work_in_step(const Tuning& tuning) { return 10 + tuning.iterations + 1.5 * tuning.position_iterations; }

}  // namespace

Stage::Stage(CrowdSettings settings) : crowd(std::move(settings)), physique(*crowd.agents[0].asset, 1) {
    for (const AgentSettings& agent : crowd.agents) {
        assemblies.push_back(physique.assemble(agent.name, {agent.position, Quatd::about({0, 1, 0}, agent.heading)}));
        for (BodyState& body : assemblies.back().bodies) body.velocity = Vec3f(agent.velocity);
    }
    const Scene& ground = *crowd.colliders[0].scene;
    const Mesh mesh = ground.mesh(ObjectId(ground.objects().size()) - 1, 0);
    const auto corner = [&](std::int32_t index) { return mesh.positions[mesh.corners[index]]; };
    for (const FaceTriangle& face : triangulate(mesh)) {
        triangles.push_back({corner(face.corners[0]), corner(face.corners[1]), corner(face.corners[2])});
    }
}

bool Stage::collide(int a, int b) const {
    return physique.blueprint->linkage->hits.has(std::min(a, b), std::max(a, b));
}

int Stage::steps_after(int frame, int rate) const {
    return int((frame + 1) * rate / crowd.rate.fps()) - int(frame * rate / crowd.rate.fps());
}

Trial run_trial(MakeEngine make, const Stage& stage, const Tuning& tuning, int threads,
                std::optional<std::size_t> most_overlaps) {
    return tbb::task_arena(threads).execute([&] {
        const std::unique_ptr<Engine> engine = make(stage, tuning);
        const std::size_t joint_frames = stage.assemblies.size() * stage.physique.joints.size() * trial_frames;
        Referee referee(stage);
        double seconds = 0;
        for (int frame = 0; frame < trial_frames && seconds < infinity; ++frame) {
            const auto start = std::chrono::steady_clock::now();
            engine->advance();
            seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
            referee.measure(engine->poses());
            const bool has_failed = most_overlaps && (referee.gaps.over() * 1000 > joint_frames ||
                                                      referee.depths.over() * 1000 > *most_overlaps);
            if (has_failed) seconds = infinity;
        }
        return Trial{tuning, seconds, referee.gaps.nearly_worst(), referee.depths.nearly_worst(),
                     seconds < infinity && referee.gaps.passes() && referee.depths.passes()};
    });
}

Trial find_cheapest(MakeEngine make, std::span<const Tuning> families, const Stage& small, const Stage& stage,
                    const std::function<void(const Trial&)>& report) {
    // A capsule in a heap touches a few others; eight overlaps for each in every frame are more than any engine has.
    const auto most_overlaps = [](const Stage& s) {
        return 8 * s.assemblies.size() * s.physique.rest.size() * trial_frames;
    };
    std::optional<Trial> best;
    const auto passes = [&](Tuning tuning, int rate) {
        tuning.rate = rate;
        const Trial trial = run_trial(make, small, tuning, 1, most_overlaps(small));
        report(trial);
        if (trial.passes && (!best || trial.seconds < best->seconds)) best = trial;
        return trial.passes;
    };
    for (const Tuning& family : families) {
        if (!best) {
            for (auto rate = rates.begin(); rate != rates.end() && !passes(family, *rate);) ++rate;
            continue;
        }
        // Start from the highest rate that might beat the best so far, and go down until it fails.
        for (auto rate = rates.rbegin(); rate != rates.rend(); ++rate) {
            if (*rate * work_in_step(family) > 1.1 * best->tuning.rate * work_in_step(best->tuning)) continue;
            if (!passes(family, *rate)) break;
        }
    }
    Tuning tuning = best ? best->tuning : families.front();
    if (!best) {
        tuning.rate = rates.back();
        Trial failure = run_trial(make, small, tuning);
        failure.seconds = infinity;
        failure.passes = false;
        return failure;
    }
    for (auto rate = std::ranges::find(rates, tuning.rate);; ++rate) {
        tuning.rate = *rate;
        const Trial trial = run_trial(make, stage, tuning, 1, most_overlaps(stage));
        if (trial.passes || *rate == rates.back()) return trial;
        report(trial);
    }
}

}  // namespace welter::bench
