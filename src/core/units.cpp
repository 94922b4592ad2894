#include "core/units.h"

#include <utility>

#include "core/text.h"

namespace welter {

std::optional<double> parse_unit(std::string_view text) {
    static constexpr std::pair<std::string_view, double> units[] = {
        {"mm", 0.001},        {"millimetre", 0.001}, {"millimeter", 0.001}, {"cm", 0.01},        {"centimetre", 0.01},
        {"centimeter", 0.01}, {"dm", 0.1},           {"decimetre", 0.1},    {"decimeter", 0.1},  {"m", 1},
        {"metre", 1},         {"meter", 1},          {"km", 1000},          {"kilometre", 1000}, {"kilometer", 1000},
        {"in", 0.0254},       {"inch", 0.0254},      {"inches", 0.0254},    {"ft", 0.3048},      {"foot", 0.3048},
        {"feet", 0.3048},     {"yd", 0.9144},        {"yard", 0.9144}};
    const std::string word = lower_case(trimmed(text));
    for (const auto& [name, metres] : units) {
        if (word == name || (name.size() > 2 && word == std::string(name) + "s")) return metres;
    }
    const std::optional<double> number = parse_number(word);
    return number && *number > 0 ? number : std::nullopt;
}

std::optional<UpAxis> parse_up_axis(std::string_view text) {
    const std::string word = lower_case(trimmed(text));
    if (word == "y") return UpAxis::y;
    if (word == "z") return UpAxis::z;
    return std::nullopt;
}

Affine from_file_space(double metres_per_unit, UpAxis up) {
    const Mat3d turn = up == UpAxis::z ? Mat3d{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}} : Mat3d{};
    return {turn * metres_per_unit, {}};
}

}  // namespace welter
