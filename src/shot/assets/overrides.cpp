#include "shot/assets/overrides.h"

#include "shot/values/keys.h"

namespace welter {
namespace {

using Words = std::vector<std::string>;

bool changes_kind(const Value& old, const Value& over) {
    const Value *old_kind = old.find("kind"), *kind = over.find("kind");
    return old_kind != nullptr && kind != nullptr && !same_word(old_kind->text(), kind->text());
}

Value overridden_body(Value body, const Value& over) {
    if (over.find("mass") != nullptr || over.find("density") != nullptr) body = body.without(Words{"mass", "density"});
    const Value *shape = body.find("shape"), *new_shape = over.find("shape");
    if (shape != nullptr && new_shape != nullptr && changes_kind(*shape, *new_shape)) {
        body = body.with(shape->without(Words{"radius", "length", "size", "mesh"}));
    }
    return body.merged(over);
}

Value overridden_constraint(Value constraint, const Value& over) {
    if (changes_kind(constraint, over))
        constraint =
            constraint.without(Words{"limits", "swing", "twist", "swing_center", "anchors", "length", "drive"});
    const Value* kind = over.find("kind");
    if (kind != nullptr && same_word(kind->text(), "rope")) constraint = constraint.without(Words{"axis", "friction"});
    if (over.find("anchors") != nullptr) constraint = constraint.without(Words{"anchor"});
    return constraint.merged(over);
}

/// Overrides some of the bodies or constraints of a file. One that the file lacks is added if it has the key
/// `essential`, and is else taken for a misspelling.
Value with_members(const Value& file, const Value& overrides, std::string_view noun, std::string_view essential,
                   Value (*overridden)(Value, const Value&)) {
    const Value* own = file.find(overrides.key());
    Value members = own != nullptr ? *own : Value::of_table(overrides.label());
    for (const Value& over : overrides.entries()) {
        const Value* old = members.find(over.key());
        if (old == nullptr && over.find(essential) == nullptr) {
            Words names;
            for (const Value& member : members.entries()) names.push_back(member.key());
            fail_unknown_name(over.key(), names, noun, over);
        }
        members = members.with(old != nullptr ? overridden(*old, over) : over);
    }
    return file.with(members);
}

Value with_every_body(const Value& file, const Value& entry) {
    const Value* bodies = file.find("bodies");
    if (bodies == nullptr) return file;
    std::vector<Value> changed;
    for (const Value& body : bodies->entries()) changed.push_back(body.with(entry));
    return file.with(Value::of_table(bodies->label(), std::move(changed)));
}

}  // namespace

Value with_overrides(Value file, const Value& agent) {
    for (const char* key : {"friction", "restitution"}) {
        if (const Value* value = agent.find(key)) file = with_every_body(file, *value);
    }
    for (const char* key : {"model", "joint_map"}) {
        const Value* value = agent.find(key);
        if (value == nullptr) continue;
        file = file.merged(Value::of_table(file.label(), {Value::of_table(value->label().renamed("asset"), {*value})}));
    }
    if (const Value* clips = agent.find("clips")) file = file.merged(Value::of_table(file.label(), {*clips}));
    if (const Value* bodies = agent.find("bodies"))
        file = with_members(file, *bodies, "body", "shape", overridden_body);
    if (const Value* constraints = agent.find("constraints")) {
        file = with_members(file, *constraints, "constraint", "bodies", overridden_constraint);
    }
    return file;
}

}  // namespace welter
