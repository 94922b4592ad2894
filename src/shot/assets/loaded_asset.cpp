#include "shot/assets/loaded_asset.h"

#include <fmt/format.h>

#include "shot/values/keys.h"
#include "solvers/crowd/rig.h"

namespace welter {
namespace {

/// What follows `part` in a path that leads into it.
std::optional<std::string> rest_after(std::string_view part, std::string_view path) {
    if (!same_word(path.substr(0, part.size()), part) || (path.size() > part.size() && path[part.size()] != '/'))
        return std::nullopt;
    return std::string(path.substr(std::min(path.size(), part.size() + 1)));
}

}  // namespace

std::optional<PartFinder::Lead> PartFinder::follow(const std::string& path) const {
    Lead lead{0, path};
    if (std::ranges::count(own_.bodies, path, &AssetBody::name) > 0) return lead;
    if (std::ranges::any_of(whole_.removed,
                            [&](const std::string& part) { return rest_after(part, path).has_value(); }))
        return std::nullopt;
    for (int part = 1; part <= std::ssize(whole_.parts); ++part) {
        if (const auto rest = rest_after(whole_.parts[part - 1].path, path)) lead = {part, *rest};
    }
    return lead;
}

int PartFinder::first_with_bodies(int part) const {
    while (asset_of(part).bodies.empty()) ++part;
    return part;
}

std::size_t PartFinder::index_in(const Lead& lead, bool prefers_joints, std::string_view noun,
                                 const Value& path) const {
    const Asset& asset = asset_of(lead.part);
    const std::string prefix = lead.part > 0 ? whole_.parts[lead.part - 1].path + "/" : "";
    std::vector<std::string> names;
    names.reserve(asset.bodies.size());
    for (const AssetBody& body : asset.bodies) names.push_back(prefix + body.name);
    if (asset.model) {
        if (const int joint = asset.model->skeleton.find(lead.rest); prefers_joints && joint >= 0)
            return names.size() + joint;
        for (const welter::Joint& joint : asset.model->skeleton.joints) names.push_back(prefix + joint.name);
    }
    const auto is_meant = [&](const std::string& name) { return same_word(name, prefix + lead.rest); };
    if (std::ranges::any_of(names, is_meant)) return index_of_name(prefix + lead.rest, names, noun, path);

    if (!prefers_joints) names.resize(asset.bodies.size());
    if (!prefers_joints && lead.part == 0) names.emplace_back("world");
    // A slip in a part's name should find its way too.
    const std::size_t slash = lead.rest.rfind('/');
    for (const LoadedPart& part : whole_.parts) {
        if (part.path.starts_with(prefix))
            names.push_back(part.path + (slash == std::string::npos ? "" : lead.rest.substr(slash)));
    }
    std::vector<std::string> distinct;
    for (const std::string& name : names) {
        if (std::ranges::count(distinct, name) == 0) distinct.push_back(name);
    }
    fail_unknown_name(path.text(), distinct, noun, path);
}

std::optional<BodyPlace> PartFinder::body(const Value& path) const {
    const std::optional<Lead> lead = follow(path.text());
    if (!lead) return std::nullopt;
    if (lead->part > 0 && lead->rest.empty()) return BodyPlace{first_with_bodies(lead->part), 0};
    const Asset& asset = asset_of(lead->part);
    const std::size_t index = index_in(*lead, false, "body", path);
    return BodyPlace{lead->part,
                     index < asset.bodies.size() ? int(index) : Rig(asset).owners[index - asset.bodies.size()]};
}

std::optional<PartFinder::Joint> PartFinder::joint(const Value& path) const {
    const std::optional<Lead> lead = follow(path.text());
    if (!lead) return std::nullopt;
    if (lead->part > 0 && lead->rest.empty()) return Joint{lead->part, Detachment::whole};
    const Asset& asset = asset_of(lead->part);
    const std::size_t index = index_in(*lead, true, "joint or body", path);
    return Joint{lead->part,
                 index < asset.bodies.size() ? Rig(asset).driven_joints[index] : int(index - asset.bodies.size())};
}

Affine PartFinder::space_of(const BodyPlace& place) const {
    const Affine in_part = Affine::from(rest_spaces(asset_of(place.part))[place.body]);
    if (place.part == 0) return in_part;
    const LoadedPart& part = whole_.parts[place.part - 1];
    return Affine::from(Rigidd{part.position, part.mount.rotation}) * Affine::scaling(part.scale) * in_part;
}

}  // namespace welter
