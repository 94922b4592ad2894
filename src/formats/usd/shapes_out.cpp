#include "formats/usd/shapes_out.h"

#include <numeric>

#include <numeric>

namespace welter::usd {
namespace {

Message message_of(const std::vector<Attribute>& attributes) {
    const auto values_of = []<class T>(const Array<T>& values) -> Message {
        if constexpr (std::is_same_v<T, std::string>) {
            return values.copy();
        } else {
            return packed<T>(values);
        }
    };
    Message list = Message::array();
    for (const Attribute& attribute : attributes) {
        Message& message = list.emplace_back();
        message["name"] = attribute.name;
        message["scope"] = attribute.scope;
        message["meaning"] = attribute.meaning;
        message["width"] = attribute.width;
        message["values"] = std::visit(values_of, attribute.values);
        message["indices"] = packed<std::uint32_t>(attribute.indices);
    }
    return list;
}

template <class Shape>
Message message_of_points(const Shape& shape) {
    const Boundsf box = shape.positions.empty() ? Boundsf{{}, {}} : bounds_of(shape.positions).template as<float>();
    Message message;
    message["positions"] = packed<float>(shape.positions);
    message["velocities"] = packed<float>(shape.velocities);
    message["extent"] = packed<float>(std::array{box});
    message["attributes"] = message_of(shape.attributes);
    return message;
}

/// Whether USD has such curves, as BasisCurves or as NurbsCurves.
bool is_known_to_usd(const Curves& curves) {
    if (curves.type == CurveType::linear) return true;
    if (curves.type == CurveType::cubic) return curves.basis <= CurveBasis::catmull_rom && curves.weights.empty();
    const std::size_t knots = std::accumulate(curves.orders.begin(), curves.orders.end(), curves.positions.size());
    return !curves.is_periodic && !curves.orders.empty() && std::ranges::min(curves.orders) > 1 &&
           curves.knots.size() == knots;
}

Message message_of(const Curves& given) {
    constexpr int pieces_in_a_segment = 8;
    const Curves curves = is_known_to_usd(given) ? given : polylines(given, pieces_in_a_segment);
    Message message = message_of_points(curves);
    message["counts"] = packed<std::int32_t>(curves.counts);
    message["type"] = curves.type;
    message["basis"] = curves.basis;
    message["is_periodic"] = curves.is_periodic;
    message["orders"] = packed<std::uint8_t>(curves.orders);
    message["knots"] = packed<float>(curves.knots);
    message["weights"] = packed<float>(curves.weights);
    return message;
}

Message message_of(const Camera& camera, const WriteOptions& options) {
    // Any f-stop at all blurs a render, so one that nobody has chosen is left out.
    const bool is_chosen = camera.f_stop != Camera{}.f_stop ||
                           std::abs(camera.focus_distance * options.unit - Camera{}.focus_distance) > 1e-6;
    Message message;
    message["focalLength"] = camera.focal_length;
    message["horizontalAperture"] = camera.aperture_width;
    message["verticalAperture"] = camera.aperture_height;
    message["horizontalApertureOffset"] = camera.offset_x;
    message["verticalApertureOffset"] = camera.offset_y;
    message["clippingRange"] = std::array{camera.near_clip, camera.far_clip};
    message["fStop"] = is_chosen ? camera.f_stop : 0;
    message["focusDistance"] = camera.focus_distance;
    message["shutter:open"] = options.rate.frame_of(camera.shutter_open);
    message["shutter:close"] = options.rate.frame_of(camera.shutter_close);
    return message;
}

/// Tetrahedra, with values on their points at most. A surface that has been dressed for a render stays a Mesh, which
/// every renderer draws.
bool is_bare_solid(const Mesh& mesh) {
    const auto is_bare = [](const Attribute& each) {
        return each.scope == Scope::object || each.scope == Scope::point || each.name == buried_attribute;
    };
    return !mesh.tetrahedra.empty() && mesh.face_sets.empty() && !mesh.subdivision &&
           mesh.corners.size() == 3 * mesh.face_sizes.size() && std::ranges::all_of(mesh.attributes, is_bare);
}

/// For each node, a point of the surface that is near it through the tetrahedra.
std::vector<std::uint32_t> surface_points_of(const Mesh& mesh) {
    constexpr std::uint32_t unreached = UINT32_MAX;
    std::vector<std::uint32_t> points(mesh.positions.size() + mesh.inner_points.size(), unreached);
    std::iota(points.begin(), points.begin() + std::ssize(mesh.positions), 0U);
    for (std::vector<std::uint32_t> before; before != points;) {
        before = points;
        for (std::size_t first = 0; first < mesh.tetrahedra.size(); first += 4) {
            const auto nodes = std::span(mesh.tetrahedra).subspan(first, 4);
            std::uint32_t reached = unreached;
            for (const auto node : nodes) reached = std::min(reached, before[node]);
            for (const auto node : nodes) points[node] = points[node] == unreached ? reached : points[node];
        }
    }
    std::ranges::replace(points, unreached, 0U);
    return points;
}

/// Only the surface has values, so inner nodes borrow them.
Message message_of_solid(Mesh mesh) {
    const std::vector<std::uint32_t> donors = surface_points_of(mesh);
    const auto spread = [&]<class T>(const Array<T>& values) {
        std::vector<T> all(values.empty() ? 0 : donors.size());
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = values[donors[i]];
        return all;
    };
    mesh.velocities = spread(mesh.velocities);
    for (Attribute& each : mesh.attributes) {
        if (each.scope == Scope::point) each.indices = each.indices.empty() ? donors : spread(each.indices);
    }
    std::vector<Vec3f> nodes = mesh.positions.copy();
    nodes.insert(nodes.end(), mesh.inner_points.begin(), mesh.inner_points.end());
    mesh.positions = std::move(nodes);
    std::erase_if(mesh.attributes, [](const Attribute& each) { return each.name == buried_attribute; });
    Message message = usd::message_of(mesh);
    message["tetrahedra"] = packed<std::int32_t>(mesh.tetrahedra);
    return message;
}

/// A translation, a rotation, and whatever stretch is left.
Message message_of_moving(const Affine& matrix) {
    constexpr double rounding = 5e-7;
    const Quatd rotation = rotation_of(matrix.linear);
    const Mat3d stretch = Mat3d::from(inverse(rotation)) * matrix.linear, excess = stretch - Mat3d{};
    const bool is_rigid = std::max({length(excess.x), length(excess.y), length(excess.z)}) < rounding;
    Message message = usd::message_of(is_rigid ? Affine{} : Affine{stretch, {}});
    message["translation"] = packed<double>(std::array{matrix.position});
    message["rotation"] = packed<double>(std::array{rotation});
    return message;
}

}  // namespace

Message message_of(const Affine& matrix) {
    Message message = Message::object();
    if (matrix != Affine{}) message["matrix"] = packed<double>(std::array{matrix});
    return message;
}

Message message_of(const Mesh& mesh) {
    Message message = message_of_points(mesh);
    message["face_sizes"] = packed<std::int32_t>(mesh.face_sizes);
    message["corners"] = packed<std::int32_t>(mesh.corners);
    Message& sets = message["face_sets"] = Message::array();
    for (const FaceSet& set : mesh.face_sets) {
        sets.emplace_back()["name"] = set.name;
        sets.back()["faces"] = packed<std::int32_t>(set.faces);
    }
    if (!mesh.subdivision) return message;
    Message& rules = message["subdivision"];
    rules["scheme"] = mesh.subdivision->scheme;
    rules["boundary"] = mesh.subdivision->boundary;
    rules["attribute_boundary"] = mesh.subdivision->attribute_boundary;
    rules["propagate_corners"] = mesh.subdivision->propagate_corners;
    rules["creaseIndices"] = packed<std::int32_t>(mesh.subdivision->crease_points);
    rules["creaseLengths"] = packed<std::int32_t>(mesh.subdivision->crease_lengths);
    rules["creaseSharpnesses"] = packed<float>(mesh.subdivision->crease_sharpnesses);
    rules["cornerIndices"] = packed<std::int32_t>(mesh.subdivision->corner_points);
    rules["cornerSharpnesses"] = packed<float>(mesh.subdivision->corner_sharpnesses);
    rules["holeIndices"] = packed<std::int32_t>(mesh.subdivision->holes);
    return message;
}

Message sample_of(const Scene& scene, ObjectId id, double time, double scale, const WriteOptions& options) {
    const Object& object = scene.objects()[id];
    if (object.kind == ObjectKind::mesh) {
        const Mesh mesh = scene.mesh(id, time);
        return is_bare_solid(mesh) ? message_of_solid(mesh) : message_of(mesh);
    }
    if (object.kind == ObjectKind::curves) return message_of(scene.curves(id, time));
    Message message;
    if (object.kind == ObjectKind::points) {
        const Points points = scene.points(id, time);
        message = message_of_points(points);
        message["ids"] = packed<std::uint64_t>(points.ids);
        return message;
    }
    if (object.kind == ObjectKind::camera) {
        message = message_of(scene.camera(id, time), options);
    } else {
        const Affine matrix = scene.local(id, time) * Affine::scaling(scale);
        message = object.change == Change::none ? message_of(matrix) : message_of_moving(matrix);
    }
    message["attributes"] = message_of(scene.attributes_at(id, time));
    return message;
}

}  // namespace welter::usd
