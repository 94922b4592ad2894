// Skins, and rigid pieces within one mesh: a rest mesh and a track of matrices.
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <ranges>

#include <atomic>
#include <numeric>

#include "bake/kinds/rest.h"
#include "bake/linear_algebra.h"
#include "bake/track.h"
#include "core/disjoint_sets.h"
#include "scene/model.h"

namespace welter::baking {
namespace {

/// Which matrices move each point of a mesh.
struct Binding {
    /// For each point, the heaviest first. Those that it lacks have no weight.
    std::size_t slots = 1;
    std::vector<Influence> influences;
    /// For each matrix, around the points that it moves.
    std::vector<Boundsd> extents;
};

void write_influences(ChunkWriter& out, const Binding& binding, const Layout& layout) {
    const std::size_t count = layout.point_count();
    for (std::size_t slot = 0; slot < binding.slots; ++slot) {
        List joints(count), changes(count), weights(count);
        for (std::size_t i = 0; i < count; ++i) {
            const Influence& influence = binding.influences[layout.connectivity.points[i] * binding.slots + slot];
            const std::uint32_t near = joints[layout.connectivity.neighbours[i].points[0]];
            weights[i] = std::uint32_t(whole(double(influence.weight) * wlt::whole_weight));
            joints[i] = weights[i] > 0 || slot == 0 ? influence.binding : near;
            changes[i] = wlt::folded(std::int32_t(joints[i] - near));
        }
        write_list(out, changes);
        if (slot > 0) write_list(out, weights);
    }
}

void bake_bound_mesh(const Job& job, const Mesh& mesh, const Binding& binding, BakedObject& object) {
    object.kind = binding.slots == 1 ? WLT_PIECES : WLT_SKINNED;
    object.influences = std::uint32_t(binding.slots);
    Rest rest(job, mesh, object);
    write_influences(rest.out, binding, rest.layout);
    object.rest = rest.out.finish(Stream::weights);
    rest.add_frames(object);
}

/// Also gives the skin's bindings that move anything, which are all that the result numbers.
Binding binding_of(const SkinnedMesh& skin, List& used) {
    const auto given = std::size_t(skin.influence_count);
    const auto influences_on = [&](std::size_t point) {
        return std::span(skin.influences).subspan(point * given, given);
    };
    const auto has_weight = [](const Influence& influence) { return influence.weight > 0; };
    Binding binding;
    for (std::size_t point = 0; point < skin.mesh.positions.size(); ++point) {
        const auto count = std::size_t(std::ranges::count_if(influences_on(point), has_weight));
        if (count > binding.slots) binding.slots = (count + 3) / 4 * 4;
    }
    List numbers(skin.bindings.size(), wlt::none);
    binding.influences.resize(skin.mesh.positions.size() * binding.slots);
    for (std::size_t point = 0; point < skin.mesh.positions.size(); ++point) {
        const std::span own = std::span(binding.influences).subspan(point * binding.slots, binding.slots);
        std::ranges::copy_if(influences_on(point), own.begin(), has_weight);
        std::ranges::sort(own, [](const Influence& a, const Influence& b) {
            return std::pair(b.weight, a.binding) < std::pair(a.weight, b.binding);
        });
        for (Influence& influence : own | std::views::take_while(has_weight)) {
            if (numbers[influence.binding] == wlt::none) {
                numbers[influence.binding] = std::uint32_t(used.size());
                used.push_back(influence.binding);
                binding.extents.emplace_back();
            }
            influence.binding = numbers[influence.binding];
            binding.extents[influence.binding].add(Vec3d(skin.mesh.positions[point]));
        }
    }
    return binding;
}

/// The points of each connected piece.
std::vector<List> pieces_of(const Mesh& mesh) {
    DisjointSets sets;
    sets.reset(mesh.positions.size());
    for (const Triple& triangle : triangle_mesh(mesh).triangles) {
        sets.join(triangle[0], triangle[1]);
        sets.join(triangle[0], triangle[2]);
    }
    std::vector<List> pieces;
    List piece_of(mesh.positions.size());
    for (std::uint32_t point = 0; point < mesh.positions.size(); ++point) {
        const std::uint32_t first = sets.find(point);
        piece_of[point] = first == point ? std::uint32_t(pieces.size()) : piece_of[first];
        if (first == point) pieces.emplace_back();
        pieces[piece_of[point]].push_back(point);
    }
    return pieces;
}

/// The rigid motion that takes some points nearest to where they went, by Horn's method.
Affine rigid_fit(const List& points, const Array<Vec3f>& from, const Array<Vec3f>& to) {
    Vec3d old_centre, new_centre;
    for (const std::uint32_t point : points) {
        old_centre += Vec3d(from[point]) / double(points.size());
        new_centre += Vec3d(to[point]) / double(points.size());
    }
    // s[i][j] sums the old coordinate i times the new coordinate j.
    std::array<Vec3d, 3> s{};
    for (const std::uint32_t point : points) {
        for (int i = 0; i < 3; ++i) s[i] += (Vec3d(to[point]) - new_centre) * (from[point][i] - old_centre[i]);
    }
    const std::array<double, 16> upper{s[0].x + s[1].y + s[2].z,
                                       s[1].z - s[2].y,
                                       s[2].x - s[0].z,
                                       s[0].y - s[1].x,  //
                                       0,
                                       s[0].x - s[1].y - s[2].z,
                                       s[0].y + s[1].x,
                                       s[2].x + s[0].z,  //
                                       0,
                                       0,
                                       s[1].y - s[0].x - s[2].z,
                                       s[1].z + s[2].y,  //
                                       0,
                                       0,
                                       0,
                                       s[2].z - s[0].x - s[1].y};
    const std::vector<double> q = eigenvectors(upper, 4).front().direction;
    const Mat3d turn = Mat3d::from(Quatd{Vec3d(q[1], q[2], q[3]), q[0]});
    return {turn, new_centre - turn * old_centre};
}

}  // namespace

bool bake_skinned(const Job& job, BakedObject& object) {
    const Subject& subject = job.subject;
    const SkinnedMesh& skin = *subject.scene->skinning(subject.id, subject.times[0]).skin;
    List used;
    const Binding binding = binding_of(skin, used);
    if (used.empty() || used.size() > wlt::most_matrices || binding.slots > wlt::most_influences) return false;
    Poses poses(subject.times.size());
    for (std::size_t frame = 0; frame < poses.size(); ++frame) {
        const Skinning skinning = subject.scene->skinning(subject.id, subject.times[frame]);
        for (const std::uint32_t index : used) poses[frame].push_back(skinning.matrices[index]);
    }
    // The mesh is stored once for many agents and frames, so it gets little of the error. A power of two lets agents
    // of slightly different sizes share it.
    object.step =
        grid_step(power_of_two_below(job.error / 8 / greatest_stretch(poses)), bounds_of(skin.mesh.positions));
    {
        const std::scoped_lock lock(job.skins.mutex);
        BakedObject& shared = job.skins.meshes[{&skin, object.step}];
        if (!shared.rest) {
            shared = object;
            // With the lock held, this thread must not take up another agent while it waits.
            tbb::this_task_arena::isolate([&] { bake_bound_mesh(job, skin.mesh, binding, shared); });
        }
        const auto mesh_of = [](auto& any) {
            return std::tie(any.kind, any.influences, any.most, any.most_copies, any.rest, any.orders);
        };
        mesh_of(object) = mesh_of(shared);
    }
    object.joints = bake_track(subject.times, poses, binding.extents, job.error * 0.85);
    job.progress.add(poses.size());
    return true;
}

bool bake_pieces(const Job& job, BakedObject& object) {
    const Subject& subject = job.subject;
    const Mesh mesh = subject.mesh(0);
    const std::vector<List> pieces = pieces_of(mesh);
    // A matrix costs about as much as three points.
    if (pieces.size() > std::min<std::size_t>(wlt::most_matrices, mesh.positions.size() / 4)) return false;
    Poses poses(subject.times.size());
    std::atomic<bool> fits = true;
    tbb::parallel_for(std::size_t(0), poses.size(), [&](std::size_t frame) {
        const Array<Vec3f> positions = fits ? subject.positions(frame) : Array<Vec3f>{};
        for (std::size_t i = 0; i < pieces.size() && fits; ++i) {
            const Affine& pose = poses[frame].emplace_back(rigid_fit(pieces[i], mesh.positions, positions));
            const auto strays = [&](std::uint32_t point) {
                return length(pose * Vec3d(mesh.positions[point]) - Vec3d(positions[point])) > job.error / 5;
            };
            if (std::ranges::any_of(pieces[i], strays)) fits = false;
        }
    });
    if (!fits) return false;

    Binding binding{1, std::vector<Influence>(mesh.positions.size()), std::vector<Boundsd>(pieces.size())};
    for (std::uint32_t i = 0; i < pieces.size(); ++i) {
        for (const std::uint32_t point : pieces[i]) {
            binding.influences[point] = {i, 1};
            binding.extents[i].add(Vec3d(mesh.positions[point]));
        }
    }
    object.step = grid_step(job.error / 5, subject.bounds);
    bake_bound_mesh(job, mesh, binding, object);
    object.joints = bake_track(subject.times, poses, binding.extents, job.error * 0.58);
    job.progress.add(poses.size());
    return true;
}

}  // namespace welter::baking
