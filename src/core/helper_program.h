#pragma once

#include <filesystem>
#include <string>

namespace welter {

/// The file that holds this code: the program, or the Python module.
[[nodiscard]] std::filesystem::path own_file();

/// Where a program of ours is, such as "welter-usd": in the variable of that name (WELTER_USD), beside `own_file`, in
/// `bin` there, or on the PATH. Throws std::runtime_error, saying that it is needed to do `job`, if it is nowhere.
[[nodiscard]] std::filesystem::path find_helper(const std::string& name, const std::string& job);

}  // namespace welter
