#include "formats/fingerprint.h"

#include "core/bytes.h"

namespace welter {
namespace {

template <class T>
void put(ByteWriter& bytes, const Array<T>& values) {
    if constexpr (std::is_same_v<T, std::string>) {
        for (const std::string& text : values) bytes.put_list(text);
    } else {
        bytes.put(hash_of(std::as_bytes(std::span(values.data(), values.size()))));
    }
}

void put(ByteWriter& bytes, const std::vector<Attribute>& attributes) {
    for (const Attribute& attribute : attributes) {
        bytes.put_list(attribute.name);
        std::visit([&](const auto& all) { put(bytes, all); }, attribute.values);
        put(bytes, attribute.indices);
    }
}

template <class Shape>
void put_shape(ByteWriter& topology, ByteWriter& values, const Shape& shape) {
    topology.put(shape.positions.size());
    put(values, shape.positions);
    put(values, shape.velocities);
    put(values, shape.attributes);
}

void put(ByteWriter& bytes, const Subdivision& rules) {
    bytes.put_list(rules.scheme);
    bytes.put(std::array{rules.boundary, rules.attribute_boundary, rules.propagate_corners});
    for (const auto& list : {rules.crease_points, rules.crease_lengths, rules.corner_points, rules.holes}) {
        put(bytes, list);
    }
    for (const auto& list : {rules.crease_sharpnesses, rules.corner_sharpnesses}) put(bytes, list);
}

void put_curves(ByteWriter& topology, ByteWriter& values, const Curves& curves) {
    put_shape(topology, values, curves);
    put(topology, curves.counts);
    put(topology, curves.orders);
    topology.put(std::array{int(curves.type), int(curves.basis), int(curves.is_periodic)});
    put(values, curves.knots);
    put(values, curves.weights);
}

void put(ByteWriter& bytes, const Camera& camera) {
    bytes.put(std::array{camera.focal_length, camera.aperture_width, camera.aperture_height, camera.offset_x,
                         camera.offset_y, camera.near_clip, camera.far_clip, camera.squeeze, camera.f_stop,
                         camera.focus_distance, camera.shutter_open, camera.shutter_close});
    bytes.put(camera.overscan);
    put(bytes, camera.film_operations);
    put(bytes, camera.film_channels);
}

}  // namespace

Fingerprint fingerprint_of(const Scene& scene, ObjectId id, double time) {
    const Mesh mesh = scene.mesh(id, time);
    const Points points = scene.points(id, time);
    ByteWriter topology, values, attributes;
    put_shape(topology, values, mesh);
    put_shape(topology, values, points);
    put(topology, mesh.face_sizes);
    put(topology, mesh.corners);
    put(topology, points.ids);
    if (!mesh.tetrahedra.empty()) {
        put(topology, mesh.tetrahedra);
        put(values, mesh.inner_points);
    }
    for (const FaceSet& set : mesh.face_sets) put(values, set.faces);
    if (mesh.subdivision) put(values, *mesh.subdivision);
    put_curves(topology, values, scene.curves(id, time));
    values.put(scene.local(id, time));
    put(values, scene.camera(id, time));
    put(attributes, scene.attributes_at(id, time));
    return {hash_of(topology.bytes()), hash_of(values.bytes()), hash_of(attributes.bytes()),
            scene.visible(id, time),   mesh.positions.size(),   mesh.face_sizes.size()};
}

}  // namespace welter
