#pragma once

#include "view/show_layer.h"

namespace welter::view {

/// A take, the draft of one, or a geometry file, as the page asks for it. Safe on any thread. One from a store keeps
/// `welter gc` waiting for as long as it lives.
class Show {
public:
    Show(const Store& store, Manifest manifest);
    Show(ScenePtr scene, const std::string& name, const FrameRate& rate);

    [[nodiscard]] Json describe(Packet& packet) const;
    /// These throw std::out_of_range for a number that it lacks.
    [[nodiscard]] Json frame(Packet& packet, std::size_t sample) const;
    [[nodiscard]] Json anatomy(Packet& packet, std::size_t layer) const { return layers_.at(layer)->anatomy(packet); }
    /// What the shot said of an agent.
    [[nodiscard]] Json agent(std::size_t layer, std::size_t index) const;
    /// For each layer.
    [[nodiscard]] Json events() const;

    /// With the paths that an export has.
    [[nodiscard]] const Scene& scene() const { return *scene_; }

private:
    std::filesystem::path shot_;
    TakeInfo info_;
    /// Of its samples: at least one. A draft's end with its finished frames.
    std::vector<double> times_;
    std::vector<std::unique_ptr<ShowLayer>> layers_;
    ScenePtr scene_;
    ScenePtr camera_scene_;
    ObjectId camera_ = no_object;
};

}  // namespace welter::view
