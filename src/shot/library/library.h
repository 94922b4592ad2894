#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace welter {

/// For each file that an asset file names, as it is written there, where its copy is.
using Copies = std::map<std::string, std::filesystem::path>;

/// One version of an asset, with all its files.
struct Release {
    /// The newest layout of a release.
    static constexpr int format = 1;

    std::string name;
    int version = 0;
    /// UTC, such as "2026-03-01T09:30:00Z".
    std::string date;
    std::string comment;
    /// The asset's own file.
    std::filesystem::path file;
    /// For that, and the file of each part.
    std::map<std::filesystem::path, Copies> copies;
    /// Each file, and the hash of its content in hexadecimal.
    std::map<std::filesystem::path, std::string> hashes;
    /// Of them all.
    std::uintmax_t bytes = 0;
};

/// Whether text has the form NAME@VERSION, and so names no file.
[[nodiscard]] bool names_release(std::string_view text);

/// A folder of released assets. Making one touches no file. Any number of programs may use it at once.
/// Its functions throw InputError for what is missing, damaged or of a newer format.
class Library {
public:
    /// If `folder` is empty: `WELTER_LIBRARY`, or else `welter/library` among the user's data.
    explicit Library(std::filesystem::path folder = {});

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    /// In order.
    [[nodiscard]] std::vector<std::string> names() const;
    /// Increasing; none for a name that it lacks.
    [[nodiscard]] std::vector<int> versions(const std::string& name) const;
    /// Without looking at its files.
    [[nodiscard]] Release describe(const std::string& name, int version) const;
    /// "chariot@3" or "chariot@latest", with every file checked against its hash.
    [[nodiscard]] Release open(const std::string& reference) const;

    /// Publishes the next version of `name`, whole or not at all. `fill` is given a new folder, puts the files there
    /// and describes them, but for their hashes.
    [[nodiscard]] Release publish(const std::string& name,
                                  const std::function<Release(const std::filesystem::path&)>& fill) const;

private:
    std::filesystem::path folder_;
};

}  // namespace welter
