#include "solvers/soft/skin_fit.h"

namespace welter::soft {

SkinFit::SkinFit(const Skin& skin, double time)
    : points_(skin.points(time)), edges_(edges_of(triangles_of(skin.mesh(time)))) {
    for (const std::uint32_t point : skin.weights ? skin.point_numbers(time) : std::vector<std::uint32_t>()) {
        double hold = 0;
        for (const auto& [joint, weight] : weights_.emplace_back((*skin.weights)[point])) hold += weight;
        if (hold >= 0.5) held_.push_back(points_[weights_.size() - 1]);
    }
    if (!held_.empty()) return;
    held_ = points_;
    weights_.clear();
}

double SkinFit::overhang(const Vectors& line) const {
    double farthest = 0;
    for (const Vec3d& point : held_) {
        const Station station = station_of(line, point);
        if (station.segment + 2 == line.size() && station.share == 1)
            farthest = std::max(farthest, dot(point - line.back(), normalized(line.back() - line[station.segment])));
    }
    return farthest;
}

std::vector<double> SkinFit::radii(const Vectors& line) const {
    std::vector<std::vector<double>> near(line.size());
    for (const Vec3d& point : held_) {
        const Station station = station_of(line, point);
        near[station.segment + (station.share < 0.5 ? 0 : 1)].push_back(station.distance);
    }
    std::vector<double> all;
    all.reserve(line.size());
    for (std::size_t row = 0; row < line.size(); ++row) {
        std::vector<double> around;
        for (std::size_t reach = 1; around.size() < 6 && reach <= line.size(); ++reach) {
            around.clear();
            for (std::size_t i = row - std::min(row, reach); i < std::min(row + reach + 1, line.size()); ++i)
                around.insert(around.end(), near[i].begin(), near[i].end());
        }
        all.push_back(median(around));
    }
    return all;
}

std::vector<Leash> SkinFit::leashes(const Ribbon& ribbon, const Vectors& line) const {
    const auto row_among = [&](std::uint32_t first, std::uint32_t last, const Vec3d& point,
                               std::span<const double> sizes) {
        const Station station = station_of({line.begin() + first, line.begin() + last + 1}, point, sizes);
        return first + station.segment + station.share;
    };
    std::vector<double> rows(points_.size()), holds(points_.size(), weights_.empty() ? 1 : 0);
    const std::vector<double> sizes = radii(line);
    for (std::size_t i = 0; i < points_.size(); ++i) {
        if (weights_.empty()) {
            rows[i] = row_among(0, ribbon.rows() - 1, points_[i], sizes);
            continue;
        }
        for (const auto& [joint, weight] : weights_[i]) {
            const std::uint32_t first = ribbon.row_of(joint), last = ribbon.row_of(joint + 1);
            // What is as thick as it is long, such as a head, moves as one.
            const bool is_stubby =
                last + 1 == line.size() && length(line[last] - line[first]) < 3 * sizes[(first + last) / 2];
            rows[i] += weight * (is_stubby ? first : row_among(first, last, points_[i], {}));
            holds[i] += weight;
        }
        rows[i] /= std::max(holds[i], 1e-12);
    }
    // On a thick, bent part the nearest row can leap from one point to the next, which would tear the skin.
    for (int round = 0; round < 100 && weights_.empty(); ++round) {
        for (const auto& [a, b] : edges_) {
            const double most = 1 + 2 * length(points_[a] - points_[b]) / length(line[1] - line[0]),
                         apart = rows[a] - rows[b];
            const double excess = (apart - std::clamp(apart, -most, most)) / 2;
            rows[a] -= excess;
            rows[b] += excess;
        }
    }
    std::vector<Leash> all(points_.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        const std::uint32_t row = std::min(std::uint32_t(rows[i]), ribbon.rows() - 2);
        all[i] = {row, rows[i] - row, std::min(holds[i], 1.0)};
    }
    return all;
}

}  // namespace welter::soft
