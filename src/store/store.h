#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace welter {

/// Where the takes of one shot lie. Making one touches no file. Any number of programs may use a store at once.
class Store {
public:
    /// `folder` may be shared between shots; if empty it is `.welter` beside the shot. The shot file need not exist.
    explicit Store(const std::filesystem::path& shot, const std::filesystem::path& folder = {});

    [[nodiscard]] const std::filesystem::path& shot() const { return shot_; }
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    /// The numbers of the shot's takes, increasing.
    [[nodiscard]] std::vector<int> takes() const;

    [[nodiscard]] std::filesystem::path pack_folder() const { return folder_ / "packs"; }
    /// Holds its manifests, drafts and marks, and lies beside those of the store's other shots.
    [[nodiscard]] const std::filesystem::path& take_folder() const { return take_folder_; }
    [[nodiscard]] std::filesystem::path manifest_path(int take) const;
    /// The manifests of its runs that have not ended, newest first.
    [[nodiscard]] std::vector<std::filesystem::path> drafts() const;

private:
    std::filesystem::path shot_;
    std::filesystem::path folder_;
    std::filesystem::path take_folder_;
};

inline constexpr std::string_view manifest_extension = ".take";
inline constexpr std::string_view draft_extension = ".draft";

/// The files of a folder that have an extension, in order of name. None if there is no such folder.
[[nodiscard]] std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                                          std::string_view extension);

}  // namespace welter
