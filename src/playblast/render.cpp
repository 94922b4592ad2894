#include "playblast/render.h"

#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>

namespace welter {
namespace {

/// A pixel that differs from a neighbour by this many sRGB steps lies on an edge, and takes more samples.
constexpr int edge_contrast = 10;
constexpr int edge_sample_factor = 4;
constexpr int tile_side = 32;
/// Rays to the sky go in directions that repeat after this many pixels each way, and are then averaged over as many.
constexpr int pattern_side = 4;

/// In sixteenths of a pixel: four rotated grids, with no two samples in one row or column.
constexpr std::array<std::array<float, 2>, 16> sample_places{{
    {6, 2},
    {14, 6},
    {2, 10},
    {10, 14},
    {0, 4},
    {11, 0},
    {4, 15},
    {15, 11},
    {3, 1},
    {9, 5},
    {5, 8},
    {13, 13},
    {12, 3},
    {1, 7},
    {8, 9},
    {7, 12},
}};

/// The sums of one pixel's samples.
struct Gathered {
    /// Light that occlusion leaves alone, and light that it dims.
    Color direct, ambient;
    Vec3f normal;
    float distance = 0;
    /// All samples, those that met a surface, and those of them that saw the sky.
    float taken = 0, covered = 0, open = 0;
};

/// Directions about +Z, as dense as their cosine, for each pixel of the pattern and then for each further sample.
/// They follow Sobol's sequence, so that they are evenly spread however many samples are taken.
std::vector<Vec3f> sky_directions() {
    std::vector<Vec3f> directions;
    for (unsigned index = 0; index < sample_places.size() * pattern_side * pattern_side; ++index) {
        unsigned out = 0, around = 0;
        for (unsigned bit = 0, column = 128; bit < 8; ++bit, column ^= column >> 1) {
            if ((index >> bit & 1) == 0) continue;
            out ^= 128U >> bit;
            around ^= column;
        }
        const double spread = ((out ^ 8) + 0.5) / 256, angle = 2 * pi * around / 256, radius = std::sqrt(spread);
        directions.emplace_back(Vec3d{radius * std::cos(angle), radius * std::sin(angle), std::sqrt(1 - spread)});
    }
    return directions;
}

bool differ(const Pixel& a, const Pixel& b) {
    return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])}) >= edge_contrast;
}

bool is_on_edge(const Image& image, int x, int y) {
    const Pixel& own = image.at(x, y);
    return differ(own, image.at(std::max(x - 1, 0), y)) || differ(own, image.at(std::min(x + 1, image.width - 1), y)) ||
           differ(own, image.at(x, std::max(y - 1, 0))) || differ(own, image.at(x, std::min(y + 1, image.height - 1)));
}

/// Bends the brightest light over, so that it does not clip.
Color with_shoulder(Color color) {
    constexpr float knee = 0.7F;
    for (int i = 0; i < 3; ++i) {
        const float over = color[i] - knee;
        if (over > 0) color[i] = knee + over / (1 + over / (1 - knee));
    }
    return color;
}

class Renderer {
public:
    Renderer(const Stage& stage, const View& view, const Look& look, const RenderSettings& settings, const Image* plate)
        : stage_(stage),
          view_(view),
          look_(look),
          settings_(settings),
          plate_(plate),
          spread_(view.lens.aperture_width / view.lens.focal_length / settings.width),
          directions_(sky_directions()),
          gathered_(std::size_t(settings.width) * settings.height) {}

    Rendered draw() {
        Image image = Image::filled(settings_.width, settings_.height);
        for_each_pixel([&](int x, int y, SpotFinder& finder) {
            sample_up_to(settings_.samples, x, y, finder);
            image.at(x, y) = to_pixel(resolve(x, y, 1));
        });
        for_each_pixel([&](int x, int y, SpotFinder& finder) {
            if (is_on_edge(image, x, y)) sample_up_to(settings_.samples * edge_sample_factor, x, y, finder);
        });
        for_each_pixel([&](int x, int y, SpotFinder&) { image.at(x, y) = to_pixel(resolve(x, y, openness(x, y))); });
        return {std::move(image), std::ranges::any_of(gathered_, &Gathered::covered)};
    }

private:
    template <class Work>
    void for_each_pixel(const Work& work) {
        using Tile = tbb::blocked_range2d<int>;
        const auto do_tile = [&](const Tile& tile) {
            SpotFinder finder(look_.grid_spacing, spread_);
            for (int y = tile.rows().begin(); y < tile.rows().end(); ++y) {
                for (int x = tile.cols().begin(); x < tile.cols().end(); ++x) work(x, y, finder);
            }
        };
        const Tile all(0, settings_.height, tile_side, 0, settings_.width, tile_side);
        tbb::parallel_for(all, do_tile, tbb::simple_partitioner());
    }

    [[nodiscard]] std::size_t index_of(int x, int y) const { return std::size_t(y) * settings_.width + x; }

    /// Through a place on the picture, and one metre deep.
    [[nodiscard]] Vec3d sight(double x, double y) const {
        const Camera& lens = view_.lens;
        return view_.axes * Vec3d{(x - settings_.width / 2.0) * spread_ + lens.offset_x / lens.focal_length,
                                  (settings_.height / 2.0 - y) * spread_ + lens.offset_y / lens.focal_length, -1};
    }

    [[nodiscard]] Ray camera_ray(int x, int y, int sample) const {
        const auto& [across, down] = sample_places[sample];
        const Vec3d direction = sight(x + (across + 0.5) / 16, y + (down + 0.5) / 16);
        return {Vec3f(view_.eye - stage_.origin() + direction * view_.lens.near_clip), Vec3f(direction),
                float(view_.lens.far_clip - view_.lens.near_clip)};
    }

    [[nodiscard]] Ray sky_ray(int x, int y, int sample, const Spot& spot) const {
        const Vec3f& local = directions_[(sample * pattern_side + y % pattern_side) * pattern_side + x % pattern_side];
        const Vec3f up = spot.flat_normal, across = perpendicular(up);
        return {spot.position, Mat3f{across, cross(up, across), up} * local, look_.occlusion_reach};
    }

    void sample_up_to(int count, int x, int y, SpotFinder& finder) {
        Gathered& pixel = gathered_[index_of(x, y)];
        for (int sample = int(pixel.taken); sample < count; ++sample) {
            const Ray ray = camera_ray(x, y, sample);
            const Hit hit = stage_.first_hit(ray);
            if (hit.piece == nullptr) continue;
            const Spot spot = finder.at(ray, hit);
            const bool is_sunny =
                dot(spot.normal, look_.to_sun) > 0 && !stage_.blocked({spot.position, look_.to_sun, float_infinity});
            if (is_sunny) pixel.direct += tinted(spot.color, look_.sun_light(spot.normal));
            if (const float gloss = hit.piece->gloss(); gloss > 0)
                pixel.direct += look_.shine(normalized(ray.direction), spot.normal, is_sunny) * gloss;
            pixel.ambient += tinted(spot.color, look_.sky_light(spot.normal));
            pixel.normal += spot.normal;
            pixel.distance += hit.distance;
            pixel.covered += 1;
            pixel.open += stage_.blocked(sky_ray(x, y, sample, spot)) ? 0 : 1;
        }
        pixel.taken = float(count);
    }

    /// The share of rays that saw the sky, over one whole pattern, less the pixels that show some other surface.
    [[nodiscard]] float openness(int x, int y) const {
        constexpr int reach = pattern_side / 2;
        const Gathered& own = gathered_[index_of(x, y)];
        if (own.covered == 0) return 1;
        const float distance = own.distance / own.covered;
        const float tolerance = std::max(look_.occlusion_reach, distance * float(spread_) * 30);
        const auto share = [](int offset) { return std::abs(offset) == reach ? 0.5F : 1.F; };
        float open = 0, total = 0;
        for (int row = std::max(y - reach, 0); row <= std::min(y + reach, settings_.height - 1); ++row) {
            for (int column = std::max(x - reach, 0); column <= std::min(x + reach, settings_.width - 1); ++column) {
                const Gathered& other = gathered_[index_of(column, row)];
                if (std::abs(other.distance - distance * other.covered) >= tolerance * other.covered) continue;
                const bool alike = dot(own.normal, other.normal) > 0.5F * own.covered * other.covered;
                const float weight = share(row - y) * share(column - x) * (alike ? 1 : 0.25F);
                open += weight * other.open / other.covered;
                total += weight;
            }
        }
        return total > 0 ? open / total : 1;
    }

    [[nodiscard]] Color resolve(int x, int y, float open) const {
        const Gathered& pixel = gathered_[index_of(x, y)];
        const Color behind =
            plate_ != nullptr ? to_color(plate_->at(x, y)) : look_.sky(Vec3f(normalized(sight(x + 0.5, y + 0.5))));
        if (pixel.covered == 0) return behind;
        const Color lit = (pixel.direct + pixel.ambient * (0.15F + 0.85F * open)) / pixel.covered;
        const float clearness = plate_ != nullptr ? 1 : look_.clearness(pixel.distance / pixel.covered);
        return lerp(behind, with_shoulder(lit), clearness * pixel.covered / pixel.taken);
    }

    const Stage& stage_;
    const View& view_;
    const Look& look_;
    const RenderSettings& settings_;
    const Image* plate_;
    /// The width of a pixel one metre away.
    double spread_;
    std::vector<Vec3f> directions_;
    std::vector<Gathered> gathered_;
};

}  // namespace

Rendered render(const Stage& stage, const View& view, const Look& look, const RenderSettings& settings,
                const Image* plate) {
    return Renderer(stage, view, look, settings, plate).draw();
}

}  // namespace welter
