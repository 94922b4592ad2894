#pragma once

#include "solvers/crowd/walker.h"
#include "solvers/rigid/step.h"

namespace welter {

/// Picks the blows that are worth an event. A fall is many contacts over several steps, and should be heard once.
class ImpactWatch {
public:
    struct Impact {
        std::uint16_t body = 0;
        Vec3d position;
        /// m/s.
        float speed = 0;
    };

    /// After a step, the hardest blow of at least `least_speed` on each part of each tree of bodies. Within a quarter
    /// of a second of the last, it must be half as hard again.
    [[nodiscard]] std::vector<Impact> find(const Assembly& assembly, const Sweep& sweep, const Moment& moment,
                                           double least_speed);

    void save(ByteWriter& out) const { out.put_list(echoes_); }
    void load(ByteReader& in) { echoes_ = in.get_list<Echo>(); }

private:
    struct Echo {
        /// Seconds.
        double end = 0;
        /// The part in the high half, and the root of the tree in the low.
        std::uint32_t source = 0;
        float speed = 0;
    };
    std::vector<Echo> echoes_;
};

}  // namespace welter
