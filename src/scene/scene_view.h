#pragma once

#include "scene/scene.h"

namespace welter {

/// A scene that answers as its source does. A view overrides what it changes.
class SceneView : public Scene {
public:
    explicit SceneView(ScenePtr source) : source_(std::move(source)) {}

    [[nodiscard]] const std::vector<Object>& objects() const override { return source_->objects(); }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override {
        return source_->sample_times(source_id(id));
    }
    [[nodiscard]] Affine local(ObjectId id, double time) const override {
        return source_->local(source_id(id), source_time(time));
    }
    [[nodiscard]] bool visible(ObjectId id, double time) const override {
        return source_->visible(source_id(id), source_time(time));
    }
    [[nodiscard]] Mesh mesh(ObjectId id, double time) const override {
        return is(id, ObjectKind::mesh) ? source_->mesh(source_id(id), source_time(time)) : Mesh{};
    }
    [[nodiscard]] Points points(ObjectId id, double time) const override {
        return is(id, ObjectKind::points) ? source_->points(source_id(id), source_time(time)) : Points{};
    }
    [[nodiscard]] Curves curves(ObjectId id, double time) const override {
        return is(id, ObjectKind::curves) ? source_->curves(source_id(id), source_time(time)) : Curves{};
    }
    [[nodiscard]] Camera camera(ObjectId id, double time) const override {
        return is(id, ObjectKind::camera) ? source_->camera(source_id(id), source_time(time)) : Camera{};
    }
    [[nodiscard]] Skinning skinning(ObjectId id, double time) const override {
        return is(id, ObjectKind::mesh) ? source_->skinning(source_id(id), source_time(time)) : Skinning{};
    }
    [[nodiscard]] std::vector<Attribute> attributes(ObjectId id) const override {
        return stands_in(id) ? std::vector<Attribute>() : source_->attributes(source_id(id));
    }
    [[nodiscard]] std::vector<Attribute> attributes_at(ObjectId id, double time) const override {
        return objects()[id].attributes_change ? source_->attributes_at(source_id(id), source_time(time))
                                               : attributes(id);
    }
    [[nodiscard]] std::vector<Event> events() const override { return source_->events(); }

protected:
    [[nodiscard]] virtual ObjectId source_id(ObjectId id) const { return id; }
    [[nodiscard]] virtual double source_time(double time) const { return time; }
    [[nodiscard]] bool is(ObjectId id, ObjectKind kind) const { return objects()[id].kind == kind; }
    /// For a view that changes no times and no visibility to pass on.
    [[nodiscard]] Authored source_authored(ObjectId id, double time) const {
        const Authored authored = source_->authored(source_id(id), time);
        return stands_in(id) ? Authored{.visibility = authored.visibility} : authored;
    }

private:
    /// Whether it is a plain transform in the place of something else.
    [[nodiscard]] bool stands_in(ObjectId id) const { return !is(id, source_->objects()[source_id(id)].kind); }

    ScenePtr source_;
};

}  // namespace welter
