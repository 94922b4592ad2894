#include "../likeness.h"
#include "liquids.h"

namespace welter::testing {
namespace {

/// `scale` spoils the velocities as a wrong unit would, and 0 leaves them out.
EffectScene liquid_scene(baking::Snapshot (*liquid)(double), float scale) {
    return scene_of(9, [=](double time) {
        const baking::Snapshot snapshot = liquid(time);
        std::vector<std::int32_t> corners;
        for (const baking::Triple& triangle : snapshot.mesh.triangles)
            corners.insert(corners.end(), triangle.begin(), triangle.end());
        std::vector<Vec3f> velocities = scale != 0 ? snapshot.velocities.copy() : std::vector<Vec3f>();
        for (Vec3f& velocity : velocities) velocity *= scale;
        return Mesh{snapshot.mesh.positions, velocities, std::vector<std::int32_t>(corners.size() / 3, 3), corners};
    });
}

TEST(InBetween, frames_are_three_times_closer_than_held_ones_whatever_the_velocities_are) {
    namespace liquids = baking::liquids;
    for (const auto& [name, liquid] : {std::pair("blob", &liquids::thrown_blob), std::pair("burst", &liquids::burst),
                                       std::pair("sea", &liquids::sea)}) {
        for (const float scale : {1.0F, 0.0F, 1.0F / 30, 100.0F}) {
            const InBetweens measured(liquid_scene(liquid, scale), {.error = 1e-3});

            EXPECT_GT(measured.gain(), 3) << name << " " << scale;
            EXPECT_LT(measured.bytes, 1.3) << name << " " << scale;
            EXPECT_LT(2 * measured.jump.rms(), measured.held_jump.rms()) << name << " " << scale;
        }
    }
}

TEST(InBetween, motion_leaves_the_frames_themselves_alone) {
    const EffectScene scene = liquid_scene(baking::liquids::thrown_blob, 1);
    const Baked moving(scene), still(scene, {.has_motion = false});
    for (const double time : effect_times(9)) EXPECT_EQ(moving.play(time).positions, still.play(time).positions);
    EXPECT_EQ(still.play(0.06).positions, still.play(effect_period).positions);
    EXPECT_EQ(still.report.streams[Stream::motion], 0U);
}

}  // namespace
}  // namespace welter::testing
