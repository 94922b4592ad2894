#pragma once

#include "cli/commands.h"
#include "cli/console.h"

/// What a command prints on standard output. Each ends in a new line, and holds no other control character.
namespace welter::cli {

/// For a person. Long lists are cut short.
[[nodiscard]] std::string text_report(const Outcome& outcome);

/// One JSON object, with the console's warnings and notes.
[[nodiscard]] std::string json_report(const Outcome& outcome, const Console& console);
[[nodiscard]] std::string json_error(const std::string& message, const Console& console);

[[nodiscard]] inline const char* name_of(ObjectKind kind) {
    return std::array{"transform", "mesh", "points", "camera", "curves"}.at(std::size_t(kind));
}
[[nodiscard]] inline const char* name_of(Scope scope, ObjectKind kind) {
    if (kind == ObjectKind::curves) return std::array{"object", "curve", "point", "segment"}.at(std::size_t(scope));
    return std::array{"object", "face", "point", "corner"}.at(std::size_t(scope));
}

[[nodiscard]] inline const char* name_of(Verdict verdict) {
    return std::array{"same", "restyled", "changed", "added", "removed"}.at(std::size_t(verdict));
}

/// The frame of a time, without the rounding error that would show in 1003.9999999999999.
[[nodiscard]] inline double shown_frame(const FrameRate& rate, double time) {
    return std::round(rate.frame_of(time) * 1e4) / 1e4;
}

}  // namespace welter::cli
