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

template <class Shape>
void put_shape(ByteWriter& topology, ByteWriter& values, const Shape& shape) {
    topology.put(shape.positions.size());
    put(values, shape.positions);
    put(values, shape.velocities);
    for (const Attribute& attribute : shape.attributes) {
        values.put_list(attribute.name);
        std::visit([&](const auto& all) { put(values, all); }, attribute.values);
        put(values, attribute.indices);
    }
}

}  // namespace

Fingerprint fingerprint_of(const Scene& scene, ObjectId id, double time) {
    const Mesh mesh = scene.mesh(id, time);
    const Points points = scene.points(id, time);
    ByteWriter topology, values;
    put_shape(topology, values, mesh);
    put_shape(topology, values, points);
    put(topology, mesh.face_sizes);
    put(topology, mesh.corners);
    put(topology, points.ids);
    for (const FaceSet& set : mesh.face_sets) put(values, set.faces);
    values.put(scene.local(id, time));
    values.put(scene.camera(id, time));
    return {hash_of(topology.bytes()), hash_of(values.bytes()), scene.visible(id, time), mesh.positions.size(),
            mesh.face_sizes.size()};
}

}  // namespace welter
