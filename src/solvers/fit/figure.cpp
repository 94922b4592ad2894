#include "solvers/fit/figure.h"

#include "solvers/fit/names.h"

namespace welter::fit {
namespace {

constexpr double skin_sample_count = 16000;
constexpr int samples_per_bone = 5;
/// The weight of a sample that only marks a joint as part of the figure.
constexpr double trace = 1e-9;

bool moves_in_parent(const Model& model, int joint) {
    for (const Clip& clip : model.clips) {
        for (std::size_t frame = 0; frame < clip.frame_count(); ++frame) {
            if (std::abs(dot(clip.frame(frame)[joint].rotation, clip.frame(0)[joint].rotation)) < 0.9999F) return true;
        }
    }
    return false;
}

/// For each joint, the one that its skin counts for. A rigid mesh on a still leaf counts for the bare pivot above it.
std::vector<int> skin_holders(const Model& model) {
    const std::vector<Joint>& joints = model.skeleton.joints;
    std::vector<bool> is_bound(joints.size()), is_plain_leaf(joints.size(), true);
    for (const Joint& joint : joints) {
        if (joint.parent >= 0) is_plain_leaf[joint.parent] = false;
    }
    for (const SkinnedMesh& skin : model.meshes) {
        for (const auto& binding : skin.bindings) {
            is_bound[binding.joint] = true;
            if (skin.bindings.size() > 1) is_plain_leaf[binding.joint] = false;
        }
    }
    std::vector<int> holders(joints.size());
    for (int j = 0; j < int(joints.size()); ++j) {
        const int parent = joints[j].parent;
        holders[j] = is_plain_leaf[j] && parent >= 0 && !is_bound[parent] && !moves_in_parent(model, j) ? parent : j;
    }
    return holders;
}

/// Spreads samples evenly over the area of a model's meshes.
class SkinSampler {
public:
    SkinSampler(const Model& model, Figure& figure) : figure_(figure), holders_(skin_holders(model)) {
        const std::vector<Rigidf> rest = model.skeleton.rest_pose();
        for (const SkinnedMesh& skin : model.meshes) {
            const std::vector<Vec3f> points = skin.posed(rest);
            for (const FaceTriangle& face : triangulate(skin.mesh)) {
                Triangle triangle{.skin = &skin};
                for (int k = 0; k < 3; ++k) {
                    triangle.indices[k] = skin.mesh.corners[face.corners[k]];
                    triangle.points[k] = Vec3d(points[triangle.indices[k]]);
                }
                area_ += triangle.area();
                triangles_.push_back(triangle);
            }
        }
    }

    [[nodiscard]] bool has_area() const { return area_ > 0; }

    void sample() {
        double due = 0.5, u = 0.5, v = 0.5;
        for (const Triangle& triangle : triangles_) {
            for (int k = 0; k < 3; ++k) note_corner(triangle, k);
            due += triangle.area() / area_ * skin_sample_count;
            for (int n = int(due); n > 0; --n) {
                // Steps by powers of the plastic number cover a square more evenly than random points do.
                u = std::fmod(u + 0.7548776662466927, 1.0);
                v = std::fmod(v + 0.5698402909980532, 1.0);
                add_sample(triangle, u + v > 1 ? Vec3d{1 - u, 1 - v, u + v - 1} : Vec3d{u, v, 1 - u - v});
            }
            due -= std::floor(due);
        }
        for (std::size_t j = 0; j < figure_.flesh.size(); ++j) {
            const Sample& pull = figure_.strongest_pull[j];
            if (figure_.flesh[j].empty() && pull.weight >= 0.25) figure_.flesh[j].push_back({pull.point, trace});
        }
    }

private:
    struct Triangle {
        const SkinnedMesh* skin = nullptr;
        std::array<int, 3> indices{};
        std::array<Vec3d, 3> points;

        [[nodiscard]] double area() const { return length(cross(points[1] - points[0], points[2] - points[0])) / 2; }
        [[nodiscard]] std::span<const Influence> influences(int corner) const {
            const auto count = std::size_t(skin->influence_count);
            return std::span(skin->influences).subspan(indices[corner] * count, count);
        }
    };

    [[nodiscard]] int joint_of(const Triangle& triangle, const Influence& influence) const {
        return holders_[triangle.skin->bindings[influence.binding].joint];
    }

    void note_corner(const Triangle& triangle, int corner) {
        figure_.bounds.add(triangle.points[corner]);
        for (const Influence& influence : triangle.influences(corner)) {
            Sample& pull = figure_.strongest_pull[joint_of(triangle, influence)];
            if (influence.weight > pull.weight) pull = {triangle.points[corner], influence.weight};
        }
    }

    void add_sample(const Triangle& triangle, const Vec3d& blend) {
        Vec3d point;
        std::map<int, double> pulls;
        for (int k = 0; k < 3; ++k) {
            point += triangle.points[k] * blend[k];
            for (const Influence& influence : triangle.influences(k)) {
                if (influence.weight > 0) pulls[joint_of(triangle, influence)] += influence.weight * blend[k];
            }
        }
        if (pulls.empty()) return;
        const int owner = std::ranges::max_element(pulls, {}, [](const auto& pull) { return pull.second; })->first;
        figure_.flesh[owner].push_back({point, 1 / skin_sample_count});
        for (const auto& [joint, pull] : pulls) {
            if (joint == owner) continue;
            figure_.shared_skin[owner][joint] += pull;
            figure_.shared_skin[joint][owner] += pull;
        }
    }

    Figure& figure_;
    std::vector<int> holders_;
    std::vector<Triangle> triangles_;
    double area_ = 0;
};

/// For each joint, whether a real bone leads to it: not the link from a marker on the floor or to a rigger's handle.
std::vector<bool> real_bones(const Figure& figure) {
    const std::vector<Joint>& joints = figure.skeleton->joints;
    Boundsd box;
    std::vector<int> child_count(joints.size());
    for (std::size_t j = 0; j < joints.size(); ++j) {
        box.add(figure.rest[j].position);
        if (joints[j].parent >= 0) ++child_count[joints[j].parent];
    }
    const double size = length(box.size());
    std::vector<bool> is_real(joints.size()), is_marker(joints.size());
    for (std::size_t j = 0; j < joints.size(); ++j) {
        const int parent = joints[j].parent;
        const bool is_low = figure.rest[j].position.y < box.low.y + 0.05 * size;
        is_marker[j] = is_low && (parent < 0 || is_marker[parent]);
        if (parent < 0 || has_word(joints[j].name, {"ik", "pole", "target"})) continue;
        const double bone = length(Vec3d(joints[j].rest.position));
        const bool stretches = std::ranges::any_of(figure.frames, [&](const std::vector<Rigidf>& frame) {
            return std::abs(length(frame[j].position - frame[parent].position) - bone) > 0.1 * size + 0.25 * bone;
        });
        is_real[j] = !stretches && !(is_marker[parent] && !is_low && child_count[j] > 1);
    }
    return is_real;
}

/// Samples the longest connected set of real bones.
void sample_bones(Figure& figure) {
    const std::vector<Joint>& joints = figure.skeleton->joints;
    const std::vector<bool> is_real = real_bones(figure);
    std::vector<int> top(joints.size());
    std::vector<double> lengths(joints.size());
    for (int j = 0; j < int(joints.size()); ++j) {
        top[j] = is_real[j] ? top[joints[j].parent] : j;
        if (is_real[j]) lengths[top[j]] += length(joints[j].rest.position);
    }
    const auto longest = std::ranges::max_element(lengths);
    if (longest == lengths.end() || *longest <= 0) return;
    for (std::size_t j = 0; j < joints.size(); ++j) {
        if (!is_real[j] || top[j] != longest - lengths.begin()) continue;
        const Vec3d from = figure.rest[joints[j].parent].position, to = figure.rest[j].position;
        const double weight = trace + length(to - from) / *longest / samples_per_bone;
        for (int k = 0; k < samples_per_bone; ++k) {
            figure.flesh[joints[j].parent].push_back({lerp(from, to, k / (samples_per_bone - 1.0)), weight});
        }
        figure.bounds.add(from);
        figure.bounds.add(to);
    }
}

}  // namespace

double Figure::extent() const { return std::max({bounds.size().x, bounds.size().y, bounds.size().z}); }

Figure figure_of(const Model& model) {
    Figure figure{.skeleton = &model.skeleton};
    for (const Rigidf& joint : model.skeleton.rest_pose()) {
        figure.rest.push_back({Vec3d(joint.position), normalized(Quatd(joint.rotation))});
    }
    for (const Clip& clip : model.clips) {
        for (std::size_t i = 0; i < clip.frame_count(); ++i) {
            model.skeleton.to_model_space(figure.frames.emplace_back(clip.frame(i).begin(), clip.frame(i).end()));
        }
    }
    figure.flesh.resize(figure.rest.size());
    figure.strongest_pull.resize(figure.rest.size());
    figure.shared_skin.resize(figure.rest.size());
    SkinSampler skin(model, figure);
    figure.has_skin = skin.has_area();
    if (figure.has_skin) {
        skin.sample();
    } else {
        sample_bones(figure);
    }
    return figure;
}

Vec3d center_of(std::span<const Sample> samples) {
    Vec3d sum;
    for (const Sample& sample : samples) sum += sample.point * sample.weight;
    return sum / weight_of(samples);
}

double weight_of(std::span<const Sample> samples) {
    double sum = 0;
    for (const Sample& sample : samples) sum += sample.weight;
    return sum;
}

double distance_to(std::span<const Sample> samples, const Vec3d& point) {
    double nearest = infinity;
    for (const Sample& sample : samples) nearest = std::min(nearest, length_squared(sample.point - point));
    return std::sqrt(nearest);
}

}  // namespace welter::fit
