#pragma once

#include <map>

#include "shot/assets/loaded_asset.h"

/// Readers of the physical part of an asset. Each throws InputError with the place of a fault.
namespace welter {

class Inputs;

/// In an asset and its parts together.
inline constexpr std::size_t most_shapes = 4 * most_asset_bodies;
inline constexpr std::size_t most_constraints = 8 * most_asset_bodies;

/// Reads each mesh that bodies and shapes name once.
class BodyMeshes {
public:
    explicit BodyMeshes(Inputs& inputs) : inputs_(inputs) {}

    /// The meshes of a source as one, as they are at its start, with their texture coordinates, colours and face sets.
    [[nodiscard]] const Mesh& mesh(const Value& source);
    /// The same to collide: their hull, or their surface.
    [[nodiscard]] std::shared_ptr<const Polyhedron> polyhedron(const Value& source, bool is_concave);
    /// Takes the meshes within a UsdPhysics file, by the paths that its asset gives them.
    void hold(std::map<std::filesystem::path, Mesh> meshes) { held_.merge(meshes); }

private:
    Inputs& inputs_;
    std::map<std::filesystem::path, Mesh> held_;
    std::map<std::string, Mesh> meshes_;
    std::map<std::pair<std::string, bool>, std::shared_ptr<const Polyhedron>> polyhedra_;
};

/// The names of a skeleton's joints, in order.
[[nodiscard]] std::vector<std::string> joint_names(const Skeleton& skeleton);

/// Adds the table [bodies], in its order, to an asset that has its model.
void read_bodies(const Value& table, BodyMeshes& meshes, Asset& asset);

/// Reads what those bodies ignore. Adds to the foreign groups of `loaded`, which has the asset's parts.
void read_ignored(const Value& table, const PartFinder& finder, LoadedAsset& loaded, Asset& asset);

/// Adds the table [constraints] to an asset that has its bodies, but for any that reach into a part which was removed.
[[nodiscard]] std::vector<Cue> read_constraints(const Value& table, const PartFinder& finder, Asset& asset);

}  // namespace welter
