#include <fmt/format.h>

#include <ranges>

#include "shot/inputs/key.h"
#include "shot/soft/casting.h"
#include "solvers/soft/flesh.h"
#include "solvers/soft/hull.h"

namespace welter::passes {
namespace {

/// Those of its name, or else those that lie in it.
std::vector<soft::Shape> strips_for(const Part& part, const soft::Shape& envelope, const soft::BindTime& bind) {
    const auto& [shapes, places] = part.roster("skeleton", ObjectKind::mesh, bind.time, true);
    // A layer of strips may have their skins too.
    const auto is_other = [&](const NamedShape& each) {
        return find_attribute(each.shape.scene->mesh(each.shape.id, bind.time).attributes, soft::rest_attribute) ==
               nullptr;
    };
    const bool has_only_others = std::ranges::all_of(shapes, is_other);
    const auto is_strip = [&](const NamedShape& each) { return has_only_others || !is_other(each); };
    std::vector<soft::Shape> own;
    for (auto [place, end] = places.equal_range(part.role->name); place != end; ++place) {
        if (is_strip(shapes[place->second])) own.push_back(shapes[place->second].shape);
    }
    if (!own.empty()) return own;
    const soft::Vectors points = envelope.points(bind.time);
    const std::vector<soft::Triple> triangles = soft::triangles_of(envelope.scene->mesh(envelope.id, bind.time));
    for (const auto& [name, strip, curve] : shapes | std::views::filter(is_strip)) {
        if (soft::share_inside(bind.is_at_rest ? strip.rest_points(bind.time) : strip.points(bind.time), points,
                               triangles) > 0.3)
            own.push_back(strip);
    }
    if (!own.empty()) return own;
    part.value("skeleton")
        .fail(fmt::format("no strip has the name of {} or lies inside it {}; set bind_frame to a frame on which they "
                          "fit, or give that element skeleton = false",
                          part.role->name, bind.is_at_rest ? "at rest" : "on the frame at which they are bound"));
}

}  // namespace

void cast_flesh(std::span<Part> parts, const Beginning& beginning) {
    for (Part& part : parts) {
        const soft::Shape envelope = part.namesake("envelope", ObjectKind::mesh, beginning.time).shape;
        const Value* frame = part.role->table.find("bind_frame");
        // The file may move at other times than those of the shot.
        const std::shared_ptr<const Feed>& feed = part.role->inputs.at("envelope").feed;
        const bool is_still = feed ? !feed->animation : envelope.is_still();
        const soft::BindTime bind{frame != nullptr ? beginning.rate.time_of(frame->number()) : beginning.time,
                                  frame == nullptr && is_still};
        const std::vector<soft::Shape> skeleton =
            part.scenes.contains("skeleton") ? strips_for(part, envelope, bind) : std::vector<soft::Shape>();
        part.drivers = skeleton;
        part.drivers.push_back(envelope);
        for (const soft::Shape& driver : part.drivers) part.note(driver, bind.time);
        part.print = key_of(part.print, bind.is_at_rest, envelope.object().change);
        part.make = [=, &part] {
            return soft::make_flesh(part.role->name, envelope, skeleton, bind, part.settings, beginning.time);
        };
    }
}

}  // namespace welter::passes
