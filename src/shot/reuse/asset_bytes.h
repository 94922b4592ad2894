#pragma once

#include "core/bytes.h"
#include "solvers/crowd/detachment.h"

/// All in an asset that bears on motion and events, as takes keep it for their locks. Every release must read it.
namespace welter {

[[nodiscard]] Bytes asset_bytes(const Asset& asset);
/// It has no skin, no meshes to render, and no names for its joints.
[[nodiscard]] Asset get_asset(ByteReader& in);

void put_detachment(ByteWriter& out, const Detachment& detachment);
[[nodiscard]] Detachment get_detachment(ByteReader& in);
[[nodiscard]] bool is_same(const Detachment& a, const Detachment& b);

}  // namespace welter
