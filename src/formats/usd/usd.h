#pragma once

#include "formats/formats.h"

/// USD, by way of the program welter-usd. All of these throw std::runtime_error if that is missing or fails.
namespace welter {

/// Whether the path's extension is one of USD's.
[[nodiscard]] bool is_usd(const std::filesystem::path& path);

[[nodiscard]] ScenePtr read_usd_scene(const std::filesystem::path& path, const ReadOptions& options,
                                      Reporter& reporter);
[[nodiscard]] Model read_usd_model(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter);

/// Every other layer of the stage. Which they are depends on their content as well as on the file's.
[[nodiscard]] std::vector<std::filesystem::path> usd_side_files(const std::filesystem::path& path);

/// The frames a second that the root layer states, or 0.
[[nodiscard]] double usd_fps(const std::filesystem::path& path);

/// Takes a scene that is in the file's space already.
void write_usd(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options, Reporter& reporter);

}  // namespace welter
