#include "shot/layers/kicks.h"

#include "shot/values/keys.h"
#include "shot/values/quantities.h"

namespace welter {
namespace {

Kick read_kick(const Value& table) {
    static const Keys keys{"a kick", {"frame", "body", "velocity", "spin"}};
    if (!table.is_table()) table.reject("use a table such as { frame = 1024, body = \"wheel\", velocity = [0, 3, 5] }");
    keys.check(table);
    const Value *velocity = table.find("velocity"), *spin = table.find("spin");
    if (velocity == nullptr && spin == nullptr) table.reject("give a kick a velocity or a spin");
    return {read_number(required(table, "frame", "1024"), any_frame), Kick::whole,
            velocity != nullptr ? read_vector(*velocity, {-1e4, 1e4}) : Vec3d{},
            spin != nullptr ? read_vector(*spin, {-1e5, 1e5}) * to_radians(1) : Vec3d{}};
}

}  // namespace

void read_kicks(const Value& list, const LoadedAsset& loaded, std::size_t index, AgentSettings& agent) {
    if (list.as_flag() == false) return;
    const PartFinder finder(*loaded.asset, loaded);
    for (const Value& table : list.items()) {
        Kick kick = read_kick(table);
        const Value* body = table.find("body");
        const std::optional<PartFinder::Lead> lead = body != nullptr ? finder.follow(body->text()) : PartFinder::Lead{};
        if (!lead) continue;
        if (body != nullptr && (lead->part == 0 || !lead->rest.empty())) {
            const BodyPlace place = finder.body(*body).value();
            kick.body = place.body;
            agent.part(index + place.part).kicks.push_back(kick);
            continue;
        }
        const auto first = std::size_t(lead->part);
        const std::size_t within = (first == 0 ? loaded : *loaded.parts[first - 1].loaded).parts.size();
        for (std::size_t part = first; part <= first + within; ++part) agent.part(index + part).kicks.push_back(kick);
    }
}

}  // namespace welter
