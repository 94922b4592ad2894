#pragma once

#include "store/take.h"

namespace welter::view {

/// The finished frames of a crowd whose run has not ended; nothing if it has none. Its draft keeps poses but no
/// models, so an agent looks as it does in the layer of that name in `earlier`, if it has the same build there.
/// Otherwise it shows its collision shapes.
[[nodiscard]] std::optional<PuppetCrowd> draft_crowd(const std::shared_ptr<const History>& history,
                                                     const FrameRate& rate, const std::string& layer,
                                                     const std::optional<Take>& earlier);

}  // namespace welter::view
