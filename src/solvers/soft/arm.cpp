#include "solvers/soft/arm.h"

#include <fmt/format.h>

#include "solvers/soft/hull.h"
#include "solvers/soft/skin_fit.h"
#include "solvers/soft/strip.h"

namespace welter::soft {
namespace {

/// An arm's animation, and how its skin and joints follow the strip.
struct Rigging {
    Spine spine;
    std::optional<Skin> skin;
    Ribbon ribbon;
    std::vector<double> widths;
    /// For each point of the skin.
    std::vector<Leash> leashes;
    std::vector<bool> pins;

    [[nodiscard]] Vectors nodes(double time) const { return ribbon.nodes(spine.joints(time), widths); }

    /// Of each row, from the animation. One that is pinned has none, however the next one bends.
    [[nodiscard]] std::vector<Affine> moves_to(const Vectors& simulated, double time) const {
        std::vector<Affine> moves = Ribbon::moves(nodes(time), simulated);
        for (std::size_t row = 0; row < moves.size(); ++row) {
            if (pins[Ribbon::columns * row + 1]) moves[row] = {};
        }
        return moves;
    }

    [[nodiscard]] Vectors skinned(const Vectors& simulated, double time) const {
        const std::vector<Affine> moves = moves_to(simulated, time);
        Vectors points = skin->points(time);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const auto& [row, share, hold] = leashes[i];
            points[i] = lerp(points[i], lerp(moves[row] * points[i], moves[row + 1] * points[i], share), hold);
        }
        return points;
    }

    void add_joints(ElementScene& scene, std::span<const Pose> poses) const {
        std::vector<std::vector<Affine>> tracks(spine.objects.size());
        for (const Pose& pose : poses) {
            const std::vector<Affine> moves = moves_to(pose.nodes, pose.time), animated = spine.joints(pose.time);
            Affine parent = scene.local(ElementScene::top, 0);
            for (std::size_t i = 0; i < tracks.size(); ++i) {
                const Affine joint = moves[ribbon.row_of(i)] * animated[i];
                tracks[i].push_back(inverse(parent) * joint);
                parent = joint;
            }
        }
        ObjectId parent = ElementScene::top;
        for (std::size_t i = 0; i < tracks.size(); ++i)
            parent =
                scene.add_transform(parent, spine.scene->objects()[spine.objects[i]].name, tracks[i], scene.times());
    }
};

/// Its points push on the middle of the strip, as those of something round do.
Hull skin_hull(const std::shared_ptr<const Rigging>& rigging, double radius, double time) {
    Hull hull{.rest = rigging->skin->points(time), .is_solid = true, .spacing = radius / 2};
    hull.triangles = outward(hull.rest, triangles_of(rigging->skin->mesh(time)));
    for (const auto& [row, share, hold] : rigging->leashes) {
        const std::uint32_t middle = Ribbon::columns * row + 1;
        // What the strip hardly holds cannot be pushed through it, and so is left to the animation.
        const double pull = hold < 0.5 ? 0 : hold;
        hull.points.push_back(
            {{middle, middle + Ribbon::columns, middle, middle}, {pull * (1 - share), pull * share, 0, 0}});
    }
    choose_probes(hull, hull.rest.size());
    hull.skin = [rigging](const Vectors& nodes, double when) { return rigging->skinned(nodes, when); };
    return hull;
}

std::vector<double> row_widths(const Rigging& rigging, const std::vector<double>& radii, const Canvas& canvas,
                               double length) {
    std::vector<double> widths(rigging.ribbon.rows(), length / 20);
    for (std::size_t i = 0; i < radii.size(); ++i) widths[i] = 1.2 * radii[i];
    if (radii.empty() && find_attribute(canvas.mesh.attributes, "widths") != nullptr) {
        const std::vector<double> given = point_values(canvas.mesh, "widths", canvas.name);
        for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = given[rigging.ribbon.joint_of(i)];
    }
    // A tip that came to nothing would have no triangles.
    const double least = std::max(median(widths) / 2, length / 1000);
    for (double& width : widths) width = std::max(width, least);
    return widths;
}

std::shared_ptr<ElementScene> arm_scene(const Rigging& rigging, const std::string& name, const Affine& space,
                                        const Vectors& rest, std::span<const Pose> poses) {
    auto scene = std::make_shared<ElementScene>(name, space, poses);
    std::vector<std::int32_t> corners;
    for (const Triple& triangle : rigging.ribbon.triangles())
        corners.insert(corners.end(), triangle.begin(), triangle.end());
    Mesh strip{.face_sizes = std::vector<std::int32_t>(corners.size() / 3, 3), .corners = corners};
    scene->mark_rest(strip, rest);
    const ObjectId own = scene->add_posed(made_strip_name, [&](const Pose& pose) {
        strip.positions = scene->local_points(pose.nodes);
        return rigging.skin ? strip : scene->deformed(strip, pose);
    });
    if (rigging.skin) {
        scene->hidden = own;
        scene->add_posed(rigging.skin->shape.object().name,
                         [&](const Pose& pose) { return scene->deformed(rigging.skin->mesh(pose.time), pose); });
    }
    if (!rigging.spine.is_curve()) rigging.add_joints(*scene, poses);
    return scene;
}

}  // namespace

Element make_arm(const std::string& name, const Spine& spine, const std::optional<Skin>& skin,
                 const std::optional<Spine>& guide, const Settings& settings, double first_time) {
    Shape{spine.scene, spine.objects[0]}.require_constant_topology();
    if (skin) skin->shape.require_constant_topology();
    const std::vector<Affine> first = spine.joints(first_time), &rest = spine.rest.empty() ? first : spine.rest;
    if (guide) Shape{guide->scene, guide->objects[0]}.require_constant_topology();
    if (const std::size_t count = guide ? guide->joints(first_time).size() : first.size(); count != first.size()) {
        throw InputError({}, fmt::format("the guide {} has another topology than the strip {}: {} joints or points, "
                                         "against {}; make the guide by posing a copy of it",
                                         guide->scene->path(guide->objects[0]), name, count, first.size()));
    }
    const std::optional<SkinFit> fit = skin ? std::optional(SkinFit(*skin, first_time)) : std::nullopt;
    const Vectors joints = spine.points(first_time), surface = fit ? fit->points() : Vectors();
    if (joints.size() < 2) throw InputError({}, name + " has no length; give it joints or points that lie apart");
    const double overhang = fit && !spine.is_curve() ? fit->overhang(joints) : 0;
    const auto rigging = std::make_shared<Rigging>(
        spine, skin, Ribbon(rest, spine.is_curve(), overhang, fit ? median(fit->radii(joints)) : 0, name));
    const Ribbon& ribbon = rigging->ribbon;
    const Vectors line = ribbon.middles(first);
    const std::vector<double> radii = fit ? fit->radii(line) : std::vector<double>();
    if (fit) rigging->leashes = fit->leashes(ribbon, line);

    std::vector<double> spans(line.size());
    double total = 0;
    for (std::size_t i = 0; i + 1 < line.size(); ++i) {
        const double span = length(line[i + 1] - line[i]);
        total += span;
        for (const std::size_t end : {i, i + 1}) spans[end] += span / 2;
    }
    Canvas canvas{name,
                  first_time,
                  {},
                  {},
                  skin               ? skin->mesh(first_time)
                  : spine.is_curve() ? spine.dots(first_time)
                                     : Mesh{}};
    rigging->widths =
        settings.width ? std::vector(line.size(), *settings.width) : row_widths(*rigging, radii, canvas, total);
    canvas.places = rigging->nodes(first_time);

    Cloth cloth{ribbon.nodes(rest, rigging->widths), ribbon.triangles()};
    cloth.guide = [rigging, shape = guide.value_or(spine)](double time) {
        return rigging->ribbon.nodes(shape.joints(time), rigging->widths);
    };
    std::vector<double> areas;
    for (std::uint32_t node = 0; node < cloth.rest.size(); ++node) {
        const std::uint32_t row = node / Ribbon::columns;
        const bool is_middle = node % Ribbon::columns == 1;
        const auto nearest = std::ranges::min_element(
            surface, {}, [&](const Vec3d& point) { return length_squared(point - canvas.places[node]); });
        canvas.sources.push_back(skin ? std::uint32_t(nearest - surface.begin()) : ribbon.joint_of(row));
        canvas.root.push_back(row < 2);
        areas.push_back(spans[row] * rigging->widths[row] / (is_middle ? 2 : 4));
        cloth.widths.push_back(rigging->widths[row]);
        if (is_middle && row > 0) cloth.spine.emplace_back(node - Ribbon::columns, node);
    }
    rigging->pins = cloth.pins = settings.pin ? canvas.chosen(*settings.pin) : canvas.root;

    Element element{{.targets = [rigging](double time) { return rigging->nodes(time); },
                     .hull = skin ? skin_hull(rigging, std::max(median(radii), total / 1000), first_time)
                                  : sheet_hull(cloth.rest, cloth.triangles)}};
    const Affine space = skin ? skin->shape.scene->world(skin->shape.id, first_time) : Affine::translation(line[0]);
    element.scene = [=, at_rest = cloth.rest](std::span<const Pose> poses) {
        return arm_scene(*rigging, name, space, at_rest, poses);
    };
    weave(std::move(cloth), areas, total, canvas, settings, element.body);
    return element;
}

}  // namespace welter::soft
