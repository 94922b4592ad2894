#pragma once

#include "solvers/crowd/role.h"

namespace welter {

/// Makes an assembly's joints fit the pose that it is in, so that going over to physics moves nothing. A clip bends
/// joints that the asset has merged, leans its hinges a little, and may pass its limits.
void admit_pose(Assembly& assembly);

/// Draws an agent's joints towards the pose of its clip.
class Muscles {
public:
    /// Notes how the pose differs from the clip's, as it does on a slope, so that the muscles do not snatch at it.
    void take_over(const Assembly& assembly, const Role& role, double clip_time);

    /// Sets the springs for a step of `duration` seconds in which the clip goes from one time to another.
    void pull(Assembly& assembly, const Physique& physique, const Role& role, double strength,
              std::array<double, 2> clip_times, double duration);

    void save(ByteWriter& out) const { out.put_list(differences_); }
    void load(ByteReader& in) { differences_ = in.get_list<Quatf>(); }

private:
    /// For each joint, or empty for none. They fade.
    std::vector<Quatf> differences_;
};

}  // namespace welter
