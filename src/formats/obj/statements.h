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

/// The polylines of one object or group.
struct Lines {
    std::vector<std::int32_t> counts;
    std::vector<std::int32_t> positions;
    /// Of the first in the file.
    int first_line = 0;
};

/// What a file says. Every index is in range, and every part has faces.
struct Statements {
    std::vector<Vec3d> positions;
    /// Three numbers for each position, or none.
    std::vector<float> colors;
    std::vector<float> uvs;
    std::vector<float> normals;
    std::vector<Part> parts;
    /// By name, for those objects and groups that have no faces.
    std::map<std::string, Lines> lines;
};

/// Throws InputError with the line of any fault.
[[nodiscard]] Statements parse(const std::filesystem::path& path, Reporter& reporter);

}  // namespace welter::obj
