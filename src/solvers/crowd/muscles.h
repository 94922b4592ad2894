#pragma once

#include "solvers/crowd/role.h"

namespace welter {

/// Draws the joints of one part towards the pose of its clip.
class Muscles {
public:
    /// What is asked of them in one step.
    struct Effort {
        double strength = 0;
        /// Where the clip is as the step begins and ends, and how long that is. Seconds.
        std::array<double, 2> clip_times{};
        double duration = 0;
        /// For each of the part's bodies, nonzero if it has come off and is limp.
        std::span<const std::int32_t> pieces;
    };

    /// Notes how the pose differs from the clip's, as it does on a slope, so that the muscles do not snatch at it.
    void take_over(const Assembly& assembly, const Physique::Share& share, const Role& role, double clip_time);

    /// Sets the springs for a step.
    void pull(Assembly& assembly, const Physique& physique, const Physique::Share& share, const Role& role,
              const Effort& effort);

    void save(ByteWriter& out) const { out.put_list(differences_); }
    void load(ByteReader& in) { differences_ = in.get_list<Quatf>(); }

private:
    /// For each joint, or empty for none. They fade.
    std::vector<Quatf> differences_;
};

}  // namespace welter
