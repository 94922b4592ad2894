#pragma once

#include <filesystem>
#include <map>

#include "core/reporter.h"
#include "scene/mesh.h"

namespace welter::obj {

/// The faces of one object or group, with indices from 0 into the lists of the whole file; -1 where one is left out.
struct Part {
    std::string name;
    std::vector<std::int32_t> face_sizes;
    std::vector<std::int32_t> positions;
    std::vector<std::int32_t> uvs;
    std::vector<std::int32_t> normals;
    /// The faces of each material, and of each group within an object.
    std::map<std::string, std::vector<std::int32_t>> materials;
    std::map<std::string, std::vector<std::int32_t>> groups;
};

/// What a file says. Every index is in range, and every part has faces.
struct Statements {
    std::vector<Vec3d> positions;
    /// Three numbers for each position, or none.
    std::vector<float> colors;
    std::vector<float> uvs;
    std::vector<float> normals;
    std::vector<Part> parts;
};

/// Throws InputError with the line of any fault.
[[nodiscard]] Statements parse(const std::filesystem::path& path, Reporter& reporter);

}  // namespace welter::obj
