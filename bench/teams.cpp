#include "teams.h"

#include <tbb/task_arena.h>

#include <chrono>

#include "../tests/mountain/team_shot.h"
#include "solvers/crowd/crowd.h"

namespace welter::bench {
namespace {

constexpr int frames_in_stretch = 24;

/// A crowd that is timed frame by frame.
class Timed {
public:
    explicit Timed(CrowdSettings settings) : settings_(std::move(settings)), crowd_(settings_) {
        for (const AgentSettings& agent : settings_.agents) {
            for (std::size_t i = 0; i <= agent.parts.size(); ++i) bodies += agent.part(i).asset->bodies.size();
        }
    }

    /// Microseconds for each body.
    double advance() {
        const auto start = std::chrono::steady_clock::now();
        crowd_.advance();
        const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
        for (std::size_t i = 0; i < settings_.agents.size(); ++i) quality.add(crowd_.footprint(i).quality);
        return time.count() / double(bodies);
    }

    std::size_t bodies = 0;
    CrowdQuality quality;

private:
    CrowdSettings settings_;
    Crowd crowd_;
};

}  // namespace

void time_teams(int teams, int ragdolls) {
    if (!std::filesystem::exists(testing::sample_data())) {
        fmt::print("\nThe teams need sample files; set WELTER_TEST_DATA\n");
        return;
    }
    tbb::task_arena(1).execute([&] {
        Timed charge(testing::charging_teams(teams)), scattered(testing::scattered_crowd(ragdolls));
        fmt::print("\n{} teams of {} bodies beside {} scattered ragdolls, in µs for each body and frame\n\n", teams,
                   charge.bodies / teams, ragdolls);
        fmt::print("| Frames | Teams | Ragdolls | Ratio |\n|---|--:|--:|--:|\n");
        std::array<double, 2> all{};
        constexpr int stretches = 5;
        for (int stretch = 0; stretch < stretches; ++stretch) {
            std::array<double, 2> costs{};
            for (int frame = 0; frame < frames_in_stretch; ++frame) {
                costs[0] += charge.advance() / frames_in_stretch;
                costs[1] += scattered.advance() / frames_in_stretch;
            }
            fmt::print("| {} to {} | {:.2f} | {:.2f} | {:.2f} |\n", stretch * frames_in_stretch + 1,
                       (stretch + 1) * frames_in_stretch, costs[0], costs[1], costs[0] / costs[1]);
            all = {all[0] + costs[0] / stretches, all[1] + costs[1] / stretches};
        }
        fmt::print("| All | {:.2f} | {:.2f} | {:.2f} |\n\nThe widest gap of a team's joint was {:.1f} mm.\n", all[0],
                   all[1], all[0] / all[1], 1000 * charge.quality.worst_joint_gap);
    });
}

}  // namespace welter::bench
