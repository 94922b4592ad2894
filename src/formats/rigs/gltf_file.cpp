
#include "formats/rigs/gltf_file.h"

#include <fmt/format.h>

#include <charconv>
#include <cstring>
#include <utility>

#include "core/files.h"
#include "formats/rigs/node_tree.h"

namespace welter::rigs {
namespace {

template <class T>
T load(const char* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof(T));
    return value;
}

/// The JSON and the binary chunk of a GLB.
std::pair<std::string, std::string> split_glb(std::string_view bytes, const Place& place) {
    constexpr std::size_t header_size = 12, chunk_header_size = 8;
    if (bytes.size() < header_size) throw damaged(place, "ends within its header");
    if (load<std::uint32_t>(&bytes[4]) != 2) throw InputError(place, "is not glTF 2; export it again as glTF 2.0");
    const auto size = load<std::uint32_t>(&bytes[8]);
    if (size > bytes.size() || size < header_size) {
        throw damaged(place, fmt::format("has {} bytes where its header says {}", bytes.size(), size));
    }
    std::pair<std::string, std::string> chunks;
    for (bytes = bytes.substr(header_size, size - header_size); bytes.size() >= chunk_header_size;) {
        const auto length = load<std::uint32_t>(&bytes.front());
        const std::string_view kind = bytes.substr(4, 4);
        bytes.remove_prefix(chunk_header_size);
        if (length > bytes.size()) throw damaged(place, "a chunk runs past the end");
        if (kind == "JSON") chunks.first = bytes.substr(0, length);
        if (kind.starts_with("BIN")) chunks.second = bytes.substr(0, length);
        bytes.remove_prefix(length);
    }
    return chunks;
}

/// Refuses, before anything is built of it, nesting that would overflow the stack when the JSON is copied or printed.
void check_nesting(std::string_view text, const Place& place) {
    constexpr int deepest_json = 200;
    std::int64_t depth = 0;
    bool is_quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '\\') ++i;
        if (c == '"') is_quoted = !is_quoted;
        if (is_quoted) continue;
        depth += int(c == '[' || c == '{') - int(c == ']' || c == '}');
        if (depth > deepest_json) throw damaged(place, fmt::format("its JSON nests more than {} deep", deepest_json));
    }
}

Json parse_json(std::string_view text, const Place& place, bool has_lines) {
    try {
        return Json::parse(text);
    } catch (const Json::parse_error& error) {
        const int line = has_lines ? 1 + int(std::ranges::count(text.substr(0, error.byte), '\n')) : 0;
        throw damaged({place.file, line}, fmt::format("is not valid JSON at byte {}", error.byte));
    }
}

void check_features(const Json& json, const Place& place) {
    if (!json.at("asset").at("version").get<std::string>().starts_with('2')) {
        throw InputError(place, "is not glTF 2; export it again as glTF 2.0");
    }
    for (const Json& extension : list_of(json, "extensionsRequired")) {
        const auto name = extension.get<std::string>();
        const auto mentions = [&](const char* word) { return name.find(word) != std::string::npos; };
        if (mentions("_materials_") || mentions("_texture_") || mentions("_lights_") || mentions("_quantization"))
            continue;
        throw InputError(place,
                         fmt::format("needs the extension {}, which welter does not read; export it without", name));
    }
}

std::string from_base64(std::string_view text, const Place& place) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string bytes;
    unsigned bits = 0, bit_count = 0;
    for (const char letter : text.substr(0, text.find('='))) {
        const std::size_t digit = digits.find(letter);
        if (digit == std::string_view::npos) throw damaged(place, "an embedded buffer is not base64");
        bits = bits << 6 | unsigned(digit);
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        bytes += char(bits >> bit_count);
    }
    return bytes;
}

std::string from_percent_encoding(std::string_view uri) {
    std::string text;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        unsigned code = 0;
        const char* digits = uri.data() + i + 1;
        const bool is_code =
            uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        text += is_code ? char(code) : uri[i];
        if (is_code) i += 2;
    }
    return text;
}

/// A count or an offset, small enough that products of two cannot overflow.
std::size_t size_at(const Json& object, const char* key, const Place& place) {
    const Json value = object.value(key, Json(0U));
    if (!value.is_number() || value.get<double>() < 0 || value.get<double>() > UINT32_MAX) {
        throw damaged(place, fmt::format("{} is {}", key, value.dump()));
    }
    return value.get<std::size_t>();
}

struct Component {
    std::size_t size;
    /// What stands for 1 in normalised data.
    double one;
    double (*read)(const char*);

    template <class T>
    static Component of() {
        return {sizeof(T), std::is_integral_v<T> ? double(std::numeric_limits<T>::max()) : 1.0,
                [](const char* bytes) { return double(load<T>(bytes)); }};
    }
};

Component component_of(const Json& format, const Place& place) {
    switch (size_at(format, "componentType", place)) {
        case 5120:
            return Component::of<std::int8_t>();
        case 5121:
            return Component::of<std::uint8_t>();
        case 5122:
            return Component::of<std::int16_t>();
        case 5123:
            return Component::of<std::uint16_t>();
        case 5125:
            return Component::of<std::uint32_t>();
        case 5126:
            return Component::of<float>();
        default:
            throw damaged(place, "an accessor has an unknown componentType");
    }
}

}  // namespace

const Json::array_t& list_of(const Json& object, const char* key) {
    static const Json::array_t none;
    return object.contains(key) ? object.at(key).get_ref<const Json::array_t&>() : none;
}

GltfFile::GltfFile(const std::filesystem::path& path, Need need) : place_{path.string()} {
    const std::string bytes = read_file(path);
    const bool is_binary = bytes.starts_with("glTF");
    auto [text, binary] = is_binary ? split_glb(bytes, place_) : std::pair{read_text(path), std::string()};
    check_nesting(text, place_);
    json_ = parse_json(text, place_, !is_binary);
    check_features(json_, place_);
    if (need == Need::json) return;
    for (const Json& buffer : list_of(json_, "buffers")) {
        buffers_.push_back(buffer.contains("uri") ? read_buffer(buffer, path.parent_path())
                                                  : std::exchange(binary, {}));
        buffer_bytes_ += buffers_.back().size();
        if (buffers_.back().size() < size_at(buffer, "byteLength", place_)) {
            throw damaged(place_, fmt::format("buffer {} has {} of its {} bytes", buffers_.size() - 1,
                                              buffers_.back().size(), buffer.at("byteLength").dump()));
        }
    }
}

std::string GltfFile::read_buffer(const Json& buffer, const std::filesystem::path& folder) {
    const std::string_view uri = buffer.at("uri").get_ref<const std::string&>();
    if (uri.starts_with("data:")) return from_base64(uri.substr(uri.find(',') + 1), place_);
    const std::filesystem::path path = folder / side_files_.emplace_back(from_percent_encoding(uri));
    std::error_code ignored;
    if (!std::filesystem::exists(path, ignored)) {
        throw InputError(
            place_, fmt::format("its buffer {} is missing; copy that file with it, or export a .glb", path.string()));
    }
    return read_file(path);
}

std::size_t GltfFile::index_in(const char* list, const Json& index) const {
    if (!index.is_number_integer() || index.get<std::size_t>() >= list_of(json_, list).size()) {
        throw damaged(place_, fmt::format("refers to {}[{}], which it does not have", list, index.dump()));
    }
    return index.get<std::size_t>();
}

std::vector<double> GltfFile::decode(const Json& source, const Json& format, std::size_t count,
                                     std::size_t width) const {
    const Json& view = item("bufferViews", source.at("bufferView"));
    const std::string& buffer = buffers_[index_in("buffers", view.at("buffer"))];
    const Component component = component_of(format, place_);
    const std::size_t element = component.size * width, stride = std::max(element, size_at(view, "byteStride", place_));
    const std::size_t start = size_at(view, "byteOffset", place_), size = size_at(view, "byteLength", place_);
    const std::size_t offset = size_at(source, "byteOffset", place_);
    if (count == 0) return {};
    if (start + size > buffer.size() || offset + (count - 1) * stride + element > size) {
        throw damaged(place_, fmt::format("data runs past the end of bufferViews[{}]", source.at("bufferView").dump()));
    }
    const bool is_normalized = format.value("normalized", false);
    std::vector<double> values(count * width);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double value = component.read(&buffer[start + offset + i / width * stride + i % width * component.size]);
        values[i] = is_normalized ? std::max(value / component.one, -1.0) : value;
    }
    return values;
}

std::vector<double> GltfFile::numbers(const Json& accessor, std::size_t width) const {
    const Json& format = item("accessors", accessor);
    const auto fault = [&](std::string_view what) {
        return damaged(place_, fmt::format("accessors[{}] {}", accessor.dump(), what));
    };
    const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : fmt::format("VEC{}", width);
    if (format.at("type") != type) throw fault("is not of type " + type);
    const std::size_t count = size_at(format, "count", place_);
    if (count == 0 || count > buffer_bytes_) throw fault(fmt::format("claims {} elements", count));
    std::vector<double> values =
        format.contains("bufferView") ? decode(format, format, count, width) : std::vector<double>(count * width);
    if (format.contains("sparse")) {
        const Json& sparse = format.at("sparse");
        const std::size_t changed = size_at(sparse, "count", place_);
        const std::vector<double> indices = decode(sparse.at("indices"), sparse.at("indices"), changed, 1);
        const std::vector<double> changes = decode(sparse.at("values"), format, changed, width);
        for (std::size_t i = 0; i < changed; ++i) {
            if (!(indices[i] >= 0 && indices[i] < double(count))) throw fault("has a sparse index out of range");
            std::copy_n(&changes[i * width], width, &values[std::size_t(indices[i]) * width]);
        }
    }
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
        throw fault("holds NaN or infinity");
    return values;
}

}  // namespace welter::rigs
