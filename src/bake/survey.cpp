#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <map>
#include <mutex>
#include <set>

#include "bake/kinds/kinds.h"
#include "bake/subject.h"
#include "core/text.h"
#include "scene/model.h"

namespace welter::baking {
namespace {

/// The times at which to bake what has samples at `own`, of which there may be none.
std::vector<double> times_to_bake(std::span<const double> own, const std::vector<double>& wanted, bool takes_nearest) {
    if (own.empty()) return {wanted.empty() ? 0 : wanted.front()};
    if (wanted.empty()) return {own.begin(), own.end()};
    std::vector<double> times;
    for (double time : wanted) {
        time = takes_nearest ? own[bracket(own, time).nearest()] : std::clamp(time, own.front(), own.back());
        if (times.empty() || time > times.back() + time_tolerance) times.push_back(time);
    }
    return times;
}

void find_times(Subject& subject, const BakeSettings& settings) {
    const Scene& scene = *subject.scene;
    const Change change = scene.objects()[subject.id].change;
    const std::vector<double> all = scene.world_sample_times(subject.id);
    std::vector<double> world =
        times_to_bake(all, settings.times, change == Change::topology && !scene.moves(subject.id));
    subject.times = change == Change::none
                        ? std::vector{world.front()}
                        : times_to_bake(scene.sample_times(subject.id), settings.times, change == Change::topology);
    bool shows = scene.visible(subject.id, world.front());
    if (!shows) subject.flags |= wlt::starts_hidden;
    std::vector<double> blinks;
    for (const double time : all) {
        if (time <= world.front() || time > world.back() + time_tolerance || scene.visible(subject.id, time) == shows)
            continue;
        blinks.push_back(time);
        shows = !shows;
    }
    subject.blinks = std::move(blinks);
    merge_times(world, subject.times);
    subject.world_times = std::move(world);
}

/// What differs between a mesh's frames.
struct Differences {
    bool topology = false;
    bool positions = false;
    bool normals = false;
    bool uvs = false;
    bool face_sets = false;
    bool loses_uvs = false;
};

bool differ(const Attribute* a, const Attribute* b) { return a == nullptr || b == nullptr ? a != b : *a != *b; }

/// Reads every frame of one subject.
class Look {
public:
    Look(Subject& subject, const BakeSettings& settings, Progress& progress)
        : subject_(subject), settings_(settings), channel_{settings.channel} {
        const Skinning skinning = subject.scene->skinning(subject.id, subject.times[0]);
        const bool is_skin =
            skinning.skin != nullptr && subject.times.size() > 1 && !skinning.skin->mesh.face_sizes.empty();
        first_ = is_skin ? skinning.skin->mesh : subject.mesh(0);
        first_channel_ = channel_.values(first_);
        if (is_skin) take_attributes(first_, first_channel_);
        tbb::parallel_for(std::size_t(0), subject.times.size(), [&](std::size_t frame) {
            const Mesh mesh = is_skin ? Mesh{.positions = subject.positions(frame)} : subject.mesh(frame);
            take_bounds(mesh.positions, frame);
            if (!is_skin) take_attributes(mesh, channel_.values(mesh));
            progress.add();
        });
        subject.kind = is_skin                                        ? WLT_SKINNED
                       : !has_faces_ && !subject.bounds.empty()       ? WLT_POINTS
                       : differences.topology                         ? WLT_CHANGING
                       : differences.positions || differences.normals ? WLT_DEFORMING
                                                                      : WLT_RIGID;
        subject.attribute_names.assign(names_.begin(), names_.end());
        if (subject.kind == WLT_POINTS) {
            subject.flags |= point_flags_ & ~(settings.has_motion ? 0 : std::uint32_t(WLT_HAS_MOTION));
            return;
        }
        subject.parts.assign(parts_.begin(), parts_.end());
        if (subject.parts.empty()) subject.parts = {""};
        if (subject.kind != WLT_CHANGING && uvs_of(first_) != nullptr) subject.flags |= WLT_HAS_UVS;
        differences.loses_uvs = subject.kind == WLT_CHANGING && uvs_of(first_) != nullptr;
        if (subject.kind == WLT_CHANGING && settings.has_motion) subject.flags |= WLT_HAS_MOTION;
        if (has_normals_ && stores_normals()) subject.flags |= WLT_HAS_NORMALS;
        if (subject.kind == WLT_RIGID && !subject.channel_moves) subject.times = {subject.world_times[0]};
    }

    Differences differences;

private:
    void take_bounds(const Array<Vec3f>& positions, std::size_t frame) {
        const Scene& scene = *subject_.scene;
        Boundsd world;
        const bool is_alone = subject_.times.size() == 1 && scene.moves(subject_.id);
        for (const double time : is_alone ? subject_.world_times : Array{subject_.times[frame]}) {
            const Affine to_world = scene.world(subject_.id, time);
            for (const Vec3f& position : positions) world.add(to_world * Vec3d(position));
        }
        const Boundsd own = bounds_of(positions);
        const std::scoped_lock lock(mutex_);
        subject_.bounds.add(own);
        subject_.world_bounds.add(world);
    }

    void take_attributes(const Mesh& mesh, const std::vector<float>& channel) {
        const std::scoped_lock lock(mutex_);
        differences.topology |= mesh.positions.size() != first_.positions.size() || mesh.corners != first_.corners ||
                                mesh.face_sizes != first_.face_sizes;
        differences.positions |= mesh.positions != first_.positions;
        differences.normals |= settings_.normals == NormalChoice::keep && differ(normals_of(mesh), normals_of(first_));
        differences.uvs |= differ(uvs_of(mesh), uvs_of(first_));
        differences.face_sets |= mesh.face_sets != first_.face_sets;
        has_faces_ |= std::ranges::any_of(mesh.face_sizes, [](std::int32_t size) { return size >= 3; });
        has_normals_ |= normals_of(mesh) != nullptr;
        point_flags_ |= particle_flags(mesh);
        for (const Attribute& attribute : mesh.attributes) names_.insert(attribute.name);

        std::vector<bool> is_in_set(mesh.face_sizes.size());
        for (const FaceSet& set : mesh.face_sets) {
            if (!set.faces.empty()) parts_.insert(set.name);
            for (const std::int32_t face : set.faces) is_in_set[face] = true;
        }
        if (std::ranges::count(is_in_set, false) > 0) parts_.insert("");

        subject_.channel_moves |= channel != first_channel_;
        if (!channel.empty()) subject_.flags |= WLT_HAS_CHANNEL;
        auto& [least, greatest] = subject_.channel_values;
        for (const double value : channel) {
            least = std::min(least, value);
            greatest = std::max(greatest, value);
            subject_.has_whole_channel &= value == std::floor(value);
        }
    }

    /// Normals that are stored once cost little. Those of every frame must be worth their bytes.
    [[nodiscard]] bool stores_normals() const {
        if (settings_.normals != NormalChoice::automatic) return settings_.normals == NormalChoice::keep;
        if (subject_.kind == WLT_RIGID || subject_.kind == WLT_SKINNED) return true;
        constexpr double tolerable_mean = to_radians(8);
        double sum = 0, count = 0;
        for (const std::size_t frame : spread_over(subject_.times.size(), 3)) {
            const Mesh mesh = subject_.mesh(frame);
            const Attribute* const normals = normals_of(mesh);
            if (normals == nullptr) continue;
            const Layout layout = lay_out(mesh, subject_.seams(mesh));
            std::vector<wlt::Float4> places;
            places.reserve(layout.vertices.size());
            const auto per_unit = float(1e4 / std::max(length(subject_.bounds.size()), 1e-30));
            for (const std::uint32_t point : layout.connectivity.points) {
                const Vec3f place = mesh.positions[point] * per_unit;
                places.push_back(wlt::Float4::of(place.x, place.y, place.z, 0));
            }
            const std::vector<wlt::Float4> derived = layout.derived_normals(std::move(places));
            for (std::size_t i = 0; i < layout.corners.size(); ++i, ++count) {
                const wlt::Float4 normal = derived[layout.corners[i]];
                sum += length(normalized(layout.value(*normals, layout.corners[i])) -
                              Vec3d(normal[0], normal[1], normal[2]));
            }
        }
        return sum > tolerable_mean * count;
    }

    Subject& subject_;
    const BakeSettings& settings_;
    const Channel channel_;
    Mesh first_;
    std::vector<float> first_channel_;
    std::mutex mutex_;
    bool has_faces_ = false;
    bool has_normals_ = false;
    std::uint32_t point_flags_ = 0;
    std::set<std::string> parts_;
    std::set<std::string> names_;
};

}  // namespace

std::vector<Subject> survey(const Scene& scene, const BakeSettings& settings, Reporter& reporter) {
    std::vector<Subject> subjects;
    std::map<std::string, std::vector<std::string>> losses;
    std::size_t frames = 0;
    for (ObjectId id = 0; id < ObjectId(scene.objects().size()); ++id) {
        const ObjectKind kind = scene.objects()[id].kind;
        if (kind == ObjectKind::curves)
            losses["a cache holds no curves, so these are left out"].push_back(scene.path(id));
        if (kind != ObjectKind::mesh && kind != ObjectKind::points) continue;
        subjects.push_back({&scene, id, scene.path(id)});
        find_times(subjects.back(), settings);
        frames += subjects.back().times.size();
    }
    Progress progress(reporter, "reading " + settings.place.file, frames);
    std::vector<Differences> differences(subjects.size());
    tbb::parallel_for(std::size_t(0), subjects.size(), [&](std::size_t i) {
        differences[i] =
            naming(settings.place, subjects[i], [&] { return Look(subjects[i], settings, progress).differences; });
    });
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        if (differences[i].loses_uvs)
            losses["these change their faces, and so lose their UVs"].push_back(subjects[i].path);
        if (subjects[i].kind == WLT_CHANGING || subjects[i].kind == WLT_POINTS) continue;
        if (differences[i].uvs) losses["these keep the UVs of their first frame"].push_back(subjects[i].path);
        if (differences[i].face_sets)
            losses["these keep the face sets of their first frame"].push_back(subjects[i].path);
    }
    for (const auto& [loss, paths] : losses)
        reporter.warn(fmt::format("{}: {}: {}", settings.place.file, loss, listed(paths, 4)));
    return subjects;
}

}  // namespace welter::baking
