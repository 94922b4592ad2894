#include <set>

#include "solvers/crowd/crowd.h"
#include "support/sizes.h"
#include "team_shot.h"

namespace welter::testing {
namespace {

TEST(Teams, CollideAndBreakWithTheirOtherJointsClosed) {
    SKIP_WITHOUT_SAMPLE_DATA();
    const int count = is_full_size() ? 300 : 60;
    const CrowdSettings settings = charging_teams(count);
    Crowd crowd(settings);
    CrowdQuality quality;
    std::map<std::string, int> counts;
    std::set<std::string> fallen;
    while (crowd.frame() < 96) {
        crowd.advance();
        for (std::size_t i = 0; i < settings.agents.size(); ++i) quality.add(crowd.footprint(i).quality);
        for (const Event& event : crowd.events()) {
            ++counts[event.kind];
            if (event.kind == "trigger") fallen.insert(event.element);
            EXPECT_TRUE(crowd.frame() > 12 || event.kind == "impact")
                << event.kind << " of " << event.part << " before any met";
        }
    }
    fmt::print("{} teams fell, {} constraints broke, and the widest of {} gaps was {:.1f} mm, with {} over 5 mm\n",
               fallen.size(), counts["break"], quality.joint_frames, 1000 * quality.worst_joint_gap,
               quality.joint_frames_over_5mm);
    EXPECT_GT(fallen.size(), count * 14 / 15);
    EXPECT_GT(counts["break"], count);
    EXPECT_LT(quality.worst_joint_gap, 0.01);
}

}  // namespace
}  // namespace welter::testing
