#include "playblast/stage.h"

#include <embree4/rtcore.h>
#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

namespace welter {
namespace {

/// The origin keeps to a lattice of this spacing in metres, so that a moving camera seldom costs the still tree.
constexpr double origin_spacing = 128;
constexpr unsigned triangles_id = 0, spheres_id = 1;

using Device = std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)>;

void check(RTCDevice device) {
    const RTCError error = rtcGetDeviceError(device);
    if (error != RTC_ERROR_NONE) {
        throw std::runtime_error(fmt::format("the ray tracer failed: {}", rtcGetErrorString(error)));
    }
}

/// Where each piece starts when all are laid end to end, and then the total.
std::vector<std::uint32_t> starts_of(const std::vector<Piece>& pieces, std::size_t (Piece::*count)() const) {
    std::vector<std::uint32_t> starts{0};
    for (const Piece& piece : pieces) {
        const std::size_t end = starts.back() + (piece.*count)();
        if (end > std::size_t(INT32_MAX)) throw std::runtime_error("one frame has over 2 billion triangles or points");
        starts.push_back(std::uint32_t(end));
    }
    return starts;
}

/// Pieces merged into one mesh and one set of spheres, since a tree for each of many small meshes is slow to build.
class Tree {
public:
    Tree(RTCDevice device, bool still)
        : device_(device),
          quality_(still ? RTC_BUILD_QUALITY_MEDIUM : RTC_BUILD_QUALITY_LOW),
          scene_(rtcNewScene(device)) {
        rtcSetSceneFlags(scene_, still ? RTC_SCENE_FLAG_ROBUST : RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_DYNAMIC);
        rtcSetSceneBuildQuality(scene_, quality_);
        attach(RTC_GEOMETRY_TYPE_TRIANGLE, triangles_id);
        attach(RTC_GEOMETRY_TYPE_SPHERE_POINT, spheres_id);
    }
    Tree(const Tree&) = delete;
    Tree& operator=(const Tree&) = delete;
    ~Tree() { rtcReleaseScene(scene_); }

    /// From the pieces as they were last sampled.
    void build(double point_width) {
        const std::vector<std::uint32_t> first_vertices = starts_of(pieces, &Piece::vertex_count);
        first_triangles_ = starts_of(pieces, &Piece::triangle_count);
        first_spheres_ = starts_of(pieces, &Piece::sphere_count);
        share(triangles_id, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, vertices_, first_vertices.back());
        share(triangles_id, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, triangles_, first_triangles_.back());
        share(spheres_id, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, spheres_, first_spheres_.back());
        tbb::parallel_for(std::size_t(0), pieces.size(), [&](std::size_t i) {
            pieces[i].write_triangles(&vertices_[first_vertices[i]], first_vertices[i],
                                      &triangles_[first_triangles_[i]]);
            pieces[i].write_spheres(&spheres_[first_spheres_[i]], point_width);
        });
        for (const unsigned id : {triangles_id, spheres_id}) rtcCommitGeometry(rtcGetGeometry(scene_, id));
        rtcCommitScene(scene_);
        check(device_);
    }

    /// Replaces `hit`, and shortens the ray, if it meets anything here.
    void intersect(RTCRayHit& query, Hit& hit) const {
        if (pieces.empty()) return;
        RTCHit& found = query.hit;
        found.geomID = RTC_INVALID_GEOMETRY_ID;
        rtcIntersect1(scene_, &query);
        if (found.geomID == RTC_INVALID_GEOMETRY_ID) return;
        const bool is_sphere = found.geomID == spheres_id;
        const std::vector<std::uint32_t>& starts = is_sphere ? first_spheres_ : first_triangles_;
        const auto piece = std::ranges::upper_bound(starts, found.primID) - starts.begin() - 1;
        const Vec3f normal{found.Ng_x, found.Ng_y, found.Ng_z};
        hit = {&pieces[piece], found.primID - starts[piece], is_sphere, query.ray.tfar, found.u, found.v, normal};
    }

    [[nodiscard]] bool blocks(RTCRay ray) const {
        if (!pieces.empty()) rtcOccluded1(scene_, &ray);
        return ray.tfar < 0;
    }

    std::vector<Piece> pieces;

private:
    void attach(RTCGeometryType type, unsigned id) {
        RTCGeometry geometry = rtcNewGeometry(device_, type);
        rtcSetGeometryBuildQuality(geometry, quality_);
        rtcAttachGeometryByID(scene_, geometry, id);
        rtcReleaseGeometry(geometry);
    }

    template <class T>
    void share(unsigned id, RTCBufferType type, RTCFormat format, std::vector<T>& buffer, std::size_t count) {
        buffer.resize(count + 1);  // Embree reads a little past the end.
        rtcSetSharedGeometryBuffer(rtcGetGeometry(scene_, id), type, 0, format, buffer.data(), 0, sizeof(T), count);
    }

    RTCDevice device_;
    RTCBuildQuality quality_;
    RTCScene scene_;
    std::vector<Vec3f> vertices_;
    std::vector<std::array<std::uint32_t, 3>> triangles_;
    std::vector<std::array<float, 4>> spheres_;
    std::vector<std::uint32_t> first_triangles_, first_spheres_;
};

Device new_device() {
    Device device(rtcNewDevice(nullptr), rtcReleaseDevice);
    check(device.get());
    return device;
}

RTCRay to_embree(const Ray& ray) {
    const auto& [from, along, reach] = ray;
    return {from.x, from.y, from.z, 0, along.x, along.y, along.z, 0, reach, ~0U, 0, 0};
}

}  // namespace

struct Stage::Trees {
    const Scene& scene;
    double point_width;
    Device device = new_device();
    TopologyCache topologies;
    Tree still{device.get(), true};
    Tree moving{device.get(), false};

    void pose(Tree& tree, double time, const Vec3d& origin) {
        tbb::parallel_for_each(tree.pieces, [&](Piece& piece) { piece.sample(scene, time, origin, topologies); });
        tree.build(point_width);
    }
};

Stage::Stage(const Scene& scene, const std::vector<Drawable>& drawables, double point_width)
    : trees_(std::make_unique<Trees>(scene, point_width)) {
    for (const Drawable& drawable : drawables) {
        (drawable.still ? trees_->still : trees_->moving).pieces.emplace_back(drawable);
    }
}

Stage::~Stage() = default;

void Stage::set(double time, const Vec3d& eye) {
    Vec3d origin;
    for (int axis = 0; axis < 3; ++axis) origin[axis] = std::round(eye[axis] / origin_spacing) * origin_spacing;
    if (origin != origin_) trees_->pose(trees_->still, time, origin);
    origin_ = origin;
    trees_->pose(trees_->moving, time, origin);
}

Hit Stage::first_hit(const Ray& ray) const {
    RTCRayHit query{to_embree(ray)};
    Hit hit;
    trees_->still.intersect(query, hit);
    trees_->moving.intersect(query, hit);
    return hit;
}

bool Stage::blocked(const Ray& ray) const {
    return trees_->moving.blocks(to_embree(ray)) || trees_->still.blocks(to_embree(ray));
}

}  // namespace welter
