#include "solvers/fit/retarget/retarget.h"

#include "solvers/crowd/motion/track.h"
#include "solvers/fit/retarget/planting.h"
#include "solvers/fit/retarget/turning.h"

namespace welter::retarget {

Clip retargeted(const Model& model, const Clip& clip, const std::optional<std::array<double, 2>>& range,
                const Build& from, const Build& to, const JointMap& map) {
    const Clip played = motion::played_part(model, clip, range);
    const motion::Figure figure(model, played);
    const bool is_cyclic = motion::exact_seam(figure).has_value();
    const Rigidd onto_floor = motion::onto_floor(figure, is_cyclic || motion::was_made_on_the_spot(figure));
    // A clip that was animated on the spot faces as its rig does.
    const Poses source(from, played, Rigidd{{}, from.stands_at_rest ? from.facing : Quatd{}} * onto_floor);
    Poses poses = turned_like(source, to, map);
    plant(poses, source, map, is_cyclic);
    return poses.clip(clip.name);
}

}  // namespace welter::retarget
