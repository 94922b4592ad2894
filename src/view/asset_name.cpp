#include "view/asset_name.h"

#include "core/text.h"
#include "formats/tables.h"
#include "shot/shot.h"
#include "shot/values/value.h"

namespace welter::view {
namespace {

/// Empty if the table gives the agent none, and nothing if it is no table that can be read.
std::optional<std::string> placed_asset(const Value& placements, const std::string& agent) try {
    const Table table(placements.path(), std::vector<std::string>{"name", "x", "y", "z", "asset"});
    const auto cell = [&](const Table::Row& row, std::string_view heading) {
        const std::vector<std::string>& headings = table.header().cells;
        const auto column = std::size_t(std::ranges::find(headings, heading, lower_case) - headings.begin());
        return column < row.cells.size() ? row.cells[column] : "";
    };
    for (const Table::Row& row : table.rows()) {
        if (cell(row, "name") == agent) return cell(row, "asset");
    }
    return "";
} catch (const InputError&) {
    return std::nullopt;
}

}  // namespace

std::string asset_name(const std::filesystem::path& shot, const TakeInfo& take, const std::string& layer,
                       const std::string& agent) {
    const Value whole = parse_shot(take.shot_text, shot, take.overrides);
    const Value* const table = whole.find("layers") != nullptr ? whole.find("layers")->find(layer) : nullptr;
    if (table == nullptr) return "";
    std::string name;
    const auto take_from = [&](const Value& level) {
        if (const Value* asset = level.find("asset")) name = asset->is_text() ? asset->text() : asset->shown();
    };
    take_from(*table);
    if (const Value* placements = table->find("placements")) {
        const std::optional<std::string> placed = placed_asset(*placements, agent);
        if (!placed && !name.empty()) name += ", unless its placement gives another";
        if (placed && !placed->empty()) name = *placed;
    }
    const Value* const agents = table->find("agents");
    for (const bool by_name : {false, true}) {
        for (const Value& level : agents != nullptr ? agents->entries() : std::span<const Value>()) {
            if (matches_glob(level.key(), agent) && (level.key() == agent) == by_name) take_from(level);
        }
    }
    return name;
}

}  // namespace welter::view
