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
    /// Zero for a layer of a draft that is not finished.
    Hash chunk;
    /// The root chunk of a simulated layer's `History`.
    std::optional<Hash> history;
};

enum class MemoForm : std::uint32_t { note, scene, model, bytes };

/// Something that was worked out from a shot's inputs, kept so that a later run need not work it out again.
struct Memo {
    /// Stands for all that it was made from.
    Hash key;
    /// What `chunk` is: nothing, the root of a scene layer, a model, or bytes that name no chunk.
    MemoForm form = MemoForm::note;
    Hash chunk;
    /// Whatever else its maker wants back. It names no chunk.
    Bytes note;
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
    std::vector<Memo> memos;
    /// The takes of the same shot to which it was locked.
    std::vector<int> locked_takes;
};

[[nodiscard]] Bytes manifest_bytes(const Manifest& manifest);

/// Throws InputError if the file is missing, damaged or of a newer version.
[[nodiscard]] Manifest read_manifest(const std::filesystem::path& path);

}  // namespace welter
