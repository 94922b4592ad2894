#pragma once

#include "../sample_scenes.h"
#include "formats/rigs/rigs.h"
#include "support/files.h"

namespace welter::testing {

/// Keeps warnings and notes, a line each.
struct Messages : Reporter {
    void warn(const std::string& message) override { warnings += message + "\n"; }
    void note(const std::string& message) override { notes += message + "\n"; }
    std::string warnings, notes;
};

inline ::testing::AssertionResult is_near(const Vec3d& found, const Vec3d& wanted, double tolerance = 1e-5) {
    if (length(found - wanted) <= tolerance) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "found " << found.x << ", " << found.y << ", " << found.z << " for "
                                         << wanted.x << ", " << wanted.y << ", " << wanted.z;
}

inline Vec3d world_point(const Scene& scene, const std::string& path, std::size_t point, double time) {
    const ObjectId id = object_at(scene, path);
    return scene.world(id, time) * Vec3d(scene.mesh(id, time).positions[point]);
}

inline std::vector<Rigidf> model_pose(const Model& model, const Clip& clip, double time) {
    std::vector<Rigidf> pose = clip.sample(time);
    model.skeleton.to_model_space(pose);
    return pose;
}

/// Where a joint is in the first clip.
inline Vec3d joint_at(const Model& model, std::string_view name, double time) {
    return Vec3d(model_pose(model, model.clips.at(0), time).at(model.skeleton.find(name)).position);
}

/// `text` with the first `from` changed to `to`.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

}  // namespace welter::testing
