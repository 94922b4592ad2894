#pragma once

#include "scene/puppet.h"
#include "scene/scene.h"

namespace welter {

/// What does not change in an agent.
struct PuppetAgent {
    /// Unlike any other's in the crowd.
    std::string name;
    std::shared_ptr<const Puppet> puppet;
    /// Times the size of the model. > 0.
    double scale = 1;
    /// Of scope `object`; passed through to exports.
    std::vector<Attribute> attributes;
    /// All its parts at any depth, each after the one that it is in. They are named by their paths, such as
    /// "horse/rider", have their whole scale, and have no parts of their own.
    std::vector<PuppetAgent> parts;

    /// Itself for 0, and else that part, counting from 1.
    [[nodiscard]] const PuppetAgent& part(std::size_t index) const { return index == 0 ? *this : parts[index - 1]; }
    /// With those of its parts.
    [[nodiscard]] std::size_t body_count() const;
    /// Its own, and then the paths of its parts': the order in which loads are listed.
    [[nodiscard]] std::vector<std::string> constraint_names() const;
};

/// The poses of a crowd, which may be asked for in any order and from any thread.
class PoseSource {
public:
    virtual ~PoseSource() = default;
    [[nodiscard]] virtual PuppetPose pose(std::size_t agent, std::size_t sample) const = 0;
};

struct PuppetCrowd {
    std::vector<PuppetAgent> agents;
    /// Of each sample: at least one, increasing. Seconds.
    Array<double> times;
    std::shared_ptr<const PoseSource> poses;
    /// In order of time.
    std::vector<Event> events;
};

/// A crowd as a scene. Each agent is a transform that stays where the agent began and carries its attributes, over
/// one deforming mesh for each of its model's, and a transform that is the same for each part. Meshes have velocities,
/// from neighbouring samples, and no normals.
[[nodiscard]] ScenePtr puppet_scene(PuppetCrowd crowd);

}  // namespace welter
