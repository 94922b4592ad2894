#pragma once

#include "shot/values/value.h"
#include "solvers/liquid/settings.h"

/// How fine a liquid's grid is, and whether it fits in memory. A `cell_size` of 0 in the settings asks for a default.
namespace welter::liquid_layer {

/// What this process may use holds about so many, with their grid and surface.
[[nodiscard]] std::size_t most_particles();

/// Throws InputError at the table's `cell_size` if the liquid that it will have by a frame cannot fit.
void check_size(const Value& table, const liquid::Settings& settings, int last_frame);

[[nodiscard]] liquid::Frame frame_for_sources(const Value& table, liquid::Settings settings);
/// By default a cell is twice the particles' spacing, in the fullest of a few of the frames.
[[nodiscard]] liquid::Frame frame_for_particles(const Scene& particles, const FrameRange& frames,
                                                liquid::Settings settings);

}  // namespace welter::liquid_layer
