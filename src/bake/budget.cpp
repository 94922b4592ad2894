#include <fmt/format.h>

#include <functional>
#include <optional>

#include "bake/baker.h"

namespace welter::baking {
namespace {

bool has_ellipsoids(const Baker& baker) {
    return std::ranges::count(baker.subjects(), WLT_ELLIPSOIDS, &Subject::kind) > 0;
}

/// Looks for the least error at which a bake fits.
struct Search {
    const Baker& baker;
    double budget;
    double simplification;
    /// It stops once this much of the budget is used.
    double enough;
    /// The bytes that an attempt stands for.
    std::function<double(const Attempt&)> size_of;
    double looseness = 1;

    /// Gives its coarsest try if none fits.
    [[nodiscard]] Attempt run(double error) const {
        struct End {
            double error;
            /// The logarithm of how far over the budget it was.
            double excess;
        };
        const double finest = std::max(baker.finest_error(), finest_useful_error(baker.subjects()) / looseness);
        const double coarsest = std::max(finest, length(baker.bounds().size()) / 4);
        // The bytes of meshes fall slowly as the error grows, and those of ellipsoids about in step with it.
        const double leap = has_ellipsoids(baker) ? 0.75 : 3;
        std::optional<End> fine, coarse;
        std::optional<Attempt> best;
        for (int round = 0;; ++round) {
            error = std::clamp(error, finest, coarsest);
            Attempt attempt = baker.attempt({error, simplification, looseness});
            const double share = size_of(attempt) / budget;
            if (share > 1 && error == coarsest) return attempt;
            (share > 1 ? fine : coarse) = End{error, std::log(share / (0.5 + enough / 2))};
            if (share <= 1) best = std::move(attempt);
            const bool is_cornered = fine && coarse && (coarse->error < 1.005 * fine->error || round >= 12);
            if (is_cornered || (share <= 1 && (share >= enough || error == finest))) return std::move(*best);
            if (fine && coarse) {
                const double part = std::clamp(fine->excess / (fine->excess - coarse->excess), 0.15, 0.85);
                error = fine->error * std::pow(coarse->error / fine->error, part);
            } else {
                // It leaps farther each time.
                error *= std::exp(std::clamp((fine ? fine : coarse)->excess * leap * (round + 1), -3.0, 3.0));
            }
        }
    }
};

/// How much to simplify, and about what error will then fit. Tried on a few frames.
Fineness likely_fineness(const Baker& baker, double budget) {
    const double usual = length(baker.bounds().size()) / 2000;
    if (std::ranges::none_of(baker.subjects(), can_simplify)) return {usual};
    const Baker thin = baker.thinned(4);
    const auto weight = [&](std::size_t i) {
        return double(baker.subjects()[i].times.size()) / double(thin.subjects()[i].times.size());
    };
    const auto size_of = [&](const Attempt& attempt) {
        auto size = double(attempt.assembly.file.size());
        for (std::size_t i = 0; i < attempt.objects.size(); ++i) {
            if (weight(i) == 1) continue;
            size +=
                (weight(i) - 1) * double(attempt.assembly.by_object[i].total() - attempt.objects[i].rest->bytes.size());
        }
        return size;
    };
    Fineness best{usual, 4};
    double least_miss = infinity, start = usual;
    for (const double simplification : {0.0, 0.5, 1.0, 2.0, 4.0}) {
        const Attempt attempt = Search{thin, budget, simplification, 0.97, size_of}.run(start);
        if (size_of(attempt) > budget) continue;
        start = attempt.fineness.error;
        double squares = 0, count = 0;
        const std::vector<Fidelity> measured = thin.measure(attempt, true);
        for (std::size_t i = 0; i < measured.size(); ++i) {
            // Weighed by the source's vertices, which are the same for every try.
            squares += weight(i) * double(measured[i].half_error.count) * squared(measured[i].error.rms());
            count += weight(i) * double(measured[i].half_error.count);
        }
        // Simplifying must gain something to be worth losing vertices for.
        const double miss = std::sqrt(squares / std::max(count, 1.0)) * (simplification > 0 ? 1.1 : 1);
        if (miss >= least_miss) break;
        least_miss = miss;
        best = attempt.fineness;
    }
    return best;
}

/// Over the budget if nothing fits.
Attempt best_attempt(const Baker& baker, double budget, double looseness) {
    // Each try fits ellipsoids anew, so few can be afforded, and coarse ones cost least.
    const bool is_costly = has_ellipsoids(baker);
    const Fineness likely =
        is_costly ? Fineness{3 * usual_ellipsoid_error(baker.subjects()) / looseness} : likely_fineness(baker, budget);
    const double enough = is_costly ? 0.9 : 0.98;
    const auto size_of = [](const Attempt& attempt) { return double(attempt.assembly.file.size()); };
    Attempt attempt = Search{baker, budget, likely.simplification, enough, size_of, looseness}.run(likely.error);
    if (size_of(attempt) <= budget || likely.simplification > 0 || std::ranges::none_of(baker.subjects(), can_simplify))
        return attempt;
    return Search{baker, budget, 1, enough, size_of, looseness}.run(likely.error);
}

}  // namespace

Attempt fit_budget(Baker& baker, std::uint64_t budget, double looseness, bool may_drop_normals, const Place& place) {
    Attempt attempt = best_attempt(baker, double(budget), looseness);
    // Stored normals are worth less than positions at the default error, and cost more as those get coarser.
    const bool is_poor = attempt.assembly.file.size() > budget || attempt.fineness.simplification > 0 ||
                         attempt.fineness.error > length(baker.bounds().size()) / 2000;
    if (is_poor && may_drop_normals && baker.drop_normals()) attempt = best_attempt(baker, double(budget), looseness);
    if (attempt.assembly.file.size() <= budget) return attempt;
    throw InputError(place, fmt::format("takes {} bytes even at the lowest quality, and the budget is {}; raise "
                                        "--budget, or bake less with --frames, --fps or --objects",
                                        attempt.assembly.file.size(), budget));
}

}  // namespace welter::baking
