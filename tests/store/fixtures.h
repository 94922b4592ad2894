#pragma once

#include <mutex>
#include <random>

#include "store/pose_chunk.h"
#include "store/puppet_writer.h"
#include "store/scene_layer.h"
#include "store/take.h"
#include "store/take_writer.h"
#include "support/files.h"

namespace welter::testing {

struct Warnings : Reporter {
    std::mutex mutex;
    std::string text;

    void warn(const std::string& message) override {
        const std::scoped_lock lock(mutex);
        text += message + "\n";
    }
};

/// A store in a folder of its own.
struct ScratchStore {
    ScratchFolder folder;
    Store store{folder.path() / "shot.toml"};
    Warnings warnings;

    [[nodiscard]] TakeWriter writer(const TakeInfo& info = {}) { return {Past(store, true, warnings), info, warnings}; }
    [[nodiscard]] std::vector<std::filesystem::path> packs() const {
        return {std::filesystem::directory_iterator(store.pack_folder()), {}};
    }
    [[nodiscard]] double bytes() const {
        double sum = 0;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(store.folder())) {
            if (entry.is_regular_file()) sum += double(entry.file_size());
        }
        return sum;
    }
};

/// Overwrites the middle of every copy of a chunk.
inline void spoil(const Store& store, const Hash& chunk) {
    std::ignore = Shelf(store).any_copy(chunk, [](const Pack& pack, std::size_t entry) {
        const PackEntry& place = pack.entries()[entry];
        std::fstream(pack.path(), std::ios::in | std::ios::out | std::ios::binary)
                .seekp(std::streamoff(place.offset + place.stored_size / 2))
            << "rot";
        return false;
    });
}

inline void add_scene(TakeWriter& writer, const LayerInfo& layer, const Scene& scene) {
    Reporter quiet;
    const TakeInfo& info = writer.info();
    writer.put_layer(layer,
                     {LayerForm::scene, write_scene_layer(writer.sink(), scene, {info.span()}, info.rate, "", quiet)});
}

/// A square of `side` by `side` quads with rough heights, texture coordinates and a face set.
inline Mesh grid(int side, unsigned seed = 1) {
    std::mt19937 random(seed);
    std::vector<Vec3f> positions;
    std::vector<float> uvs;
    std::vector<std::int32_t> corners;
    for (int z = 0; z <= side; ++z) {
        for (int x = 0; x <= side; ++x) {
            const int at = int(positions.size());
            positions.emplace_back(float(x), float(random() % 100000) / 100000, float(z));
            uvs.insert(uvs.end(), {float(x), float(z)});
            if (x < side && z < side) corners.insert(corners.end(), {at, at + side + 1, at + side + 2, at + 1});
        }
    }
    return {.positions = positions,
            .face_sizes = std::vector<std::int32_t>(corners.size() / 4, 4),
            .corners = corners,
            .attributes = {{"uv", Scope::point, Meaning::uv, 2, Array(uvs)}},
            .face_sets = {{"rock", std::vector<std::int32_t>(side > 0 ? 1 : 0)}}};
}

/// A chain of `bodies` joints, each a body with a mesh.
inline std::shared_ptr<const Puppet> chain_puppet(int bodies) {
    auto model = std::make_shared<Model>();
    auto puppet = std::make_shared<Puppet>();
    for (int i = 0; i < bodies; ++i) {
        const std::string name = "link" + std::to_string(i);
        model->skeleton.joints.push_back({name, i - 1, {{0, 1, 0}, {}}});
        model->meshes.push_back(SkinnedMesh::rigid(name, grid(5), {i, Affine::scaling(0.5)}));
        puppet->driven_joints.push_back(i);
        puppet->owners.push_back(i);
    }
    puppet->detail = Clip::at_rest(model->skeleton);
    puppet->model = model;
    return puppet;
}

/// A crowd whose poses are noise drawn from each agent's seed and the frame, alike on every machine.
struct NoisyCrowd {
    std::vector<PuppetAgent> agents;
    std::vector<unsigned> seeds;

    explicit NoisyCrowd(int count, int bodies = 2) {
        const auto puppet = chain_puppet(bodies);
        for (int i = 0; i < count; ++i) {
            const Attribute costume{.name = "costume", .values = Array<std::int32_t>{i}};
            agents.push_back({"agent_" + std::to_string(10000 + i), puppet, 1 + 0.25 * (i % 3), {costume}});
            seeds.push_back(i);
        }
    }

    [[nodiscard]] PuppetPose pose(std::size_t agent, double frame) const {
        std::minstd_rand random(seeds[agent] * 100003 + unsigned(frame * 4 + 5000));
        const auto next = [&] { return float(random() % (1 << 24)) / (1 << 24); };
        PuppetPose pose{{10000 + frame, double(seeds[agent]), 0}, frame / 24};
        pose.joints.resize(agents[agent].puppet->driven_joints.size());
        for (Rigidf& joint : pose.joints) joint = {{next(), next(), next()}, normalized(Quatf{next(), next(), 0, 1})};
        return pose;
    }
    [[nodiscard]] Meeting meeting(std::size_t agent) const {
        return {agent_key(agents[(agent + 1) % agents.size()].name), 6, 4};
    }
    [[nodiscard]] Event event(std::size_t agent, int frame) const {
        return {frame / 24.0, "trigger", agents[agent].name, "impact", pose(agent, frame).origin, 2.5};
    }

    /// As the layer "army", with a history in which each agent meets the next. Every agent has one event, on the last
    /// frame.
    ScenePtr record(TakeWriter& writer) const {
        const TakeInfo& info = writer.info();
        PuppetWriter puppets(writer.sink(), info.rate, agents);
        std::vector<CastMember> cast;
        cast.reserve(agents.size());
        for (const PuppetAgent& agent : agents) cast.push_back({agent.name, {std::byte(7)}});
        HistoryWriter history(writer.sink(), {.rule_texts = {{"substeps", "16"}}}, cast);
        std::map<int, std::vector<double>> blocks;
        for (const double frame : sample_frames(info.frames, info.sample_offsets))
            blocks[block_of(frame)].push_back(frame);
        for (const auto& [block, frames] : blocks) {
            Pages pages{std::vector<Passage>(agents.size())};
            std::vector<Hash> poses(agents.size());
            writer.sink().in_parallel(agents.size(), [&](std::size_t i, ChunkSink::Batch& batch) {
                PoseChunk chunk;
                for (const double frame : frames) chunk.append(pose(i, frame));
                const Bytes& bytes = chunk.bytes();
                poses[i] = batch.put(bytes, bytes.size() / frames.size());
                pages.passages[i] = {.end = batch.put(std::span(bytes).last(28)),
                                     .poses = poses[i],
                                     .trace = put_trace(batch, {{}, {meeting(i)}})};
            });
            for (std::size_t i = 0; i < agents.size() && block == blocks.rbegin()->first; ++i)
                pages.events.push_back(event(i, info.frames.last));
            puppets.add_block(frames, poses);
            puppets.add_events(pages.events);
            const Hash ground = writer.sink().write([](ChunkSink::Batch& batch) { return batch.put(Bytes(3)); });
            history.add_chapter({block, {int(frames.front()), int(frames.back())}, frames, ground}, pages);
        }
        const Hash root = puppets.write_root();
        writer.put_layer({"army", "crowd", true, {{"worst_joint_gap", 0.002}}, agents.size()},
                         {LayerForm::puppets, root, history.write_root()});
        return puppet_scene(read_puppet_layer(writer.sink().chunks(), root));
    }
    /// As a whole take, whose number it gives.
    int record(ScratchStore& into, const TakeInfo& info) const {
        TakeWriter writer = into.writer(info);
        record(writer);
        return writer.commit();
    }

    /// Whether a take's first layer has every pose to the bit.
    [[nodiscard]] bool is_in(const Take& take) const {
        const PuppetCrowd crowd = take.crowd(0).value();
        const std::vector<double> frames = sample_frames(take.info().frames, take.info().sample_offsets);
        bool same = crowd.agents.size() == agents.size() && crowd.times.size() == frames.size();
        for (std::size_t sample = 0; same && sample < frames.size(); ++sample) {
            for (std::size_t i = 0; i < agents.size(); ++i) {
                const PuppetPose a = crowd.poses->pose(i, sample), b = pose(i, frames[sample]);
                same &= a.origin == b.origin && a.detail_time == b.detail_time && a.joints == b.joints;
            }
        }
        return same;
    }
};

inline bool same_mesh(const Mesh& a, const Mesh& b) {
    return a.positions == b.positions && a.velocities == b.velocities && a.face_sizes == b.face_sizes &&
           a.corners == b.corners && a.attributes == b.attributes && a.face_sets == b.face_sets;
}

}  // namespace welter::testing
