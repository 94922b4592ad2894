#include "solvers/soft/suckers.h"

#include <numeric>

#include "solvers/soft/binding.h"
#include "solvers/soft/canvas.h"
#include "solvers/soft/cloth.h"
#include "solvers/soft/hull.h"

namespace welter::soft {
namespace {

/// Hz at which a sucker's tie is as stiff as its grip, so that the two stretch alike.
constexpr double matched_follow = 15;

Vec3d middle_of(const Vectors& corners, std::size_t sucker) {
    return corners[3 * sucker] + (corners[3 * sucker + 1] + corners[3 * sucker + 2] - corners[3 * sucker] * 2) / 3;
}

double size_of(const Vectors& corners, std::size_t sucker) {
    double sum = 0;
    for (std::size_t k = 0; k < 3; ++k) sum += length(corners[3 * sucker + k] - middle_of(corners, sucker));
    return 2 * sum / 3;
}

Boundsd model_bounds(const std::vector<Shape>& model, double time) {
    Boundsd bounds;
    for (const Shape& shape : model) bounds.add(bounds_of(shape.points(time)));
    return bounds;
}

double width_of(const Boundsd& bounds) { return std::max({bounds.size().x, bounds.size().z, 1e-12}); }

/// One mesh of the model, once for each sucker.
struct Copies {
    std::string name;
    /// With no positions.
    Mesh mesh;
    /// Of one: across its foot in widths, and in Y the share of the way to its mouth.
    Vectors points;

    Copies(const Shape& shape, const Boundsd& bounds, std::size_t count, double time)
        : name(shape.object().name), points(shape.points(time)) {
        for (Vec3d& point : points) {
            const Vec3d across = (point - bounds.center()) / width_of(bounds);
            point = {across.x, bounds.size().y > 0 ? (point.y - bounds.low.y) / bounds.size().y : 1, across.z};
        }
        Mesh one = shape.scene->mesh(shape.id, time);
        std::erase_if(one.attributes, [](const Attribute& each) { return each.name == "N"; });
        const auto repeated = [&](std::size_t size) {
            std::vector<std::uint32_t> all(count * size);
            for (std::size_t i = 0; i < all.size(); ++i) all[i] = std::uint32_t(i % size);
            return all;
        };
        std::vector<std::int32_t> sizes, corners;
        for (std::size_t i = 0; i < count; ++i) {
            sizes.insert(sizes.end(), one.face_sizes.begin(), one.face_sizes.end());
            for (const std::int32_t corner : one.corners) corners.push_back(corner + std::int32_t(i * points.size()));
        }
        mesh = {.face_sizes = std::move(sizes), .corners = std::move(corners)};
        gather_attributes(one, repeated(points.size()), repeated(one.face_sizes.size()), repeated(one.corners.size()),
                          mesh);
    }
};

struct Colony {
    Host host;
    /// Rides the corners, and after them the foot of each.
    Binding binding;
    std::vector<double> sizes;
    std::vector<Copies> copies;

    [[nodiscard]] Mesh modelled(const Copies& of, const Pose& pose, const ElementScene& scene) const {
        const std::size_t count = sizes.size();
        const Vectors ridden = binding.riders(host.shape.points(pose.time));
        Vectors points, velocities;
        for (std::size_t i = 0; i < count; ++i) {
            const Mat3d foot = frame_of(ridden[3 * i], ridden[3 * i + 1], ridden[3 * i + 2]);
            Affine mouth{frame_of(pose.points[3 * i], pose.points[3 * i + 1], pose.points[3 * i + 2]),
                         middle_of(pose.points, i)};
            const auto hold = std::ranges::lower_bound(pose.holds, 3 * count + i, {}, &Pose::Hold::point);
            if (hold != pose.holds.end() && hold->point == 3 * count + i) {
                const Vec3d into = dot(hold->normal, mouth.linear.z) < 0 ? -hold->normal : hold->normal;
                mouth = {Mat3d::from(Quatd::between(mouth.linear.z, into)) * mouth.linear, hold->anchor};
            }
            for (const Vec3d& point : of.points) {
                const Vec3d across = Vec3d(point.z, point.x, 0) * sizes[i];
                points.push_back(lerp(ridden[3 * count + i] + foot * across, mouth * across, point.y));
                velocities.push_back(middle_of(pose.velocities, i));
            }
        }
        Mesh mesh = of.mesh;
        mesh.positions = scene.local_points(points);
        mesh.velocities = scene.local_vectors(velocities);
        return mesh;
    }
};

Hull sucker_hull(const Vectors& corners, double size) {
    Hull hull{.rest = corners, .spacing = size, .sticker_noun = "sucker"};
    for (std::uint32_t i = 0; i < corners.size(); ++i) {
        hull.points.push_back({{i, i, i, i}});
        hull.proxies.push_back(i);
    }
    for (std::uint32_t i = 0; i < corners.size(); i += 3) {
        hull.triangles.push_back({i, i + 1, i + 2});
        hull.stickers.push_back(std::uint32_t(hull.points.size()));
        hull.points.push_back({{i, i + 1, i + 2, i}, {1.0 / 3, 1.0 / 3, 1.0 / 3, 0}});
        hull.rest.push_back(middle_of(corners, i / 3));
    }
    hull.probes.resize(hull.points.size());
    std::iota(hull.probes.begin(), hull.probes.end(), 0);
    return hull;
}

}  // namespace

Canvas Host::canvas(const std::string& name, double first_time) const {
    Canvas all{name, first_time, shape.points(first_time), {}, shape.scene->mesh(shape.id, first_time)};
    all.edges = edges_of(triangles_of(all.mesh));
    all.sources.resize(all.places.size());
    std::iota(all.sources.begin(), all.sources.end(), 0);
    return all;
}

std::array<Vec3d, 3> sucker_at(const Vec3d& place, const Vec3d& normal, double size, double height) {
    const Vec3d middle = place + normal * height, along = perpendicular(normal) * (size / 2),
                across = cross(normal, along) * (std::sqrt(3.0) / 2);
    return {middle + along, middle - along / 2 + across, middle - along / 2 - across};
}

double model_height(const std::vector<Shape>& model, double time) {
    const Boundsd bounds = model_bounds(model, time);
    return model.empty() ? 0.25 : bounds.size().y / width_of(bounds);
}

Element make_suckers(const std::string& name, const Host& host, const Vectors& corners, const std::vector<Shape>& model,
                     const Settings& settings, double first_time) {
    host.shape.require_constant_topology();
    const std::size_t count = corners.size() / 3;
    const Mesh drawn = host.shape.scene->mesh(host.shape.id, first_time);
    const Surface surface = still_surface(host.bind_points(), outward(host.bind_points(), triangles_of(drawn)));
    std::vector<std::uint32_t> neighbours;
    Vectors riders = corners;
    std::vector<double> sizes;
    for (std::size_t i = 0; i < count; ++i) {
        const Hit hit = surface.nearest(middle_of(corners, i), 0, sizes.emplace_back(size_of(corners, i)));
        riders.push_back(surface.point(hit.triangle, hit.weights, 0));
        if (dot(frame_of(corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]).z, hit.face) < 0)
            std::swap(riders[3 * i + 1], riders[3 * i + 2]);
        neighbours.push_back(
            surface.triangles[hit.triangle][std::ranges::max({0, 1, 2}, {}, [&](int k) { return hit.weights[k]; })]);
    }
    const auto colony = std::make_shared<Colony>(host, Binding(surface.start, surface.triangles, riders), sizes);
    for (const Shape& shape : model)
        colony->copies.emplace_back(shape, model_bounds(model, first_time), count, first_time);

    Element element;
    Body& body = element.body;
    body.rest.assign(riders.begin(), riders.begin() + std::ptrdiff_t(3 * count));
    body.hull = sucker_hull(body.rest, median(sizes));
    body.targets = [colony](double time) {
        Vectors ridden = colony->binding.riders(colony->host.shape.points(time));
        ridden.resize(3 * colony->sizes.size());
        return ridden;
    };
    Settings own = settings;
    own.root.clear();
    own.gravity = {};
    own.self_collide = body.meets_others = false;
    own.sticky = settings.sticky.value_or(Sticky());
    own.sticky->attach_distance = own.sticky->attach_distance.value_or(body.hull.spacing / 8);
    // Settings are painted on the host, whose surface ramps can run along, and each sucker takes those beside it.
    Canvas beneath = host.canvas(name, first_time);
    body.pins = beneath.chosen(settings.root);
    beneath.dress(body, own, matched_follow, body.hull.spacing / 50);
    for (Dial* dial : {&body.follow, &body.damping, &body.stickiness}) {
        std::vector<double> paint;
        for (std::size_t i = 0; i < 3 * count && !dial->paint.empty(); ++i)
            paint.push_back(dial->paint[neighbours[i / 3]]);
        dial->paint = std::move(paint);
    }
    body.pins.assign(3 * count, false);
    const double grip = body.stickiness.keyed.values.front(), tie = (grip > 0 ? grip : 500) / 3;
    body.tied_masses = body.masses = std::vector(3 * count, tie / squared(2 * pi * matched_follow));
    const Dial firm{Keyed::constant(3 * tie)};
    body.material = cloth_material({body.rest, body.hull.triangles, body.pins, firm, firm});

    element.scene = [=](std::span<const Pose> poses) {
        auto scene = std::make_shared<ElementScene>(name, Affine::translation(corners[0]), poses);
        std::vector<std::int32_t> numbers(3 * count);
        std::iota(numbers.begin(), numbers.end(), 0);
        const Mesh triangles{.face_sizes = std::vector<std::int32_t>(count, 3), .corners = numbers};
        const ObjectId plain = scene->add_posed("triangles", [&](const Pose& pose) {
            std::vector<float> gripping(count);
            for (const Pose::Hold& hold : pose.holds) gripping[hold.point - 3 * count] = 1;
            Mesh mesh = scene->deformed(triangles, pose);
            mesh.attributes.push_back({"grip", Scope::face, Meaning::plain, 1, Array<float>(std::move(gripping))});
            return mesh;
        });
        for (const Copies& copies : colony->copies) {
            scene->hidden = plain;
            scene->add_posed(copies.name, [&](const Pose& pose) { return colony->modelled(copies, pose, *scene); });
        }
        return scene;
    };
    return element;
}

}  // namespace welter::soft
