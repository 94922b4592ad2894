#pragma once

#include "shot/values/value.h"
#include "solvers/crowd/settings.h"

namespace welter {

/// An asset's model, before and after the asset has posed, scaled and placed it.
struct AssetModel {
    /// As the file has it. Clips of other files are fitted to this, and then take the steps below.
    std::shared_ptr<const Model> original;
    double scale = 1;
    Rigidf placement;
    std::shared_ptr<const Model> model;
};

struct LoadedAsset;

/// A part at any depth within an asset, placed in that asset's space.
struct LoadedPart {
    /// Such as "horse/rider".
    std::string path;
    /// Its agent keys, with all overrides.
    Value table;
    const LoadedAsset* loaded = nullptr;
    Vec3d position;
    double scale = 1;
    Mount mount;
};

struct LoadedAsset {
    std::shared_ptr<const Asset> asset;
    /// Null if it has none.
    std::shared_ptr<const AssetModel> model;
    /// The table [clips].
    Value clips;
    std::optional<Value> joint_map;
    std::vector<Cue> cues;
    /// Each before those within it.
    std::vector<LoadedPart> parts;
    /// The paths of those that were removed.
    std::vector<std::string> removed;
    /// Names under `ignore` that mean nothing here or in its parts, and so must be groups of other assets.
    std::vector<Value> foreign_groups;
};

/// The most parts in an asset, at all depths, and the greatest depth.
inline constexpr std::size_t most_parts = 256;
inline constexpr std::size_t deepest_parts = 16;

/// Finds what paths such as "left_horse/Chest" name in an asset that is being read. Any letter case will do.
/// A name that is not there throws InputError, with the nearest that is.
class PartFinder {
public:
    /// Where a path leads.
    struct Lead {
        /// As in `BodyPlace`.
        int part = 0;
        /// What follows the part's path; empty if nothing does.
        std::string rest;
    };
    struct Joint {
        int part = 0;
        /// Of that part's `Rig`, or `Detachment::whole` if the path ends with the part.
        int joint = 0;
    };

    /// `own` has its bodies, and `whole` its parts. Both must outlive it.
    PartFinder(const Asset& own, const LoadedAsset& whole) : own_(own), whole_(whole) {}

    [[nodiscard]] const Asset& asset_of(int part) const {
        return part == 0 ? own_ : *whole_.parts[part - 1].loaded->asset;
    }
    /// Nothing if it leads into a part that was removed, as for those below.
    [[nodiscard]] std::optional<Lead> follow(const std::string& path) const;
    /// A body, the one that carries a joint, or the first of a part.
    [[nodiscard]] std::optional<BodyPlace> body(const Value& path) const;
    /// A joint, the one that a body drives, or a part.
    [[nodiscard]] std::optional<Joint> joint(const Value& path) const;
    /// From the space of a body at rest to that of the asset.
    [[nodiscard]] Affine space_of(const BodyPlace& place) const;
    /// That part, or if it is only a frame for others the first of those, which stands for it.
    [[nodiscard]] int first_with_bodies(int part) const;

private:
    /// Among the bodies and then the joints of a part.
    [[nodiscard]] std::size_t index_in(const Lead& lead, bool prefers_joints, std::string_view noun,
                                       const Value& path) const;

    const Asset& own_;
    const LoadedAsset& whole_;
};

}  // namespace welter
