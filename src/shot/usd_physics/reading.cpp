#include "core/files.h"
#include "scene/memory_scene.h"
#include "shot/inputs/inputs.h"
#include "shot/inputs/key.h"
#include "shot/usd_physics/messages.h"
#include "shot/usd_physics/usd_physics.h"
#include "shot/values/parse.h"

namespace welter {
namespace {

using usd::Message;

/// Changes whenever welter-usd makes another asset of the same file.
constexpr int usd_mapping_version = 1;

Message ask_of_file(const std::filesystem::path& path, const std::string& verb, Message request, Reporter& reporter) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored))
        throw InputError({path}, "there is no such file; check the path");
    return usd::Helper(path, reporter).ask("physics.verbs." + verb, std::move(request), reporter);
}

/// A take remembers a file as a model. So all but the models is one, whose meshes are named as the files are, and in
/// which an asset file is a mesh with no points and its text as an attribute.
Model index_of_files(const Message& files) {
    Model index{{{Joint{"index"}}}};
    for (const Message& file : files) {
        Mesh mesh = file.contains("mesh") ? usd_physics::mesh_from(file["mesh"]) : Mesh{};
        if (file.contains("text")) {
            mesh.attributes.push_back({"text", Scope::object, Meaning::plain, 1,
                                       Array<std::string>(std::vector{file["text"].get<std::string>()})});
        }
        index.meshes.push_back(SkinnedMesh::rigid(file.at("name").get<std::string>(), std::move(mesh), {}));
    }
    return index;
}

/// The lines of a text that the user never sees would mislead.
Value without_lines(const Value& value) {
    const Label label{value.label().origin, 0, value.key()};
    if (value.kind() == Value::Kind::flag) return Value::of_flag(label, value.flag());
    if (value.kind() == Value::Kind::integer) return Value::of_integer(label, value.number());
    if (value.is_number()) return Value::of_real(label, value.number());
    if (value.is_text()) return Value::of_text(label, value.text());
    std::vector<Value> inner;
    for (const Value& each : value.is_list() ? value.items() : value.entries()) inner.push_back(without_lines(each));
    return value.is_list() ? Value::of_list(label, std::move(inner)) : Value::of_table(label, std::move(inner));
}

}  // namespace

bool holds_usd_physics(const std::filesystem::path& path, Reporter& reporter) {
    std::error_code ignored;
    return is_usd(path) && std::filesystem::is_regular_file(path, ignored) &&
           ask_of_file(path, "has_bodies", {}, reporter).get<bool>();
}

UnpackedAsset unpack_usd_asset(const Value& name, const std::filesystem::path& path,
                               std::map<std::string, std::filesystem::path> copies, Inputs& inputs) {
    const std::string folder = path.filename();
    // A release is named by its version, and the file is known by its path.
    const Value file = Value::of_text(
        {std::make_shared<const Origin>(Origin{name.place().file, {}, {{path, path}}}), name.label().line, name.key()},
        path);
    Message files;
    const auto read = [&](Reporter& reporter) -> const Message& {
        if (files.is_null()) files = name.blamed([&] { return ask_of_file(path, "read", {}, reporter); });
        return files;
    };
    const auto key = [&](int item) { return key_of("UsdPhysics", usd_mapping_version, folder, item); };
    const std::shared_ptr<const Model> index =
        inputs.model(file, key(-1), [&](Reporter& reporter) { return index_of_files(read(reporter)); });
    for (const SkinnedMesh& each : std::span(index->meshes).subspan(1))
        copies[folder + "/" + each.name] = path / each.name;

    UnpackedAsset unpacked;
    for (int i = 0; i < std::ssize(index->meshes); ++i) {
        const SkinnedMesh& each = index->meshes[i];
        const std::filesystem::path place = i == 0 ? path : path / each.name;
        if (const Attribute* text = find_attribute(each.mesh.attributes, "text")) {
            unpacked.asset_files.emplace(place, without_lines(parse_toml(text->text(0), path, copies)));
        } else if (!each.mesh.positions.empty()) {
            unpacked.meshes.emplace(place, each.mesh);
        } else {
            unpacked.models.emplace(place, inputs.model(file, key(i), [&](Reporter& reporter) {
                return usd_physics::model_from(read(reporter).at(i).at("model"));
            }));
        }
    }
    return unpacked;
}

std::size_t convert_usd_asset(const std::filesystem::path& input, const std::filesystem::path& output,
                              const ReadOptions& options, Reporter& reporter) {
    const std::filesystem::path folder = output.parent_path() / (output.stem().string() + "_files");
    Message request{{"folder", std::filesystem::absolute(folder).string()}};
    if (options.unit) request["unit"] = *options.unit;
    if (options.up) request["up"] = *options.up == UpAxis::z ? "z" : "y";
    const Message files = ask_of_file(input, "read", std::move(request), reporter);
    std::size_t bodies = 0;
    // The main file is the first, and is written last, so that it never names what is not there.
    for (std::size_t i = files.size(); i-- > 0;) {
        const Message& file = files[i];
        const std::filesystem::path path = i == 0 ? output : folder / file.at("name").get<std::string>();
        bodies += file.value("bodies", std::size_t(0));
        if (file.contains("text")) {
            write_file(path, file["text"].get<std::string>());
        } else if (file.contains("mesh")) {
            MemoryScene scene;
            scene.add_mesh(no_object, path.stem(), {usd_physics::mesh_from(file["mesh"])});
            write_scene(scene, path, {}, reporter);
        } else {
            const Message model = usd_physics::message_of(usd_physics::model_from(file.at("model")));
            usd::Helper helper(path, reporter);
            helper.ask("physics.verbs.write_model", {{"draft", helper.draft().string()}, {"model", model}}, reporter);
            helper.commit();
        }
    }
    return bodies;
}

}  // namespace welter
