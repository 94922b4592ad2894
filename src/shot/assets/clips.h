#pragma once

#include "core/keyed.h"
#include "core/reporter.h"
#include "shot/values/keys.h"
#include "solvers/crowd/motion.h"

namespace welter {

/// An agent's `clip`, with the asset's table for it folded in.
struct ClipChoice {
    /// For `unit`, `up`, `range`, `speed`, `loop` and `joint_map`.
    Value table;
    /// Absent for a clip of the asset's model.
    std::optional<Value> file;
    /// Of the clip in the file or the model; by default the one called `alias` if there is one, and else the first.
    std::optional<Value> name;
    std::string alias;
};

/// Throws InputError if a clip's table has an unknown key or a bad value. Reads no file.
void check_clip_table(const Value& table);

/// What one clip of an agent means on an asset with the table `clips`: text is first the name of one of those, then
/// that of a clip of the model, and then a file.
[[nodiscard]] ClipChoice resolve_clip(const Value& value, const Value& clips, const Model& model);

/// The clip of `model` that `name` names, or the first if that is null. Throws InputError at `where` if it has none.
[[nodiscard]] const Clip& choose_clip(const Model& model, const Value* name, const Value& where);
[[nodiscard]] const Clip& choose_clip(const Model& model, const ClipChoice& choice);

/// A table's `range` and `loop`. Warns if the range goes past the end of the clip.
[[nodiscard]] MotionSettings read_motion_settings(const Value& table, const Clip& clip, Reporter& reporter);

}  // namespace welter
