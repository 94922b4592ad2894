#include "solvers/soft/element.h"

#include "solvers/soft/binding.h"

namespace welter::soft {
namespace {

Attribute turned_normals(const Attribute& normals, const Mesh& mesh, const std::vector<Mat3d>& turns) {
    std::vector<float> values;
    values.reserve(3 * normals.element_count());
    for (std::size_t i = 0; i < normals.element_count(); ++i) {
        const Mat3d& turn = turns[normals.scope == Scope::point ? i : std::size_t(mesh.corners[i])];
        const Vec3f normal(normalized(turn * Vec3d(normals.number(i, 0), normals.number(i, 1), normals.number(i, 2))));
        values.insert(values.end(), {normal.x, normal.y, normal.z});
    }
    return {normals.name, normals.scope, Meaning::normal, 3, Array<float>(std::move(values))};
}

}  // namespace

ElementScene::ElementScene(const std::string& name, const Affine& space, std::span<const Pose> poses)
    : from_world_(inverse(space)), poses_(poses) {
    add_transform(no_object, name, {space});
    std::vector<double> times;
    times.reserve(poses.size());
    for (const Pose& pose : poses) times.push_back(pose.time);
    times_ = std::move(times);
}

ObjectId ElementScene::add_posed(const std::string& name, const std::function<Mesh(const Pose&)>& make) {
    std::vector<Mesh> samples;
    samples.reserve(poses_.size());
    for (const Pose& pose : poses_) samples.push_back(make(pose));
    return add_mesh(top, name, std::move(samples), times_);
}

Array<Vec3f> ElementScene::local_points(const Vectors& points) const {
    std::vector<Vec3f> all(points.size());
    std::ranges::transform(points, all.begin(), [&](const Vec3d& point) { return Vec3f(from_world_ * point); });
    return all;
}

Array<Vec3f> ElementScene::local_vectors(const Vectors& vectors) const {
    std::vector<Vec3f> all(vectors.size());
    std::ranges::transform(vectors, all.begin(),
                           [&](const Vec3d& vector) { return Vec3f(from_world_.linear * vector); });
    return all;
}

Mesh ElementScene::deformed(Mesh mesh, const Pose& pose) const {
    std::erase_if(mesh.attributes, [](const Attribute& each) {
        return each.name == "N" &&
               (each.width != 3 || each.is_text() || (each.scope != Scope::point && each.scope != Scope::corner));
    });
    const Array<Vec3f> positions = local_points(pose.points);
    for (Attribute& attribute : mesh.attributes) {
        if (attribute.name != "N") continue;
        const auto exact = [](const Array<Vec3f>& points) { return Vectors(points.begin(), points.end()); };
        attribute =
            turned_normals(attribute, mesh, point_turns(exact(mesh.positions), exact(positions), triangles_of(mesh)));
    }
    mesh.positions = positions;
    mesh.velocities = local_vectors(pose.velocities);
    return mesh;
}

void ElementScene::mark_rest(Mesh& mesh, const Vectors& rest) const {
    std::vector<float> values;
    for (const Vec3f& point : local_points(rest)) values.insert(values.end(), {point.x, point.y, point.z});
    std::erase_if(mesh.attributes, [](const Attribute& each) { return each.name == rest_attribute; });
    mesh.attributes.push_back({rest_attribute, Scope::point, Meaning::point, 3, Array<float>(std::move(values))});
}

decltype(Element::scene) deforming_scene(const std::string& name, const Shape& shape, double first_time,
                                         const Vectors& rest) {
    return [=](std::span<const Pose> poses) {
        auto scene = std::make_shared<ElementScene>(name, shape.scene->world(shape.id, first_time), poses);
        scene->add_posed(shape.object().name, [&](const Pose& pose) {
            Mesh posed = scene->deformed(shape.scene->mesh(shape.id, pose.time), pose);
            scene->mark_rest(posed, rest);
            return posed;
        });
        return scene;
    };
}

void gather_attributes(const Mesh& from, std::span<const std::uint32_t> points, std::span<const std::uint32_t> faces,
                       std::span<const std::uint32_t> corners, Mesh& to) {
    for (Attribute attribute : from.attributes) {
        if (attribute.scope != Scope::object) {
            const std::span<const std::uint32_t> wanted = attribute.scope == Scope::point  ? points
                                                          : attribute.scope == Scope::face ? faces
                                                                                           : corners;
            std::vector<std::uint32_t> indices(wanted.begin(), wanted.end());
            for (std::uint32_t& index : indices) index = attribute.indices.empty() ? index : attribute.indices[index];
            attribute.indices = std::move(indices);
        }
        to.attributes.push_back(std::move(attribute));
    }
    for (const FaceSet& set : from.face_sets) {
        std::vector<bool> is_in(from.face_sizes.size());
        for (const std::int32_t face : set.faces) is_in[face] = true;
        std::vector<std::int32_t> members;
        for (std::size_t i = 0; i < faces.size(); ++i) {
            if (is_in[faces[i]]) members.push_back(std::int32_t(i));
        }
        to.face_sets.push_back({set.name, std::move(members), set.is_exclusive});
    }
}

}  // namespace welter::soft
