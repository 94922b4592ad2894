#pragma once

#include <filesystem>
#include <optional>

#include "core/bytes.h"
#include "core/hash.h"
#include "store/take_info.h"

namespace welter {

enum class LayerForm : std::uint32_t { scene, puppets };

/// Where a layer's content begins.
struct LayerRoot {
    LayerForm form = LayerForm::scene;
    Hash chunk;
};

/// The file of one take: what it says of itself, and the chunks from which all its others are reached.
struct Manifest {
    /// Without the shot's text, which is a chunk.
    TakeInfo info;
    Hash shot_text;
    std::vector<LayerInfo> layers;
    /// One for each layer.
    std::vector<LayerRoot> roots;
    /// A layer of the form `scene`.
    std::optional<Hash> camera;
};

[[nodiscard]] Bytes manifest_bytes(const Manifest& manifest);

/// Throws InputError if the file is missing, damaged or of a newer version.
[[nodiscard]] Manifest read_manifest(const std::filesystem::path& path);

}  // namespace welter
