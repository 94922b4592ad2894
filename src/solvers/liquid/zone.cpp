#include "solvers/liquid/zone.h"

namespace welter::liquid {

Zone::Zone(const Source& source, double time) : shape_(source.shape) {
    if (const Region::Attachment& ride = source.ride; ride.scene) {
        const Affine carriage =
            ride.scene->world(ride.object, time) * inverse(ride.scene->world(ride.object, ride.time));
        // An object that is scaled to nothing has taken the shape with it.
        if (!is_finite(carriage) || !is_finite(inverse(carriage))) shape_ = Boundsd{};
        if (is_finite(carriage) && is_finite(inverse(carriage))) carriage_ = carriage;
        back_ = inverse(carriage_);
    }
    if (const auto* box = std::get_if<Boundsd>(&shape_)) own_bounds_ = *box;
    if (const auto* ball = std::get_if<Region::Sphere>(&shape_))
        own_bounds_ = Boundsd{ball->center, ball->center}.grown(ball->radius);
    if (const auto* scene = std::get_if<ScenePtr>(&shape_)) {
        std::vector<Vec3d> points;
        for (ObjectId id = 0; id < std::ssize((*scene)->objects()); ++id) {
            if ((*scene)->objects()[id].kind != ObjectKind::mesh || !(*scene)->visible(id, time)) continue;
            const Facets own = facets_of((*scene)->mesh(id, time));
            const Affine world = (*scene)->world(id, time);
            const auto first = std::int32_t(points.size());
            for (const auto& [a, b, c] : own.triangles) facets_.triangles.push_back({first + a, first + b, first + c});
            for (const Vec3f& point : own.points) own_bounds_.add(points.emplace_back(world * Vec3d(point)));
        }
        for (const Vec3d& point : points) facets_.points.emplace_back(point - own_bounds_.center());
        std::vector<Boundsf> boxes(facets_.triangles.size());
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            for (const Vec3f& corner : facets_.corners(i)) boxes[i].add(corner);
        }
        tree_.build(boxes);
        is_wound_alike_ = !boxes.empty() && is_closed(facets_);
    }
    if (!own_bounds_.empty()) bounds_ = transformed(carriage_, own_bounds_);
}

double Zone::volume() const {
    if (own_bounds_.empty()) return 0;
    const Vec3d size = own_bounds_.size();
    const double box = size.x * size.y * size.z;
    const double own = std::holds_alternative<ScenePtr>(shape_)  ? std::min(box, volume_within(facets_).size)
                       : std::holds_alternative<Boundsd>(shape_) ? box
                                                                 : box * pi / 6;
    return own * std::abs(determinant(carriage_.linear));
}

double Zone::width() const {
    if (own_bounds_.empty()) return 0;
    const Vec3d size = own_bounds_.size();
    const Mat3d& axes = carriage_.linear;
    return std::min({size.x * length(axes.x), size.y * length(axes.y), size.z * length(axes.z)});
}

bool Zone::seems_inside(const Vec3f& point, int axis) const {
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    Boundsf ray{point, point};
    ray.high[axis] = float_infinity;
    // By the sum of the crossings' senses, so that shells may overlap, or else by their count.
    int count = 0, sum = 0;
    tree_.query(ray, [&](std::uint32_t triangle) {
        const Corners corners = facets_.corners(triangle);
        std::array<double, 3> areas{};
        int senses = 0;
        for (int i = 0; i < 3; ++i) {
            const Vec3d a = Vec3d(corners[(i + 1) % 3]) - Vec3d(point), b = Vec3d(corners[(i + 2) % 3]) - Vec3d(point);
            areas[i] = a[u] * b[v] - a[v] * b[u];
            // A ray through an edge counts for one of its two triangles.
            senses += (areas[i] != 0 ? areas[i] > 0 : std::pair(a[u], a[v]) < std::pair(b[u], b[v])) ? 1 : -1;
        }
        double ahead = 0;
        for (int i = 0; i < 3; ++i) ahead += areas[i] * (double(corners[i][axis]) - point[axis]);
        if (std::abs(senses) < 3 || ahead * senses <= 0) return;
        ++count;
        sum += senses / 3;
    });
    return is_wound_alike_ ? sum != 0 : count % 2 == 1;
}

bool Zone::contains(const Vec3d& point) const {
    const Vec3d at = back_ * point;
    if (!own_bounds_.contains(at)) return false;
    if (const auto* ball = std::get_if<Region::Sphere>(&shape_))
        return length_squared(at - ball->center) <= squared(ball->radius);
    if (std::holds_alternative<Boundsd>(shape_)) return true;
    const Vec3f local(at - own_bounds_.center());
    const bool first = seems_inside(local, 1);
    return first == seems_inside(local, 0) ? first : seems_inside(local, 2);
}

double Zone::cover(Vec3d& center, double size) const {
    const Vec3d at = back_ * center;
    if (std::holds_alternative<Boundsd>(shape_) && carriage_ == Affine{}) {
        const Boundsd cube = Boundsd{at, at}.grown(size / 2);
        const Boundsd part{max(cube.low, own_bounds_.low), min(cube.high, own_bounds_.high)};
        const Vec3d shares = max(part.size() / size, {});
        center = part.center();
        return shares.x * shares.y * shares.z;
    }
    if (!is_boundary_near(center, size)) return contains(center) ? 1 : 0;
    int count = 0;
    Vec3d sum;
    for_box({-1, -1, -1}, {1, 1, 1}, [&](const Int3& step) {
        // Skewed, so that a flat face passes the samples one by one.
        const Vec3d offset =
            (Vec3d(step) * 9 + Vec3d(Int3{step.y, step.z, step.x}) * 3 + Vec3d(Int3{step.z, step.x, step.y})) *
            (size / 27);
        if (!contains(center + offset)) return;
        ++count;
        sum += offset;
    });
    if (count > 0) center += sum / count;
    return count / 27.0;
}

bool Zone::is_boundary_near(const Vec3d& point, double size) const {
    const Boundsd box = transformed(back_, Boundsd{point, point}.grown(size / 2));
    if (!own_bounds_.overlaps(box)) return false;
    if (const auto* ball = std::get_if<Region::Sphere>(&shape_))
        return std::abs(length(box.center() - ball->center) - ball->radius) <= length(box.size()) / 2;
    if (std::holds_alternative<Boundsd>(shape_))
        return !own_bounds_.contains(box.low) || !own_bounds_.contains(box.high);
    const Boundsf local = enclosing(box.moved(-own_bounds_.center()));
    bool is_near = false;
    tree_.query(local, [&](std::uint32_t triangle) {
        is_near = is_near || length(nearest_on_triangle(facets_.corners(triangle), local.center()) - local.center()) <=
                                 length(local.size()) / 2;
    });
    return is_near;
}

std::vector<BlockKey> Zone::keys(const Frame& frame, const Boundsd& limits) const {
    std::vector<BlockKey> keys;
    const Boundsd box = Boundsd{frame.to_cells(bounds_.low), frame.to_cells(bounds_.high)}.grown(1);
    if (bounds_.empty() || !box.overlaps(limits)) return keys;
    const auto block_of = [](const Vec3d& at) {
        return Int3(Vec3d{std::floor(at.x / block_side), std::floor(at.y / block_side), std::floor(at.z / block_side)});
    };
    // Halves boxes of blocks, so that the time follows the shape and not its bounds.
    std::vector<std::pair<Int3, Int3>> left{{block_of(max(box.low, limits.low)), block_of(min(box.high, limits.high))}};
    while (!left.empty()) {
        const auto [low, high] = left.back();
        left.pop_back();
        const Int3 size = high - low;
        const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        const Vec3d middle = frame.to_world(Vec3d(low + high + Int3{1, 1, 1}) * (block_side / 2.0));
        if (!contains(middle) && !is_boundary_near(middle, ((size[axis] + 1) * block_side + 2) * frame.cell_size))
            continue;
        if (size[axis] == 0) {
            keys.push_back(key_of_block(low));
            continue;
        }
        left.insert(left.end(), 2, {low, high});
        left.back().second[axis] = low[axis] + size[axis] / 2;
        left[left.size() - 2].first[axis] = low[axis] + size[axis] / 2 + 1;
    }
    return keys;
}

Boundsd reach_of_sources(const Settings& settings) {
    Boundsd reach;
    for (const std::vector<Source>* sources : {&settings.fills, &settings.emitters}) {
        for (const Source& source : *sources)
            reach.add(Zone(source, settings.rate.time_of(settings.first_frame)).bounds());
    }
    return reach;
}

}  // namespace welter::liquid
