#pragma once

#include <set>

#include "core/time.h"
#include "scene/scene.h"

namespace welter {

/// Hands out names that differ from their siblings'.
class SiblingNames {
public:
    /// `wanted` with "_" for "/", "object" if it is empty, and a number after it if it is taken.
    [[nodiscard]] std::string claim(ObjectId parent, std::string wanted);
    /// Only adds the number.
    [[nodiscard]] std::string claim_as_spelt(ObjectId parent, const std::string& wanted);

private:
    std::set<std::pair<ObjectId, std::string>> taken_;
};

/// A scene that holds all its samples. Each `add` takes one sample and no times, or as many of each.
class MemoryScene : public Scene {
public:
    ObjectId add_transform(ObjectId parent, const std::string& name, std::vector<Affine> samples = {Affine{}},
                           Array<double> times = {});
    ObjectId add_mesh(ObjectId parent, const std::string& name, std::vector<Mesh> samples, Array<double> times = {});
    ObjectId add_points(ObjectId parent, const std::string& name, std::vector<Points> samples,
                        Array<double> times = {});
    ObjectId add_curves(ObjectId parent, const std::string& name, std::vector<Curves> samples,
                        Array<double> times = {});
    ObjectId add_camera(ObjectId parent, const std::string& name, const Camera& camera);

    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override { return data_[id].times; }
    [[nodiscard]] Affine local(ObjectId id, double time) const override;
    [[nodiscard]] Mesh mesh(ObjectId id, double time) const override;
    [[nodiscard]] Points points(ObjectId id, double time) const override;
    [[nodiscard]] Curves curves(ObjectId id, double time) const override;
    [[nodiscard]] Camera camera(ObjectId id, double /*time*/) const override { return data_[id].camera; }

private:
    struct Data {
        Array<double> times;
        std::vector<Affine> transforms;
        std::vector<Mesh> meshes;
        std::vector<Points> points;
        std::vector<Curves> curves;
        Camera camera;
    };
    ObjectId add(Object object, Data data);

    std::vector<Object> objects_;
    std::vector<Data> data_;
    SiblingNames names_;
};

}  // namespace welter
