#pragma once

#include "solvers/crowd/footing.h"

namespace welter {

/// How the pose of a part differs from that of a clip which it has just taken up. The difference fades, joint by joint,
/// so that neither a body's place nor its speed jumps and no joint opens. Poses are of a role's bodies, at `scale`.
class Transition {
public:
    /// A pose as a step begins, and as it ends.
    using Step = std::array<std::vector<Rigidf>, 2>;

    /// Begins to lead from what the part was about to do to what the clip does, over `seconds`.
    void begin(const Role& role, float scale, const Step& from, const Step& to, double step_duration, double seconds);
    /// Notes how deep in the ground the part may be at first. `pose` is the first that it leads from.
    void note_depth(const Stride& stride, std::span<const Rigidf> pose);
    void elapse(double seconds);

    [[nodiscard]] bool is_over() const { return differences_.empty(); }
    /// How much of the difference is left, from 1 to 0.
    [[nodiscard]] double weight() const;
    /// Adds what is left to a pose of the clip.
    void apply(const Role& role, float scale, std::span<Rigidf> pose) const;
    /// The same for a pose that is measured from `base` on the ground, out of which it is lifted where it must be.
    void apply_on_ground(const Stride& stride, const Vec3f& base, std::span<Rigidf> pose) const;

    void save(ByteWriter& out) const;
    void load(ByteReader& in);

private:
    /// Of a body, in the space of the one that it hangs from.
    struct Difference {
        Vec3f shift, velocity;
        Vec3f turn, spin;
    };
    struct Timing {
        /// Seconds.
        double elapsed = 0;
        double duration = 0;
        /// Metres.
        double first_depth = 0;
    };

    Timing timing_;
    std::vector<Difference> differences_;
};

}  // namespace welter
