#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/error.h"

namespace welter::rigs {

using Json = nlohmann::json;

/// The JSON and the buffers of a .gltf or .glb file. Everything here throws InputError at a fault, or Json::exception
/// where a key is missing or of the wrong type.
class GltfFile {
public:
    enum class Need { json, buffers };

    /// With `Need::json` only `place` and `json` may be asked for.
    GltfFile(const std::filesystem::path& path, Need need);

    [[nodiscard]] const Place& place() const { return place_; }
    [[nodiscard]] const Json& json() const { return json_; }
    /// The files that hold its buffers, from its folder.
    [[nodiscard]] const std::vector<std::filesystem::path>& side_files() const { return side_files_; }
    /// `index`, checked against the top-level list of that name.
    [[nodiscard]] std::size_t index_in(const char* list, const Json& index) const;
    [[nodiscard]] const Json& item(const char* list, const Json& index) const {
        return json_.at(list).at(index_in(list, index));
    }
    /// The finite numbers of an accessor with `width` in each element, whether strided, sparse or normalised.
    [[nodiscard]] std::vector<double> numbers(const Json& accessor, std::size_t width) const;

private:
    [[nodiscard]] std::string read_buffer(const Json& buffer, const std::filesystem::path& folder);
    /// `source` names a buffer view and an offset into it.
    [[nodiscard]] std::vector<double> decode(const Json& source, const Json& format, std::size_t count,
                                             std::size_t width) const;

    Place place_;
    Json json_;
    std::vector<std::string> buffers_;
    std::vector<std::filesystem::path> side_files_;
    std::size_t buffer_bytes_ = 0;
};

/// The list under `key`, which is empty if there is none.
[[nodiscard]] const Json::array_t& list_of(const Json& object, const char* key);

/// The checked nodes, meshes, skins, colours and cameras of a file as a GLB of plain floats, with each node named by
/// its number. assimp binds by name, misreads quantised data and passes over some faults, so it is given only this.
[[nodiscard]] std::string plain_glb(const GltfFile& file);

}  // namespace welter::rigs
