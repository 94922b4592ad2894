#include "shot/soft/casting.h"

#include <fmt/format.h>

#include "core/text.h"
#include "shot/inputs/key.h"
#include "shot/inputs/prints.h"

namespace welter::passes {

NamedShape Part::namesake(const std::string& key, ObjectKind kind, double time) const {
    const std::vector<NamedShape> shapes = named_shapes(scenes.at(key), kind, time);
    std::vector<std::string> names;
    for (const NamedShape& shape : shapes) {
        if (shape.name == role->name || shapes.size() == 1) return shape;
        names.push_back(shape.name);
    }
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
