#include "shot/soft/casting.h"

#include <fmt/format.h>

#include "core/text.h"
#include "shot/inputs/key.h"
#include "shot/inputs/prints.h"

namespace welter::passes {

const Roster& Part::roster(const std::string& key, ObjectKind kind, double time, bool takes_hidden) const {
    const auto [entry, is_new] = rosters->try_emplace({scenes.at(key), kind, time, takes_hidden});
    auto& [shapes, places] = entry->second;
    if (is_new) {
        shapes = named_shapes(scenes.at(key), kind, time, takes_hidden);
        for (const NamedShape& shape : shapes) places.emplace(shape.name, places.size());
    }
    return entry->second;
}

NamedShape Part::namesake(const std::string& key, ObjectKind kind, double time) const {
    const auto& [shapes, places] = roster(key, kind, time);
    if (shapes.size() == 1) return shapes[0];
    if (const auto own = places.find(role->name); own != places.end()) return shapes[own->second];
    std::vector<std::string> names;
    names.reserve(shapes.size());
    for (const NamedShape& shape : shapes) names.push_back(shape.name);
    const char* const noun = kind == ObjectKind::mesh ? "mesh" : "curve";
    value(key).fail(fmt::format(
        "{} has no {} called {}; {}", key, noun, role->name,
        names.empty() ? "name something that has one"
                      : fmt::format("name it so, or give the element its own {} with objects set to one of: {}", key,
                                    listed(names))));
}

void Part::note(const soft::Shape& shape, double time) {
    print = key_of(print, shape.object().name, print_of(*shape.scene, shape.id, {time, time}, true));
}

}  // namespace welter::passes
