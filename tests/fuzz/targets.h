#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "scene/model.h"
#include "scene/scene.h"

namespace welter::fuzz {

struct Target {
    std::string name;
    /// Files and folders of the project, with spaces between, whose quoted words make its dictionary.
    std::string sources;
    /// Reads an input, and uses what it read. It may throw InputError and nothing else.
    std::function<void(std::string_view)> run;
    /// Sound inputs to start from, beside any in seeds/<name>/.
    std::function<std::vector<std::string>()> seeds = [] { return std::vector<std::string>(); };
};

[[nodiscard]] std::vector<Target> geometry_targets();
[[nodiscard]] std::vector<Target> cache_targets();
[[nodiscard]] std::vector<Target> setting_targets();
[[nodiscard]] std::vector<Target> store_targets();
[[nodiscard]] std::vector<Target> checkpoint_targets();
[[nodiscard]] std::vector<Target> message_targets();

[[nodiscard]] inline std::span<const std::byte> bytes_in(std::string_view text) {
    return std::as_bytes(std::span(text));
}
[[nodiscard]] inline std::string text_in(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// A file or folder among this process's own.
[[nodiscard]] std::filesystem::path scratch(const std::string& name);
/// Writes such a file, without waiting for the disk.
std::filesystem::path put_file(const std::filesystem::path& path, std::string_view content);

/// Ends the program with a finding unless `promise` is kept.
void expect(bool is_kept, std::string_view promise);

/// The store hands back whatever coordinates it was given, but readers of users' files promise finite ones.
enum class Numbers { any, finite };

/// These sample as commands and solvers do, and expect what the types promise.
void use(const Scene& scene, Numbers numbers = Numbers::finite);
void use(const Model& model, Numbers numbers = Numbers::finite);

}  // namespace welter::fuzz
