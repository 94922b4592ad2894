#include "shot/library/library.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <nlohmann/json.hpp>
#include <random>

#include "core/error.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/text.h"
#include "core/time.h"
#include "formats/json_numbers.h"

namespace welter {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr const char* description_file = "release.json";

std::optional<int> version_in(std::string_view text) {
    int version = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), version);
    return error == std::errc{} && end == text.end() && version > 0 && text.front() != '0' ? std::optional(version)
                                                                                           : std::nullopt;
}

bool is_plain_name(std::string_view name) {
    const auto is_plain = [](unsigned char c) {
        return c >= 0x80 || std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.' || c == ' ';
    };
    return !name.empty() && name.size() <= 100 && name.front() != '.' && name == trimmed(name) &&
           std::ranges::all_of(name, is_plain);
}

std::vector<std::string> folders_in(const fs::path& folder) {
    std::vector<std::string> names;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (entry.is_directory(ignored)) names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
}

std::string hash_text(const fs::path& file) { return hash_of(read_file(file)).text(); }

/// Has a file or a folder written out, so that a release that has its number survives a loss of power.
void write_out(const fs::path& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
    if (descriptor >= 0) close(descriptor);
    if (error != 0 && error != EINVAL)
        throw std::system_error(error, std::generic_category(), path.string() + " could not be written");
}

void seal(const Release& release, const fs::path& folder) {
    const auto inside = [&](const fs::path& path) { return path.lexically_relative(folder).string(); };
    Json json{{"format", Release::format},
              {"date", date_now()},
              {"comment", release.comment},
              {"asset", inside(release.file)},
              {"copies", Json::object()}};
    for (const auto& [file, copies] : release.copies) {
        for (const auto& [text, copy] : copies) json["copies"][inside(file)][text] = inside(copy);
    }
    std::map<std::string, Json> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) files[inside(entry)] = {{"bytes", entry.file_size()}, {"hash", hash_text(entry)}};
    }
    json["files"] = files;
    try {
        write_file(folder / description_file, json.dump(1) + "\n");
    } catch (const Json::type_error&) {
        throw InputError({}, "the comment or the name of a file is not UTF-8; retype or rename it");
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file())
            fs::permissions(entry, fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read);
        write_out(entry);
    }
}

/// Removes a folder unless it has been moved away.
struct Unfinished {
    fs::path folder;

    ~Unfinished() {
        std::error_code ignored;
        fs::remove_all(folder, ignored);
    }
};

}  // namespace

bool names_release(std::string_view text) {
    const std::size_t at = text.rfind('@');
    return at != std::string_view::npos && text.find('/') == std::string_view::npos &&
           !lower_case(text).ends_with(".toml");
}

Library::Library(fs::path folder) : folder_(std::move(folder)) {
    const auto variable = [](const char* name) {
        return fs::path(std::getenv(name) != nullptr ? std::getenv(name) : "");
    };
    if (folder_.empty()) folder_ = variable("WELTER_LIBRARY");
    if (!folder_.empty()) return;
    const fs::path data = variable("XDG_DATA_HOME");
    folder_ = (data.empty() ? variable("HOME") / ".local/share" : data) / "welter/library";
}

std::vector<std::string> Library::names() const {
    std::vector<std::string> names = folders_in(folder_);
    std::erase_if(names, [&](const std::string& name) { return versions(name).empty(); });
    return names;
}

std::vector<int> Library::versions(const std::string& name) const {
    std::vector<int> versions;
    if (!is_plain_name(name)) return versions;
    for (const std::string& folder : folders_in(folder_ / name)) {
        if (const std::optional<int> version = version_in(folder)) versions.push_back(*version);
    }
    std::ranges::sort(versions);
    return versions;
}

Release Library::describe(const std::string& name, int version) const {
    const fs::path folder = (folder_ / name / std::to_string(version)).lexically_normal(),
                   path = folder / description_file;
    const auto fail = [&] {
        return InputError({path}, "is damaged; restore it from a backup, or use another version");
    };
    const auto inside = [&](const std::string& text) {
        const fs::path file = fs::path(text).lexically_normal();
        if (file.empty() || file.is_absolute() || *file.begin() == "..") throw fail();
        return folder / file;
    };
    try {
        const Json json = Json::parse(read_file(path, std::uint64_t(64) << 20));
        if (whole_number_in(json.at("format")) > Release::format)
            throw InputError({path}, "was released by a newer welter; use that one, or another version");
        Release release{name, version, json.at("date"), json.at("comment"), inside(json.at("asset"))};
        for (const auto& [file, copies] : json.at("copies").items()) {
            for (const auto& [text, copy] : copies.items()) release.copies[inside(file)][text] = inside(copy);
        }
        for (const auto& [file, facts] : json.at("files").items()) {
            release.hashes[inside(file)] = facts.at("hash");
            release.bytes += whole_number_in(facts.at("bytes"));
        }
        return release;
    } catch (const Json::exception&) {
        throw fail();
    }
}

Release Library::open(const std::string& reference) const {
    const std::size_t at = reference.rfind('@');
    std::string name = reference.substr(0, at);
    if (versions(name).empty()) {
        const std::vector<std::string> known = names();
        const auto alike = std::ranges::find(known, lower_case(name), lower_case);
        if (known.empty()) {
            throw InputError(
                {}, fmt::format("there is no {}, as the library {} has no assets; release it there, or name another "
                                "library with --library or WELTER_LIBRARY",
                                reference, folder_.string()));
        }
        if (alike == known.end()) {
            throw InputError(
                {}, fmt::format("there is no {}, as the library {} has no '{}'; did you mean '{}'? There are: {}",
                                reference, folder_.string(), name, nearest_word(name, known), listed(known)));
        }
        name = *alike;
    }
    const std::vector<int> known = versions(name);
    const std::string wanted = lower_case(reference.substr(at + 1));
    const int version = wanted == "latest" ? known.back() : version_in(wanted).value_or(0);
    if (!std::ranges::binary_search(known, version)) {
        std::vector<std::string> newest_first;
        for (auto each = known.rbegin(); each != known.rend(); ++each)
            newest_first.push_back(fmt::format("{}@{}", name, *each));
        throw InputError({}, fmt::format("the library {} has no version {}; use one of: {}", folder_.string(),
                                         reference, listed(newest_first)));
    }
    Release release = describe(name, version);
    for (const auto& [file, hash] : release.hashes) {
        if (hash_text(file) != hash)
            throw InputError({file},
                             "has changed since it was released; restore it from a backup, or release a new version");
    }
    return release;
}

Release Library::publish(const std::string& name, const std::function<Release(const fs::path&)>& fill) const {
    if (!is_plain_name(name)) {
        throw InputError(
            {}, fmt::format(
                    "an asset called '{}' cannot be released; give it a name of letters, digits, _ and - under [asset]",
                    name));
    }
    const fs::path shelf = (folder_ / name).lexically_normal();
    std::random_device random;
    const Unfinished staged{shelf / fmt::format(".unfinished-{:08x}{:08x}", random(), random())};
    std::error_code error;
    if (fs::create_directories(staged.folder, error); error)
        throw InputError({folder_}, fmt::format("cannot be written ({}); choose another library", error.message()));
    seal(fill(staged.folder), staged.folder);
    // A folder cannot take the name of one that holds something, so of two that try for a number, one fails.
    const std::vector<int> known = versions(name);
    for (int version = known.empty() ? 1 : known.back() + 1;; ++version) {
        fs::rename(staged.folder, shelf / std::to_string(version), error);
        if (error == std::errc::directory_not_empty || error == std::errc::file_exists ||
            error == std::errc::not_a_directory)
            continue;
        if (error) throw std::system_error(error, shelf.string() + " could not be written");
        write_out(shelf);
        return describe(name, version);
    }
}

}  // namespace welter
