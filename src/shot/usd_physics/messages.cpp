#include "shot/usd_physics/messages.h"

#include "formats/usd/shapes_in.h"
#include "formats/usd/shapes_out.h"

#include "core/error.h"

namespace welter::usd_physics {
namespace {

using usd::packed;
using usd::unpacked;

static_assert(sizeof(Rigidf) == 7 * sizeof(float), "sent as a position and then x, y, z and w");

Message message_of_skin(const SkinnedMesh& skin) {
    std::vector<std::int32_t> joints, bindings;
    std::vector<Affine> to_joints;
    std::vector<float> weights;
    for (const auto& [joint, to_joint] : skin.bindings) {
        joints.push_back(joint);
        to_joints.push_back(to_joint);
    }
    for (const auto& [binding, weight] : skin.influences) {
        bindings.push_back(std::int32_t(binding));
        weights.push_back(weight);
    }
    return {{"name", skin.name},
            {"mesh", usd::message_of(skin.mesh)},
            {"joints", packed<std::int32_t>(joints)},
            {"to_joints", packed<double>(to_joints)},
            {"bindings", packed<std::int32_t>(bindings)},
            {"weights", packed<float>(weights)}};
}

SkinnedMesh named_skin_from(const Message& message) {
    const std::string name = message.at("name");
    try {
        SkinnedMesh skin = usd::skin_from(message);
        skin.name = name;
        return skin;
    } catch (const usd::BadSample& fault) {
        throw InputError({}, "the skin " + name + " has " + fault.what() + "; export it again");
    }
}

}  // namespace

Message message_of(const Model& model) {
    Message message{{"joints", Message::array()}, {"skins", Message::array()}, {"clips", Message::array()}};
    for (const Joint& joint : model.skeleton.joints)
        message["joints"].push_back({{"name", joint.name}, {"parent", joint.parent}});
    message["rest"] = packed<float>(Clip::at_rest(model.skeleton).poses);
    for (const SkinnedMesh& skin : model.meshes) message["skins"].push_back(message_of_skin(skin));
    for (const Clip& clip : model.clips)
        message["clips"].push_back({{"name", clip.name}, {"rate", clip.rate}, {"poses", packed<float>(clip.poses)}});
    return message;
}

Mesh mesh_from(const Message& message) { return usd::sample_from(message, ObjectKind::mesh, {}).mesh; }

Model model_from(const Message& message) {
    Model model;
    const auto rest = unpacked<float, Rigidf>(message.at("rest"));
    for (const Message& joint : message.at("joints")) {
        model.skeleton.joints.push_back({joint.at("name").get<std::string>(), joint.at("parent").get<int>(),
                                         rest.at(model.skeleton.joints.size())});
    }
    for (const Message& skin : message.at("skins")) model.meshes.push_back(named_skin_from(skin));
    for (const Message& clip : message.at("clips")) {
        model.clips.push_back({clip.at("name").get<std::string>(), clip.at("rate").get<double>(), rest.size(),
                               unpacked<float, Rigidf>(clip.at("poses"))});
    }
    return model;
}

}  // namespace welter::usd_physics
