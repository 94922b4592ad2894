#include "shot/assets/parts.h"

#include <fmt/format.h>

#include "core/text.h"
#include "shot/assets/agent_keys.h"
#include "shot/values/quantities.h"
#include "solvers/crowd/rig.h"

namespace welter {

std::vector<std::vector<Value>> levels_of_parts(const Value& file, std::span<const Value> levels) {
    std::vector<std::string> names;
    std::vector<std::vector<Value>> parts;
    const auto lay_over = [&](const Value& table, bool is_new_welcome) {
        part_keys().check(table);
        bool is_used = false;
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (!same_word(table.key(), names[i]) && !matches_glob(table.key(), names[i])) continue;
            parts[i].push_back(table);
            is_used = true;
        }
        if (is_used) return;
        if (!is_new_welcome && table.find("asset") == nullptr) fail_unknown_name(table.key(), names, "part", table);
        if (table.key().empty() || table.key().find('/') != std::string::npos || is_glob(table.key()) ||
            same_word(table.key(), "world"))
            table.fail(fmt::format("a part cannot be called '{}'; give it a plain name without /", table.key()));
        if (names.size() == most_parts)
            table.fail(fmt::format("the asset has more than {} parts; split it", most_parts));
        names.push_back(table.key());
        parts.push_back({table});
    };
    const auto tables_in = [](const Value& level) {
        return level.find("parts") != nullptr ? level.find("parts")->entries() : std::span<const Value>{};
    };
    for (const Value& table : tables_in(file)) lay_over(table, true);
    for (const Value& level : levels) {
        for (const char* key : {"friction", "restitution"}) {
            const Value* value = level.find(key);
            for (std::size_t i = 0; i < parts.size() && value != nullptr; ++i)
                parts[i].push_back(Value::of_table(level.label(), {*value}));
        }
        for (const Value& table : tables_in(level)) lay_over(table, false);
    }
    return parts;
}

void add_part(LoadedAsset& whole, const Value& table, const LoadedAsset& part) {
    Rigidd pose = read_pose(table);
    if (const Value* heading = table.find("heading"))
        pose.rotation = Quatd::about({0, 1, 0}, to_radians(read_number(*heading, any_number))) * pose.rotation;
    const double scale = read_number(table, "scale", {1e-3, 1e3}, 1);
    whole.parts.push_back({table.key(), table, &part, pose.position, scale, {.rotation = pose.rotation}});
    const auto index = int(whole.parts.size());
    for (LoadedPart inner : part.parts) {
        inner.path = table.key() + "/" + inner.path;
        inner.position = pose * (inner.position * scale);
        inner.scale *= scale;
        inner.mount = {index + inner.mount.parent, pose.rotation * inner.mount.rotation,
                       inner.mount.leader < 0 ? -1 : index + inner.mount.leader, inner.mount.joint};
        whole.parts.push_back(std::move(inner));
    }
    if (whole.parts.size() > most_parts)
        table.fail(fmt::format("the asset has more than {} parts, with those within them; split it", most_parts));
    for (const std::string& path : part.removed) whole.removed.push_back(table.key() + "/" + path);
    whole.foreign_groups.insert(whole.foreign_groups.end(), part.foreign_groups.begin(), part.foreign_groups.end());
}

void attach_parts(LoadedAsset& whole, const PartFinder& finder) {
    for (int index = 1; index <= std::ssize(whole.parts); ++index) {
        LoadedPart& part = whole.parts[index - 1];
        const Value* attach = part.table.find("attach");
        if (part.mount.parent != 0 || attach == nullptr || attach->as_flag() == false) continue;
        if (part.loaded->asset->bodies.empty())
            attach->reject(part.path + " has no bodies of its own, so attach its parts instead");
        std::optional<PartFinder::Joint> found = finder.joint(*attach);
        if (!found) continue;
        found->part = finder.first_with_bodies(found->part);
        for (int leader = found->part; leader > 0; leader = whole.parts[leader - 1].mount.leader) {
            if (leader == index)
                attach->reject(part.path + " would follow itself, so attach it to something that does not follow it");
        }
        part.mount.leader = found->part;
        part.mount.joint =
            found->joint != Detachment::whole ? found->joint : Rig(finder.asset_of(found->part)).driven_joints[0];
    }
}

}  // namespace welter
