#include "scene/armature.h"

#include <map>
#include <numeric>

#include "scene/memory_scene.h"

namespace welter {
namespace {

double size_of(const Affine& matrix) { return std::cbrt(std::abs(determinant(matrix.linear))); }

/// The joints of an armature that skins have bound so far.
using Bound = std::vector<std::optional<Affine>>;

/// Binds a skin's joints and gives its space; or changes nothing, if they cannot be where it needs them.
std::optional<Affine> bind_skin(const Armature& armature, const SkinnedMesh& skin, Bound& bound) {
    const auto known = std::ranges::find_if(skin.bindings, [&](const auto& b) { return bound[b.joint].has_value(); });
    const SkinnedMesh::Binding& anchor = known != skin.bindings.end() ? *known : skin.bindings.front();
    const Affine space = bound[anchor.joint].value_or(armature.joints[anchor.joint].rest) * anchor.to_joint;
    Bound more = bound;
    for (const auto& [joint, to_joint] : skin.bindings) {
        if (!more[joint]) more[joint] = space * inverse(to_joint);
        if (!is_finite(inverse(*more[joint])) || !nearly_equal(*more[joint] * to_joint, space)) return std::nullopt;
    }
    bound = std::move(more);
    return space;
}

/// An outfit, and where each of its skins is in the list that it was drawn from.
struct Fitting {
    std::shared_ptr<const Outfit> outfit;
    std::vector<std::size_t> places;
};

Fitting fitting_of(const Armature& armature, std::span<const SkinnedMesh* const> skins, const Bound& bound,
                   const std::map<std::size_t, Affine>& spaces) {
    Outfit outfit{&armature};
    std::vector<std::size_t> places;
    for (const auto& [place, space] : spaces) {
        places.push_back(place);
        outfit.skins.push_back(skins[place]);
        outfit.skin_spaces.push_back(space);
    }
    for (std::size_t i = 0; i < bound.size(); ++i) {
        const auto& [name, parent, rest, original] = armature.joints[i];
        const Affine carried =
            parent < 0 ? rest : outfit.bind_pose[parent] * inverse(armature.joints[parent].rest) * rest;
        outfit.bind_pose.push_back(bound[i].value_or(is_finite(inverse(carried)) ? carried : Affine{}));
    }
    return {std::make_shared<const Outfit>(std::move(outfit)), std::move(places)};
}

/// As few as will hold the skins. Those with most joints go first, since they tie the others together.
std::vector<Fitting> fittings_of(const Armature& armature, std::span<const SkinnedMesh* const> skins) {
    std::vector<std::size_t> left(skins.size());
    std::iota(left.begin(), left.end(), 0);
    std::ranges::stable_sort(left, std::greater{}, [&](std::size_t i) { return skins[i]->bindings.size(); });
    std::vector<Fitting> fittings;
    while (!left.empty()) {
        Bound bound(armature.joints.size());
        std::map<std::size_t, Affine> spaces;
        std::vector<std::size_t> misfits;
        for (const std::size_t place : left) {
            if (const std::optional<Affine> space = bind_skin(armature, *skins[place], bound)) {
                spaces[place] = *space;
            } else if (!spaces.empty()) {
                misfits.push_back(place);
            }
        }
        if (!spaces.empty()) fittings.push_back(fitting_of(armature, skins, bound, spaces));
        left = std::move(misfits);
    }
    return fittings;
}

ObjectId transform_above(const std::vector<Object>& objects, std::span<const ObjectId> ids) {
    ObjectId common = objects[ids.front()].parent;
    for (ObjectId id : ids) {
        while (id != common) {
            ObjectId& later = id > common ? id : common;
            later = objects[later].parent;
        }
    }
    while (common != no_object && objects[common].kind != ObjectKind::transform) common = objects[common].parent;
    return common;
}

/// Meshes that move as one, however they were bound.
struct Wearer {
    const Armature* armature = nullptr;
    std::vector<const SkinnedMesh*> skins;
    std::vector<ObjectId> meshes;
};

std::vector<Wearer> wearers_of(const Scene& scene, double time) {
    std::vector<Wearer> wearers;
    std::map<std::pair<const Armature*, ObjectId>, std::size_t> latest;
    for (ObjectId id = 0; id < std::ssize(scene.objects()); ++id) {
        const Object& object = scene.objects()[id];
        const Skinning skinning = object.kind == ObjectKind::mesh ? scene.skinning(id, time) : Skinning{};
        if (skinning.armature == nullptr || skinning.skin->bindings.empty()) continue;
        const std::pair key{skinning.armature, skinning.armature->is_instanced ? object.parent : no_object};
        std::size_t& index = latest.try_emplace(key, wearers.size()).first->second;
        // A skin that comes again is in another copy of its scene.
        if (index == wearers.size() || std::ranges::count(wearers[index].skins, skinning.skin) > 0) {
            index = wearers.size();
            wearers.push_back({skinning.armature});
        }
        wearers[index].skins.push_back(skinning.skin);
        wearers[index].meshes.push_back(id);
    }
    return wearers;
}

}  // namespace

Armature armature_of(const Puppet& puppet) {
    const Skeleton& skeleton = puppet.model->skeleton;
    const std::vector<Rigidf> rest = skeleton.rest_pose();
    Armature armature{.is_instanced = true};
    SiblingNames names;
    for (std::size_t i = 0; i < rest.size(); ++i) {
        const Joint& joint = skeleton.joints[i];
        armature.joints.push_back({names.claim(no_object, joint.name), joint.parent, Affine::from(rest[i])});
    }
    for (const auto& [joint, carrier] : puppet.stand_ins) {
        const std::string name = skeleton.joints[joint].name + "_on_" + skeleton.joints[carrier].name;
        armature.joints.push_back({names.claim(no_object, name), carrier, Affine::from(rest[joint]), joint});
    }
    return armature;
}

Trs Trs::from(const Affine& matrix) {
    const Quatd rotation = rotation_of(matrix.linear);
    const Mat3d stretch = Mat3d::from(inverse(rotation)) * matrix.linear;
    return {matrix.position, rotation, {stretch.x.x, stretch.y.y, stretch.z.z}};
}

bool nearly_equal(const Affine& a, const Affine& b) {
    constexpr double rounding = 3e-5;
    const auto longest = [](const Mat3d& m) { return std::max({length(m.x), length(m.y), length(m.z)}); };
    const double size = longest(a.linear);
    return longest(a.linear - b.linear) <= rounding * size &&
           length(a.position - b.position) <= rounding * std::max({1.0, size, length(a.position)});
}

std::vector<Affine> Figure::pose(const Scene& scene, double time) const {
    Affine to_root;
    for (ObjectId id = meshes.front(); id != root; id = scene.objects()[id].parent)
        to_root = scene.local(id, time) * to_root;
    const Affine to_model = Affine::scaling(1 / scale) * to_root;
    std::vector<Affine> joints = scene.skinning(meshes.front(), time).joints;
    for (Affine& joint : joints) joint = to_model * joint;
    return joints;
}

std::vector<Figure> figures_of(const Scene& scene, double time) {
    std::map<std::pair<const Armature*, std::vector<const SkinnedMesh*>>, std::vector<Fitting>> fittings;
    std::vector<Figure> figures;
    for (const auto& [armature, skins, meshes] : wearers_of(scene, time)) {
        const auto [entry, is_new] = fittings.try_emplace({armature, skins});
        if (is_new) entry->second = fittings_of(*armature, skins);
        for (const auto& [outfit, places] : entry->second) {
            Figure figure{.outfit = outfit};
            for (const std::size_t place : places) figure.meshes.push_back(meshes[place]);
            figure.root = transform_above(scene.objects(), figure.meshes);
            // Rounded, so that an agent of its model's size has exactly 1.
            const double scale = size_of(figure.pose(scene, time).front()) / size_of(armature->joints.front().rest);
            if (std::isnormal(scale) && std::abs(scale - 1) > 1e-5) figure.scale = scale;
            figures.push_back(std::move(figure));
        }
    }
    std::ranges::sort(figures, {}, [](const Figure& figure) { return figure.meshes.front(); });
    return figures;
}

std::vector<Trs> local_pose(const Armature& armature, std::span<const Affine> pose) {
    std::vector<Trs> locals;
    locals.reserve(pose.size());
    for (std::size_t i = 0; i < pose.size(); ++i) {
        const int parent = armature.joints[i].parent;
        const Affine local = parent < 0 ? pose[i] : inverse(pose[parent]) * pose[i];
        locals.push_back(is_finite(local) ? Trs::from(local) : Trs{});
    }
    return locals;
}

std::vector<Affine> rest_pose(const Armature& armature) {
    std::vector<Affine> pose;
    pose.reserve(armature.joints.size());
    for (const Armature::Bone& joint : armature.joints) pose.push_back(joint.rest);
    return pose;
}

}  // namespace welter
