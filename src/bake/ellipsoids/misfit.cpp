#include "bake/ellipsoids/misfit.h"

#include "bake/ellipsoids/target.h"
#include "geometry/closest.h"

namespace welter::baking {
namespace {

/// The solid that some ellipsoids make together.
class EllipsoidUnion {
public:
    explicit EllipsoidUnion(std::vector<Ellipsoid> shapes) : shapes_(std::move(shapes)) {
        std::vector<Boundsf> boxes;
        boxes.reserve(shapes_.size());
        for (const Ellipsoid& shape : shapes_) boxes.push_back(shape.bounds());
        tree_.build(boxes);
    }

    [[nodiscard]] const std::vector<Ellipsoid>& shapes() const { return shapes_; }

    /// One that holds a point, other than `but`; or null.
    [[nodiscard]] const Ellipsoid* holder(const Vec3f& point, const Ellipsoid* but) const {
        const Ellipsoid* found = nullptr;
        tree_.query({point, point}, [&](std::uint32_t i) {
            if (found == nullptr && &shapes_[i] != but && shapes_[i].contains(point)) found = &shapes_[i];
        });
        return found;
    }

    /// To its surface. From inside, where the nearest way out is through another ellipsoid, it may be too great.
    [[nodiscard]] float distance(const Vec3f& point) const {
        Ellipsoid::Foot foot{float_infinity};
        const Ellipsoid* nearest = nullptr;
        for (int power = -1; power < 64; power += 2) {
            const float reach = std::ldexp(1.0F, power);
            tree_.query(Boundsf{point, point}.grown(reach), [&](std::uint32_t i) {
                const Ellipsoid::Foot own = shapes_[i].foot(point);
                if (own.distance < foot.distance) std::tie(foot, nearest) = std::pair(own, &shapes_[i]);
            });
            if (foot.distance <= reach) break;
        }
        if (foot.distance >= 0) return foot.distance;
        Vec3f exit = nearest->at(foot.on_ball);
        for (int round = 0; round < 8; ++round) {
            nearest = holder(exit, nearest);
            if (nearest == nullptr) break;
            exit = nearest->at(nearest->foot(exit).on_ball);
        }
        return length(exit - point);
    }

private:
    std::vector<Ellipsoid> shapes_;
    BoxTree tree_;
};

/// The fractions of multiples of these fill a square evenly.
constexpr std::array even_strides{0.7548776662466927, 0.5698402909980532};

std::array<float, 2> even_pair(std::uint64_t number) {
    return {float(std::fmod(double(number) * even_strides[0], 1.0)),
            float(std::fmod(double(number) * even_strides[1], 1.0))};
}

}  // namespace

Fidelity misfit_of(const Played& played, const TriangleMesh& source, double error, double stretch) {
    Fidelity result;
    result.ellipsoids.total = result.ellipsoids.most = played.radii.size();
    if (played.radii.empty() || source.triangles.empty()) return result;
    const TriangleMesh mesh = fitting::measured_from(source, played.positions[0], float(error));
    const EllipsoidUnion solid(played.ellipsoids(played.positions[0], float(error)));
    const auto add = [&](float distance) {
        result.error.add(distance * error * stretch);
        ++result.ellipsoids.places;
        result.ellipsoids.strays += std::uint64_t(distance > 1);
    };

    const double places = std::max({2000.0, double(mesh.positions.size()), 10 * double(played.radii.size())});
    const double density = places / std::max(fitting::area_of(mesh), 1e-12);
    double owed = 0;
    std::uint64_t number = 0;
    std::vector<bool> is_used(mesh.positions.size());
    for (const Triple& triangle : mesh.triangles) {
        const Corners corners = fitting::corners_of(mesh, triangle);
        for (const std::uint32_t point : triangle) is_used[point] = true;
        owed += density * length(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
        const auto due = std::uint64_t(owed);
        owed -= double(due);
        for (std::uint64_t i = 0; i < due; ++i) {
            const auto [u, v] = even_pair(++number);
            add(solid.distance(blend(corners, u + v > 1 ? Vec3f{0, 1 - u, 1 - v} : Vec3f{0, u, v})));
        }
    }
    for (std::size_t i = 0; i < is_used.size(); ++i) {
        if (is_used[i])
            result.error.largest = std::max(result.error.largest, solid.distance(mesh.positions[i]) * error * stretch);
    }

    const SurfaceFinder finder(mesh);
    for (const Ellipsoid& shape : solid.shapes()) {
        // Places on the ball are taken or passed over by the area that they stand for.
        const double widest = shape.radii.x * shape.radii.y * shape.radii.z / shape.shortest();
        const double worth = 4 * pi * widest * density;
        const int tries = int(std::min(worth, places)) + 1;
        for (int i = 0; i < tries; ++i) {
            const auto [height, turn] = even_pair(++number);
            const float z = 2 * height - 1, ring = std::sqrt(1 - z * z);
            const Vec3f u{ring * float(trig::cos(2 * pi * turn)), ring * float(trig::sin(2 * pi * turn)), z};
            owed += std::min(1.0, worth / tries) * shape.spread_at(u) / widest;
            if (owed < 1) continue;
            --owed;
            if (solid.holder(shape.at(u), &shape) != nullptr) continue;
            if (const auto foot = finder.nearest(shape.at(u))) add(length(foot->offset));
        }
    }
    return result;
}

}  // namespace welter::baking
