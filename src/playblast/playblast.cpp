#include "playblast/playblast.h"

#include <fmt/format.h>

#include "core/error.h"
#include "core/text.h"
#include "formats/numbered_files.h"
#include "playblast/ffmpeg.h"
#include "playblast/framing.h"
#include "playblast/label.h"
#include "playblast/plate.h"
#include "playblast/render.h"
#include "playblast/scene_camera.h"

namespace welter {
namespace {

constexpr int most_sheet_frames = 400;
/// A frame takes about 60 bytes a pixel while it is drawn.
constexpr double most_pixels = 64e6;
constexpr int sheet_gap = 4;
constexpr Pixel sheet_color{24, 24, 26};

enum class Product { picture, sheet, sequence, movie };
constexpr std::array product_names{"picture", "sheet", "sequence", "movie"};

void check(const PlayblastSettings& settings) {
    if (settings.frames.empty()) throw InputError({"--frames"}, "there are no frames to draw; give a range A-B");
    for (const int side : {settings.width, settings.height}) {
        if (side >= 0 && side <= largest_picture_side) continue;
        throw InputError({"--size"}, fmt::format("a side of {} pixels; use 1 to {}", side, largest_picture_side));
    }
    if (settings.sheet_frames < 1 || settings.sheet_frames > most_sheet_frames) {
        throw InputError({},
                         fmt::format("a sheet of {} frames; use 1 to {}", settings.sheet_frames, most_sheet_frames));
    }
}

Product product_of(const PlayblastSettings& settings, const std::filesystem::path& output) {
    const std::string extension = lower_case(output.extension().string());
    if (extension == ".mp4") return Product::movie;
    if (extension != ".png") {
        throw InputError({output},
                         "is no kind of playblast; use NAME.png for a contact sheet, NAME.####.png for "
                         "numbered frames or NAME.mp4 for a movie");
    }
    if (NumberedPath::from(output)) return Product::sequence;
    return settings.frames.size() == 1 || settings.sheet_frames == 1 ? Product::picture : Product::sheet;
}

/// The size of each frame, and how frames lie in a file.
struct Layout {
    RenderSettings frame;
    int columns = 1, rows = 1;
    /// Of the file.
    int width = 0, height = 0;
    /// Above each row.
    int caption_height = 0;
};

Layout layout_of(Product product, const PlayblastSettings& settings, int frame_count, double proportion) {
    int width = settings.width > 0 ? settings.width : product == Product::sheet ? 1920 : 1280;
    if (settings.height > 0) proportion = double(settings.height) / width;
    const auto height_for = [&](int wide) {
        return int(std::clamp(std::round(wide * proportion), 1.0, double(largest_picture_side)));
    };
    if (product == Product::sheet) {
        const int columns = int(std::round(std::sqrt(frame_count) + 0.1)), rows = (frame_count + columns - 1) / columns;
        const int tile = std::max((width - sheet_gap * (columns + 1)) / columns, 1);
        return {{tile, height_for(tile), 2},
                columns,
                rows,
                std::max(width, columns * (tile + sheet_gap) + sheet_gap),
                rows * (height_for(tile) + sheet_gap) + sheet_gap};
    }
    int height = height_for(width);
    if (product == Product::movie) {
        width += width % 2;
        height += height % 2;
    }
    return {{width, height, product == Product::picture ? 4 : 1}, 1, 1, width, height};
}

/// Draws any frame of one scene with one look, and one camera of `cameras`.
class Photographer {
public:
    Photographer(const Scene& scene, const PlayblastSettings& settings, const Scene& cameras, ObjectId camera,
                 const RenderSettings& size, std::optional<Plate> plate)
        : rate_(settings.rate), size_(size), plate_(std::move(plate)) {
        std::vector<double> times(settings.frames.size());
        std::ranges::transform(settings.frames, times.begin(), [&](int frame) { return rate_.time_of(frame); });
        const Cast cast = cast_of(scene, evenly_spaced<double>(times, 12));

        const bool automatic = camera == no_object;
        const std::vector<Glimpse> action =
            follow_action(scene, cast, automatic ? times : evenly_spaced<double>(times, 3));
        if (automatic) {
            view_at_ = frame_action(scene, cast, action, double(size.height) / size.width);
        } else {
            view_at_ = [&cameras, camera](double time) { return view_through(cameras, camera, time); };
        }
        const Glimpse& middle = action[action.size() / 2];
        const View view = view_at_(middle.time);
        const Boundsd box = middle.bounds();
        const double distance = std::max({length(box.center() - view.eye), length(box.size()) / 2, 1e-3});
        look_ = Look::suited_to(view, cast.figure_size, distance);
        stage_.emplace(scene, cast.drawables, distance / 250);
    }

    /// The other must outlive it.
    void look_as(const Photographer& other) { std::tie(view_at_, look_) = std::tie(other.view_at_, other.look_); }

    Rendered draw(int frame) {
        const View view = view_at_(rate_.time_of(frame));
        stage_->set(rate_.time_of(frame), view.eye);
        return render(*stage_, view, look_, size_, plate_ ? &plate_->at(frame, size_.width, size_.height) : nullptr);
    }

private:
    FrameRate rate_;
    RenderSettings size_;
    std::optional<Plate> plate_;
    ViewAt view_at_;
    Look look_;
    std::optional<Stage> stage_;
};

/// Gathers frames into what was asked for.
class Output {
public:
    Output(Product product, std::filesystem::path path, const Layout& layout, FrameRate rate)
        : product_(product), path_(std::move(path)), layout_(layout) {
        if (product == Product::movie) {
            movie_.emplace(path_, layout.width, layout.height, rate);
        } else {
            // For a sequence this is never committed; it only finds out early whether the folder can be written.
            file_.emplace(path_);
        }
        if (product == Product::sheet) page_ = Image::filled(layout.width, layout.height, sheet_color);
    }

    void add(int index, int frame, Image image) {
        if (product_ == Product::movie) movie_->add(image);
        if (product_ == Product::sequence) write_file(NumberedPath::from(path_)->at(frame), encode_png(image));
        if (product_ == Product::sheet) {
            label(image, std::to_string(frame), 1 + image.width / 400);
            page_.paste(image, sheet_gap + index % layout_.columns * (image.width + sheet_gap),
                        top_of(index / layout_.columns) + layout_.caption_height);
        }
        if (product_ == Product::picture) page_ = std::move(image);
    }

    void add_caption(int row, const std::string& text) {
        Image strip = Image::filled(layout_.width, layout_.caption_height, sheet_color);
        label(strip, text, 2);
        page_.paste(strip, 0, top_of(row));
    }

    void finish() {
        if (movie_) movie_->finish();
        if (page_.pixels.empty()) return;
        file_->write(encode_png(page_));
        file_->commit();
    }

private:
    [[nodiscard]] int top_of(int row) const {
        return sheet_gap + row * (layout_.caption_height + layout_.frame.height + sheet_gap);
    }

    Product product_;
    std::filesystem::path path_;
    Layout layout_;
    std::optional<MovieWriter> movie_;
    std::optional<AtomicFile> file_;
    Image page_;
};

}  // namespace

PlayblastResult playblast(const Scene& scene, const PlayblastSettings& settings, const std::filesystem::path& output,
                          Reporter& reporter) {
    check(settings);
    const Product product = product_of(settings, output);
    const bool every_frame = product == Product::movie || product == Product::sequence;
    const std::vector<int> frames =
        every_frame ? settings.frames : evenly_spaced<int>(settings.frames, settings.sheet_frames);
    const int count = int(frames.size());

    const Scene& cameras = settings.camera_scene ? *settings.camera_scene : scene;
    const ObjectId camera = find_camera(cameras, settings.camera);
    const Camera lens =
        camera == no_object ? Camera{} : view_through(cameras, camera, settings.rate.time_of(frames[0])).lens;
    std::optional<Plate> plate;
    if (!settings.plate.empty()) plate.emplace(settings.plate, frames);
    const Layout layout =
        layout_of(product, settings, count, plate ? plate->proportion() : lens.aperture_height / lens.aperture_width);
    if (double(layout.width) * layout.height > most_pixels) {
        throw InputError({"--size"}, fmt::format("{}x{} is over {} million pixels; ask for a smaller picture",
                                                 layout.width, layout.height, most_pixels / 1e6));
    }
    Output out(product, output, layout, settings.rate);

    reporter.progress("drawing", 0, count);
    Photographer photographer(scene, settings, cameras, camera, layout.frame, std::move(plate));
    bool shows_anything = false;
    for (int index = 0; index < count; ++index) {
        Rendered rendered = photographer.draw(frames[index]);
        shows_anything = shows_anything || rendered.shows_anything;
        out.add(index, frames[index], std::move(rendered.image));
        reporter.progress("drawing", index + 1, count);
    }
    out.finish();
    if (!shows_anything) {
        reporter.warn(camera == no_object ? "there are no visible meshes or points to draw"
                                          : cameras.path(camera) + " sees nothing; try --camera auto");
    }
    return {product_names[std::size_t(product)], frames, layout.width, layout.height,
            camera == no_object ? "auto" : cameras.path(camera)};
}

void draw_rows(std::span<const SheetRow> rows, RowCamera camera, const std::filesystem::path& output,
               Reporter& reporter) {
    Layout layout{{400, camera == RowCamera::own ? 300 : 225, 2}, 1, int(rows.size())};
    for (const SheetRow& row : rows) layout.columns = std::max(layout.columns, int(row.frames.size()));
    layout.caption_height = rows.front().caption.empty() ? 0 : 22;
    layout.width = layout.columns * (layout.frame.width + sheet_gap) + sheet_gap;
    layout.height = layout.rows * (layout.caption_height + layout.frame.height + sheet_gap) + sheet_gap;
    Output out(Product::sheet, output, layout, {});
    std::optional<Photographer> first, later;
    for (int row = 0; row < layout.rows; ++row) {
        const auto& [scene, frames, rate, caption] = rows[row];
        PlayblastSettings settings{.frames = {}, .rate = rate};
        for (int frame = frames.front(); frame <= frames.back(); ++frame) settings.frames.push_back(frame);
        const ObjectId own = camera == RowCamera::own ? no_object : find_camera(*scene, "");
        Photographer& photographer =
            (row == 0 ? first : later).emplace(*scene, settings, *scene, own, layout.frame, std::nullopt);
        if (camera == RowCamera::alike && own == no_object) photographer.look_as(*first);
        if (layout.caption_height > 0) out.add_caption(row, caption);
        for (int column = 0; column < std::ssize(frames); ++column)
            out.add(row * layout.columns + column, frames[column], photographer.draw(frames[column]).image);
        reporter.progress("drawing", row + 1, layout.rows);
    }
    out.finish();
}

}  // namespace welter
