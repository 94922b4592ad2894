#pragma once

#include <filesystem>

namespace welter::bench {

/// Times whole commands of `program`: full runs beside runs after a note. Prints tables to standard output.
void time_notes(const std::filesystem::path& program, int agents);

}  // namespace welter::bench
