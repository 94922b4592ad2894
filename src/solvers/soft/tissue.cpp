#include "solvers/soft/tissue.h"

#include "solvers/soft/sparse.h"

namespace welter::soft {
namespace {

/// A cell that only a fin passes through is taken to be this full.
constexpr double least_fill = 0.02;
/// Below this share of its volume a cell gets a further push, without which soft flesh could stay crushed to a point.
constexpr double crushed = 0.5;

using Four = double __attribute__((vector_size(32), aligned(8)));

/// All is in terms of the seven edges from its first node to the others.
struct Cell {
    std::array<std::uint32_t, 8> nodes{};
    /// The mean deformation gradient is the sum of each edge times its slope.
    std::array<Vec3d, 7> slopes{};
    /// The quadratic part of the energy is half this form of the edges, times the shear modulus.
    std::array<std::array<double, 7>, 7> form{};
    double volume = 0;
    double shear_modulus = 0;
};

Mat3d edges_of(const Tetrahedra& mesh, std::size_t tetrahedron) {
    const auto [a, b, c, d] = mesh.corners[tetrahedron];
    return {mesh.nodes[b] - mesh.nodes[a], mesh.nodes[c] - mesh.nodes[a], mesh.nodes[d] - mesh.nodes[a]};
}

/// The m³ of each tetrahedron of a cell. A little is spread evenly, so that no node is left loose.
std::array<double, Tetrahedra::in_a_cell> filled_volumes(const Tetrahedra& mesh, std::size_t first) {
    std::array<double, Tetrahedra::in_a_cell> volumes{};
    double whole = 0, filled = 0;
    for (std::size_t i = 0; i < volumes.size(); ++i) {
        whole += volumes[i] = determinant(edges_of(mesh, first + i)) / 6;
        filled += volumes[i] * mesh.fills[first + i];
    }
    const double spread = std::max(0.15 * filled / whole, least_fill - 0.85 * filled / whole);
    for (std::size_t i = 0; i < volumes.size(); ++i) volumes[i] *= 0.85 * mesh.fills[first + i] + spread;
    return volumes;
}

Cell cell_of(const Tetrahedra& mesh, std::size_t first, double poisson) {
    Cell cell;
    const auto volumes = filled_volumes(mesh, first);
    std::array<std::array<Vec3d, 8>, Tetrahedra::in_a_cell> own{};
    std::size_t count = 0;
    for (std::size_t i = 0; i < own.size(); ++i) {
        const Mat3d rows = transposed(inverse(edges_of(mesh, first + i)));
        for (int corner = 0; corner < 4; ++corner) {
            const std::uint32_t node = mesh.corners[first + i][corner];
            const auto place =
                std::size_t(std::find(cell.nodes.begin(), cell.nodes.begin() + count, node) - cell.nodes.begin());
            if (place == count) cell.nodes.at(count++) = node;
            own[i][place] = corner > 0 ? rows[corner - 1] : -(rows.x + rows.y + rows.z);
        }
        cell.volume += volumes[i];
    }
    for (std::size_t i = 0; i < own.size(); ++i) {
        for (std::size_t a = 0; a < 7; ++a) cell.slopes[a] += own[i][a + 1] * (volumes[i] / cell.volume);
    }
    // A cube of side h that is bent by k should hold E k² h² / 24. Its tetrahedra depart from their mean by 7/18 k² h²
    // in the square, and that mean has a false shear which holds another μ k² h² / 72; both grow by 1 + ν² as it
    // bulges.
    const double departure = (2 * (1 + poisson) / (12 * (1 + poisson * poisson)) - 1.0 / 36) * 18 / 7;
    for (std::size_t j = 0; j < 49; ++j) {
        const std::size_t a = j / 7, b = j % 7;
        double& entry = cell.form[a][b] = cell.volume * dot(cell.slopes[a], cell.slopes[b]);
        for (std::size_t i = 0; i < own.size(); ++i)
            entry += departure * volumes[i] * dot(own[i][a + 1] - cell.slopes[a], own[i][b + 1] - cell.slopes[b]);
    }
    return cell;
}

// clang, which builds the fuzzers, leaves out constructors that only clones call.
#ifdef __clang__
#define WELTER_ALSO_WITH_AVX
#else
#define WELTER_ALSO_WITH_AVX __attribute__((target_clones("avx", "default")))
#endif

/// `bulk` is (λ + μ) / μ. Lanes never mix by addition, so every width of register gives the same bits.
WELTER_ALSO_WITH_AVX double cell_energies(const Cell* cells, std::size_t count, double bulk, const Vec3d* nodes,
                                          Vec3d* gradient) {
    double total = 0;
    for (const Cell* cell = cells; cell != cells + count; ++cell) {
        Four edges[7], f[3] = {};
        const Vec3d& origin = nodes[cell->nodes[0]];
#pragma GCC unroll 7
        for (int a = 0; a < 7; ++a) {
            const Vec3d& node = nodes[cell->nodes[a + 1]];
            edges[a] = Four{node.x, node.y, node.z, 0} - Four{origin.x, origin.y, origin.z, 0};
            f[0] += edges[a] * cell->slopes[a].x;
            f[1] += edges[a] * cell->slopes[a].y;
            f[2] += edges[a] * cell->slopes[a].z;
        }
        const Vec3d u(f[0][0], f[0][1], f[0][2]), v(f[1][0], f[1][1], f[1][2]), w(f[2][0], f[2][1], f[2][2]);
        const Vec3d vw = cross(v, w), wu = cross(w, u), uv = cross(u, v);
        const double growth = dot(u, vw) - 1, crush = std::max(0.0, crushed - 1 - growth);
        const double pressure = cell->volume * (bulk * growth - 1 - 8 * crush);
        const Four pushes[3] = {Four{vw.x, vw.y, vw.z, 0} * pressure, Four{wu.x, wu.y, wu.z, 0} * pressure,
                                Four{uv.x, uv.y, uv.z, 0} * pressure};
        Four squares{}, sum{};
#pragma GCC unroll 7
        for (int a = 0; a < 7; ++a) {
            const std::array<double, 7>& row = cell->form[a];
            const Four pull = (edges[0] * row[0] + edges[1] * row[1]) + (edges[2] * row[2] + edges[3] * row[3]) +
                              (edges[4] * row[4] + edges[5] * row[5] + edges[6] * row[6]);
            const Four force = (pull + (pushes[0] * cell->slopes[a].x + pushes[1] * cell->slopes[a].y +
                                        pushes[2] * cell->slopes[a].z)) *
                               cell->shear_modulus;
            squares += pull * edges[a];
            sum += force;
            gradient[cell->nodes[a + 1]] += Vec3d(force[0], force[1], force[2]);
        }
        gradient[cell->nodes[0]] -= Vec3d(sum[0], sum[1], sum[2]);
        total += cell->shear_modulus * ((squares[0] + squares[1] + squares[2]) / 2 +
                                        cell->volume * (growth * (bulk * growth / 2 - 1) - 1.5 + 4 * crush * crush));
    }
    return total;
}

class TissueMaterial : public Material {
public:
    TissueMaterial(const Tetrahedra& mesh, std::vector<bool> pins, Dial young, double poisson)
        : young_(std::move(young)), poisson_(poisson), node_count_(pins.size()) {
        std::vector<Edge> links;
        for (std::size_t first = 0; first < mesh.corners.size(); first += Tetrahedra::in_a_cell) {
            const Cell& cell = cells_.emplace_back(cell_of(mesh, first, poisson));
            for (std::size_t j = 0; j < 64; ++j) {
                if (j / 8 < j % 8) links.emplace_back(cell.nodes[j / 8], cell.nodes[j % 8]);
            }
        }
        Boundsd box;
        for (const std::uint32_t node : cells_.at(0).nodes) box.add(mesh.nodes[node]);
        cell_size_ = length(box.size()) / 2;
        system_ = std::make_unique<SparseSystem>(std::move(pins), std::move(links), false);
    }

    void set_time(double /*time*/, double frame) override {
        std::vector<double> young = young_.at(frame, node_count_);
        if (young == node_young_) return;
        node_young_ = std::move(young);
        factored_.clear();
        mean_young_ = 0;
        for (Cell& cell : cells_) {
            double sum = 0;
            for (const std::uint32_t node : cell.nodes) sum += node_young_[node];
            cell.shear_modulus = sum / (16 * (1 + poisson_));
            mean_young_ += sum / double(8 * cells_.size());
        }
    }

    double energy(std::span<const Vec3d> nodes, std::span<Vec3d> gradient) const override {
        return cell_energies(cells_.data(), cells_.size(), bulk(), nodes.data(), gradient.data());
    }

    /// The quadratic part alone, which is the same in every pose and for every axis.
    void factor(std::span<const Vec3d> /*nodes*/, std::span<const Mat3d> extra) override {
        std::vector<double> diagonal;
        diagonal.reserve(extra.size());
        for (const Mat3d& block : extra) diagonal.push_back((block.x.x + block.y.y + block.z.z) / 3);
        if (diagonal == factored_) return;
        factored_ = std::move(diagonal);
        system_->clear();
        for (std::uint32_t i = 0; i < factored_.size(); ++i) system_->add(i, i, factored_[i]);
        for (const Cell& cell : cells_) {
            const double scale = cell.shear_modulus * (1 + 0.4 * bulk());
            double all = 0;
            for (std::size_t a = 0; a < 7; ++a) {
                double row = 0;
                for (std::size_t b = 0; b < 7; ++b) {
                    row += cell.form[a][b];
                    system_->add(cell.nodes[a + 1], cell.nodes[b + 1], scale * cell.form[a][b]);
                }
                system_->add(std::max(cell.nodes[0], cell.nodes[a + 1]), std::min(cell.nodes[0], cell.nodes[a + 1]),
                             -scale * row);
                all += row;
            }
            system_->add(cell.nodes[0], cell.nodes[0], scale * all);
        }
        system_->factor();
    }

    void solve(std::span<Vec3d> values) const override { system_->solve(values); }
    [[nodiscard]] bool follows_pose() const override { return false; }
    [[nodiscard]] double contact_stiffness(double node_stiffness) const override {
        return mean_young_ * cell_size_ + 8 * node_stiffness;
    }

private:
    [[nodiscard]] double bulk() const { return 1 / (1 - 2 * poisson_); }

    Dial young_;
    double poisson_;
    std::size_t node_count_;
    std::vector<Cell> cells_;
    double cell_size_ = 0;
    std::vector<double> node_young_;
    double mean_young_ = 0;
    std::unique_ptr<SparseSystem> system_;
    std::vector<double> factored_;
};

}  // namespace

std::vector<double> node_volumes(const Tetrahedra& mesh) {
    std::vector<double> volumes(mesh.nodes.size());
    for (std::size_t first = 0; first < mesh.corners.size(); first += Tetrahedra::in_a_cell) {
        const auto filled = filled_volumes(mesh, first);
        // In a cell, a node is a corner of either one tetrahedron or four. So that all weigh alike in a full one, those
        // of one take three quarters of it.
        const auto uses = [&](std::uint32_t node) {
            return std::ranges::count_if(std::span(mesh.corners).subspan(first, filled.size()),
                                         [&](const auto& corners) { return std::ranges::count(corners, node) > 0; });
        };
        for (std::size_t i = 0; i < filled.size(); ++i) {
            const auto& corners = mesh.corners[first + i];
            const bool is_middle = std::ranges::all_of(corners, [&](std::uint32_t node) { return uses(node) > 1; });
            for (const std::uint32_t node : corners)
                volumes[node] += filled[i] * (is_middle ? 0.25 : uses(node) == 1 ? 0.75 : 1.0 / 12);
        }
    }
    return volumes;
}

std::shared_ptr<Material> tissue_material(const Tetrahedra& mesh, std::vector<bool> pins, Dial young, double poisson) {
    return std::make_shared<TissueMaterial>(mesh, std::move(pins), std::move(young), poisson);
}

}  // namespace welter::soft
