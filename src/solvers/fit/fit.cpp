#include "solvers/fit/fit.h"

#include <fmt/format.h>

#include "core/error.h"
#include "solvers/fit/ragdoll.h"
#include "solvers/fit/rounding.h"
#include "solvers/fit/shapes.h"
#include "solvers/fit/stance.h"

namespace welter {
namespace {

using namespace fit;

/// The heights that may be asked for. Metres.
constexpr double least_height = 1e-3;
constexpr double greatest_height = 1e4;

/// Where a figure is and how large, before it is scaled.
struct Measure {
    Boundsd bounds;
    /// When it stands straight.
    double height = 0;
    /// The middle of its trunk.
    Vec3d center;
    bool is_humanoid = false;
};

Figure checked_figure(const Model& model) {
    for (const Joint& joint : model.skeleton.joints) {
        if (is_finite(Affine::from(joint.rest))) continue;
        throw InputError(
            {}, fmt::format("the rest pose of joint '{}' is not a finite number; export the rig again", joint.name));
    }
    Figure figure = figure_of(model);
    if (figure.bounds.empty() || figure.extent() <= 0) {
        throw InputError(
            {}, "there is nothing to fit, no mesh and no bone of any length; give a file with a skeleton or a mesh");
    }
    return figure;
}

Model placed(Model model, const Rigidd& placement) {
    place_rest(model.skeleton, placement);
    return model;
}

/// Gives the model a better rest pose if it needs one, and returns the turn that then stands it upright.
Quatd choose_rest(Model& model, FittedAsset& fitted, Reporter& reporter) {
    const Figure figure = checked_figure(model);
    const std::optional<Moment> moment = better_rest(model);
    if (!moment) return righting_turn(figure);
    fitted.rest_clip = moment->clip->name;
    fitted.rest_time = moment->time;
    take_as_rest(model.skeleton, moment->clip->sample(moment->time));
    reporter.note(fmt::format("the skeleton does not stand in its own rest pose, so it rests as at {} s of its clip",
                              moment->time));
    return moment->righting;
}

/// Follows the turn that stands a model upright with the one that makes it face +Z.
Quatd standing_turn(const Model& model, const Quatd& righting, bool rests_in_clip) {
    const Model righted = placed(model, {{}, righting});
    return whole_degrees(facing_turn(anatomy_of(checked_figure(righted)), !rests_in_clip) * righting);
}

/// Of the shapes that bare bones get. A person's raised arms do not count.
Boundsd bounds_with_flesh(const Figure& figure, const Anatomy& anatomy) {
    const std::vector<Segment> segments = segments_of(figure, anatomy);
    const std::vector<Capsules> shapes = shapes_from_bones(figure, anatomy, segments);
    Boundsd bounds;
    for (std::size_t s = 0; s < segments.size(); ++s) {
        const bool is_arm = anatomy.is_humanoid() && segments[s].limb >= 0 && !anatomy.limbs[segments[s].limb].is_leg;
        for (const Capsule& capsule : shapes[s]) {
            if (!is_arm || capsule.bounds().low.y < anatomy.rear.y) bounds.add(capsule.bounds());
        }
    }
    return bounds;
}

Measure measure_of(const Model& model, bool rests_in_clip) {
    const Figure figure = checked_figure(model);
    const Anatomy anatomy = anatomy_of(figure);
    Measure measure{.bounds = figure.bounds, .center = anatomy.parts[0].anchor, .is_humanoid = anatomy.is_humanoid()};
    if (!anatomy.is_upright && !anatomy.limbs.empty()) measure.center = lerp(anatomy.rear, anatomy.front, 0.5);
    if (anatomy.is_rigid) measure.center = figure.bounds.center();
    if (!figure.has_skin) measure.bounds = bounds_with_flesh(figure, anatomy);
    measure.height = std::max(measure.bounds.size().y, 0.001 * anatomy.size);
    if (rests_in_clip && measure.is_humanoid) measure.height = std::max(measure.height, anatomy.stature());
    return measure;
}

/// Moves a figure onto the floor and over the origin, unless it is there already.
Vec3d offset_to_origin(const Measure& measure, double scale, bool rests_in_clip) {
    const Boundsd& box = measure.bounds;
    const bool is_over_origin = !rests_in_clip && box.contains({0, box.low.y, 0});
    Vec3d offset = is_over_origin ? Vec3d{} : -measure.center;
    offset.y = std::abs(box.low.y) < 0.0025 * measure.height ? 0 : -box.low.y;
    return rounded(offset * scale, steps_per_metre(measure.height * scale));
}

void warn_of_size(const Measure& measure, Reporter& reporter) {
    const bool is_likely = measure.is_humanoid ? measure.height > 0.9 && measure.height < 2.5
                                               : length(measure.bounds.size()) > 0.1 && measure.height < 3;
    if (is_likely) return;
    reporter.warn(fmt::format(
        "the rig is {} m tall, and its masses follow from that; if it should not be, give --height in metres",
        significant(measure.height, 3)));
}

/// A hinge that must turn this far bends both ways.
void warn_of_backward_bends(const Asset& asset, Reporter& reporter) {
    for (const AssetConstraint& constraint : asset.constraints) {
        if (constraint.kind != ConstraintKind::hinge ||
            constraint.limits->high - constraint.limits->low < to_radians(195))
            continue;
        reporter.warn(
            fmt::format("a clip bends {0} both ways, so fallen bodies may bend it backwards; to prevent that, "
                        "raise the first of the limits in [constraints.{0}]",
                        constraint.name));
    }
}

void warn_of_company(const Figure& figure, Reporter& reporter) {
    const int joint = second_figure(figure, parts_of(figure));
    if (joint < 0) return;
    reporter.warn(
        fmt::format("joint '{}' seems to belong to a second character, and both become one ragdoll; "
                    "export each character to a file of its own",
                    figure.name(joint)));
}

}  // namespace

FittedAsset fit_asset(Model model, const FitSettings& settings, Reporter& reporter) {
    if (settings.height && !(*settings.height >= least_height && *settings.height <= greatest_height)) {
        throw InputError({}, fmt::format("the height is {}; give one in metres from {} to {}, such as 1.8",
                                         *settings.height, least_height, greatest_height));
    }
    FittedAsset fitted;
    const Quatd righting = choose_rest(model, fitted, reporter);
    const bool rests_in_clip = !fitted.rest_clip.empty();
    fitted.placement.rotation = standing_turn(model, righting, rests_in_clip);
    const Measure measure = measure_of(placed(model, fitted.placement), rests_in_clip);
    if (settings.height) {
        fitted.scale = significant(*settings.height / measure.height, 5);
    } else {
        warn_of_size(measure, reporter);
    }
    if (measure.bounds.size().y < 0.9 * measure.height && measure.is_humanoid) {
        reporter.warn(
            "the figure never stands in its clip, so the asset crouches at rest; fit a capture in which it stands");
    }
    fitted.placement.position = offset_to_origin(measure, fitted.scale, rests_in_clip);

    scale(model, fitted.scale);
    const auto standing = std::make_shared<const Model>(placed(std::move(model), fitted.placement));
    const Figure figure = checked_figure(*standing);
    warn_of_company(figure, reporter);
    fitted.asset = ragdoll_of(figure, measure.height * fitted.scale);
    warn_of_backward_bends(fitted.asset, reporter);
    fitted.asset.name = settings.name;
    fitted.asset.model = standing;
    return fitted;
}

}  // namespace welter
