#pragma once

#include <functional>
#include <map>

#include "scene/memory_scene.h"
#include "scene/model.h"
#include "support/dice.h"

/// Generated effects of each kind that a cache holds, at 30 frames a second.
namespace welter::testing {

inline constexpr double effect_period = 1.0 / 30;

inline std::vector<double> effect_times(int frames) {
    std::vector<double> times(frames);
    for (int i = 0; i < frames; ++i) times[i] = i * effect_period;
    return times;
}

/// What `make` gives at each of the first `frames`.
template <class Make>
auto each_frame(int frames, const Make& make) {
    std::vector<decltype(make(0.0))> samples;
    samples.reserve(frames);
    for (const double time : effect_times(frames)) samples.push_back(make(time));
    return samples;
}

inline Attribute on_points(const std::string& name, std::vector<float> values, int width = 1,
                           Meaning meaning = Meaning::plain) {
    return {name, Scope::point, meaning, width, Array<float>(std::move(values))};
}

/// Quads with UVs, which `place` is given.
inline Mesh sheet(int columns, int rows, const std::function<Vec3d(double, double)>& place) {
    std::vector<Vec3f> positions;
    std::vector<float> uvs;
    std::vector<std::int32_t> corners;
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            const int i = int(positions.size());
            const double u = double(column) / columns, v = double(row) / rows;
            positions.emplace_back(place(u, v));
            uvs.insert(uvs.end(), {float(u), float(v)});
            if (row < rows && column < columns)
                corners.insert(corners.end(), {i, i + 1, i + columns + 2, i + columns + 1});
        }
    }
    return {.positions = positions,
            .face_sizes = std::vector<std::int32_t>(corners.size() / 4, 4),
            .corners = corners,
            .attributes = {on_points("uv", uvs, 2, Meaning::uv)}};
}

/// 3 m by 2, in three trains of waves that never repeat and that quicken towards the free end.
inline Mesh flag_at(double time, int columns) {
    return sheet(columns, columns * 2 / 3, [&](double u, double v) {
        const double gust = time + 0.15 * std::sin(1.3 * time + 2 * u);
        const double swell = 7 * u + 1.5 * v - 6.1 * gust, ripple = 19 * u - 4 * v - 13.7 * gust,
                     flick = 41 * u * u + 9 * v - 29 * gust;
        const double out = u * (0.25 * std::sin(swell) + 0.07 * std::sin(ripple) + 0.02 * u * std::sin(flick));
        return Vec3d(u * (2.7 - 0.06 * std::sin(2 * swell)), 2 * v - u * u * (0.3 + 0.1 * std::sin(2.3 * time)), out);
    });
}

/// A cube with flat normals at its corners, and its top in a face set.
inline Mesh flat_cube(float size) {
    std::vector<Vec3f> positions(8);
    for (int i = 0; i < 8; ++i)
        positions[i] = (Vec3f(float(i & 1), float(i >> 1 & 1), float(i >> 2)) - Vec3f(0.5, 0.5, 0.5)) * size;
    const Attribute normals{"N",
                            Scope::corner,
                            Meaning::normal,
                            3,
                            Array<float>{-1, 0, 0, 1, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, -1, 0, 0, 1},
                            {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5}};
    return {.positions = positions,
            .face_sizes = {4, 4, 4, 4, 4, 4},
            .corners = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6},
            .attributes = {normals},
            .face_sets = {{"lid", {3}}}};
}

/// Thrown and spinning, differently for each seed.
inline Affine tumble(double time, std::uint32_t seed) {
    Dice dice(seed);
    const Vec3d start = dice.within(0.5), velocity = dice.within(2) + Vec3d(0, 3, 0), axis = normalized(dice.within(1));
    const double half_turn = dice.between(1, 4) * time;
    return Affine::from(Rigidd{start + velocity * time - Vec3d(0, 4.9 * time * time, 0),
                               {axis * std::sin(half_turn), std::cos(half_turn)}});
}

/// Tumbling cubes, all in one mesh.
inline Mesh shards_at(double time, int count) {
    const Mesh cube = flat_cube(0.2F);
    std::vector<Vec3f> positions;
    std::vector<std::int32_t> corners;
    for (int i = 0; i < count; ++i) {
        for (const Vec3f& position : cube.positions) positions.emplace_back(tumble(time, i) * Vec3d(position));
        for (const std::int32_t corner : cube.corners) corners.push_back(corner + 8 * i);
    }
    return {.positions = positions, .face_sizes = std::vector<std::int32_t>(6 * count, 4), .corners = corners};
}

/// `rate` are born in each second and live for a fifth of one. The newest come first, and ids are far apart.
inline Points sparks_at(double time, int rate) {
    std::vector<Vec3f> positions, velocities;
    std::vector<std::uint64_t> ids;
    std::vector<float> widths, colors, lives, ages;
    for (int i = int(time * rate); i >= 0 && time - double(i) / rate < 0.2; --i) {
        Dice dice(i);
        const double age = time - double(i) / rate;
        const Vec3d velocity = dice.within(2) + Vec3d(0, 4, 0);
        positions.emplace_back(velocity * age - Vec3d(0, 4.9 * age * age, 0));
        velocities.emplace_back(velocity - Vec3d(0, 9.8 * age, 0));
        ids.push_back(std::uint64_t(i) * 3'000'000'019);
        widths.push_back(float(dice.between(0.01, 0.03)));
        colors.insert(colors.end(), {1, float(1 - 5 * age), float(dice.between(0, 0.2))});
        lives.push_back(0.2F);
        ages.push_back(float(age));
    }
    return {positions,
            velocities,
            ids,
            {on_points("widths", widths), on_points("Cd", colors, 3, Meaning::color), on_points("life", lives),
             on_points("age", ages)}};
}

/// Balls that fly up and melt into each other, meshed anew on a grid of `cell` metres, with velocities and a "mask".
inline Mesh fountain_at(double time, double cell) {
    using Key = std::array<int, 3>;
    struct Sample {
        double density = 0;
        Vec3d momentum;
    };
    constexpr double radius = 0.16, level = 0.25;
    std::map<Key, Sample> grid;
    for (int ball = 0; ball < 12; ++ball) {
        const double age = time + 0.03 * ball;
        const Vec3d start = Dice(ball).within(0.5) + Vec3d(0.8, 3, 0),
                    centre = start * age - Vec3d(0, 4.9 * age * age, 0);
        const int reach = int(radius / cell) + 2, width = 2 * reach + 1;
        for (int i = 0; i < width * width * width; ++i) {
            const Key key{int(std::lround(centre.x / cell)) + i % width - reach,
                          int(std::lround(centre.y / cell)) + i / width % width - reach,
                          int(std::lround(centre.z / cell)) + i / width / width - reach};
            const double density = squared(
                std::max(0.0, 1 - length_squared(Vec3d(key[0], key[1], key[2]) * cell - centre) / squared(radius)));
            grid[key].density += density;
            grid[key].momentum += (start - Vec3d(0, 9.8 * age, 0)) * density;
        }
    }
    // Each cell that the surface crosses gets a point at the mean of its crossings, and each crossing a quad.
    std::map<Key, std::int32_t> numbers;
    std::vector<Vec3f> positions, velocities;
    std::vector<float> mask;
    std::vector<std::int32_t> corners;
    for (const auto& [key, from] : grid) {
        for (int axis = 0; axis < 3; ++axis) {
            Key next = key;
            ++next[axis];
            const auto to = grid.find(next);
            if (to == grid.end() || (from.density > level) == (to->second.density > level)) continue;
            const double share = (level - from.density) / (to->second.density - from.density);
            for (int turn = 0; turn < 4; ++turn) {
                const int corner = from.density > level ? turn : 3 - turn;
                Key around = key;
                around[(axis + 1) % 3] -= int(corner == 1 || corner == 2);
                around[(axis + 2) % 3] -= int(corner >= 2);
                const std::int32_t point = numbers.try_emplace(around, std::int32_t(numbers.size())).first->second;
                positions.resize(numbers.size());
                velocities.resize(numbers.size());
                mask.resize(numbers.size());
                positions[point] +=
                    Vec3f(lerp(Vec3d(key[0], key[1], key[2]), Vec3d(next[0], next[1], next[2]), share) * cell);
                velocities[point] += Vec3f(lerp(from.momentum, to->second.momentum, share) / level);
                ++mask[point];
                corners.push_back(point);
            }
        }
    }
    for (std::size_t i = 0; i < mask.size(); ++i) {
        positions[i] *= 1 / mask[i];
        velocities[i] *= 1 / mask[i];
        mask[i] = std::clamp(0.5F + 0.6F * std::sin(9 * positions[i].y + 5 * positions[i].z), 0.0F, 1.0F);
    }
    return {
        positions, velocities, std::vector<std::int32_t>(corners.size() / 4, 4), corners, {on_points("mask", mask)}};
}

/// Can also hold ribbons that wave on three joints, and share one skin.
class EffectScene : public MemoryScene {
public:
    EffectScene()
        : skin_{"ribbon", sheet(12, 2, [](double u, double v) { return Vec3d(u, 0.2 * v, 0); }), {{0}, {1}, {2}}, 2} {
        for (const Vec3f& position : skin_.mesh.positions) {
            const auto joint = std::uint32_t(position.x > 0.5);
            const float weight = 2 * position.x - float(joint);
            skin_.influences.insert(skin_.influences.end(), {{joint, 1 - weight}, {joint + 1, weight}});
        }
    }

    template <class Make>
    ObjectId add_moving(ObjectId parent, const std::string& name, int frames, const Make& make) {
        const auto samples = each_frame(frames, make);
        using Sample = decltype(make(0.0));
        if constexpr (std::is_same_v<Sample, Mesh>) {
            return add_mesh(parent, name, samples, effect_times(frames));
        } else if constexpr (std::is_same_v<Sample, Points>) {
            return add_points(parent, name, samples, effect_times(frames));
        } else {
            return add_transform(parent, name, samples, effect_times(frames));
        }
    }

    ObjectId add_ribbon(const std::string& name, int frames) {
        ribbons_.insert(ObjectId(objects().size()));
        return add_moving(no_object, name, frames, [&](double time) {
            Mesh mesh = skin_.mesh;
            mesh.positions = skin_.blended(skinning(*ribbons_.rbegin(), time).matrices);
            return mesh;
        });
    }

    [[nodiscard]] Skinning skinning(ObjectId id, double time) const override {
        if (!ribbons_.contains(id)) return {};
        return {&skin_,
                {tumble(time / 4, id), tumble(time / 4, id) * tumble(time / 8, 1),
                 tumble(time / 4, id) * tumble(time / 6, 1)}};
    }

private:
    SkinnedMesh skin_;
    std::set<ObjectId> ribbons_;
};

/// One small object of each kind, named after it.
inline EffectScene all_kinds(int frames) {
    EffectScene scene;
    scene.add_moving(no_object, "changing", frames, [](double time) { return fountain_at(time, 0.09); });
    scene.add_moving(no_object, "deforming", frames, [](double time) { return flag_at(time, 9); });
    scene.add_mesh(scene.add_moving(no_object, "thrown", frames, [](double time) { return tumble(time, 1); }), "rigid",
                   {flat_cube(0.5F)});
    scene.add_moving(no_object, "pieces", frames, [](double time) { return shards_at(time, 3); });
    scene.add_ribbon("skinned", frames);
    scene.add_moving(no_object, "points", frames, [](double time) { return sparks_at(time, 60); });
    return scene;
}

}  // namespace welter::testing
