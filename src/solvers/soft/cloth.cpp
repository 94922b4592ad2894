#include "solvers/soft/cloth.h"

#include "core/disjoint_sets.h"
#include "solvers/soft/bending.h"

namespace welter::soft {
namespace {

/// Resists any change in the length of a vector that is a sum over nodes.
struct Thread {
    Triple nodes;
    /// They add up to 0.
    Vec3d weights;
    /// m² that it stands for.
    double area = 0;
    double rest_length = 1;
    /// Joules for a strain of 1, twice over.
    double stiffness = 0;

    [[nodiscard]] Vec3d of(std::span<const Vec3d> x) const {
        return (x[nodes[1]] - x[nodes[0]]) * weights.y + (x[nodes[2]] - x[nodes[0]]) * weights.z;
    }
};

/// Resists any change in the product of a triangle's two threads.
struct Shear {
    double rest_product = 0;
    double stiffness = 0;
};

std::vector<Edge> cloth_links(const Cloth& cloth, const Bending& bending) {
    std::vector<Edge> links = bending.links();
    for (const auto& [a, b, c] : cloth.triangles) links.insert(links.end(), {{a, b}, {b, c}, {c, a}});
    return links;
}

class ClothMaterial : public Material {
public:
    explicit ClothMaterial(Cloth cloth)
        : cloth_(std::move(cloth)),
          bending_(cloth_.rest, cloth_.triangles, cloth_.pins),
          system_(cloth_.pins, cloth_links(cloth_, bending_), true),
          shears_(cloth_.triangles.size()),
          bends_(shears_.size()) {
        const Vectors& rest = cloth_.rest;
        DisjointSets pieces;
        pieces.reset(rest.size());
        for (const Triple& t : cloth_.triangles) {
            const Vec3d side = rest[t[1]] - rest[t[0]], other = rest[t[2]] - rest[t[0]];
            const double base = length(side), area = length(cross(side, other)) / 2, height = 2 * area / base,
                         lean = dot(side, other) / (base * base);
            threads_.push_back({t, Vec3d(-1, 1, 0) / base, area});
            threads_.push_back({t, Vec3d(lean - 1, -lean, 1) / height, area});
            pieces.join(t[0], t[1]);
            pieces.join(t[0], t[2]);
        }
        for (const auto& [a, b] : cloth_.spine) {
            const double span = length(rest[b] - rest[a]);
            threads_.push_back({{a, b, b}, Vec3d(-1, 1, 0) / span, span * cloth_.widths[a]});
        }
        double count = 0;
        for (std::uint32_t node = 0; node < rest.size(); ++node) count += double(pieces.find(node) == node);
        nodes_in_a_piece_ = double(rest.size()) / count;
    }

    void set_time(double time, double frame) override {
        const std::size_t count = cloth_.rest.size();
        const std::vector<double> stretch = cloth_.stretch.at(frame, count), shear = cloth_.shear.at(frame, count),
                                  bend = cloth_.bend.at(frame, count);
        const auto mean = [](const std::vector<double>& values, const Triple& t) {
            return (values[t[0]] + values[t[1]] + values[t[2]]) / 3;
        };
        for (Thread& thread : threads_) thread.stiffness = thread.area * mean(stretch, thread.nodes);
        for (std::size_t i = 0; i < shears_.size(); ++i) {
            Thread& along = threads_[2 * i];
            bends_[i] = mean(bend, along.nodes);
            shears_[i].stiffness = along.area * mean(shear, along.nodes) / 2;
            if (cloth_.spine.empty()) continue;
            along.stiffness = along.area * 12 * bends_[i] / squared(mean(cloth_.widths, along.nodes));
            shears_[i].stiffness = std::min(shears_[i].stiffness, 4 * along.stiffness);
        }
        if (!cloth_.guide) return;
        const Vectors guide = cloth_.guide(time);
        bending_.set_rest_angles(guide);
        if (cloth_.spine.empty()) return;
        for (Thread& thread : threads_) thread.rest_length = length(thread.of(guide));
        for (std::size_t i = 0; i < shears_.size(); ++i)
            shears_[i].rest_product = dot(threads_[2 * i].of(guide), threads_[2 * i + 1].of(guide));
    }

    double energy(std::span<const Vec3d> nodes, std::span<Vec3d> gradient) const override {
        double total = bending_.energy(nodes, bends_, gradient);
        const auto pull = [&](const Thread& thread, const Vec3d& force) {
            for (int k = 0; k < 3; ++k) gradient[thread.nodes[k]] += force * thread.weights[k];
        };
        for (const Thread& thread : threads_) {
            const Vec3d way = thread.of(nodes);
            const double size = length(way), strain = size - thread.rest_length;
            total += thread.stiffness * strain * strain / 2;
            pull(thread, way * (thread.stiffness * strain / std::max(size, 1e-9)));
        }
        for (std::size_t i = 0; i < shears_.size(); ++i) {
            const Vec3d u = threads_[2 * i].of(nodes), v = threads_[2 * i + 1].of(nodes);
            const double skew = dot(u, v) - shears_[i].rest_product, force = shears_[i].stiffness * skew;
            total += force * skew / 2;
            pull(threads_[2 * i], v * force);
            pull(threads_[2 * i + 1], u * force);
        }
        return total;
    }

    void factor(std::span<const Vec3d> nodes, std::span<const Mat3d> extra) override {
        system_.clear();
        for (std::uint32_t i = 0; i < extra.size(); ++i) system_.add(i, i, extra[i]);
        bending_.add_hessian(nodes, bends_, system_);
        for (const Thread& thread : threads_) {
            const Vec3d way = thread.of(nodes), unit = normalized(way);
            // Tension stiffens it sideways. Compression would soften it, and is left out to keep the matrix definite.
            const double tension = std::max(0.0, 1 - thread.rest_length / std::max(length(way), 1e-9));
            const Mat3d block = (outer(unit, unit) * (1 - tension) + Mat3d{} * tension) * thread.stiffness;
            for (int j = 0; j < 9; ++j)
                system_.add(thread.nodes[j / 3], thread.nodes[j % 3],
                            block * (thread.weights[j / 3] * thread.weights[j % 3]));
        }
        for (std::size_t i = 0; i < shears_.size(); ++i) {
            const Thread &along = threads_[2 * i], &across = threads_[2 * i + 1];
            const Vec3d u = along.of(nodes), v = across.of(nodes);
            const auto slope = [&](int k) { return v * along.weights[k] + u * across.weights[k]; };
            for (int j = 0; j < 9; ++j)
                system_.add(along.nodes[j / 3], along.nodes[j % 3],
                            outer(slope(j / 3) * shears_[i].stiffness, slope(j % 3)));
        }
        system_.factor();
    }

    void solve(std::span<Vec3d> values) const override { system_.solve(values); }
    [[nodiscard]] bool follows_pose() const override { return true; }
    /// A contact holds up the nodes around it too.
    [[nodiscard]] double contact_stiffness(double node_stiffness) const override {
        return node_stiffness * std::min(nodes_in_a_piece_, 20.0);
    }

private:
    Cloth cloth_;
    Bending bending_;
    SparseSystem system_;
    /// Two for each triangle, and then the spine.
    std::vector<Thread> threads_;
    std::vector<Shear> shears_;
    std::vector<double> bends_;
    double nodes_in_a_piece_ = 1;
};

}  // namespace

std::shared_ptr<Material> cloth_material(Cloth cloth) { return std::make_shared<ClothMaterial>(std::move(cloth)); }

}  // namespace welter::soft
