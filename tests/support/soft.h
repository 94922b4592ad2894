#pragma once

#include "solvers/soft/flesh.h"
#include "solvers/soft/strip.h"
#include "support/effects.h"

/// Soft bodies that tests and the bench share.
namespace welter::testing {

using soft::Vectors;

inline soft::Shape shape_of(std::vector<Mesh> samples, Array<double> times = {}) {
    const auto scene = std::make_shared<MemoryScene>();
    return {scene, scene->add_mesh(no_object, "shape", std::move(samples), std::move(times))};
}

/// As `make` gives it, 30 times a second.
template <class Make>
soft::Shape animated(double seconds, const Make& make) {
    const int frames = int(seconds / effect_period) + 2;
    return shape_of(each_frame(frames, make), effect_times(frames));
}

inline Mesh moved(Mesh mesh, const std::function<Vec3d(const Vec3d&)>& move) {
    std::vector<Vec3f> positions = mesh.positions.copy();
    for (Vec3f& position : positions) position = Vec3f(move(Vec3d(position)));
    mesh.positions = std::move(positions);
    return mesh;
}

/// Six sheets with seams between them, of `cuts` quads along each axis.
inline Mesh soft_box(const Boundsd& box, const std::array<int, 3>& cuts = {1, 1, 1}) {
    std::vector<Vec3f> positions;
    std::vector<std::int32_t> corners;
    for (int face = 0; face < 6; ++face) {
        const int axis = face % 3, first = (axis + (face < 3 ? 1 : 2)) % 3, second = 3 - axis - first;
        const Mesh side = sheet(cuts[first], cuts[second], [&](double u, double v) {
            Vec3d place = box.low;
            place[axis] = (face < 3 ? box.high : box.low)[axis];
            place[first] += u * box.size()[first];
            place[second] += v * box.size()[second];
            return place;
        });
        for (const std::int32_t corner : side.corners) corners.push_back(corner + std::int32_t(positions.size()));
        positions.insert(positions.end(), side.positions.begin(), side.positions.end());
    }
    return {.positions = positions, .face_sizes = std::vector<std::int32_t>(corners.size() / 4, 4), .corners = corners};
}

inline std::vector<soft::Area> left_of(double x) { return {{Region(Boundsd{{-99, -99, -99}, {x + 1e-6, 99, 99}})}}; }

/// A metre of flesh along X, an eighth of that thick, clamped at X = 0. `load` is its weight times L³ / EI.
inline soft::Settings cantilever_settings(double load, int across, double poisson) {
    return {.damping = 1,
            .self_collide = false,
            .pin = left_of(0),
            .young = 1000 * 9.81 * 12 * 64 / load,
            .poisson = poisson,
            .cell_size = 0.125 / across};
}
inline const Boundsd cantilever_box{{0, -0.0625, -0.0625}, {1, 0.0625, 0.0625}};

inline Vec3d mean_of(const Vectors& points) {
    Vec3d sum;
    for (const Vec3d& point : points) sum += point;
    return sum / double(points.size());
}

/// How far the end of something that lay along X up to 1 has come down.
inline double tip_sag(const Vectors& first, const Vectors& now) {
    Vectors drops;
    for (std::size_t i = 0; i < first.size(); ++i) {
        if (first[i].x > 1 - 1e-6) drops.push_back(first[i] - now[i]);
    }
    return mean_of(drops).y;
}

/// Elements that all meet the same obstacles, from frame 0 at 24 fps.
class SoftRun {
public:
    explicit SoftRun(std::vector<soft::Element> cast, const std::vector<soft::ObstacleSource>& obstacles = {},
                     int steps = 5, const SurroundingSettings& surroundings = {})
        : elements(std::move(cast)) {
        std::vector<soft::Actor> actors;
        for (const soft::Element& element : elements) {
            actors.push_back({&element.body});
            for (std::size_t i = 0; i < obstacles.size(); ++i) actors.back().obstacles.push_back(i);
        }
        world.emplace(soft::Clock{{}, 0, steps}, actors, obstacles, surroundings);
        for (std::size_t i = 0; i < elements.size(); ++i) poses.push_back({world->first_pose(i)});
    }

    /// Gives the first element's points.
    const Vectors& advance(int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            const auto more = world->advance(std::array{world->frame() + 1.0});
            for (std::size_t i = 0; i < more.size(); ++i) poses[i].push_back(more[i][0]);
        }
        return poses[0].back().points;
    }

    std::vector<soft::Element> elements;
    std::optional<soft::World> world;
    /// For each element, on each frame.
    std::vector<std::vector<soft::Pose>> poses;
};

}  // namespace welter::testing
