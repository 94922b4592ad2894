#include "shot/usd_physics/messages.h"

namespace welter::usd_physics {
namespace {

using usd::packed;
using usd::unpacked;

static_assert(sizeof(Rigidf) == 7 * sizeof(float), "sent as a position and then x, y, z and w");

Affine matrix_from(const Message& rows) {
    const auto row = [&](int i) {
        return Vec3d{rows[i][0].get<double>(), rows[i][1].get<double>(), rows[i][2].get<double>()};
    };
    return {{row(0), row(1), row(2)}, row(3)};
}

/// For each corner, the first `width` numbers of an attribute; or null.
Message at_corners(const Mesh& mesh, std::string_view name, int width) {
    const Attribute* attribute = find_attribute(mesh.attributes, name);
    if (attribute == nullptr || attribute->is_text() || attribute->width < width) return nullptr;
    std::vector<float> values;
    std::size_t corner = 0;
    for (std::size_t face = 0; face < mesh.face_sizes.size(); ++face) {
        for (const std::size_t end = corner + mesh.face_sizes[face]; corner < end; ++corner) {
            const std::array<std::size_t, 4> places{0, face, std::size_t(mesh.corners[corner]), corner};
            for (int i = 0; i < width; ++i)
                values.push_back(float(attribute->number(places[std::size_t(attribute->scope)], i)));
        }
    }
    return packed<float>(values);
}

Message message_of_skin(const SkinnedMesh& skin) {
    Message message = message_of(skin.mesh);
    message["name"] = skin.name;
    message["bindings"] = Message::array();
    for (const auto& [joint, to_joint] : skin.bindings)
        message["bindings"].push_back({{"joint", joint}, {"to_joint", message_of(to_joint)}});
    std::vector<std::int32_t> bindings;
    std::vector<float> weights;
    for (const auto& [binding, weight] : skin.influences) {
        bindings.push_back(std::int32_t(binding));
        weights.push_back(weight);
    }
    message["influences"] = packed<std::int32_t>(bindings);
    message["weights"] = packed<float>(weights);
    return message;
}

SkinnedMesh skin_from(const Message& message) {
    SkinnedMesh skin{message.at("name").get<std::string>(), mesh_from(message)};
    for (const Message& binding : message.at("bindings"))
        skin.bindings.push_back({binding.at("joint").get<int>(), matrix_from(binding.at("to_joint"))});
    const auto bindings = unpacked<std::int32_t>(message.at("influences"));
    const auto weights = unpacked<float>(message.at("weights"));
    for (std::size_t i = 0; i < weights.size(); ++i)
        skin.influences.push_back({std::uint32_t(bindings.at(i)), weights[i]});
    skin.influence_count = int(weights.size() / std::max<std::size_t>(skin.mesh.positions.size(), 1));
    return skin;
}

}  // namespace

Message message_of(const Affine& matrix) {
    const auto& [x, y, z] = matrix.linear;
    return {message_of(x), message_of(y), message_of(z), message_of(matrix.position)};
}

Message message_of(const Mesh& mesh) {
    Message sets = Message::array();
    for (const FaceSet& set : mesh.face_sets)
        sets.push_back({{"name", set.name}, {"faces", packed<std::int32_t>(set.faces)}});
    return {{"points", packed<float>(mesh.positions)},       {"face_sizes", packed<std::int32_t>(mesh.face_sizes)},
            {"corners", packed<std::int32_t>(mesh.corners)}, {"uv", at_corners(mesh, "uv", 2)},
            {"colors", at_corners(mesh, "Cd", 3)},           {"face_sets", std::move(sets)}};
}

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

Mesh mesh_from(const Message& message) {
    Mesh mesh{.positions = unpacked<float, Vec3f>(message.at("points")),
              .face_sizes = unpacked<std::int32_t>(message.at("face_sizes")),
              .corners = unpacked<std::int32_t>(message.at("corners"))};
    if (const Message& uv = message.at("uv"); !uv.is_null())
        mesh.attributes.push_back({"uv", Scope::corner, Meaning::uv, 2, Array<float>(unpacked<float>(uv)), {}});
    if (const Message& colors = message.at("colors"); !colors.is_null())
        mesh.attributes.push_back({"Cd", Scope::corner, Meaning::color, 3, Array<float>(unpacked<float>(colors)), {}});
    for (const Message& set : message.at("face_sets"))
        mesh.face_sets.push_back({set.at("name").get<std::string>(), unpacked<std::int32_t>(set.at("faces"))});
    return mesh;
}

Model model_from(const Message& message) {
    Model model;
    const auto rest = unpacked<float, Rigidf>(message.at("rest"));
    for (const Message& joint : message.at("joints")) {
        model.skeleton.joints.push_back({joint.at("name").get<std::string>(), joint.at("parent").get<int>(),
                                         rest.at(model.skeleton.joints.size())});
    }
    for (const Message& skin : message.at("skins")) model.meshes.push_back(skin_from(skin));
    for (const Message& clip : message.at("clips")) {
        model.clips.push_back({clip.at("name").get<std::string>(), clip.at("rate").get<double>(), rest.size(),
                               unpacked<float, Rigidf>(clip.at("poses"))});
    }
    return model;
}

}  // namespace welter::usd_physics
