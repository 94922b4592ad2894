#include "formats/writers/gltf_document.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/bytes.h"
#include "core/text.h"

namespace welter::writers {
namespace {

std::string dumped(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

void append_item(std::string& list, std::string_view item) {
    if (!list.empty()) list += ',';
    list += item;
}

int index_among(std::string& list, std::map<Hash, int>& known, const std::string& item) {
    const auto [entry, is_new] = known.try_emplace(hash_of(item), int(known.size()));
    if (is_new) append_item(list, item);
    return entry->second;
}

std::string to_base64(std::span<const std::byte> bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); i += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - i);
        unsigned bits = 0;
        for (std::size_t k = 0; k < count; ++k) bits |= unsigned(bytes[i + k]) << (16 - 8 * k);
        for (std::size_t k = 0; k < 4; ++k) text += k <= count ? digits[bits >> (18 - 6 * k) & 63] : '=';
    }
    return text;
}

void copy_numbers(AtomicFile& from, AtomicFile& to, bool as_text) {
    from.flush();
    const InputFile source(from.path_for_child());
    // A multiple of 3, so that only the last block of text is padded.
    Bytes block(3 << 18);
    for (std::uint64_t offset = 0; offset < source.size(); offset += block.size()) {
        const auto part = std::span(block).first(std::min<std::uint64_t>(block.size(), source.size() - offset));
        source.read(offset, part);
        if (as_text) {
            to.write(to_base64(part));
        } else {
            to.write(part);
        }
    }
}

InputError too_large(const std::filesystem::path& path) {
    return {{path},
            "would pass 2 GB, which readers of glTF cannot take; choose fewer --frames or --objects, or write .abc"};
}

}  // namespace

int GltfDocument::add(const std::string& list, const Json& item) {
    auto& [text, known] = lists_[list];
    return index_among(text, known, dumped(item));
}

template <class T>
int GltfDocument::add_accessor(const std::vector<T>& values, int width, Use use) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
    const auto [entry, is_new] = accessors_.try_emplace({hash_of(bytes), width, use, sizeof(T)});
    if (!is_new) return entry->second;
    if (numbers_.size() + bytes.size() > most_bytes) throw too_large(path_);
    if (use == Use::times) use = Use::keys;
    if (use != Use::keys || views_.empty() || views_.back().use != use) views_.push_back({use, numbers_.size()});
    const int component = std::is_same_v<T, float> ? 5126 : sizeof(T) == 2 ? 5123 : 5125;
    Json accessor{{"bufferView", views_.size() - 1},
                  {"componentType", component},
                  {"count", values.size() / width},
                  {"type", width == 1    ? "SCALAR"
                           : width == 16 ? "MAT4"
                                         : fmt::format("VEC{}", width)}};
    if (views_.back().size > 0) accessor["byteOffset"] = views_.back().size;
    if (const Use asked = std::get<Use>(entry->first); asked == Use::positions || asked == Use::times) {
        std::vector<T> low(values.begin(), values.begin() + width), high = low;
        for (std::size_t i = 0; i < values.size(); ++i) {
            low[i % width] = std::min(low[i % width], values[i]);
            high[i % width] = std::max(high[i % width], values[i]);
        }
        accessor["min"] = low;
        accessor["max"] = high;
    }
    views_.back().size += bytes.size();
    numbers_.write(bytes);
    return entry->second = add("accessors", accessor);
}
template int GltfDocument::add_accessor(const std::vector<float>&, int, Use);
template int GltfDocument::add_accessor(const std::vector<std::uint32_t>&, int, Use);
/// Four at a time, which keeps what follows aligned.
template int GltfDocument::add_accessor(const std::vector<std::uint16_t>&, int, Use);

int GltfDocument::add_node(int parent, const std::string& name) {
    const auto node = int(nodes_.size());
    (parent < 0 ? roots_ : nodes_[parent].children).push_back(node);
    nodes_.emplace_back();
    set(node, "name", name);
    return node;
}

void GltfDocument::set(int node, const std::string& key, const Json& value) {
    append_item(nodes_[node].members, fmt::format("\"{}\":{}", key, dumped(value)));
}

void GltfDocument::animate(int node, const char* property, int times, const std::vector<float>& values, int width,
                           bool is_stepped) {
    const int sampler =
        index_among(samplers_.text, samplers_.known,
                    fmt::format(R"({{"input":{},"output":{}{}}})", times, add_accessor(values, width, Use::keys),
                                is_stepped ? R"(,"interpolation":"STEP")" : ""));
    append_item(channels_,
                fmt::format(R"({{"sampler":{},"target":{{"node":{},"path":"{}"}}}})", sampler, node, property));
}

std::string GltfDocument::json_text(const Json& extras) {
    for (const auto& [use, offset, size] : views_) {
        constexpr int vertex_target = 34962, index_target = 34963;
        Json view{{"buffer", 0}, {"byteOffset", offset}, {"byteLength", size}};
        if (use != Use::keys && use != Use::matrices)
            view["target"] = use == Use::indices ? index_target : vertex_target;
        add("bufferViews", view);
    }
    for (Node& node : nodes_) {
        if (!node.children.empty()) node.members += fmt::format(",\"children\":[{}]", fmt::join(node.children, ","));
        append_item(lists_["nodes"].text, "{" + node.members + "}");
    }
    add("scenes", roots_.empty() ? Json::object() : Json{{"nodes", roots_}});
    if (!channels_.empty()) {
        lists_["animations"].text = fmt::format(R"({{"name":{},"samplers":[{}],"channels":[{}]}})",
                                                dumped(path_.stem().string()), samplers_.text, channels_);
    }
    const Json asset{{"version", "2.0"}, {"generator", "welter " WELTER_VERSION}, {"extras", extras}};
    std::string text = R"({"scene":0,"asset":)" + dumped(asset);
    for (const auto& [name, list] : lists_) text += fmt::format(",\n\"{}\":[{}]", name, list.text);
    return text;
}

void GltfDocument::commit(const Json& extras) {
    std::string text = json_text(extras);
    if (text.size() > most_bytes) throw too_large(path_);
    const std::uint64_t size = numbers_.size();
    if (size > 0) text += fmt::format(",\n\"buffers\":[{{\"byteLength\":{}", size);
    AtomicFile file(path_);
    if (lower_case(path_.extension().string()) == ".gltf") {
        file.write(text);
        if (size > 0) file.write(R"(,"uri":"data:application/octet-stream;base64,)");
        copy_numbers(numbers_, file, true);
        file.write(size > 0 ? "\"}]}\n" : "}\n");
    } else {
        const auto write_words = [&](std::initializer_list<std::uint64_t> words) {
            for (const std::uint64_t word : words)
                file.write(std::bit_cast<std::array<std::byte, 4>>(std::uint32_t(word)));
        };
        constexpr std::uint64_t gltf_mark = 0x46546C67, json_mark = 0x4E4F534A, binary_mark = 0x004E4942;
        text += size > 0 ? "}]}" : "}";
        text.resize((text.size() + 3) / 4 * 4, ' ');
        write_words({gltf_mark, 2, 20 + text.size() + (size > 0 ? 8 + size : 0), text.size(), json_mark});
        file.write(text);
        if (size > 0) write_words({size, binary_mark});
        copy_numbers(numbers_, file, false);
    }
    file.commit();
}

}  // namespace welter::writers
