#pragma once

#include <filesystem>

#include "core/hash.h"

/// A seal says that a pack was whole and has not been written to since, so that a run can reuse its chunks unread.
/// It is the pack's time of modification, with nanoseconds taken from the hash of its index. Any write, copy or change
/// of rights breaks it. Where it cannot be set, the pack is read by every run.
namespace welter {

void seal(const std::filesystem::path& pack, const Hash& index);
[[nodiscard]] bool is_sealed(const std::filesystem::path& pack, const Hash& index);
/// For damage that came with no write.
void break_seal(const std::filesystem::path& pack, const Hash& index);

}  // namespace welter
