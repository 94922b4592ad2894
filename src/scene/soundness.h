#pragma once

#include <span>
#include <string_view>

#include "scene/puppet_scene.h"

/// Whether data from outside can be used without reading past the end of a list. Each `fault_in` gives what is wrong,
/// such as "a face is on a point that does not exist", or nothing. None looks at coordinates.
namespace welter {

[[nodiscard]] std::string_view fault_in(const std::vector<Object>& objects);
/// Those of a transform, a camera or an agent.
[[nodiscard]] std::string_view fault_in(const std::vector<Attribute>& attributes);
[[nodiscard]] std::string_view fault_in(const Mesh& mesh);
[[nodiscard]] std::string_view fault_in(const Points& points);
[[nodiscard]] std::string_view fault_in(const Curves& curves);
[[nodiscard]] std::string_view fault_in(const Model& model);
/// With its model.
[[nodiscard]] std::string_view fault_in(const Puppet& puppet);
/// With its parts, but not their puppets.
[[nodiscard]] std::string_view fault_in(const PuppetAgent& agent);
/// Without its parts.
[[nodiscard]] std::string_view fault_in(const PuppetPose& pose, const Puppet& puppet);

/// Whether they are finite and in order.
[[nodiscard]] bool are_times(std::span<const double> times);

}  // namespace welter
