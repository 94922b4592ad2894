#include "formats/formats.h"
#include "likeness.h"
#include "support/files.h"

namespace welter::testing {
namespace {

ScenePtr sample_scene(const std::filesystem::path& name) {
    Reporter reporter;
    return read_scene(sample_data() / name, {}, reporter);
}

TEST(RealCaches, every_sample_file_bakes_within_its_bound_and_reads_back) {
    SKIP_WITHOUT_SAMPLE_DATA();
    const ScratchFolder folder;
    int baked_files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(sample_data() / "abc")) {
        if (entry.path().extension() != ".abc" || entry.path().stem() == "alembic_hdf5_cube") continue;
        SCOPED_TRACE(entry.path());
        const ScenePtr scene = sample_scene(entry.path());
        std::optional<Baked> baked;
        const std::string fault = input_error_of([&] { baked.emplace(*scene); });
        if (!baked) {
            EXPECT_CONTAINS(fault, "has no meshes or points");
            continue;
        }
        ++baked_files;
        const ScenePtr back = sample_scene(
            folder.write("it.wlt", {reinterpret_cast<const char*>(baked->file.data()), baked->file.size()}));
        for (const ObjectReport& object : baked->report.objects) {
            const ObjectId id = object_at(*scene, object.path);
            ObjectId copy = object_at(*back, object.path);
            if (back->objects()[copy].kind == ObjectKind::transform) ++copy;
            const std::vector<double> times = scene->world_sample_times(id);
            const double time = times.empty() ? 0 : times[times.size() / 2];
            const auto bounds_in = [&](const Scene& source, ObjectId shape) {
                Boundsd bounds;
                const Affine to_world = source.world(shape, time);
                for (const Vec3f& position : source.positions(shape, time)) bounds.add(to_world * Vec3d(position));
                return bounds.empty() ? Boundsd{{}, {}} : bounds;
            };
            const Boundsd given = bounds_in(*scene, id), read = bounds_in(*back, copy);
            EXPECT_LE(length(given.low - read.low) + length(given.high - read.high), 3.5 * baked->report.error_bound)
                << object.path;
            EXPECT_EQ(back->positions(copy, time).size(), scene->positions(id, time).size()) << object.path;
            EXPECT_EQ(triangulate(back->mesh(copy, time)).size(), triangulate(scene->mesh(id, time)).size())
                << object.path;
            EXPECT_EQ(back->visible(copy, time), scene->visible(id, time)) << object.path;
        }
    }
    EXPECT_GT(baked_files, 30);
}

TEST(RealCaches, a_liquids_vertices_with_normals_and_channel_take_15_percent_of_28_bytes) {
    SKIP_WITHOUT_SAMPLE_DATA();
    for (const char* name : {"fluid/spurt.abc", "fluid/spurt_decimated.abc"}) {
        const Baked baked(*sample_scene(name),
                          {.error = 1e-3, .channel = "mask", .normals = NormalChoice::keep, .has_motion = false});
        const Fidelity& fidelity = baked.report.fidelity;
        EXPECT_GT(baked.report.streams[Stream::channel] * baked.report.streams[Stream::normals], 0U);
        EXPECT_LE(double(baked.file.size() - baked.report.streams[Stream::connectivity]) / double(fidelity.vertices),
                  0.15 * 28);
        EXPECT_LE(fidelity.error.rms(), 3.3 * fidelity.half_error.rms());
    }
}

TEST(RealCaches, a_soft_body_takes_a_third_of_the_bytes_of_its_frames_one_by_one) {
    SKIP_WITHOUT_SAMPLE_DATA();
    const ScenePtr scene = sample_scene("abc/gaxil_SoftBody.abc");
    const Baked baked(*scene);
    const std::size_t apart = bytes_one_by_one(*scene, baked.report.error_bound);
    RecordProperty("share", std::to_string(double(baked.file.size()) / double(apart)));
    EXPECT_LE(3 * baked.file.size(), apart);
}

TEST(RealCaches, a_spurts_in_betweens_are_three_times_closer_for_under_30_percent_more) {
    SKIP_WITHOUT_SAMPLE_DATA();
    const InBetweens measured(*sample_scene("fluid/spurt.abc"), {});
    EXPECT_GT(measured.gain(), 3);
    EXPECT_LT(measured.bytes, 1.3);
}

}  // namespace
}  // namespace welter::testing
