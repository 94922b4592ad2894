#include "shot/liquid/spell.h"

#include "scene/memory_scene.h"
#include "store/reach.h"
#include "store/scene_layer.h"

namespace welter::liquid_layer {
namespace {

/// The objects of a film.
constexpr ObjectId film_surface = 0, film_spray = 1;

Memo film_memo(const Hash& film) { return {key_of("liquid film", film), MemoForm::scene, film}; }

Array<Vec3f> carried(const Array<Vec3f>& positions, const Array<Vec3f>& velocities, double seconds) {
    if (seconds == 0) return positions;
    std::vector<Vec3f> moved = positions.copy();
    for (std::size_t i = 0; i < moved.size(); ++i) moved[i] += velocities[i] * float(seconds);
    return moved;
}

Attribute color_of(const Vec3f& color, Scope scope, std::size_t count) {
    std::vector<float> values;
    for (std::size_t i = 0; i < count; ++i) values.insert(values.end(), {color.x, color.y, color.z});
    return {"Cd", scope, Meaning::color, 3, Array(std::move(values))};
}

class LiquidScene : public SampledScene {
public:
    LiquidScene(ChunksPtr chunks, std::span<const Spell> spells, const Finish& finish, const FrameRate& rate,
                const std::vector<double>& offsets, bool has_spray)
        : chunks_(std::move(chunks)),
          finish_(finish),
          rate_(rate),
          origin_(spells.front().figures.frame.origin),
          frames_{spells.front().first_frame(), spells.back().last_frame()} {
        for (const Spell& spell : spells) films_.insert(films_.end(), spell.films.begin(), spell.films.end());
        std::vector<double> all = offsets;
        all.push_back(0);
        std::ranges::sort(all);
        samples_ = sample_frames(frames_, all);
        std::vector<double> times(samples_.size());
        std::ranges::transform(samples_, times.begin(), [&](double frame) { return rate.time_of(frame); });
        times_ = std::move(times);
        objects_.resize(has_spray ? 4 : 2);
    }

    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override {
        return id % 2 == 0 ? Array<double>() : times_;
    }

private:
    [[nodiscard]] std::shared_ptr<const Sample> sample(ObjectId id, std::size_t index) const override {
        if (id % 2 == 0) return std::make_shared<Sample>(Affine::translation(origin_));
        // So that all the samples of one shutter have the same points.
        const int frame = std::clamp(int(std::ceil(samples_[index] - 0.5)), frames_.first, frames_.last);
        const double seconds = rate_.time_of(samples_[index] - frame);
        const ScenePtr film = read_scene_layer(chunks_, films_[frame - frames_.first]);
        if (objects_[id].kind == ObjectKind::mesh) {
            Mesh mesh = film->mesh(film_surface, 0);
            mesh.positions = carried(mesh.positions, mesh.velocities, seconds);
            mesh.attributes.push_back(color_of(finish_.color, Scope::object, 1));
            mesh.attributes.push_back({.name = "density", .values = Array<float>{finish_.density}});
            mesh.attributes.push_back({.name = "gloss", .values = Array<float>{1}});
            return std::make_shared<Sample>(std::move(mesh));
        }
        Points points = film->points(film_spray, 0);
        points.positions = carried(points.positions, points.velocities, seconds);
        Attribute::Values& values = std::ranges::find(points.attributes, "widths", &Attribute::name)->values;
        std::vector<float> widths = std::get<Array<float>>(values).copy();
        for (float& width : widths) width *= finish_.spray_size;
        values = Array(std::move(widths));
        points.attributes.push_back(color_of(finish_.spray_color, Scope::point, points.positions.size()));
        return std::make_shared<Sample>(std::move(points));
    }

    ChunksPtr chunks_;
    Finish finish_;
    FrameRate rate_;
    Vec3d origin_;
    FrameRange frames_;
    std::vector<Hash> films_;
    std::vector<double> samples_;
    Array<double> times_;
    std::vector<Object> objects_{{"surface"},
                                 {"surface", 0, ObjectKind::mesh, Change::topology},
                                 {"spray"},
                                 {"spray", 2, ObjectKind::points, Change::topology}};
};

}  // namespace

bool Spell::is_whole(const Chunks& chunks) const {
    return std::ranges::all_of(state, [&](const Hash& part) { return chunks.still_has(part); }) &&
           std::ranges::all_of(films, [&](const Hash& film) { return welter::is_whole(chunks, film_memo(film)); });
}

void Spell::keep(TakeWriter& take) const {
    for (const Hash& film : films) take.put_memo(film_memo(film));
    for (const Hash& part : state) take.put_memo({key_of("liquid state", part), MemoForm::bytes, part});
}

void Spell::put(ByteWriter& out) const {
    out.put_list(films);
    out.put_list(state);
    out.put(figures);
    out.put_list(fillings);
}

Spell Spell::get(ByteReader& in) {
    return {in.get_list<Hash>(), in.get_list<Hash>(), in.get<Figures>(), in.get_list<liquid::Filling>()};
}

Hash write_film(ChunkSink& sink, Mesh surface, Points spray) {
    MemoryScene scene;
    scene.add_mesh(no_object, "surface", {std::move(surface)});
    scene.add_points(no_object, "spray", {std::move(spray)});
    Reporter quiet;
    return write_scene_layer(sink, scene, {}, {}, "", quiet);
}

ScenePtr scene_of(ChunksPtr chunks, std::span<const Spell> spells, const Finish& finish, const FrameRate& rate,
                  const std::vector<double>& offsets, bool has_spray) {
    return std::make_shared<LiquidScene>(std::move(chunks), spells, finish, rate, offsets, has_spray);
}

}  // namespace welter::liquid_layer
