#pragma once

#include "formats/formats.h"
#include "formats/usd/helper.h"

/// Samples as welter-usd takes them.
namespace welter::usd {

[[nodiscard]] Message message_of(const Mesh& mesh);

/// An object at one time. A transform's matrix is followed by `scale`.
[[nodiscard]] Message sample_of(const Scene& scene, ObjectId id, double time, double scale,
                                const WriteOptions& options);

/// A transform that never moves.
[[nodiscard]] Message message_of(const Affine& matrix);

}  // namespace welter::usd
