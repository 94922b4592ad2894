#pragma once

#include <gtest/gtest.h>

#include "scene/memory_scene.h"

namespace welter::testing {

/// What is rare in a scene, at 0, 1 and 2 s: curves, a subdivision surface, a camera's every number, attributes with
/// forms, and a transform's and a camera's that change. Kept stores hold it, so it must stay as it is.
class Rarities : public MemoryScene {
public:
    static constexpr ObjectId top = 0, hair = 1, cage = 2, lens = 3;

    Rarities() {
        add_transform(no_object, "top");
        add_curves(top, "hair", {hair_at(0), hair_at(1), hair_at(2)}, times_);
        Mesh mesh{
            .positions = {{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}}, .face_sizes = {4}, .corners = {0, 1, 2, 3}};
        mesh.face_sets = {{"skin", {0}, true}};
        mesh.subdivision = Subdivision{"loop", 1, 2, 1, {0, 1, 2}, {3}, {2.5}, {3}, {10}, {0}};
        add_mesh(top, "cage", {mesh});
        add_camera(top, "lens",
                   {50,
                    40,
                    20,
                    10,
                    -10,
                    1,
                    900,
                    2,
                    {0.1, 0.2, 0.3, 0.4},
                    2.8,
                    7,
                    -0.01,
                    0.01,
                    {"sfit", "tshake"},
                    {1, 2, 3, 4}});
        objects_ = MemoryScene::objects();
        objects_[top].attributes_change = objects_[lens].attributes_change = true;
    }

    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override {
        return id == cage ? Array<double>() : times_;
    }
    [[nodiscard]] std::vector<Attribute> attributes(ObjectId id) const override { return attributes_at(id, 0); }
    [[nodiscard]] std::vector<Attribute> attributes_at(ObjectId id, double time) const override {
        if (!objects_[id].attributes_change) return {};
        const auto step = std::int32_t(bracket(times_, time).before);
        return {{.name = "ramp",
                 .width = 100,
                 .values = Array(std::vector<float>(100, float(step + id))),
                 .form = {.extent = 1, .notes = "arrayExtent=100"}},
                {.name = "userProperties/rig/mood",
                 .values = Array{std::string(step + 1, 'z')},
                 .form = {.extent = 1, .is_scalar = true}},
                {.name = "properties/lit", .values = Array{step % 2}, .form = {NarrowType::boolean, 1, true}}};
    }

private:
    static Curves hair_at(float height) {
        Curves curves{.counts = {3, 100}, .type = CurveType::variable_order, .orders = {3, 4}};
        std::vector<Vec3f> positions(103);
        for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = {float(i), height, float(i % 2)};
        curves.positions = curves.velocities = positions;
        std::vector<float> knots(110);
        for (std::size_t i = 0; i < knots.size(); ++i) knots[i] = float(i);
        curves.knots = knots;
        curves.weights = std::vector<float>(103, 2);
        const auto form = [](NarrowType type, const std::string& scope) {
            return AttributeForm{type, 1, false, "geoScope=" + scope};
        };
        curves.attributes = {
            {"widths", Scope::point, Meaning::plain, 1, Array(std::vector<float>(103, 0.5))},
            {"clump", Scope::face, Meaning::plain, 1, Array<std::int32_t>{-3, 4}, {}, form(NarrowType::i8, "uni")},
            {"wet",
             Scope::corner,
             Meaning::plain,
             1,
             Array(std::vector<float>(100, 0.25)),
             {},
             form(NarrowType::f16, "var")}};
        return curves;
    }

    Array<double> times_{0, 1, 2};
    std::vector<Object> objects_;
};

/// Their types too, where the first has them from a file.
inline void expect_same_attributes(const std::vector<Attribute>& source, const std::vector<Attribute>& copy) {
    EXPECT_EQ(copy.size(), source.size());
    for (const Attribute& attribute : source) {
        const Attribute* found = find_attribute(copy, attribute.name);
        ASSERT_TRUE(found != nullptr && *found == attribute) << attribute.name;
        if (attribute.form.extent == 0) continue;
        const AttributeForm &a = attribute.form, &b = found->form;
        EXPECT_TRUE(a.type == b.type && a.extent == b.extent && a.is_scalar == b.is_scalar) << attribute.name;
    }
}

/// Checks that `copy` samples as Rarities do.
inline void expect_rarities(const Scene& copy) {
    const Rarities source;
    ASSERT_EQ(copy.objects().size(), source.objects().size());
    for (const double time : {0.0, 1.5, 0.25, 2.0}) {
        const Curves hair = copy.curves(Rarities::hair, time);
        EXPECT_TRUE(hair == source.curves(Rarities::hair, time));
        expect_same_attributes(source.curves(Rarities::hair, time).attributes, hair.attributes);
        EXPECT_TRUE(copy.mesh(Rarities::cage, time).subdivision == source.mesh(Rarities::cage, time).subdivision);
        EXPECT_TRUE(copy.mesh(Rarities::cage, time).face_sets == source.mesh(Rarities::cage, time).face_sets);
        EXPECT_TRUE(copy.camera(Rarities::lens, time) == source.camera(Rarities::lens, time));
        for (const ObjectId id : {Rarities::top, Rarities::lens}) {
            EXPECT_EQ(copy.objects()[id].change, Change::none);
            expect_same_attributes(source.attributes_at(id, time), copy.attributes_at(id, time));
        }
    }
}

}  // namespace welter::testing
