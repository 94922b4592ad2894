// What is wrong under a right checksum is refused, and never followed past the end of a list.
#include "menagerie.h"
#include "store/compression.h"
#include "store/file_header.h"
#include "store/marks.h"
#include "support/altered_store.h"

namespace welter::testing {
namespace {

TEST(Unsound, AMeshIsRefusedWhenItIsSampled) {
    const auto error_after = [](const std::function<void(Mesh&)>& spoil_mesh) {
        Mesh mesh = grid(1);
        spoil_mesh(mesh);
        MemoryScene scene;
        scene.add_mesh(no_object, "tile", {mesh});
        ScratchStore scratch;
        TakeWriter writer = scratch.writer();
        add_scene(writer, {"set", "import"}, scene);
        const Take take(scratch.store, writer.commit());
        return input_error_of([&] { std::ignore = take.scene(0)->mesh(0, 0); });
    };
    EXPECT_EQ(error_after([](Mesh&) {}), "no error");
    EXPECT_CONTAINS(error_after([](Mesh& mesh) { mesh.corners = {0, 1, 2, -1}; }), "a point that does not exist");
    EXPECT_CONTAINS(error_after([](Mesh& mesh) { mesh.face_sizes = {5}; }), "too few corners");
    EXPECT_CONTAINS(error_after([](Mesh& mesh) { mesh.face_sets[0].faces = {1}; }), "a face that does not exist");
    EXPECT_CONTAINS(error_after([](Mesh& mesh) { mesh.attributes[0].width = 0; }), "of no known kind");
    EXPECT_CONTAINS(error_after([](Mesh& mesh) { mesh.attributes[0].indices = {0, 1, 2, 4}; }), "too few values");
}

TEST(Unsound, APuppetIsRefusedWithItsCrowd) {
    const auto error_after = [](const std::function<void(Puppet&, Model&)>& spoil_puppet) {
        NoisyCrowd crowd(1);
        Puppet puppet = *crowd.agents[0].puppet;
        Model model = *puppet.model;
        spoil_puppet(puppet, model);
        puppet.model = std::make_shared<Model>(model);
        crowd.agents[0].puppet = std::make_shared<Puppet>(puppet);
        ScratchStore scratch;
        return input_error_of([&] { crowd.record(scratch, {}); });
    };
    EXPECT_EQ(error_after([](Puppet&, Model&) {}), "no error");
    EXPECT_CONTAINS(error_after([](Puppet& puppet, Model&) { puppet.owners[1] = 2; }), "do not suit its skeleton");
    EXPECT_CONTAINS(error_after([](Puppet& puppet, Model&) { puppet.detail.poses.clear(); }), "do not suit its");
    EXPECT_CONTAINS(error_after([](Puppet&, Model& model) { model.skeleton.joints[0].parent = 1; }), "its parent");
    EXPECT_CONTAINS(error_after([](Puppet&, Model& model) { model.meshes[0].influence_count = 2; }), "weights");
}

TEST(Unsound, AChangedWordOfAnyChunkGivesSamplesOrAnInputError) {
    const ScratchFolder folder;
    const AlteredStore store(WELTER_SOURCE_DIR "/tests/cli/kept/store", folder.path() / "store");
    std::mt19937 random(1);
    int tried = 0, refused = 0;
    for (std::size_t chunk = 0; chunk < store.chunks().size(); ++chunk) {
        for (int round = 0; round < 3; ++round, ++tried) {
            Bytes bytes = store.chunks()[chunk].bytes;
            if (!bytes.empty()) bytes[random() % bytes.size() / 4 * 4] ^= std::byte(0x40);
            const AlteredStore::Altered take = store.with(chunk, bytes);
            const auto sample_all = [&](const LayerRoot& root) {
                const ScenePtr scene = root.form == LayerForm::scene
                                           ? read_scene_layer(take.chunks, root.chunk)
                                           : puppet_scene(read_puppet_layer(take.chunks, root.chunk));
                for (ObjectId id = 0; id < ObjectId(scene->objects().size()); ++id)
                    std::ignore = triangulate(scene->mesh(id, 0.1));
            };
            for (const LayerRoot& root : take.manifest.roots)
                refused += int(root.chunk != Hash{} && input_error_of([&] { sample_all(root); }) != "no error");
        }
    }
    EXPECT_GT(refused, 0);
    EXPECT_LT(refused, tried / 2);
}

TEST(Unsound, AManifestNeedsFramesAndARate) {
    const ScratchFolder folder;
    for (const TakeInfo& info : {TakeInfo{.frames = {INT32_MIN, INT32_MAX}}, TakeInfo{.frames = {2, 1}},
                                 TakeInfo{.rate = {0, 0}}, TakeInfo{.sample_offsets = std::vector<double>()}}) {
        const Bytes bytes = manifest_bytes({info});
        const auto path = folder.write("1.take", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
        EXPECT_CONTAINS(input_error_of([&] { std::ignore = read_manifest(path); }), "that no shot can have");
    }
}

TEST(Unsound, ANameNeedsItsTake) {
    const ScratchStore scratch;
    write_mark(scratch.store, {Mark::Kind::name, "approved", {}});
    EXPECT_CONTAINS(input_error_of([&] { std::ignore = read_marks(scratch.store); }), "name-approved.mark: is damaged");
}

TEST(Unsound, SizesInAPackCostNoMemory) {
    const Bytes zeros(std::size_t(1) << 22);
    const Bytes stored = compressed(zeros, 0);
    EXPECT_TRUE(decompressed(stored, zeros.size()) == zeros);
    EXPECT_FALSE(decompressed(stored, std::size_t(1) << 60));

    const PackEntry entry{.offset = sizeof(FileHeader), .stored_size = UINT32_MAX};
    ByteWriter out;
    out.put(pack_header);
    out.put(entry);
    out.put(std::uint64_t(1));
    out.put(hash_of(std::as_bytes(std::span(&entry, 1))));
    const ScratchFolder folder;
    const auto path = folder.write("a.pack", {reinterpret_cast<const char*>(out.bytes().data()), out.bytes().size()});
    EXPECT_CONTAINS(input_error_of([&] { std::ignore = Pack(path).entries().size(); }), "cut short or damaged");
}

}  // namespace
}  // namespace welter::testing
