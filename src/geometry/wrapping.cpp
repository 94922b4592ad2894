#include "geometry/wrapping.h"

#include <algorithm>
#include <map>

namespace welter {
namespace {

/// A triangle's solid angle as a share of the sphere (Van Oosterom and Strackee), times 2 pi.
double half_solid_angle(const Corners& corners, const Vec3f& point) {
    const Vec3d a(corners[0] - point), b(corners[1] - point), c(corners[2] - point);
    const double la = length(a), lb = length(b), lc = length(c);
    return trig::atan2(dot(a, cross(b, c)), la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
}

double turns_of(std::span<const Corners> triangles, const Vec3f& point) {
    double sum = 0;
    for (const Corners& corners : triangles) sum += half_solid_angle(corners, point);
    return sum / (2 * pi);
}

/// Those that no other runs back along.
std::vector<std::array<Vec3f, 2>> unpaired(const std::vector<std::array<Vec3f, 2>>& edges) {
    using Key = std::array<float, 6>;
    std::map<Key, int> balance;
    for (const auto& [a, b] : edges) {
        const Key forth{a.x, a.y, a.z, b.x, b.y, b.z}, back{b.x, b.y, b.z, a.x, a.y, a.z};
        balance[std::min(forth, back)] += int(forth < back) - int(back < forth);
    }
    std::vector<std::array<Vec3f, 2>> left;
    for (const auto& [key, count] : balance) {
        const Vec3f a{key[0], key[1], key[2]}, b{key[3], key[4], key[5]};
        left.insert(left.end(), std::size_t(std::abs(count)), count > 0 ? std::array{a, b} : std::array{b, a});
    }
    return left;
}

}  // namespace

Wrapping::Patch::Patch(std::span<Corners> own) : triangles(own) {
    constexpr std::size_t most_in_leaf = 16;
    for (const Corners& corners : own) {
        for (const Vec3f& corner : corners) bounds.add(corner);
    }
    const Vec3f size = bounds.size();
    // A cap is not to be seen from very near, where rounding would tell.
    bounds = bounds.grown(0.05F * length(size));
    if (own.size() <= most_in_leaf) {
        for (const auto& [a, b, c] : own) rim.insert(rim.end(), {Edge{a, b}, Edge{b, c}, Edge{c, a}});
    } else {
        const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        const std::size_t half = own.size() / 2;
        std::ranges::nth_element(own, own.begin() + std::ptrdiff_t(half), {},
                                 [&](const Corners& each) { return each[0][axis] + each[1][axis] + each[2][axis]; });
        for (const std::span<Corners> part : {own.first(half), own.subspan(half)}) {
            const Patch& patch = halves.emplace_back(part);
            rim.insert(rim.end(), patch.rim.begin(), patch.rim.end());
        }
    }
    rim = unpaired(rim);
}

double Wrapping::Patch::turns_about(const Vec3f& point) const {
    if (rim.size() < triangles.size() && !bounds.contains(point)) {
        double sum = 0;
        for (const auto& [from, to] : rim) sum += half_solid_angle({from, to, bounds.center()}, point);
        return sum / (2 * pi);
    }
    return halves.empty() ? turns_of(triangles, point) : halves[0].turns_about(point) + halves[1].turns_about(point);
}

bool Wrapping::wraps(const Vec3f& point) const {
    constexpr int few_questions = 32;
    if (triangles_.empty()) return false;
    if (questions_ < few_questions) {
        ++questions_;
    } else {
        std::call_once(making_, [&] {
            sorted_ = triangles_;
            root_ = std::make_unique<const Patch>(sorted_);
        });
        // A close call is left to the plain sum, so that no answer depends on how many came before.
        const double turns = std::abs(root_->turns_about(point));
        if (std::abs(turns - 0.5) > 1e-4) return turns > 0.5;
    }
    return std::abs(turns_of(triangles_, point)) > 0.5;
}

}  // namespace welter
