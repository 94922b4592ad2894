#include "formats/whole_files.h"

#include <algorithm>
#include <array>

#include "core/files.h"
#include "core/text.h"

namespace welter {

void check_file_size(const std::filesystem::path& path) {
    constexpr std::array read_whole{".obj", ".gltf", ".glb", ".bin", ".fbx", ".bvh", ".mesh", ".msh", ".node", ".ele"};
    const bool has_limit = std::ranges::count(read_whole, lower_case(path.extension().string())) > 0;
    // Reading refuses it at once, and has the words for that.
    if (has_limit && InputFile(path).size() > largest_whole_file) std::ignore = read_file(path);
}

}  // namespace welter
