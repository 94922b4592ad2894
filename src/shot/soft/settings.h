#pragma once

#include <functional>

#include "shot/values/keys.h"
#include "shot/values/quantities.h"
#include "solvers/soft/settings.h"

/// Layers of strips, flesh and suckers. See docs/soft.md.
namespace welter::passes {

enum class Kind { strip, flesh, suckers };

/// Those that a layer of that kind, or one element of it, may have.
[[nodiscard]] const Keys& element_keys(Kind kind);

/// Turns the table of a box, a sphere or a mesh into its region.
using RegionReader = std::function<Region(const Value&)>;

/// From an element's table, with its layer's beneath it.
[[nodiscard]] soft::Settings read_settings(const Value& table, const RegionReader& region);
/// A number of a table that may be keyed, painted, ramped and confined; nothing if it lacks the key.
[[nodiscard]] std::optional<soft::Amount> read_amount(const Value& table, std::string_view key, const Limits& limits,
                                                      const RegionReader& region);
/// A list of regions, each of which may be painted.
[[nodiscard]] std::vector<soft::Area> read_areas(const Value& list, const RegionReader& region);

/// Stands for the settings in a table, without its sources, its locks, or anything that only acts from some frame on.
[[nodiscard]] std::string lasting_identity(const Value& table);
/// The values of all that may change through the shot.
[[nodiscard]] std::vector<double> values_at(const soft::Settings& settings, double frame);

}  // namespace welter::passes
