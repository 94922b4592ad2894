#include "scene/memory_scene.h"

namespace welter {

std::string SiblingNames::claim(ObjectId parent, std::string wanted) {
    std::ranges::replace(wanted, '/', '_');
    return claim_as_spelt(parent, wanted.empty() ? "object" : wanted);
}

std::string SiblingNames::claim_as_spelt(ObjectId parent, const std::string& wanted) {
    const auto numbered = [&](std::size_t n) { return n == 1 ? wanted : wanted + "_" + std::to_string(n); };
    // Numbers are handed out in order, so the first free one is found by doubling and halving.
    std::size_t used = 0, free = 1;
    for (; taken_.contains({parent, numbered(free)}); free *= 2) used = free;
    while (free - used > 1) {
        const std::size_t middle = (used + free) / 2;
        (taken_.contains({parent, numbered(middle)}) ? used : free) = middle;
    }
    return taken_.emplace(parent, numbered(free)).first->second;
}

ObjectId MemoryScene::add(Object object, Data data) {
    object.name = names_.claim(object.parent, object.name);
    if (object.change == Change::none) data.times = {};
    objects_.push_back(std::move(object));
    data_.push_back(std::move(data));
    return ObjectId(objects_.size()) - 1;
}

ObjectId MemoryScene::add_transform(ObjectId parent, const std::string& name, std::vector<Affine> samples,
                                    Array<double> times) {
    const bool still = std::ranges::all_of(samples, [&](const Affine& sample) { return sample == samples.front(); });
    return add({name, parent, ObjectKind::transform, still ? Change::none : Change::values},
               {.times = std::move(times), .transforms = std::move(samples)});
}

ObjectId MemoryScene::add_mesh(ObjectId parent, const std::string& name, std::vector<Mesh> samples,
                               Array<double> times) {
    const bool same_topology = std::ranges::all_of(samples, [&first = samples.front()](const Mesh& sample) {
        return sample.positions.size() == first.positions.size() && sample.corners == first.corners &&
               sample.face_sizes == first.face_sizes;
    });
    const Change change = samples.size() == 1 ? Change::none : same_topology ? Change::values : Change::topology;
    return add({name, parent, ObjectKind::mesh, change}, {.times = std::move(times), .meshes = std::move(samples)});
}

ObjectId MemoryScene::add_points(ObjectId parent, const std::string& name, std::vector<Points> samples,
                                 Array<double> times) {
    const Change change = samples.size() == 1 ? Change::none : Change::topology;
    return add({name, parent, ObjectKind::points, change}, {.times = std::move(times), .points = std::move(samples)});
}

ObjectId MemoryScene::add_curves(ObjectId parent, const std::string& name, std::vector<Curves> samples,
                                 Array<double> times) {
    const bool same_topology =
        std::ranges::all_of(samples, [&](const Curves& sample) { return sample.counts == samples.front().counts; });
    const Change change = samples.size() == 1 ? Change::none : same_topology ? Change::values : Change::topology;
    return add({name, parent, ObjectKind::curves, change}, {.times = std::move(times), .curves = std::move(samples)});
}

ObjectId MemoryScene::add_camera(ObjectId parent, const std::string& name, const Camera& camera) {
    return add({name, parent, ObjectKind::camera}, {.camera = camera});
}

Affine MemoryScene::local(ObjectId id, double time) const {
    const Data& data = data_[id];
    if (data.transforms.empty()) return {};
    const Bracket at = bracket(data.times, time);
    return interpolate(data.transforms[at.before], data.transforms[at.after], at.weight);
}

Mesh MemoryScene::mesh(ObjectId id, double time) const {
    const Data& data = data_[id];
    if (data.meshes.empty()) return {};
    const Bracket at = bracket(data.times, time);
    if (objects_[id].change == Change::topology) return data.meshes[at.before];
    return interpolate(data.meshes[at.before], data.meshes[at.after], at.weight);
}

Points MemoryScene::points(ObjectId id, double time) const {
    const Data& data = data_[id];
    return data.points.empty() ? Points{} : data.points[bracket(data.times, time).before];
}

Curves MemoryScene::curves(ObjectId id, double time) const {
    const Data& data = data_[id];
    if (data.curves.empty()) return {};
    const Bracket at = bracket(data.times, time);
    if (objects_[id].change == Change::topology) return data.curves[at.before];
    return interpolate(data.curves[at.before], data.curves[at.after], at.weight);
}

}  // namespace welter
