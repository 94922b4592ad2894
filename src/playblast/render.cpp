#include "playblast/render.h"

#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>

namespace welter {
namespace {

constexpr int samples_per_pass = 4, most_passes = 4;
/// Rays to the sky go in directions that repeat after this many pixels each way, and are then averaged over as many.
constexpr int pattern_side = 4;

/// In sixteenths of a pixel: a rotated grid for each pass, with no two samples in one row or column.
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
    /// Samples that met a surface, and how many of those saw the sky.
    float covered = 0, open = 0;
};

/// Directions about +Z, as dense as their cosine, evenly spread within each pixel and within the whole pattern.
std::vector<Vec3f> sky_directions(int samples) {
    constexpr std::array<int, 16> order{0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
    std::vector<Vec3f> directions;
    for (const int pixel : order) {
        for (int sample = 0; sample < samples; ++sample) {
            const int index = pixel * samples + sample;
            const double spread = (index + 0.5) / double(order.size() * samples);
            const double angle = index * pi * (3 - std::sqrt(5.0)), radius = std::sqrt(spread);
            directions.emplace_back(Vec3d{radius * std::cos(angle), radius * std::sin(angle), std::sqrt(1 - spread)});
        }
    }
    return directions;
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
          directions_(sky_directions(settings.passes * samples_per_pass)),
          gathered_(std::size_t(settings.width) * settings.height) {}

    Image draw() {
        const tbb::blocked_range2d<int> quads(0, (settings_.height + 1) / 2, 16, 0, (settings_.width + 1) / 2, 16);
        tbb::parallel_for(
            quads, [&](const tbb::blocked_range2d<int>& tile) { gather(tile); }, tbb::simple_partitioner());
        Image image = Image::filled(settings_.width, settings_.height);
        tbb::parallel_for(0, image.height, [&](int y) {
            for (int x = 0; x < image.width; ++x) image.at(x, y) = to_pixel(resolve(x, y));
        });
        return image;
    }

private:
    /// One sample of a square of four pixels.
    struct Lane {
        int x, y, sample;
    };

    [[nodiscard]] std::size_t index_of(int x, int y) const { return std::size_t(y) * settings_.width + x; }

    /// Through a place on the picture, and one metre deep.
    [[nodiscard]] Vec3d sight(double x, double y) const {
        const Camera& lens = view_.lens;
        return view_.axes * Vec3d{(x - settings_.width / 2.0) * spread_ + lens.offset_x / lens.focal_length,
                                  (settings_.height / 2.0 - y) * spread_ + lens.offset_y / lens.focal_length, -1};
    }

    [[nodiscard]] Ray camera_ray(const Lane& lane) const {
        if (lane.x >= settings_.width || lane.y >= settings_.height) return {};
        const auto& [across, down] = sample_places[lane.sample];
        const Vec3d direction = sight(lane.x + across / 16, lane.y + down / 16);
        return {Vec3f(view_.eye - stage_.origin() + direction * view_.lens.near_clip), Vec3f(direction),
                float(view_.lens.far_clip - view_.lens.near_clip)};
    }

    [[nodiscard]] Ray sky_ray(const Lane& lane, const Spot& spot) const {
        const int pixel = lane.y % pattern_side * pattern_side + lane.x % pattern_side;
        const Vec3f& local = directions_[pixel * settings_.passes * samples_per_pass + lane.sample];
        const Vec3f across = perpendicular(spot.flat_normal);
        return {spot.position,
                across * local.x + cross(spot.flat_normal, across) * local.y + spot.flat_normal * local.z,
                look_.occlusion_reach};
    }

    void gather(const tbb::blocked_range2d<int>& tile) {
        SpotFinder finder(look_.grid_spacing, spread_);
        for (int row = tile.rows().begin(); row < tile.rows().end(); ++row) {
            for (int column = tile.cols().begin(); column < tile.cols().end(); ++column) {
                for (int pass = 0; pass < settings_.passes; ++pass) trace(column * 2, row * 2, pass, finder);
            }
        }
    }

    void trace(int left, int top, int pass, SpotFinder& finder) {
        Bundle<Lane> lanes;
        Bundle<Ray> rays, sun_rays, sky_rays;
        for (int i = 0; i < bundle_size; ++i) {
            lanes[i] = {left + i / samples_per_pass % 2, top + i / samples_per_pass / 2,
                        pass * samples_per_pass + i % samples_per_pass};
            rays[i] = camera_ray(lanes[i]);
        }
        const Bundle<Hit> hits = stage_.first_hits(rays);
        if (std::ranges::none_of(hits, &Hit::piece)) return;
        Bundle<Spot> spots;
        for (int i = 0; i < bundle_size; ++i) {
            if (hits[i].piece == nullptr) continue;
            spots[i] = finder.at(rays[i], hits[i]);
            if (dot(spots[i].normal, look_.to_sun) > 0) sun_rays[i] = {spots[i].position, look_.to_sun, float_infinity};
            sky_rays[i] = sky_ray(lanes[i], spots[i]);
        }
        const Bundle<bool> shaded = stage_.blocked(sun_rays), enclosed = stage_.blocked(sky_rays);
        for (int i = 0; i < bundle_size; ++i) {
            if (hits[i].piece == nullptr) continue;
            Gathered& pixel = gathered_[index_of(lanes[i].x, lanes[i].y)];
            const Spot& spot = spots[i];
            if (!shaded[i]) pixel.direct += tinted(spot.color, look_.sun_light(spot.normal));
            pixel.ambient += tinted(spot.color, look_.sky_light(spot.normal));
            pixel.normal += spot.normal;
            pixel.distance += hits[i].distance;
            pixel.covered += 1;
            pixel.open += enclosed[i] ? 0 : 1;
        }
    }

    /// The share of rays that saw the sky, over one whole pattern, less the pixels that show some other surface.
    [[nodiscard]] float openness(int x, int y) const {
        constexpr int reach = pattern_side / 2;
        const Gathered& own = gathered_[index_of(x, y)];
        const float distance = own.distance / own.covered;
        const float tolerance = std::max(look_.occlusion_reach, distance * float(spread_) * 30);
        float open = 0, covered = 0;
        for (int row = std::max(y - reach, 0); row <= std::min(y + reach, settings_.height - 1); ++row) {
            for (int column = std::max(x - reach, 0); column <= std::min(x + reach, settings_.width - 1); ++column) {
                const Gathered& other = gathered_[index_of(column, row)];
                if (std::abs(other.distance - distance * other.covered) >= tolerance * other.covered) continue;
                const bool alike = dot(own.normal, other.normal) > 0.5F * own.covered * other.covered;
                const float weight = (std::abs(row - y) == reach ? 0.5F : 1) *
                                     (std::abs(column - x) == reach ? 0.5F : 1) * (alike ? 1 : 0.25F);
                open += weight * other.open;
                covered += weight * other.covered;
            }
        }
        return covered > 0 ? open / covered : 1;
    }

    [[nodiscard]] Color resolve(int x, int y) const {
        const Gathered& pixel = gathered_[index_of(x, y)];
        const Color behind =
            plate_ != nullptr ? to_color(plate_->at(x, y)) : look_.sky(Vec3f(normalized(sight(x + 0.5, y + 0.5))));
        if (pixel.covered == 0) return behind;
        const Color lit = (pixel.direct + pixel.ambient * (0.15F + 0.85F * openness(x, y))) / pixel.covered;
        const float clearness = plate_ != nullptr ? 1 : look_.clearness(pixel.distance / pixel.covered);
        return lerp(behind, with_shoulder(lit), clearness * pixel.covered / float(settings_.passes * samples_per_pass));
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

static_assert(sample_places.size() == samples_per_pass * most_passes && bundle_size == 4 * samples_per_pass);

}  // namespace

Image render(const Stage& stage, const View& view, const Look& look, const RenderSettings& settings,
             const Image* plate) {
    return Renderer(stage, view, look, settings, plate).draw();
}

}  // namespace welter
