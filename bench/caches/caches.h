#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace welter::bench {

/// Bakes the first mesh of each file, which must have `channel` from 0 to 1, and prints tables to standard output:
/// sizes and speeds beside Draco and meshoptimizer, eight caches at once, and in-betweens. With no files it takes the
/// sample liquids, or without those a generated one.
void time_caches(std::vector<std::filesystem::path> files, const std::string& channel);

}  // namespace welter::bench
