#include "store/store.h"

#include <algorithm>
#include <charconv>

#include "core/hash.h"

namespace welter {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view default_folder = ".welter";

fs::path resolved(const fs::path& folder) {
    std::error_code error;
    const fs::path whole = fs::absolute(folder.empty() ? "." : folder, error);
    const fs::path path = fs::weakly_canonical(whole, error);
    return ((error ? whole : path) / "").lexically_normal();
}

/// Shots of one name in different folders are told apart by the way from the store to them, which stays the same
/// when a whole project is moved.
std::string shot_key(const fs::path& shot, const fs::path& store) {
    const fs::path shot_folder = resolved(shot.parent_path());
    if (resolved(store) == resolved(shot_folder / default_folder)) return shot.filename();
    const std::string way = shot_folder.lexically_relative(resolved(store));
    return shot.filename().string() + "-" + hash_of(way).text().substr(0, 12);
}

}  // namespace

Store::Store(const fs::path& shot, const fs::path& folder)
    : shot_(shot),
      folder_(folder.empty() ? shot.parent_path() / default_folder : folder),
      take_folder_(folder_ / "takes" / shot_key(shot, folder_)) {}

std::vector<int> Store::takes() const {
    std::vector<int> numbers;
    for (const fs::path& path : files_in(take_folder_, manifest_extension)) {
        const std::string name = path.filename();
        int number = 0;
        std::from_chars(name.data(), name.data() + name.size(), number);
        if (number > 0 && manifest_path(number).filename() == name) numbers.push_back(number);
    }
    std::ranges::sort(numbers);
    return numbers;
}

std::vector<fs::path> Store::drafts() const {
    // Their names begin with the time.
    std::vector<fs::path> paths = files_in(take_folder_, draft_extension);
    std::ranges::reverse(paths);
    return paths;
}

std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension) {
    std::vector<fs::path> paths;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
        if (entry.path().extension() == extension) paths.push_back(entry.path());
    }
    // To take a folder that cannot be read for an empty one would make all that it holds garbage.
    const bool is_absent = missing == std::errc::no_such_file_or_directory || missing == std::errc::not_a_directory ||
                           missing == std::errc::filename_too_long;
    if (missing && !is_absent) throw std::system_error(missing, folder.string() + ": cannot be read");
    std::ranges::sort(paths);
    return paths;
}

fs::path Store::manifest_path(int take) const { return take_folder_ / std::to_string(take).append(manifest_extension); }

}  // namespace welter
