#include "bake/bake.h"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "bake/baker.h"
#include "core/text.h"
#include "scene/views.h"

namespace welter {
namespace {

using baking::Subject;

constexpr const char* nothing_to_bake = "has no meshes or points to bake; check the file, --objects and --frames";

/// Nothing if no subject has the channel.
std::optional<std::array<double, 2>> channel_range_of(const std::vector<Subject>& subjects,
                                                      const BakeSettings& settings, Reporter& reporter) {
    if (settings.channel.empty()) return std::nullopt;
    double least = infinity, greatest = -infinity;
    bool is_whole = true;
    std::set<std::string> names;
    for (const Subject& subject : subjects) {
        least = std::min(least, subject.channel_values[0]);
        greatest = std::max(greatest, subject.channel_values[1]);
        is_whole &= subject.has_whole_channel;
        names.insert(subject.attribute_names.begin(), subject.attribute_names.end());
    }
    const std::string& file = settings.place.file;
    if (least > greatest) {
        const std::vector<std::string> known(names.begin(), names.end());
        reporter.warn(fmt::format("{}: nothing has the attribute \"{}\", so there is no channel; {}", file,
                                  settings.channel,
                                  known.empty() ? "it has no attributes" : "it has " + listed(known)));
        return std::nullopt;
    }
    const auto lies_within = [&](double low, double high) {
        const double slack = std::abs(high - low) / 510;
        return least >= std::min(low, high) - slack && greatest <= std::max(low, high) + slack;
    };
    const std::string runs = fmt::format("{}: \"{}\" runs from {:g} to {:g}", file, settings.channel, least, greatest);
    if (const auto& given = settings.channel_range) {
        if (!lies_within((*given)[0], (*given)[1]))
            reporter.warn(fmt::format("{}, and is clamped to {:g}:{:g}", runs, (*given)[0], (*given)[1]));
        return given;
    }
    if (lies_within(0, 1)) return std::array{0.0, 1.0};
    const std::array range = is_whole && lies_within(0, 255) ? std::array{0.0, 255.0}
                             : least < greatest ? std::array{least, greatest}
                                                : std::array{std::min(least, 0.0), std::max(greatest, 0.0)};
    reporter.note(fmt::format("{}, so the channel's range is {:g}:{:g}; choose another with --channel-range", runs,
                              range[0], range[1]));
    return range;
}

/// That of the scene's own samples, if they are what is baked and are evenly spaced.
double rate_of(const Scene& scene, const BakeSettings& settings) {
    const std::vector<double> times = scene.all_sample_times();
    if (!settings.times.empty() || times.size() < 2) return settings.rate.fps();
    const double period = (times.back() - times.front()) / double(times.size() - 1);
    for (std::size_t i = 0; i < times.size(); ++i) {
        if (std::abs(times[0] + double(i) * period - times[i]) > time_tolerance) return settings.rate.fps();
    }
    const double whole = std::round(1 / period);
    return whole >= 1 && std::abs(whole * period - 1) < 1e-4 ? whole : settings.rate.fps();
}

void warn_of_small(const std::vector<Subject>& subjects, double error, const BakeSettings& settings,
                   Reporter& reporter) {
    std::vector<std::string> small;
    for (const Subject& subject : subjects) {
        if (subject.kind == WLT_POINTS || subject.kind == WLT_ELLIPSOIDS || subject.bounds.empty()) continue;
        const Affine to_world = subject.scene->world(subject.id, subject.times[0]);
        if (20 * error > length(transformed(to_world, subject.bounds).size())) small.push_back(subject.path);
    }
    if (small.empty()) return;
    reporter.warn(fmt::format("{}: the default error of {:.3g} mm is over a twentieth of {}; give a smaller --error",
                              settings.place.file, 1000 * error * settings.unit, listed(small, 3)));
}

/// `error` is in the cache's units.
void check_fit(const std::string& path, const Fidelity& fit, double error, const BakeSettings& settings,
               Reporter& reporter) {
    const double millimetres = 1000 * settings.unit;
    if (fit.error.rms() > error) {
        throw InputError(
            settings.place,
            fmt::format(
                "ellipsoids come no closer to {} than {:.3g} mm RMS; raise --error above that, or drop --ellipsoids",
                path, millimetres * fit.error.rms()));
    }
    if (fit.ellipsoids.share_within() >= 0.98) return;
    reporter.warn(
        fmt::format("{}: only {:.1f}% of {} is within {:.3g} mm of its ellipsoids; raise --error, or drop --ellipsoids",
                    settings.place.file, 100 * fit.ellipsoids.share_within(), path, millimetres * error));
}

void to_metres(baking::Errors& errors, double unit) {
    errors.squares *= unit * unit;
    errors.largest *= unit;
}

BakeReport report_on(const baking::Baker& baker, const baking::Attempt& attempt, std::vector<Fidelity> measured,
                     double unit) {
    BakeReport report{attempt.fineness.error * unit, baker.bounds().empty() ? 0 : length(baker.bounds().size()) * unit};
    report.streams = attempt.assembly.streams;
    for (std::size_t i = 0; i < measured.size(); ++i) {
        const baking::BakedObject& object = attempt.objects[i];
        to_metres(measured[i].error, unit);
        to_metres(measured[i].half_error, unit);
        report.objects.push_back({object.path, object.kind,
                                  std::max(object.times.size(), object.placement.track.times.size()),
                                  (object.flags & WLT_HAS_NORMALS) != 0, attempt.assembly.by_object[i], measured[i]});
        report.frames = std::max(report.frames, report.objects.back().frames);
        report.fidelity += measured[i];
        if (object.kind == WLT_ELLIPSOIDS) report.ellipsoid_error = report.error_bound * attempt.fineness.looseness;
    }
    return report;
}

}  // namespace

StreamBytes& StreamBytes::operator+=(const StreamBytes& more) {
    std::ranges::transform(bytes, more.bytes, bytes.begin(), std::plus());
    return *this;
}

std::uint64_t StreamBytes::total() const { return std::accumulate(bytes.begin(), bytes.end(), std::uint64_t(0)); }

Fidelity& Fidelity::operator+=(const Fidelity& more) {
    vertices += more.vertices;
    triangles += more.triangles;
    error += more.error;
    half_error += more.half_error;
    is_simplified |= more.is_simplified;
    ellipsoids.total += more.ellipsoids.total;
    ellipsoids.most = std::max(ellipsoids.most, more.ellipsoids.most);
    ellipsoids.ids += more.ellipsoids.ids;
    ellipsoids.places += more.ellipsoids.places;
    ellipsoids.strays += more.ellipsoids.strays;
    return *this;
}

void check_bakeable(const Scene& scene, const Place& place) {
    const auto is_held = [](const Object& object) {
        return object.kind == ObjectKind::mesh || object.kind == ObjectKind::points;
    };
    if (std::ranges::none_of(scene.objects(), is_held)) throw InputError(place, nothing_to_bake);
}

Cache bake(const Scene& scene, const BakeSettings& settings, Reporter& reporter) {
    const ScenePtr source = in_file_space(ScenePtr(ScenePtr(), &scene), settings.unit, settings.up);
    std::vector<Subject> subjects = baking::survey(*source, settings, reporter);
    if (std::ranges::all_of(subjects, [](const Subject& subject) { return subject.bounds.empty(); })) {
        throw InputError(settings.place, nothing_to_bake);
    }
    if (settings.has_ellipsoids) baking::choose_liquids(subjects, settings, reporter);
    const auto range = channel_range_of(subjects, settings, reporter);
    baking::FileFacts facts{rate_of(*source, settings), settings.unit, settings.up};
    if (range) std::tie(facts.channel, facts.channel_range) = std::pair(settings.channel, *range);
    baking::Baker baker(std::move(subjects), facts, settings.place, reporter);
    const double error = settings.error ? *settings.error / settings.unit
                                        : std::max(length(baker.bounds().size()) / 2000, baker.finest_error());

    const double looseness =
        settings.has_ellipsoids && !settings.error ? usual_ellipsoid_error(baker.subjects()) / error : 1;

    if (!settings.error && !settings.budget) warn_of_small(baker.subjects(), error, settings, reporter);

    // The bound is checked on the file itself. Only rounding near the limit of floats should ever break it.
    for (;;) {
        baking::Attempt attempt = settings.budget
                                      ? fit_budget(baker, *settings.budget, looseness,
                                                   settings.normals == NormalChoice::automatic, settings.place)
                                      : baker.attempt({error, 0, looseness});
        std::vector<Fidelity> measured = baker.measure(attempt);
        bool holds = true;
        for (std::size_t i = 0; i < measured.size() && !settings.budget; ++i) {
            const bool is_fitted = attempt.objects[i].kind == WLT_ELLIPSOIDS;
            if (is_fitted) check_fit(attempt.objects[i].path, measured[i], error * looseness, settings, reporter);
            if (is_fitted || measured[i].error.largest <= error) continue;
            baker.demote(i, attempt.objects[i].kind);
            holds = false;
        }
        if (!holds) continue;
        BakeReport report = report_on(baker, attempt, std::move(measured), settings.unit);
        report.channel_range = range;
        return {std::move(attempt.assembly.file), std::move(report)};
    }
}

}  // namespace welter
