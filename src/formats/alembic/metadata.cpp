#include "formats/alembic/metadata.h"

#include <fmt/format.h>

#include <map>

#include "core/text.h"

namespace welter::alembic {
namespace {

std::string_view next_pair(std::string_view& rest) {
    const std::string_view pair = rest.substr(0, rest.find(';'));
    rest.remove_prefix(std::min(pair.size() + 1, rest.size()));
    return pair;
}

}  // namespace

std::string_view metadata_value(std::string_view metadata, std::string_view key) {
    while (!metadata.empty()) {
        const std::string_view pair = next_pair(metadata);
        if (pair.starts_with(key) && pair.substr(key.size()).starts_with('=')) return pair.substr(key.size() + 1);
    }
    return {};
}

std::string merged_metadata(std::string_view first, std::string_view second) {
    std::map<std::string_view, std::string_view> pairs;
    for (std::string_view rest : {first, second}) {
        while (!rest.empty()) {
            const std::string_view pair = next_pair(rest);
            if (const std::size_t sign = pair.find('='); sign != pair.npos) pairs.emplace(pair.substr(0, sign), pair);
        }
    }
    std::string merged;
    for (const auto& [key, pair] : pairs) merged += fmt::format("{}{}", merged.empty() ? "" : ";", pair);
    return merged;
}

Scope claimed_scope(std::string_view metadata, ObjectKind kind) {
    const std::string_view scope = metadata_value(metadata, "geoScope");
    if (scope == "var") return kind == ObjectKind::curves ? Scope::corner : Scope::point;
    if (scope == "vtx") return Scope::point;
    return scope == "fvr" ? Scope::corner : scope == "uni" ? Scope::face : Scope::object;
}

int array_extent(std::string_view metadata) {
    return int(std::clamp(parse_number(metadata_value(metadata, "arrayExtent")).value_or(1), 1.0, 1e6));
}

}  // namespace welter::alembic
