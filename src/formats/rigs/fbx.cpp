#include <assimp/scene.h>
#include <fmt/format.h>

#include "core/files.h"
#include "formats/rigs/assimp_import.h"
#include "formats/rigs/fbx_outline.h"
#include "formats/rigs/fbx_records.h"

namespace welter::rigs {
namespace {

/// assimp stores a setting as whichever type its version prefers.
double setting(const aiScene& scene, const std::string& key, double fallback) {
    float single = 0;
    std::int32_t whole = 0;
    if (scene.mMetaData == nullptr || scene.mMetaData->Get(key, fallback)) return fallback;
    if (scene.mMetaData->Get(key, single)) return single;
    return scene.mMetaData->Get(key, whole) ? whole : fallback;
}

Affine upright_of(const aiScene& scene, const Place& place) {
    const auto axis = [&](const std::string& name, double usual) {
        const double index = setting(scene, name, usual), sign = setting(scene, name + "Sign", 1) < 0 ? -1 : 1;
        return Vec3d{index == 0 ? sign : 0, index == 1 ? sign : 0, index == 2 ? sign : 0};
    };
    const Mat3d axes{axis("CoordAxis", 0), axis("UpAxis", 1), axis("FrontAxis", 2)};
    if (determinant(axes) == 0) throw InputError(place, "its up, front and side axes are not three axes; give `up`");
    return {transposed(axes), {}};
}

class FbxAnimationReader {
public:
    FbxAnimationReader(const aiAnimation& source, const NodeTree& tree, const std::map<std::string, int>& by_name,
                       const FbxTake& take)
        : source_(source), tree_(tree), by_name_(by_name), take_(take) {
        animation_ = {source.mName.C_Str(), take.start, take.start};
        animation_.end = time_of(source.mDuration);
        require(animation_.end >= take.start && std::isfinite(animation_.end));
    }

    Animation read(double metres_per_unit) {
        for (const aiNodeAnim* channel : std::span(source_.mChannels, source_.mNumChannels)) {
            const auto node = by_name_.find(channel->mNodeName.C_Str());
            if (node == by_name_.end()) continue;
            animation_.movements[node->second] = {
                vectors({channel->mPositionKeys, channel->mNumPositionKeys}, metres_per_unit),
                rotations({channel->mRotationKeys, channel->mNumRotationKeys}),
                vectors({channel->mScalingKeys, channel->mNumScalingKeys}, 1)};
            restore_unkeyed_axes(tree_.nodes[node->second], animation_.movements[node->second]);
        }
        for (const aiMeshMorphAnim* channel : std::span(source_.mMorphMeshChannels, source_.mNumMorphMeshChannels)) {
            add_weights(*channel);
        }
        return std::move(animation_);
    }

private:
    void require(bool condition) const {
        if (condition) return;
        throw damaged(tree_.place, fmt::format("clip \"{}\" has keys that are missing, out of order or not numbers",
                                               animation_.name));
    }

    [[nodiscard]] double time_of(double ticks) const { return animation_.start + ticks / source_.mTicksPerSecond; }

    [[nodiscard]] Curve vectors(std::span<const aiVectorKey> keys, double factor) const {
        Curve curve{.width = 3};
        for (const aiVectorKey& key : keys) {
            curve.times.push_back(time_of(key.mTime));
            for (unsigned axis = 0; axis < 3; ++axis) curve.values.push_back(float(key.mValue[axis] * factor));
        }
        require(curve.is_sound());
        return curve;
    }

    [[nodiscard]] Curve rotations(std::span<const aiQuatKey> keys) const {
        Curve curve{.width = 4};
        for (const aiQuatKey& key : keys) {
            curve.times.push_back(time_of(key.mTime));
            curve.values.insert(curve.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w});
        }
        require(curve.is_sound());
        return curve;
    }

    /// On a pivot, assimp resets each axis that has no keys.
    void restore_unkeyed_axes(const Node& node, Animation::Movement& movement) const {
        constexpr double rounding = 1e-5;
        if (!node.is_pivot) return;
        const std::size_t mark = node.name.find(pivot_mark);
        const std::string owner = node.name.substr(0, mark), property = node.name.substr(mark + pivot_mark.size());
        const auto keyed = take_.keyed_axes.find({owner, property});
        for (int axis = 0; axis < 3 && keyed != take_.keyed_axes.end(); ++axis) {
            if (keyed->second[axis]) continue;
            const auto fill = [&](Curve& curve, double value) {
                for (std::size_t i = axis; i < curve.values.size(); i += 3) curve.values[i] = float(value);
            };
            if (property == "Translation") fill(movement.position, node.rest.position[axis]);
            if (property == "Scaling") fill(movement.scale, node.rest.linear[axis][axis]);
            if (property == "Rotation" && std::abs(euler_angles(node.rest.linear.rotation())[axis]) > rounding) {
                throw InputError(tree_.place, fmt::format("\"{}\" has a pivot and a rotation that is keyed on only "
                                                          "some axes; export it with the animation baked",
                                                          owner));
            }
        }
    }

    /// The channel is named "<node>*<number>", and each key lists only the targets that are keyed there.
    void add_weights(const aiMeshMorphAnim& channel) {
        const std::string name = channel.mName.C_Str();
        const auto node = by_name_.find(name.substr(0, name.rfind('*')));
        if (node == by_name_.end() || !tree_.nodes[node->second].shape) return;
        std::map<std::size_t, Curve>& curves = animation_.weights[node->second];
        for (const aiMeshMorphKey& key : std::span(channel.mKeys, channel.mNumKeys)) {
            for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
                if (key.mValues[i] >= tree_.nodes[node->second].shape->targets.size()) continue;
                curves[key.mValues[i]].times.push_back(time_of(key.mTime));
                curves[key.mValues[i]].values.push_back(float(key.mWeights[i]));
            }
        }
        for (const auto& [target, curve] : curves) require(curve.is_sound());
    }

    const aiAnimation& source_;
    const NodeTree& tree_;
    const std::map<std::string, int>& by_name_;
    const FbxTake& take_;
    Animation animation_;
};

}  // namespace

NodeTree read_fbx(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter) {
    const Place place{path.string()};
    std::string bytes = read_file(path);
    if (!is_binary_fbx(bytes)) bytes = read_text(path);
    std::map<std::string, FbxTake> takes = outline_fbx(bytes, place);
    const AssimpFile file(bytes, "fbx", place, reporter);
    const aiScene& scene = file.scene();

    constexpr double centimetre = 0.01;
    const double metres_per_unit = options.unit.value_or(setting(scene, "UnitScaleFactor", 1) * centimetre);
    if (!(metres_per_unit > 0 && std::isfinite(metres_per_unit))) {
        throw InputError(place, "its unit is not a positive length; give `unit`");
    }
    NodeTree tree = file.nodes(metres_per_unit);
    tree.upright = options.up ? from_file_space(1, *options.up) : upright_of(scene, place);
    const std::map<std::string, int> by_name = nodes_by_name(tree);
    for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        FbxAnimationReader reader(*animation, tree, by_name, takes[animation->mName.C_Str()]);
        tree.animations.push_back(reader.read(metres_per_unit));
    }
    return tree;
}

}  // namespace welter::rigs
