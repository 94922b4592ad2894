#include <fmt/format.h>

#include "core/files.h"
#include "formats/rigs/rigs.h"
#include "formats/writers/bvh_angles.h"
#include "formats/writers/bvh_motion.h"
#include "formats/writers/writers.h"

namespace welter {
namespace writers {
namespace {

/// A file's own times if they are evenly spaced, and else whole frames.
std::vector<double> even_times(const Scene& scene, const WriteOptions& options, const Place& place) {
    std::vector<double> times = options.times.empty() ? scene.all_sample_times() : options.times;
    if (times.empty()) return {0};
    const double step = (times.back() - times.front()) / double(std::max<std::size_t>(times.size() - 1, 1));
    bool is_even = options.times.empty();
    for (std::size_t i = 0; is_even && i < times.size(); ++i)
        is_even = std::abs(times.front() + step * double(i) - times[i]) < 0.01 * step;
    if (is_even) return times;
    const double first = std::ceil(options.rate.frame_of(times.front() - time_tolerance));
    const double count = std::floor(options.rate.frame_of(times.back() + time_tolerance)) - first + 1;
    if (count > most_frames)
        throw InputError(place, fmt::format("would have more than {} frames; choose fewer with --frames", most_frames));
    times.resize(std::size_t(std::max(count, 1.0)));
    for (std::size_t i = 0; i < times.size(); ++i) times[i] = options.rate.time_of(first + double(i));
    return times;
}

class BvhWriter {
public:
    BvhWriter(const std::vector<MovingJoint>& joints, const std::filesystem::path& path, double unit)
        : joints_(joints), children_(joints.size()), file_(path), unit_(unit) {
        for (std::size_t i = 1; i < joints.size(); ++i) children_[joints[i].parent].push_back(i);
    }

    void write(double frame_time, const std::string& task, Reporter& reporter) {
        const std::int64_t frames = std::ssize(joints_.front().poses);
        file_.write("HIERARCHY\n");
        write_joint(0, "");
        file_.write(fmt::format("MOTION\nFrames: {}\nFrame Time: {:.10f}\n", frames, frame_time));
        for (std::int64_t frame = 0; frame < frames; ++frame) {
            std::string row;
            for (const auto& [joint, slides, curves] : columns_) {
                if (slides) row += lengths(joint->poses[frame].position) + ' ';
                row += numbers(curves.angles[frame] * to_degrees(1), 5) + ' ';
            }
            row.back() = '\n';
            file_.write(row);
            reporter.progress(task, frame + 1, frames);
        }
        file_.commit();
    }

private:
    struct Columns {
        const MovingJoint* joint = nullptr;
        bool slides = false;
        AngleCurves curves;
    };

    static std::string numbers(const Vec3d& v, int decimals) {
        return fmt::format("{1:.{0}f} {2:.{0}f} {3:.{0}f}", decimals, v.x, v.y, v.z);
    }
    /// To a micrometre.
    [[nodiscard]] std::string lengths(const Vec3d& v) const {
        return numbers(v, std::clamp(int(std::lround(std::log10(unit_))) + 6, 1, 15));
    }

    [[nodiscard]] bool slides(const MovingJoint& joint) const {
        constexpr double rounding = 2e-5;
        return joint.parent < 0 ||
               std::ranges::any_of(
                   joint.poses,
                   [&](const Rigidd& pose) { return length(pose.position - joint.offset) * unit_ > rounding; });
    }
    /// Whether it is what the reader makes of an End Site.
    [[nodiscard]] bool is_end_site(std::size_t index) const {
        const MovingJoint& joint = joints_[index];
        return children_[index].empty() && joint.name == joints_[joint.parent].name + "_end" && !slides(joint);
    }

    void write_end_site(const Vec3d& offset, const std::string& indent) {
        file_.write(fmt::format("{0}End Site\n{0}{{\n{0}\tOFFSET {1}\n{0}}}\n", indent, lengths(offset)));
    }

    void write_joint(std::size_t index, const std::string& indent) {
        const MovingJoint& joint = joints_[index];
        std::vector<Quatd> rotations(joint.poses.size());
        std::ranges::transform(joint.poses, rotations.begin(), &Rigidd::rotation);
        columns_.push_back({&joint, slides(joint), angle_curves(rotations)});
        std::string channels = columns_.back().slides ? "6 Xposition Yposition Zposition" : "3";
        for (const int axis : columns_.back().curves.axes) channels += fmt::format(" {}rotation", "XYZ"[axis]);
        file_.write(fmt::format("{0}{1} {2}\n{0}{{\n{0}\tOFFSET {3}\n{0}\tCHANNELS {4}\n", indent,
                                index == 0 ? "ROOT" : "JOINT", joint.name, lengths(joint.offset), channels));
        for (const std::size_t child : children_[index]) {
            if (children_[index].size() == 1 && is_end_site(child)) {
                write_end_site(joints_[child].offset, indent + '\t');
            } else {
                write_joint(child, indent + '\t');
            }
        }
        // Other programs need every chain to end in one, and drop a bone of no length.
        constexpr double tip_length = 0.01;
        if (children_[index].empty()) write_end_site(normalized(joint.offset) * (tip_length / unit_), indent + '\t');
        file_.write(indent + "}\n");
    }

    const std::vector<MovingJoint>& joints_;
    std::vector<std::vector<std::size_t>> children_;
    std::vector<Columns> columns_;
    AtomicFile file_;
    double unit_;
};

}  // namespace
}  // namespace writers

void write_bvh(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options, Reporter& reporter) {
    const std::vector<double> times = writers::even_times(scene, options, {path});
    const double frame_time =
        times.size() > 1 ? (times.back() - times.front()) / double(times.size() - 1) : options.rate.time_of(1);
    writers::BvhWriter(writers::moving_joints(scene, times, {path}, reporter), path, options.unit)
        .write(frame_time, "writing " + path.filename().string(), reporter);
    const FileSpace guess = read_bvh_space(path, {});
    if (guess.up != options.up || std::abs(guess.unit / options.unit - 1) > 1e-6) {
        reporter.warn(
            fmt::format("{}: BVH states no unit or up axis, and those of this motion would be guessed wrong; "
                        "read it with unit = {} and up = \"{}\"",
                        path.string(), options.unit, options.up == UpAxis::z ? 'z' : 'y'));
    }
}

}  // namespace welter
