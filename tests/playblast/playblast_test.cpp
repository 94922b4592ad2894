#include "playblast/ffmpeg.h"
#include "playblast/label.h"
#include "scenes.h"

namespace welter::testing {
namespace {

/// A red box that crosses the picture from left to right in two seconds.
MemoryScene crossing() {
    MemoryScene scene;
    add_camera(scene, {});
    const Mesh crate = painted(box({-0.5F, -0.5F, -0.01F}, {0.5F, 0.5F, 0}), red);
    scene.add_mesh(add_mover(scene, no_object, {-3, 0, -5}, {3, 0, -5}), "crate", {crate});
    return scene;
}

Image part_of(const Image& image, int left, int top, int width, int height) {
    Image part = Image::filled(width, height);
    for (int y = 0; y < height; ++y) std::copy_n(&image.at(left, top + y), width, &part.at(0, y));
    return part;
}

std::string refusal(const PlayblastSettings& settings, const std::string& name = "a.png",
                    const Scene& scene = crossing()) {
    const ScratchFolder folder;
    std::string message = input_error_of([&] { blast(scene, settings, folder.path() / name); });
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
    return message;
}

/// What ffmpeg prints to its standard output.
std::string ffmpeg(const std::vector<std::string>& arguments) {
    return ChildProcess(find_ffmpeg(environment_ffmpeg(), {}), arguments).finish().value_or("");
}

TEST(Playblast, ASheetShowsEvenlySpacedFramesWithTheirNumbers) {
    const ScratchFolder folder;
    const PlayblastResult result =
        blast(crossing(), {.frames = frames_from(2, 46), .width = 660}, folder.path() / "a.PNG");
    EXPECT_EQ(result.kind, "sheet");
    EXPECT_EQ(result.frames, (std::vector{2, 6, 10, 14, 18, 22, 26, 30, 34, 38, 42, 46}));
    const Image sheet = read_png(folder.path() / "a.PNG");
    ASSERT_EQ(std::pair(sheet.width, sheet.height), std::pair(660, 3 * 94 + 4));
    for (int i = 0; i < 12; ++i) {
        const Image tile = part_of(sheet, 4 + i % 4 * 164, 4 + i / 4 * 94, 160, 90);
        EXPECT_NEAR(extent_of(tile, red).center().x, 32 + 2 * result.frames[i], 1);
        Image number = Image::filled(160, 90);
        label(number, std::to_string(result.frames[i]), 1 + number.width / 400);
        const Pixel white{255, 255, 255};
        EXPECT_TRUE(std::ranges::equal(tile.pixels, number.pixels,
                                       [&](auto a, auto b) { return (a == white) == (b == white); }));
    }
}

TEST(Playblast, EveryNumberHasItsOwnLabel) {
    std::set<std::vector<Pixel>> labels;
    for (int number = -20; number <= 20; ++number) {
        Image image = Image::filled(24, 12);
        label(image, std::to_string(number), 1 + image.width / 400);
        labels.insert(image.pixels);
    }
    EXPECT_EQ(labels.size(), 41U);
}

TEST(Playblast, AMovieHoldsEveryFrameWhateverItsNameAndSize) {
    const ScratchFolder folder;
    const std::filesystem::path path = folder.path() / "-a: 'b' $(c) %d 崖.mp4";
    const PlayblastResult result =
        blast(crossing(), {.frames = {0, 24, 48}, .rate = {24000, 1001}, .width = 99, .height = 51}, path);
    ASSERT_EQ(std::pair(result.width, result.height), std::pair(100, 52));
    const std::string pixels = ffmpeg({"-i", "file:" + path.string(), "-f", "rawvideo", "-pix_fmt", "rgb24", "pipe:1"});
    Image frames = Image::filled(100, 3 * 52);
    ASSERT_EQ(pixels.size(), frames.pixels.size() * 3);
    std::ranges::copy(pixels, reinterpret_cast<char*>(frames.pixels.data()));
    for (int i = 0; i < 3; ++i)
        EXPECT_NEAR(extent_of(part_of(frames, 0, i * 52, 100, 52), red).center().x, 20 + 30 * i, 2);
}

TEST(Playblast, AStoppedMovieLeavesNothing) {
    struct Stopper : Reporter {
        void progress(const std::string&, std::int64_t done, std::int64_t) override {
            if (done == 2) throw std::runtime_error("stop");
        }
    } stopper;
    const ScratchFolder folder;
    EXPECT_THROW(playblast(crossing(), {.frames = {1, 2, 3}, .width = 32}, folder.path() / "a.mp4", stopper),
                 std::runtime_error);
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Playblast, FindsFfmpegOnThePathOrSaysThatItIsMissing) {
    const ScratchFolder folder;
    const std::string usual = std::getenv("PATH");
    setenv("PATH", (":/nowhere:" + folder.path().string()).c_str(), 1);
    EXPECT_CONTAINS(input_error_of([] { return find_ffmpeg("/nowhere/ffmpeg", "a.mp4"); }), "a.mp4: needs ffmpeg");
    std::filesystem::create_symlink(find_ffmpeg(environment_ffmpeg(), {}), folder.path() / "ffmpeg");
    EXPECT_EQ(find_ffmpeg("/nowhere/ffmpeg", "a.mp4"), folder.path() / "ffmpeg");
    setenv("PATH", usual.c_str(), 1);
}

TEST(Playblast, APlateShowsUnchangedAroundTheGeometry) {
    const ScratchFolder folder;
    Image plate = Image::filled(256, 64);
    for (int i = 0; i < 256 * 64; ++i) plate.pixels[i] = {std::uint8_t(i), std::uint8_t(i / 64), 200};
    const Image image =
        picture_of(crossing(), {.frames = {24}, .plate = folder.write("take #1.png", encode_png(plate)), .width = 256});
    ASSERT_EQ(image.height, 64);
    EXPECT_TRUE(part_of(image, 0, 0, 256, 16) == part_of(plate, 0, 0, 256, 16));
    EXPECT_TRUE(shows(image.at(128, 32), red));
}

TEST(Playblast, APlateFollowsTheFramesInAnyFormat) {
    const ScratchFolder folder;
    const std::array<Pixel, 2> fills{{{20, 160, 90}, {200, 120, 30}}};
    for (const int i : {0, 1})
        folder.write("p.000" + std::to_string(7 + i) + ".png", encode_png(Image::filled(64, 32, fills[i])));
    const std::string stem = folder.path() / "p.%04d.";
    ffmpeg({"-start_number", "7", "-i", stem + "png", "-start_number", "7", "-q:v", "1", stem + "jpg"});
    ffmpeg({"-start_number", "7", "-i", stem + "png", "-start_number", "7", stem + "tif"});
    for (const std::string extension : {"png", "jpg", "tif"}) {
        blast(crossing(), {.frames = {7, 8}, .plate = stem + extension, .width = 40}, folder.path() / "out#.png");
        for (const int i : {0, 1}) {
            const Pixel corner = read_png(folder.path() / ("out" + std::to_string(7 + i) + ".png")).at(39, 0);
            for (int channel = 0; channel < 3; ++channel)
                EXPECT_NEAR(corner[channel], fills[i][channel], 3) << extension;
        }
    }
    EXPECT_CONTAINS(refusal({.frames = {8, 9}, .plate = stem + "png"}),
                    "p.0009.png: the plate has no image for frame 9");
}

TEST(Playblast, RefusesADamagedPlate) {
    const ScratchFolder folder;
    const std::string png = encode_png(Image::filled(9, 9, {1, 2, 3}));
    for (std::size_t size = 4; size < png.size() - 16; ++size) {
        EXPECT_CONTAINS(refusal({.plate = folder.write("cut.png", png.substr(0, size))}), "cut.png: is cut short");
    }
    const std::string jpeg = ffmpeg({"-f", "lavfi", "-i", "testsrc", "-frames:v", "1", "-f", "mjpeg", "pipe:1"});
    EXPECT_CONTAINS(refusal({.plate = folder.write("cut.jpg", jpeg.substr(0, jpeg.size() / 2))}),
                    "cut.jpg: is not an image");
    EXPECT_CONTAINS(refusal({.plate = folder.write("text.jpg", "words")}), "text.jpg: is not an image");
    EXPECT_CONTAINS(refusal({.plate = folder.path() / "absent.png"}), "absent.png");
}

TEST(Playblast, ChoosesACameraByName) {
    MemoryScene scene = crossing();
    add_camera(scene, {0, 0, 9}, 0, "wide");
    const ScratchFolder folder;
    const auto chosen = [&](const char* name) {
        return blast(scene, {.camera = name, .width = 8}, folder.path() / "a.png").camera;
    };
    EXPECT_EQ(chosen(""), "/shot/lens");
    EXPECT_EQ(chosen("wide"), "/wide/lens");
    EXPECT_EQ(chosen("/wide/lens"), "/wide/lens");
    EXPECT_EQ(chosen("auto"), "auto");
    EXPECT_CONTAINS(refusal({.camera = "wid"}, "a.png", scene), "choose from /shot/lens, /wide/lens, auto");
    EXPECT_CONTAINS(refusal({.camera = "lens"}, "a.png", scene), "fits several cameras");
    scene.add_camera(no_object, "broken", {.focal_length = 0});
    EXPECT_CONTAINS(refusal({.camera = "broken"}, "a.png", scene), "/broken: the camera's focal length");
}

TEST(Playblast, WarnsOfACameraThatSeesNothing) {
    struct Listener : Reporter {
        void warn(const std::string& message) override { heard += message; }
        std::string heard;
    } listener;
    MemoryScene scene = crossing();
    add_camera(scene, {}, 90, "up");
    const ScratchFolder folder;
    for (const char* camera : {"shot", "up"})
        playblast(scene, {.camera = camera, .width = 32}, folder.path() / "a.png", listener);
    EXPECT_EQ(listener.heard, "/up/lens sees nothing; try --camera auto");
}

TEST(Playblast, RefusesBadSettings) {
    EXPECT_CONTAINS(refusal({}, "a.gif"), "a.gif: is no kind of playblast");
    EXPECT_CONTAINS(refusal({.frames = {}}), "no frames");
    EXPECT_CONTAINS(refusal({.width = 99999}), "use 1 to 16384");
    EXPECT_CONTAINS(refusal({.width = 16000}), "16000x9000 is over 64 million pixels");
    EXPECT_CONTAINS(refusal({.sheet_frames = 0}), "use 1 to 400");
}

TEST(Playblast, DrawsAnEmptySceneAndASinglePixel) {
    EXPECT_EQ(picture_of(MemoryScene{}).width, 200);
    EXPECT_EQ(picture_of(crossing(), {.width = 1}).pixels.size(), 1U);
    EXPECT_EQ(picture_of(crossing(), {.frames = {1, 2}, .width = 1}).height, 9);
}

}  // namespace
}  // namespace welter::testing
