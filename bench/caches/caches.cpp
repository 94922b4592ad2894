#include "caches.h"

#include <fmt/format.h>

#include "../stopwatch.h"
#include "bake/channel.h"
#include "formats/formats.h"
#include "game.h"
#include "support/caches.h"
#include "support/effects.h"
#include "support/files.h"

namespace welter::bench {
namespace {

using testing::Baked;

/// The greatest error at which the RMS is 1/2000 of the diagonal, to a part in 500.
double error_for_comparison(const Scene& scene, BakeSettings settings) {
    for (int round = 0; round < 8; ++round) {
        const BakeReport report = Baked(scene, settings).report;
        const double ratio = report.fidelity.error.rms() / (report.diagonal / 2000);
        if (ratio <= 1 && ratio > 0.998) return report.error_bound;
        settings.error = report.error_bound * 0.999 / ratio;
    }
    return *settings.error;
}

Liquid liquid_of(const Scene& scene, const Baked& baked, const std::string& name) {
    const ObjectId id = testing::first_mesh(scene);
    const baking::Channel channel{name, {0, 1}};
    Liquid liquid{.step = baked.opened.cache()->objects[0].step};
    Boundsd bounds;
    for (const double time : scene.sample_times(id)) {
        const Mesh mesh = scene.mesh(id, time);
        LiquidFrame frame{baking::triangle_mesh(mesh)};
        if (frame.mesh.triangles.empty())
            throw InputError({scene.path(id)}, "has an empty frame, which Draco refuses; leave it out");
        for (const float value : channel.values(mesh)) frame.channel.push_back(std::uint8_t(channel.byte(value)));
        if (frame.channel.empty())
            throw InputError({scene.path(id)}, "has no \"" + name + "\"; name an attribute with --channel");
        bounds.add(bounds_of(mesh.positions));
        liquid.frames.push_back(std::move(frame));
    }
    for (int axis = 0; axis < 3; ++axis) {
        liquid.origin[axis] = float(std::floor(bounds.low[axis] / liquid.step) * liquid.step);
        liquid.bits = std::max(liquid.bits, int(std::bit_width(unsigned(bounds.size()[axis] / liquid.step) + 2)));
    }
    return liquid;
}

Codec own_codec(const Baked& baked) {
    const auto decode = [&baked, player = std::make_shared<GamePlayer>(baked.opened),
                         scratch = Bytes(baked.opened.info().scratch_size)](std::size_t frame, Upload& upload) mutable {
        wlt_buffers buffers{std::uint32_t(upload.positions.size()),
                            std::uint32_t(upload.indices.size() / 3),
                            {upload.positions.data()},
                            {upload.normals.data()}};
        buffers.channel.data = upload.channel.data();
        buffers.indices = upload.indices.data();
        const wlt_frame played = player->play(baked.opened.object(0).frames.at[frame], scratch, buffers);
        upload.vertex_count = played.vertex_count;
        upload.triangle_count = played.triangle_count;
    };
    return {"welter", baked.file.size(), decode};
}

/// Stops unless a codec gave the triangles, positions and channel that ours did, in whatever order.
void check_same_work(Codec& codec, Codec& ours, const Liquid& liquid, Upload& upload) {
    const auto sums = [&](Codec& by, std::size_t frame) {
        by.decode(frame, upload);
        Vec3d places;
        double channel = 0;
        for (const std::uint32_t i : std::span(upload.indices).first(3 * upload.triangle_count)) {
            places += Vec3d(upload.positions[i]) / (3.0 * upload.triangle_count * liquid.step);
            channel += upload.channel[i];
        }
        return std::pair(places, channel);
    };
    for (std::size_t frame = 0; frame < liquid.frames.size(); ++frame) {
        const auto own = sums(ours, frame), other = sums(codec, frame);
        if (length(own.first - other.first) > 0.05 || own.second != other.second)
            throw std::runtime_error(codec.name + " decodes another mesh than welter");
    }
}

void print_sizes_and_speeds(const Scene& scene, const Baked& baked, const std::string& channel) {
    const Liquid liquid = liquid_of(scene, baked, channel);
    std::vector<Codec> dracos(11);
    for (int speed = 0; speed <= 10; ++speed) dracos[speed] = draco_codec(liquid, speed);
    Codec smallest = *std::ranges::min_element(dracos, {}, &Codec::bytes);
    smallest.name += ", its smallest";
    std::array codecs{own_codec(baked), smallest, dracos[7], dracos[10], meshoptimizer_codec(liquid)};
    const wlt_object& object = baked.opened.object(0);
    // Draco may split vertices where a mesh is no manifold.
    const std::size_t room = 2 * object.most_vertices;
    Upload upload{0,
                  0,
                  std::vector<Vec3f>(room),
                  std::vector<Vec3f>(room),
                  std::vector<std::uint8_t>(room),
                  std::vector<std::uint32_t>(3 * object.most_triangles)};
    std::array<std::array<double, 9>, std::size(codecs)> times{};
    for (Codec& codec : codecs) check_same_work(codec, codecs[0], liquid, upload);
    for (std::size_t round = 0; round < times[0].size(); ++round) {
        for (std::size_t i = 0; i < codecs.size(); ++i) {
            times[i][round] = seconds_of([&] {
                for (std::size_t frame = 0; frame < liquid.frames.size(); ++frame) codecs[i].decode(frame, upload);
            });
        }
    }
    for (auto& rounds : times) std::ranges::sort(rounds);
    const auto vertices = double(baked.report.fidelity.vertices);
    fmt::print(
        "| Codec | Bytes a vertex | Million vertices a second | welter's size | welter's speed "
        "|\n|---|--:|--:|--:|--:|\n");
    for (std::size_t i = 0; i < codecs.size(); ++i) {
        fmt::print("| {} | {:.3f} | {:.1f} | {:.1f}% | {:.2f}× |\n", codecs[i].name, double(codecs[i].bytes) / vertices,
                   vertices / times[i][4] / 1e6, 100.0 * double(codecs[0].bytes) / double(codecs[i].bytes),
                   times[i][4] / times[0][4]);
    }
}

void print_eight(const Baked& still, const Baked& moving) {
    fmt::print(
        "\n| Eight at once | Worst frame, ms | Mean, ms | Players, MB | Buffers, MB | Files, if not streamed, MB "
        "|\n|---|--:|--:|--:|--:|--:|\n");
    for (const Baked* baked : {&still, &moving}) {
        const Playing playing = play_at_once(baked->file, 8);
        fmt::print("| {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} | {:.1f} |\n",
                   baked == &still ? "no motion" : "with motion", 1000 * playing.worst_seconds,
                   1000 * playing.mean_seconds, double(playing.own_bytes) / 1e6, double(playing.buffer_bytes) / 1e6,
                   8 * double(baked->file.size()) / 1e6);
    }
}

void print_in_betweens(const Scene& scene, const BakeSettings& settings) {
    const ObjectId id = testing::first_mesh(scene);
    std::vector<Mesh> frames;
    for (const double time : scene.sample_times(id)) {
        frames.push_back(scene.mesh(id, time));
        frames.back().velocities = {};
    }
    MemoryScene bare;
    bare.add_mesh(no_object, "bare", std::move(frames), scene.sample_times(id));
    fmt::print(
        "\n| Every second frame | In-between, mm | Held, mm | Closer by | More bytes | Jump, mm | Jump if held, mm "
        "|\n|---|--:|--:|--:|--:|--:|--:|\n");
    for (const Scene* source : {&scene, static_cast<const Scene*>(&bare)}) {
        const testing::InBetweens found(*source, settings);
        fmt::print("| {} | {:.1f} | {:.1f} | {:.1f}× | {:.0f}% | {:.1f} | {:.1f} |\n",
                   source == &scene ? "as it is" : "velocities taken away", 1000 * found.moved.rms(),
                   1000 * found.held.rms(), found.gain(), 100 * (found.bytes - 1), 1000 * found.jump.rms(),
                   1000 * found.held_jump.rms());
    }
}

void print_ellipsoids(const Scene& scene, BakeSettings settings) {
    fmt::print(
        "\n| Ellipsoids to, mm | Bytes | Most | Frames that one lasts | RMS, mm | Worst, mm | Within | Worst frame, ms "
        "| Mean, ms |\n"
        "|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
    settings.has_ellipsoids = true;
    double usual = 0;
    for (const double times_usual : {1.0, 0.5, 2.0}) {
        if (usual > 0) settings.error = times_usual * usual;
        const Baked baked(scene, settings);
        if (usual == 0) usual = *baked.report.ellipsoid_error;
        const Fidelity& fit = baked.report.fidelity;
        const Playing playing = play_at_once(baked.file, 1);
        fmt::print("| {:.1f} | {} | {} | {:.1f} | {:.1f} | {:.0f} | {:.1f}% | {:.3f} | {:.3f} |\n",
                   1000 * times_usual * usual, baked.file.size(), fit.ellipsoids.most,
                   double(fit.ellipsoids.total) / double(fit.ellipsoids.ids), 1000 * fit.error.rms(),
                   1000 * fit.error.largest, 100 * fit.ellipsoids.share_within(), 1000 * playing.worst_seconds,
                   1000 * playing.mean_seconds);
    }
}

void time_liquid(const Scene& scene, const std::string& name, const std::string& channel) {
    BakeSettings settings{.channel = channel,
                          .channel_range = {{0, 1}},
                          .normals = NormalChoice::derive,
                          .has_motion = false,
                          .place = {name}};
    settings.error = error_for_comparison(scene, settings);
    const Baked still(scene, settings);
    if (still.report.objects.size() != 1 || still.report.objects[0].kind != WLT_CHANGING) {
        throw InputError({name}, "is not one mesh of changing topology; pick one with `welter convert --objects`");
    }
    fmt::print("\n{}: {} frames of {} vertices on average, at an RMS error of {:.3f} mm, 1/{:.0f} of the diagonal\n\n",
               name, still.report.frames, still.report.fidelity.vertices / still.report.frames,
               1000 * still.report.fidelity.error.rms(), still.report.diagonal / still.report.fidelity.error.rms());
    print_sizes_and_speeds(scene, still, channel);
    settings.has_motion = true;
    print_eight(still, Baked(scene, settings));
    settings.error.reset();
    print_in_betweens(scene, settings);
    try {
        print_ellipsoids(scene, settings);
    } catch (const InputError& error) {
        fmt::print(stderr, "no ellipsoids: {}\n", error.what());
    }
}

}  // namespace

void time_caches(std::vector<std::filesystem::path> files, const std::string& channel) {
    const std::filesystem::path samples = testing::sample_data() / "fluid";
    if (files.empty() && std::filesystem::exists(samples))
        files = {samples / "spurt.abc", samples / "spurt_decimated.abc"};
    Reporter quiet;
    for (const std::filesystem::path& file : files) time_liquid(*read_scene(file, {}, quiet), file.filename(), channel);
    if (!files.empty()) return;
    fmt::print(
        stderr,
        "there are no sample liquids in WELTER_TEST_DATA, so a generated one stands in; --liquids takes your own\n");
    testing::EffectScene fountain;
    fountain.add_moving(no_object, "fountain", 21, [](double time) { return testing::fountain_at(time, 0.012); });
    time_liquid(fountain, "a generated fountain", "mask");
}

}  // namespace welter::bench
