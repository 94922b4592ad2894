#include "bake/channel.h"

#include <fmt/format.h>

#include "bake/unbakeable.h"

namespace welter::baking {
namespace {

/// The attribute that `name` means, or null, and the component.
std::pair<const Attribute*, int> chosen_attribute(const std::vector<Attribute>& attributes, std::string_view name) {
    if (const Attribute* whole = find_attribute(attributes, name)) return {whole, 0};
    if (name.size() < 3 || name[name.size() - 2] != '.') return {};
    const std::size_t letter = std::string_view("xyzwrgba0123").find(name.back());
    const Attribute* const vector = find_attribute(attributes, name.substr(0, name.size() - 2));
    if (letter == std::string_view::npos || vector == nullptr || int(letter % 4) >= vector->width) return {};
    return {vector, int(letter % 4)};
}

}  // namespace

std::vector<float> Channel::values(const Mesh& mesh) const {
    const auto [attribute, component] = chosen_attribute(mesh.attributes, name);
    if (attribute == nullptr) return {};
    if (attribute->is_text()) throw Unbakeable(fmt::format("has text in \"{}\"; give --channel a number", name));
    const auto number = [&](std::size_t element) {
        const auto value = float(attribute->number(element, component));
        return std::isfinite(value) ? value : 0;
    };
    std::vector<float> values(mesh.positions.size());
    if (attribute->scope == Scope::object || attribute->scope == Scope::point) {
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = number(attribute->scope == Scope::point ? i : 0);
        return values;
    }
    std::vector<int> counts(values.size());
    for (std::size_t face = 0, corner = 0; face < mesh.face_sizes.size(); ++face) {
        for (std::int32_t i = 0; i < mesh.face_sizes[face]; ++i, ++corner) {
            float& mean = values[mesh.corners[corner]];
            mean += (number(attribute->scope == Scope::face ? face : corner) - mean) /
                    float(++counts[mesh.corners[corner]]);
        }
    }
    return values;
}

std::int32_t Channel::byte(float value) const {
    return std::int32_t(std::lround(255 * std::clamp((value - range[0]) / (range[1] - range[0]), 0.0, 1.0)));
}

}  // namespace welter::baking
