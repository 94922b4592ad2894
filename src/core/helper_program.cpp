#include "core/helper_program.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace welter {

std::filesystem::path own_file() {
    Dl_info info{};
    link_map* loaded = nullptr;
    dladdr1(reinterpret_cast<void*>(&own_file), &info, reinterpret_cast<void**>(&loaded), RTLD_DL_LINKMAP);
    // The loader gives a program no name.
    const bool is_module = loaded != nullptr && loaded->l_name[0] != 0;
    return std::filesystem::weakly_canonical(is_module ? loaded->l_name : "/proc/self/exe");
}

std::filesystem::path find_helper(const std::string& name, const std::string& job) {
    std::string variable = name;
    std::ranges::transform(name, variable.begin(), [](char c) { return c == '-' ? '_' : char(std::toupper(c)); });
    if (const char* given = std::getenv(variable.c_str()); given != nullptr && given[0] != 0) return given;

    const std::filesystem::path own = own_file().parent_path();
    std::vector<std::filesystem::path> folders{own, own / "bin"};
    const char* path = std::getenv("PATH");
    std::istringstream list(path != nullptr ? path : "");
    for (std::string folder; std::getline(list, folder, ':');) {
        if (folder.starts_with('/')) folders.emplace_back(folder);
    }
    for (const std::filesystem::path& folder : folders) {
        if (access((folder / name).c_str(), X_OK) == 0) return folder / name;
    }
    throw std::runtime_error(
        fmt::format("the program {} is needed to {}, and is neither in {} nor on the PATH; name it in {}", name, job,
                    own.string(), variable));
}

}  // namespace welter
