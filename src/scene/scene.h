#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/transform.h"
#include "scene/curves.h"
#include "scene/mesh.h"

namespace welter {

/// An index into `Scene::objects`.
using ObjectId = int;
inline constexpr ObjectId no_object = -1;

/// Only a transform has a matrix of its own; every other kind lies in its parent's space.
enum class ObjectKind { transform, mesh, points, camera, curves };

/// Whether it has positions.
[[nodiscard]] constexpr bool is_shape(ObjectKind kind) {
    return kind != ObjectKind::transform && kind != ObjectKind::camera;
}

/// How an object's own data changes through time, whatever its parents do.
enum class Change {
    none,
    /// A transform's matrix, a camera's lens, or the positions or attributes of a shape whose topology stays.
    values,
    /// Samples do not correspond point for point.
    topology,
};

struct Object {
    /// Not empty, without "/", and unlike its siblings'.
    std::string name;
    /// Always earlier in the list.
    ObjectId parent = no_object;
    ObjectKind kind = ObjectKind::transform;
    Change change = Change::none;
    /// Of a transform or a camera, whatever its matrix or lens does.
    bool attributes_change = false;
};

/// Looks along its -Z, with +Y up.
struct Camera {
    /// Millimetres.
    double focal_length = 35;
    /// The film back and its shift. Millimetres.
    double aperture_width = 36;
    double aperture_height = 20.25;
    double offset_x = 0;
    double offset_y = 0;
    /// Metres.
    double near_clip = 0.1;
    double far_clip = 100000;

    // The rest is carried from file to file, and changes no picture of ours.
    /// Of an anamorphic lens.
    double squeeze = 1;
    /// Left, right, top and bottom, as fractions of the film back.
    std::array<double, 4> overscan{};
    double f_stop = 5.6;
    /// Metres.
    double focus_distance = 5;
    /// Seconds from the frame.
    double shutter_open = 0;
    double shutter_close = 1.0 / 48;
    /// Moves of the film back. Each is "s" (scale, 2 channels), "t" (shift, 2) or "m" (matrix, 9), and then a label.
    Array<std::string> film_operations;
    Array<double> film_channels;

    friend bool operator==(const Camera&, const Camera&) = default;
};

/// Those that are single, by their names in arrays and in Python.
inline constexpr std::array<std::pair<const char*, double Camera::*>, 12> camera_numbers{
    {{"focal_length", &Camera::focal_length},
     {"aperture_width", &Camera::aperture_width},
     {"aperture_height", &Camera::aperture_height},
     {"offset_x", &Camera::offset_x},
     {"offset_y", &Camera::offset_y},
     {"near_clip", &Camera::near_clip},
     {"far_clip", &Camera::far_clip},
     {"squeeze", &Camera::squeeze},
     {"f_stop", &Camera::f_stop},
     {"focus_distance", &Camera::focus_distance},
     {"shutter_open", &Camera::shutter_open},
     {"shutter_close", &Camera::shutter_close}}};

/// Exactly `a` at 0. The film back's channels hold if its operations differ.
[[nodiscard]] Camera interpolate(const Camera& a, const Camera& b, double t);

/// Something that happened to an element at one moment.
struct Event {
    /// Seconds.
    double time = 0;
    /// Such as "trigger".
    std::string kind;
    /// The name of the agent or other element.
    std::string element;
    /// Such as "impact".
    std::string cause;
    /// In world space.
    Vec3d position;
    /// In a unit that suits the cause: m/s for a blow, and N or N m for a break.
    double strength = 0;
    /// The part, body, constraint or joint of the element, such as "rider/Head"; empty for the whole.
    std::string part;

    friend bool operator==(const Event&, const Event&) = default;
};

struct Armature;
struct SkinnedMesh;

/// A mesh's points as a blend of matrices, which are far fewer.
struct Skinning {
    /// Null unless joints alone move the mesh. Lives as long as the scene, and may be shared by many objects.
    const SkinnedMesh* skin = nullptr;
    /// For each of its bindings, from its own space to the object's.
    std::vector<Affine> matrices;
    /// The joints that its bindings number. Null unless `skin` is set, and shared as that is.
    const Armature* armature = nullptr;
    /// For each of those, from its own space to the object's.
    std::vector<Affine> joints;
};

/// What a file says of an object that cannot be worked back from its samples, and a copy should say too. A view that
/// cannot vouch for it gives none.
struct Authored {
    /// When its own data has samples, even if they are all alike; not those of its visibility or its parents.
    Array<double> times;
    /// 1 shown, 0 hidden, or -1 as its parent.
    std::optional<int> visibility;
    /// Its matrix in the world, while it ignores its parents. `Scene::local` is then what leads there.
    std::optional<Affine> world;
};

/// A named tree of things that move: a file, a layer's result, or a view of other scenes. Metres, seconds, Y up.
///
/// Data is read when it is asked for, at any time and in any order, from any thread. Between samples it is
/// interpolated, except that changing topology and visibility hold the earlier sample; outside them it holds.
/// Damaged data throws InputError naming the file, the object and the sample.
class Scene {
public:
    virtual ~Scene() = default;

    [[nodiscard]] virtual const std::vector<Object>& objects() const = 0;
    /// When the object's own data, attributes or visibility have samples, increasing. Empty if none changes.
    [[nodiscard]] virtual Array<double> sample_times(ObjectId id) const = 0;

    /// From the object's space to its parent's; the identity unless it is a transform.
    [[nodiscard]] virtual Affine local(ObjectId id, double time) const;
    /// Whether it shows, with its ancestors taken into account.
    [[nodiscard]] virtual bool visible(ObjectId id, double time) const;
    /// For an object of that kind; for any other these are empty or default.
    [[nodiscard]] virtual Mesh mesh(ObjectId id, double time) const;
    [[nodiscard]] virtual Points points(ObjectId id, double time) const;
    [[nodiscard]] virtual Curves curves(ObjectId id, double time) const;
    [[nodiscard]] virtual Camera camera(ObjectId id, double time) const;
    [[nodiscard]] virtual Skinning skinning(ObjectId /*id*/, double /*time*/) const { return {}; }
    /// A transform's or a camera's own attributes, as they are at first. Shapes carry theirs in their samples.
    [[nodiscard]] virtual std::vector<Attribute> attributes(ObjectId id) const;
    /// The same at any time. They hold the earlier sample.
    [[nodiscard]] virtual std::vector<Attribute> attributes_at(ObjectId id, double time) const;
    [[nodiscard]] virtual Authored authored(ObjectId id, double time) const;
    /// In order of time.
    [[nodiscard]] virtual std::vector<Event> events() const;

    /// Those of a shape of any kind.
    [[nodiscard]] Array<Vec3f> positions(ObjectId id, double time) const;
    /// From the object's space to the world.
    [[nodiscard]] Affine world(ObjectId id, double time) const;
    /// Such as "/army/captain/Body".
    [[nodiscard]] std::string path(ObjectId id) const;
    /// Whether the matrix of the object or of an ancestor changes.
    [[nodiscard]] bool moves(ObjectId id) const;
    /// The sample times of the object and its ancestors together.
    [[nodiscard]] std::vector<double> world_sample_times(ObjectId id) const;
    /// The sample times of all objects together. Empty if nothing changes.
    [[nodiscard]] std::vector<double> all_sample_times() const;
};

using ScenePtr = std::shared_ptr<const Scene>;

/// In order.
[[nodiscard]] std::vector<ObjectId> objects_of_kind(const Scene& scene, ObjectKind kind);

}  // namespace welter
