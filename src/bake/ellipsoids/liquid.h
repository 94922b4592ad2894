#pragma once

#include "bake/motion/motion.h"
#include "bake/subject.h"

/// The subjects that become ellipsoids.
namespace welter::baking {

/// Makes ellipsoids the kind of each closed mesh of changing topology, and warns of open ones. Throws InputError if
/// there is none.
void choose_liquids(std::vector<Subject>& subjects, const BakeSettings& settings, Reporter& reporter);

/// The default error of ellipsoids, in the world. Some subject must be of that kind.
[[nodiscard]] double usual_ellipsoid_error(const std::vector<Subject>& subjects);
/// Below this they would only trace the facets of the source. 0 if no subject is of that kind.
[[nodiscard]] double finest_useful_error(const std::vector<Subject>& subjects);

[[nodiscard]] Snapshot snapshot_of(const Subject& subject, std::size_t frame);

/// A liquid's own velocities, with their scale mended, or estimates where it has none that fit.
class LiquidMotion {
public:
    LiquidMotion() = default;
    /// `progress` gets one for each frame.
    LiquidMotion(const Subject& subject, Progress& progress);

    /// One for each position of `mesh`, which is the subject on that frame.
    [[nodiscard]] std::vector<Vec3f> velocities(const Mesh& mesh, std::size_t frame) const;

private:
    float scale_ = 1;
    /// None if its own will do.
    std::vector<MotionPtr> estimates_;
};

}  // namespace welter::baking
