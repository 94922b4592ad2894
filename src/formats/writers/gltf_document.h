#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "core/hash.h"
#include "scene/armature.h"

namespace welter::writers {

using Json = nlohmann::json;

/// A glTF file that is being made. Its numbers wait on disk, and the rest as text.
class GltfDocument {
public:
    /// What an accessor is for, since a buffer view may serve only one of these.
    enum class Use { vertices, positions, indices, matrices, times, keys };
    /// Bytes of numbers in a file.
    static constexpr std::uint64_t most_bytes = 2'000'000'000;

    explicit GltfDocument(const std::filesystem::path& path) : path_(path), numbers_(path) {}

    /// Adds to a list of the file, such as "meshes", unless it has the same already. Gives the index.
    int add(const std::string& list, const Json& item);
    /// An accessor with `width` values in each element, shared with any that has the same. Throws InputError if the
    /// file grows too large.
    template <class T>
    int add_accessor(const std::vector<T>& values, int width, Use use);

    /// `parent` is a node, or -1.
    int add_node(int parent, const std::string& name);
    /// Gives a node a key that it does not have.
    void set(int node, const std::string& key, const Json& value);
    /// Keys a node's "translation", "rotation", "scale" or "weights". `times` is an accessor.
    void animate(int node, const char* property, int times, const std::vector<float>& values, int width,
                 bool is_stepped = false);

    /// `extras` go with the file's `asset`. Its one animation is named after it.
    void commit(const Json& extras);

private:
    struct Node {
        std::string members;
        std::vector<int> children;
    };
    struct View {
        Use use = Use::keys;
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };
    struct List {
        std::string text;
        std::map<Hash, int> known;
    };

    /// All but the buffer and the closing brace.
    [[nodiscard]] std::string json_text(const Json& extras);

    std::filesystem::path path_;
    /// Never committed.
    AtomicFile numbers_;
    std::map<std::string, List> lists_;
    std::map<std::tuple<Hash, int, Use, std::size_t>, int> accessors_;
    std::vector<View> views_;
    std::vector<Node> nodes_;
    std::vector<int> roots_;
    List samplers_;
    std::string channels_;
};

}  // namespace welter::writers
