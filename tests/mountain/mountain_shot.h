#pragma once

#include "formats/formats.h"
#include "shot/fitted_asset.h"
#include "support/crowds.h"
#include "support/files.h"

namespace welter::testing {

/// An army of real rigs and captures marching down a real mountain, a round part of which drops 25 m and stops dead.
class MountainShot {
public:
    static constexpr int first_frame = 1001;
    static constexpr int last_frame = 1120;
    static constexpr int agent_count = 1800;
    static constexpr double scale = 6;

    /// With a `thinning` of 3 it has a third of the agents.
    explicit MountainShot(const ScratchFolder& folder, int thinning = 1) : folder_(folder), thinning_(thinning) {
        const ScenePtr scene = read_scene(sample_data() / "meshes/terrain_mountain.obj", {}, quiet_);
        mesh_ = scene->mesh(ObjectId(scene->objects().size()) - 1, 0);
        write_ground();
        write_army();
        file = folder.write("mountain.toml", fmt::format(R"([shot]
frames = [{}, {}]
fps = 24

[layers.ground]
kind = "import"
file = "ground.####.obj"
scale = {}

[layers.army]
kind = "crowd"
colliders = ["ground"]
placements = "army.csv"
)",
                                                         first_frame, last_frame, scale));
    }

    /// The triangles of the ground at a frame, in the world.
    [[nodiscard]] std::vector<Corners> ground(int frame) const {
        std::vector<Corners> triangles;
        const auto corner = [&](std::int32_t i) {
            return moved(mesh_.positions[mesh_.corners[i]], frame) * float(scale);
        };
        for (const FaceTriangle& face : triangulate(mesh_)) {
            triangles.push_back({corner(face.corners[0]), corner(face.corners[1]), corner(face.corners[2])});
        }
        return triangles;
    }

    std::filesystem::path file;

private:
    static Vec3f moved(const Vec3f& point, int frame) {
        const double fallen = std::min(25.0, 9.81 / 2 * squared(std::max(0, frame - 1012) / 24.0));
        const double from_middle = length(Vec3d{point.x * scale - 10, 0, point.z * scale - 60});
        const double loose = std::clamp((45 - from_middle) / 14, 0.0, 1.0);
        return point - Vec3f{0, float(fallen * loose * loose * (3 - 2 * loose) / scale), 0};
    }

    void write_ground() const {
        std::string faces;
        for (const FaceTriangle& face : triangulate(mesh_)) {
            const auto [a, b, c] = face.corners;
            faces += fmt::format("f {} {} {}\n", mesh_.corners[a] + 1, mesh_.corners[b] + 1, mesh_.corners[c] + 1);
        }
        for (int frame = first_frame; frame <= last_frame; ++frame) {
            std::string points;
            for (const Vec3f& rest : mesh_.positions) {
                const Vec3f point = moved(rest, frame);
                fmt::format_to(std::back_inserter(points), "v {} {} {}\n", point.x, point.y, point.z);
            }
            folder_.write(fmt::format("ground.{}.obj", frame), points + faces);
        }
    }

    void write_army() {
        struct Kind {
            std::string name, rig, clip, travel;
            std::optional<double> height;
        };
        const std::array<Kind, 5> kinds{{{"horse", "rigs/horse.glb", "Walk", "1.3", 2.1},
                                         {"knight", "rigs/knight.glb", "Walking", "1.1", 1.8},
                                         {"cmu", "motion/cmu_02_01_walk.bvh"},
                                         {"accad", "motion/accad_Male1_B3_Walk.bvh"},
                                         {"runner", "motion/cmu_09_01_run.bvh"}}};
        for (const Kind& kind : kinds) {
            const std::filesystem::path rig = sample_data() / kind.rig;
            write_fitted_asset(fit_asset(read_model(rig, {}, quiet_), {kind.name, kind.height}, quiet_), rig, {},
                               folder_.path() / (kind.name + ".toml"));
        }
        Dice dice(1);
        std::string table = "name,x,y,z,asset,clip,travel,clip_offset,simulate\n";
        for (int i = 0; i < agent_count; ++i) {
            if (i / 9 % thinning_ != 0) continue;
            constexpr std::array foot_soldiers{1, 2, 1, 3, 1, 4, 2};
            const Kind& kind = kinds[i % 9 == 0 ? 0 : foot_soldiers[i % 7]];
            // The first rank is far off, and falls at once, so that it has time to come to rest.
            const int rank = i / 60;
            table += fmt::format("{0}_{1},{2},0,{3},{0}.toml,\"{4}\",{5},{6:.2f},{7}\n", kind.name, i,
                                 rank == 0 ? 2.8 * i - 80 : 1.5 * (i % 60) - 35, rank == 0 ? -70 : 26 + 2.5 * rank,
                                 kind.clip.empty() ? (sample_data() / kind.rig).string() : kind.clip, kind.travel,
                                 dice.between(0, 1), rank == 0 ? "{ frame = 1002 }" : "");
        }
        folder_.write("army.csv", table);
    }

    const ScratchFolder& folder_;
    int thinning_;
    Reporter quiet_;
    Mesh mesh_;
};

}  // namespace welter::testing
