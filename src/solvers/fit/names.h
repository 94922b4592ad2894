#pragma once

#include <initializer_list>
#include <string_view>

namespace welter::fit {

/// Whether one of `words`, given in lower case, is a word of a joint's name: "rig:LeftIKFoot.01" has rig, left, ik and
/// foot. Names only break ties that geometry leaves open.
[[nodiscard]] bool has_word(std::string_view name, std::initializer_list<std::string_view> words);

}  // namespace welter::fit
