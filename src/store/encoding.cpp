#include "store/encoding.h"

namespace welter {

// These are stored as they lie in memory, so changing one changes the store's format.
static_assert(sizeof(Vec3f) == 12 && sizeof(Rigidf) == 28 && sizeof(Affine) == 96 && sizeof(Influence) == 8);
static_assert(std::variant_size_v<Attribute::Values> == 5);

/// Set in the count of a list of events since version 3.
constexpr std::uint64_t events_have_parts = std::uint64_t(1) << 63;
/// Set since version 4 in the type of an attribute, and in the count of a mesh's face sets, where more follows them.
constexpr std::uint32_t attribute_has_form = std::uint32_t(1) << 31;
constexpr std::uint64_t mesh_has_more = std::uint64_t(1) << 63;
constexpr std::uint64_t mesh_has_tetrahedra = std::uint64_t(1) << 62;

/// A camera's numbers in their stored order. Before version 4 it ended after the first list.
constexpr std::array first_lens_fields{&Camera::focal_length, &Camera::aperture_width, &Camera::aperture_height,
                                       &Camera::offset_x,     &Camera::offset_y,       &Camera::near_clip,
                                       &Camera::far_clip};
constexpr std::array later_lens_fields{&Camera::squeeze, &Camera::f_stop, &Camera::focus_distance,
                                       &Camera::shutter_open, &Camera::shutter_close};

template <class T>
void Encoder::put_array(const Array<T>& array, int width) {
    if constexpr (std::is_same_v<T, std::string>) {
        put_each(*this, array, [&](const std::string& text) { put_list(text); });
    } else if (array.size() * sizeof(T) <= largest_inline_array) {
        put_list(array);
    } else {
        const auto known = std::ranges::find(earlier_, array.data(), &KnownArray::data);
        const Hash hash =
            known != earlier_.end() ? known->hash : batch_.put(std::as_bytes(std::span(array)), sizeof(T) * width);
        arrays_.push_back({hash, array, array.data()});
        put(std::uint64_t(array.size()));
        put(hash);
    }
}

template <class T>
Array<T> Decoder::get_array() {
    if constexpr (std::is_same_v<T, std::string>) {
        return get_each(*this, [&] { return get_string(); });
    } else {
        const auto count = get<std::uint64_t>();
        const auto values_from = [&](ByteReader& in) {
            const std::span<const std::byte> bytes = in.take(count, sizeof(T));
            std::vector<T> values(count);
            std::ranges::copy(bytes, std::as_writable_bytes(std::span(values)).begin());
            return Array<T>(std::move(values));
        };
        if (count <= largest_inline_array / sizeof(T)) return values_from(*this);
        const auto hash = get<Hash>();
        if (skip_ != nullptr) {
            (*skip_)(hash, true);
            return {};
        }
        const auto known = std::ranges::find(earlier_, hash, &KnownArray::hash);
        Array<T> array;
        if (const auto* same = known != earlier_.end() ? std::any_cast<Array<T>>(&known->array) : nullptr) {
            array = *same;
        } else {
            Decoder chunk(chunks_, hash);
            array = values_from(chunk);
        }
        arrays_.push_back({hash, array, array.data()});
        return array;
    }
}

void Encoder::put_attributes(const std::vector<Attribute>& attributes) {
    put_each(*this, attributes, [&](const Attribute& attribute) {
        put_list(attribute.name);
        put(attribute.scope);
        put(attribute.meaning);
        put(attribute.width);
        const AttributeForm& form = attribute.form;
        put(std::uint32_t(attribute.values.index()) | (form.extent > 0 ? attribute_has_form : 0));
        std::visit([&](const auto& values) { put_array(values, attribute.width); }, attribute.values);
        put_array(attribute.indices);
        if (form.extent == 0) return;
        put(form.type);
        put(form.extent);
        put(form.is_scalar);
        put_list(form.notes);
    });
}

Attribute::Values Decoder::get_values(std::uint32_t type) {
    switch (type) {
        case 0:
            return get_array<float>();
        case 1:
            return get_array<double>();
        case 2:
            return get_array<std::int32_t>();
        case 3:
            return get_array<std::int64_t>();
        default:
            return get_array<std::string>();
    }
}

std::vector<Attribute> Decoder::get_attributes() {
    return get_each(*this, [&] {
        Attribute attribute{get_string(), get<Scope>(), get<Meaning>(), get<int>()};
        const auto type = get<std::uint32_t>();
        attribute.values = get_values(type & ~attribute_has_form);
        attribute.indices = get_array<std::uint32_t>();
        if ((type & attribute_has_form) != 0) {
            attribute.form = {get<NarrowType>(), get<std::uint8_t>(), get<bool>(), get_string()};
        }
        return attribute;
    });
}

void Encoder::put_mesh(const Mesh& mesh) {
    put_array(mesh.positions);
    put_array(mesh.velocities);
    put_array(mesh.face_sizes);
    put_array(mesh.corners);
    put_attributes(mesh.attributes);
    const bool has_more = mesh.subdivision || std::ranges::any_of(mesh.face_sets, &FaceSet::is_exclusive);
    put(std::uint64_t(mesh.face_sets.size()) | (has_more ? mesh_has_more : 0) |
        (mesh.tetrahedra.empty() ? 0 : mesh_has_tetrahedra));
    if (!mesh.tetrahedra.empty()) {
        put_array(mesh.tetrahedra);
        put_array(mesh.inner_points);
    }
    for (const FaceSet& set : mesh.face_sets) {
        put_list(set.name);
        put_array(set.faces);
        if (has_more) put(set.is_exclusive);
    }
    if (has_more) put(mesh.subdivision.has_value());
    if (!mesh.subdivision) return;
    const Subdivision& subdivision = *mesh.subdivision;
    put_list(subdivision.scheme);
    put(std::array{subdivision.boundary, subdivision.attribute_boundary, subdivision.propagate_corners});
    put_array(subdivision.crease_points);
    put_array(subdivision.crease_lengths);
    put_array(subdivision.crease_sharpnesses);
    put_array(subdivision.corner_points);
    put_array(subdivision.corner_sharpnesses);
    put_array(subdivision.holes);
}

Mesh Decoder::get_mesh() {
    const auto whole_numbers = [&] { return get_array<std::int32_t>(); };
    Mesh mesh{get_array<Vec3f>(), get_array<Vec3f>(), whole_numbers(), whole_numbers(), get_attributes()};
    const auto head = get<std::uint64_t>();
    const bool has_more = (head & mesh_has_more) != 0;
    if ((head & mesh_has_tetrahedra) != 0) {
        mesh.tetrahedra = whole_numbers();
        mesh.inner_points = get_array<Vec3f>();
    }
    while (mesh.face_sets.size() < (head & ~mesh_has_more & ~mesh_has_tetrahedra)) {
        mesh.face_sets.push_back({get_string(), whole_numbers(), has_more && get<bool>()});
    }
    if (!has_more || !get<bool>()) return mesh;
    mesh.subdivision =
        Subdivision{get_string(),    get<std::int32_t>(), get<std::int32_t>(), get<std::int32_t>(), whole_numbers(),
                    whole_numbers(), get_array<float>(),  whole_numbers(),     get_array<float>(),  whole_numbers()};
    return mesh;
}

void Encoder::put_points(const Points& points) {
    put_array(points.positions);
    put_array(points.velocities);
    put_array(points.ids);
    put_attributes(points.attributes);
}

Points Decoder::get_points() {
    return {get_array<Vec3f>(), get_array<Vec3f>(), get_array<std::uint64_t>(), get_attributes()};
}

void Encoder::put_curves(const Curves& curves) {
    put_array(curves.positions);
    put_array(curves.velocities);
    put_array(curves.counts);
    put_attributes(curves.attributes);
    put(curves.type);
    put(curves.basis);
    put(curves.is_periodic);
    put_array(curves.orders);
    put_array(curves.knots);
    put_array(curves.weights);
}

Curves Decoder::get_curves() {
    return {get_array<Vec3f>(), get_array<Vec3f>(), get_array<std::int32_t>(), get_attributes(),   get<CurveType>(),
            get<CurveBasis>(),  get<bool>(),        get_array<std::uint8_t>(), get_array<float>(), get_array<float>()};
}

void Encoder::put_camera(const Camera& camera) {
    for (const auto field : first_lens_fields) put(camera.*field);
    for (const auto field : later_lens_fields) put(camera.*field);
    put(camera.overscan);
    put_array(camera.film_operations);
    put_list(camera.film_channels);
}

Camera Decoder::get_camera() {
    Camera camera;
    for (const auto field : first_lens_fields) camera.*field = get<double>();
    if (remaining() == 0) return camera;
    for (const auto field : later_lens_fields) camera.*field = get<double>();
    camera.overscan = get<std::array<double, 4>>();
    camera.film_operations = get_array<std::string>();
    camera.film_channels = get_list<double>();
    return camera;
}

void Encoder::put_events(std::span<const Event> events) {
    put(std::uint64_t(events.size()) | events_have_parts);
    for (const Event& event : events) {
        put(event.time);
        put_list(event.kind);
        put_list(event.element);
        put_list(event.cause);
        put(event.position);
        put(event.strength);
        put_list(event.part);
    }
}

std::vector<Event> Decoder::get_events() {
    const auto head = get<std::uint64_t>();
    std::vector<Event> events;
    while (events.size() < (head & ~events_have_parts)) {
        events.push_back({get<double>(), get_string(), get_string(), get_string(), get<Vec3d>(), get<double>(),
                          (head & events_have_parts) != 0 ? get_string() : ""});
    }
    return events;
}

void Encoder::put_model(const Model& model) {
    put_each(*this, model.skeleton.joints, [&](const Joint& joint) {
        put_list(joint.name);
        put(joint.parent);
        put(joint.rest);
    });
    put_each(*this, model.meshes, [&](const SkinnedMesh& skin) {
        put_list(skin.name);
        put_mesh(skin.mesh);
        put_each(*this, skin.bindings, [&](const SkinnedMesh::Binding& binding) {
            put(binding.joint);
            put(binding.to_joint);
        });
        put(skin.influence_count);
        put_list(skin.influences);
    });
}

Model Decoder::get_model() {
    const auto get_binding = [&] { return SkinnedMesh::Binding{get<int>(), get<Affine>()}; };
    Model model;
    model.skeleton.joints = get_each(*this, [&] { return Joint{get_string(), get<int>(), get<Rigidf>()}; });
    model.meshes = get_each(*this, [&] {
        return SkinnedMesh{get_string(), get_mesh(), get_each(*this, get_binding), get<int>(), get_list<Influence>()};
    });
    return model;
}

void Encoder::put_clip(const Clip& clip) {
    put_list(clip.name);
    put(clip.rate);
    put(std::uint64_t(clip.joint_count));
    put_array(Array(clip.poses), int(clip.joint_count));
}

Clip Decoder::get_clip() { return {get_string(), get<double>(), get<std::uint64_t>(), get_array<Rigidf>().copy()}; }

void Encoder::put_puppet(const Puppet& puppet) {
    put_clip(puppet.detail);
    put_list(puppet.driven_joints);
    put_list(puppet.owners);
    put_list(puppet.stand_ins);
    put_each(*this, puppet.constraints, [&](const std::string& name) { put_list(name); });
}

Puppet Decoder::get_puppet() {
    Puppet puppet{nullptr, get_clip(), get_list<std::int32_t>(), get_list<std::int32_t>()};
    // Before version 3 it ended here.
    if (remaining() == 0) return puppet;
    puppet.stand_ins = get_list<StandIn>();
    puppet.constraints = get_each(*this, [&] { return get_string(); });
    return puppet;
}

}  // namespace welter
