#pragma once

#include "scene/scene_view.h"
#include "support/grounds.h"

/// Seeded colliders of every kind, and the means to compare what queries of them give.
namespace welter::testing {

/// A patch of hills, or a floor.
struct GroundPlan {
    std::optional<double> floor;
    int cells = 8;
    double cell_size = 1;
    Vec3d position;
    double heading = 0;
    double friction = 0.6;
    double restitution = 0;
    /// A round swelling about a point of the patch. Metres, and metres a second from `moves_from` seconds on.
    Vec3d swelling;
    double height = 0;
    double rise = 0;
    /// Of the whole patch, from then on. Metres and radians a second.
    Vec3d velocity;
    double spin = 0;
    double moves_from = 0;
    /// Samples a second; 0 for a mesh that has only one.
    double rate = 0;
    /// Whether it loses a face in each sample, and whether its points then carry velocities.
    bool crumbles = false;
    bool drifts = false;
    bool has_quads = false;
    double hidden_from = infinity;
};

class HidingScene : public SceneView {
public:
    HidingScene(ScenePtr source, double from) : SceneView(std::move(source)), from_(from) {}
    [[nodiscard]] bool visible(ObjectId /*id*/, double time) const override { return time < from_; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override {
        return id == 0 && SceneView::sample_times(id).empty() ? Array<double>{0, from_} : SceneView::sample_times(id);
    }

private:
    double from_;
};

inline Mesh mesh_of(const GroundPlan& plan, double time) {
    const auto share = [&](double x, double z) {
        return std::max(0.0, 1 - length(Vec3d{x, 0, z} - plan.swelling) / 3);
    };
    const double height = plan.height + plan.rise * std::max(0.0, time - plan.moves_from);
    Mesh mesh = terrain(plan.cells, plan.cell_size,
                        [&](double x, double z) { return hill_height(x, z) + height * share(x, z); });
    std::vector<std::int32_t> corners = mesh.corners.copy();
    const int sides = plan.has_quads ? 4 : 3;
    if (plan.has_quads) {
        corners.clear();
        for (int i = 0; i < plan.cells * plan.cells; ++i) {
            const int a = i + i / plan.cells;
            corners.insert(corners.end(), {a, a + plan.cells + 1, a + plan.cells + 2, a + 1});
        }
    }
    if (plan.crumbles) corners.resize(corners.size() - std::min<std::size_t>(corners.size(), sides * int(time * 8)));
    mesh.face_sizes = std::vector<std::int32_t>(corners.size() / sides, sides);
    mesh.corners = std::move(corners);
    if (plan.drifts) {
        std::vector<Vec3f> velocities;
        for (const Vec3f& point : mesh.positions) velocities.emplace_back(0, plan.rise * share(point.x, point.z), 0);
        mesh.velocities = std::move(velocities);
    }
    return mesh;
}

/// The first second of it.
inline ColliderSource source_of(const GroundPlan& plan) {
    const auto place = [&](double time) {
        const double moved = std::max(0.0, time - plan.moves_from);
        return Affine::from(
            Rigidd{plan.position + plan.velocity * moved, Quatd::about({0, 1, 0}, plan.heading + plan.spin * moved)});
    };
    const auto shape = [&](double time) { return mesh_of(plan, time); };
    ColliderSource source =
        ground(plan.rate > 0 ? sampled(1, plan.rate, shape) : std::pair{std::vector{shape(0)}, std::vector<double>{}},
               sampled(1, 30, place));
    if (plan.hidden_from < infinity) source.scene = std::make_shared<HidingScene>(source.scene, plan.hidden_from);
    return {source.scene, plan.friction, plan.restitution, plan.floor};
}

inline std::vector<ColliderSource> sources_of(const std::vector<GroundPlan>& plans) {
    std::vector<ColliderSource> sources;
    std::ranges::transform(plans, std::back_inserter(sources), source_of);
    return sources;
}

/// Changes one thing about a plan, by much or by very little.
inline void alter(GroundPlan& plan, Dice& dice) {
    const double size = dice.between(0, 1) < 0.3 ? 1e-5 : 1;
    constexpr std::array rates{0.0, 10.0, 24.0, 200.0};
    switch (int(dice.between(0, 17))) {
        case 0:
            plan.position += dice.within(size);
            break;
        case 1:
            plan.heading += size;
            break;
        case 2:
            plan.friction += size;
            break;
        case 3:
            plan.restitution = dice.between(0, 1);
            break;
        case 4:
            plan.swelling += Vec3d{dice.between(-3, 3), 0, dice.between(-3, 3)} * size;
            break;
        case 5:
            plan.height += size;
            break;
        case 6:
        case 7:
            plan.rise += dice.between(-20, 20) * size;
            break;
        case 8:
            plan.velocity += dice.within(20 * size);
            break;
        case 9:
            plan.spin += dice.between(-9, 9) * size;
            break;
        case 10:
            plan.moves_from += dice.between(0, 0.6) * size;
            break;
        case 11:
        case 12:
            plan.rate = rates[int(dice.between(0, 4))];
            break;
        case 13:
            plan.crumbles = !plan.crumbles;
            break;
        case 14:
            plan.drifts = !plan.drifts;
            break;
        case 15:
            plan.has_quads = !plan.has_quads;
            break;
        default:
            plan.hidden_from = dice.between(0, 1);
            break;
    }
    if (plan.floor && dice.between(0, 1) < 0.5) *plan.floor += size;
}

/// Within about 30 m of the origin.
inline GroundPlan random_plan(Dice& dice) {
    GroundPlan plan{.cells = int(dice.between(1, 20)),
                    .cell_size = squared(dice.between(0.4, 1.8)),
                    .position = {dice.between(-15, 15), dice.between(-2, 2), dice.between(-15, 15)},
                    .rate = dice.between(0, 1) < 0.5 ? 24.0 : 0.0};
    for (int i = int(dice.between(0, 9)); i > 0; --i) alter(plan, dice);
    if (dice.between(0, 1) < 0.1) plan.floor = dice.between(-6, -2);
    return plan;
}

/// All that a solver can learn of a collider in a box. Empty if there is nothing in it.
inline std::vector<float> answer(const Collider& collider, const Boundsf& box, int substeps) {
    const Vec3f origin = box.center();
    std::vector<Triangle> found;
    collider.gather(Vec3d(origin), box.moved(-origin), found);
    std::vector<float> numbers;
    for (const Triangle& t : found) {
        std::vector<Vec3f> points(substeps);
        if (!t.is_floor) collider.trace(t, {0.1F, 0.2F, 0.3F}, points);
        points.insert(points.end(), {t.corners[0],
                                     t.corners[1],
                                     t.corners[2],
                                     t.moves[0],
                                     t.moves[1],
                                     t.moves[2],
                                     t.bounds.low,
                                     t.bounds.high,
                                     {t.wander, t.friction, t.restitution}});
        for (const Vec3f& point : points) numbers.insert(numbers.end(), {point.x, point.y, point.z});
        for (int i = 0; i < 16; ++i) numbers.push_back(t.planes[i / 4][i % 4]);
    }
    return numbers;
}

/// In or near the place of a plan.
inline Boundsf random_box(const GroundPlan& plan, Dice& dice) {
    const double reach = plan.cells * plan.cell_size / 2 + 4;
    const Vec3f middle(plan.position +
                       Vec3d{dice.between(-reach, reach), dice.between(-4, 4), dice.between(-reach, reach)});
    return Boundsf{middle, middle}.grown(float(dice.between(0, 1.5)));
}

}  // namespace welter::testing
