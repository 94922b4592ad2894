#pragma once

#include "bake/kinds/kinds.h"

namespace welter::baking {

/// In the cache's units.
struct Fineness {
    /// How far a vertex may move in the world.
    double error = 0;
    /// How far a surface may stray by being simplified, in errors. 0 keeps every vertex.
    double simplification = 0;
    /// What ellipsoids are fitted to, in errors.
    double looseness = 1;
};

struct Attempt {
    Fineness fineness;
    std::vector<BakedObject> objects;
    Assembly assembly;
};

/// Bakes the same subjects as often as a budget needs, doing once what does not depend on the error.
class Baker {
public:
    Baker(std::vector<Subject> subjects, FileFacts facts, Place place, Reporter& reporter);

    [[nodiscard]] const std::vector<Subject>& subjects() const { return subjects_; }
    /// Around all of them but floors, in the world.
    [[nodiscard]] const Boundsd& bounds() const { return bounds_; }
    /// The least error worth asking for: about that of the source's own floats.
    [[nodiscard]] double finest_error() const;

    /// Throws InputError if the error is too small for some subject.
    [[nodiscard]] Attempt attempt(const Fineness& fineness) const;
    /// Plays each object, and compares it with its subject. `by_surface` does so for all that could be simplified as
    /// it does for those that were.
    [[nodiscard]] std::vector<Fidelity> measure(const Attempt& attempt, bool by_surface = false) const;

    /// The same with at most `frames` of each changing mesh, to try qualities on.
    [[nodiscard]] Baker thinned(std::size_t frames) const;
    /// Has a subject that came out as `kind`, and strayed too far, baked in a plainer way from now on. Throws
    /// InputError if there is none.
    void demote(std::size_t subject, wlt_kind kind);
    /// Has all normals derived from now on. Returns whether any were stored.
    bool drop_normals();

private:
    /// The subjects under one transform share a placement.
    struct Stand {
        Placement placement;
        /// What is left for its shapes, in their own space.
        double error = 0;
    };
    [[nodiscard]] Stand stand_for(std::span<const std::size_t> members, double error) const;

    std::vector<Subject> subjects_;
    std::vector<std::vector<MotionPtr>> motion_;
    std::vector<LiquidMotion> flows_;
    FileFacts facts_;
    Place place_;
    Reporter& reporter_;
    Boundsd bounds_;
};

/// Whether a budget may take vertices from it.
[[nodiscard]] inline bool can_simplify(const Subject& subject) {
    return subject.kind == WLT_CHANGING || subject.kind == WLT_RIGID;
}

/// The best that fits. `looseness` is that of `Fineness`. Throws InputError if nothing does.
[[nodiscard]] Attempt fit_budget(Baker& baker, std::uint64_t budget, double looseness, bool may_drop_normals,
                                 const Place& place);

}  // namespace welter::baking
