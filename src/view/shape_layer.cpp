#include <tbb/parallel_for.h>

#include <map>

#include "bake/channel.h"
#include "playblast/cast.h"
#include "view/show_layer.h"
#include "view/triangles.h"

namespace welter::view {
namespace {

/// Vertices of one sort, in the world, from a layer's origin. A list that the sort has no use for is empty.
struct Batch {
    std::vector<Vec3f> positions, motions, normals;
    std::vector<Rgba> colors;
    /// A value is a liquid's thickness, or a sprite's diameter. Spent is the share of its life that has passed.
    std::vector<float> elements, values, spent;
    std::vector<std::uint32_t> indices;

    void append(const Batch& more) {
        const auto join = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
        for (const std::uint32_t index : more.indices) indices.push_back(index + std::uint32_t(positions.size()));
        for (const auto list : {&Batch::positions, &Batch::motions, &Batch::normals}) join(this->*list, more.*list);
        for (const auto list : {&Batch::elements, &Batch::values, &Batch::spent}) join(this->*list, more.*list);
        join(colors, more.colors);
    }

    [[nodiscard]] Json packed(Packet& packet) const {
        if (positions.empty()) return {};
        return {{"positions", packet.floats(positions)}, {"motions", packet.floats(motions)},
                {"normals", packet.floats(normals)},     {"colors", packet.octets(colors)},
                {"elements", packet.floats(elements)},   {"values", packet.floats(values)},
                {"spent", packet.floats(spent)},         {"indices", packet.words(indices)}};
    }
};

enum Sort { solids, liquids, sprites, lines, grips };
constexpr std::array sort_names{"solids", "liquids", "sprites", "lines", "grips"};
using Batches = std::array<Batch, sort_names.size()>;

struct Member {
    ObjectId id = no_object;
    std::size_t element = 0;
    /// That of the nearest ancestor which has one.
    Rgba color{};
};

/// One shape at one time, on its way into batches.
class Placing {
public:
    Placing(const Scene& scene, const Member& member, const Vec3d& origin, double time, double next)
        : scene_(scene), member_(member), origin_(origin), time_(time), next_(next) {}

    [[nodiscard]] Batches batches() && {
        const ObjectId id = member_.id;
        const ObjectKind kind = scene_.objects()[id].kind;
        const bool is_visible = scene_.visible(id, time_);
        // Suckers keep their grip on triangles that their model hides.
        if (!is_visible && scene_.objects()[id].name != "triangles") return {};
        if (kind == ObjectKind::mesh) add_mesh(scene_.mesh(id, time_), is_visible);
        if (kind == ObjectKind::points && is_visible) add_sprites(scene_.points(id, time_));
        if (kind == ObjectKind::curves && is_visible) add_lines();
        return std::move(out_);
    }

private:
    static constexpr int curve_steps = 6;

    /// `later` gives the same points at the next sample.
    void place(const Array<Vec3f>& own, const Array<Vec3f>& velocities, const std::function<Array<Vec3f>()>& later) {
        const Change change = scene_.objects()[member_.id].change;
        const Affine now = scene_.world(member_.id, time_), then = scene_.world(member_.id, next_);
        Array<Vec3f> ahead = change == Change::values && next_ > time_ ? later() : own;
        if (ahead.size() != own.size()) ahead = own;
        const bool drifts = change == Change::topology && velocities.size() == own.size();
        for (std::size_t i = 0; i < own.size(); ++i) {
            const Vec3d at = now * Vec3d(own[i]);
            Vec3d motion = next_ > time_ ? (then * Vec3d(ahead[i]) - at) / (next_ - time_) : Vec3d{};
            if (drifts) motion += now.linear * Vec3d(velocities[i]);
            positions_.emplace_back(at - origin_);
            motions_.emplace_back(motion);
        }
        scale_ = length(now.linear.x);
    }

    void add_vertex(Batch& to, std::size_t point, const Rgba& color) const {
        to.positions.push_back(positions_[point]);
        to.motions.push_back(motions_[point]);
        to.colors.push_back(color);
        to.elements.push_back(float(member_.element));
    }

    void add_mesh(const Mesh& mesh, bool is_visible) {
        if (mesh.face_sizes.empty()) {
            if (is_visible) add_sprites({mesh.positions, mesh.velocities, {}, mesh.attributes});
            return;
        }
        place(mesh.positions, mesh.velocities, [&] { return scene_.positions(member_.id, next_); });
        if (const Attribute* grip = find_numbers(mesh.attributes, "grip"); grip && grip->scope == Scope::face)
            add_grips(mesh, *grip);
        if (!is_visible) return;
        const bool is_liquid =
            scene_.objects()[member_.id].change == Change::topology && find_numbers(mesh.attributes, "mask") != nullptr;
        const std::vector<float> mask = is_liquid ? baking::Channel{"mask"}.values(mesh) : std::vector<float>();
        Triangles triangles = triangles_of(mesh, positions_, member_.color, !is_liquid);
        Batch& to = out_[is_liquid ? liquids : solids];
        for (std::size_t i = 0; i < triangles.points.size(); ++i) {
            add_vertex(to, triangles.points[i], triangles.colors[i]);
            if (is_liquid) to.values.push_back(mask[triangles.points[i]]);
        }
        to.normals = std::move(triangles.normals);
        to.indices = std::move(triangles.indices);
    }

    void add_grips(const Mesh& mesh, const Attribute& grip) {
        Batch& to = out_[grips];
        for (std::size_t face = 0, first = 0; face < mesh.face_sizes.size(); first += mesh.face_sizes[face++]) {
            if (grip.number(face) < 0.5) continue;
            const float share = 1 / float(mesh.face_sizes[face]);
            Vec3f &middle = to.positions.emplace_back(), &motion = to.motions.emplace_back();
            for (const std::int32_t point : std::span(mesh.corners).subspan(first, mesh.face_sizes[face])) {
                middle += positions_[point] * share;
                motion += motions_[point] * share;
            }
        }
    }

    void add_sprites(const Points& points) {
        place(points.positions, points.velocities, [&] { return scene_.positions(member_.id, next_); });
        const auto find = [&](std::initializer_list<const char*> names) -> const Attribute* {
            for (const char* name : names) {
                if (const Attribute* found = find_numbers(points.attributes, name)) return found;
            }
            return nullptr;
        };
        const Attribute *colors = find({"Cd", "color"}), *age = find({"age"}), *life = find({"life", "lifetime"});
        const Attribute *width = find({"widths", "width", "size"}), *radius = find({"pscale", "radius"});
        for (std::size_t i = 0; i < positions_.size(); ++i) {
            const auto number = [&](const Attribute* of) {
                return of != nullptr ? of->number(i < of->element_count() ? i : 0) : 0;
            };
            add_vertex(out_[sprites], i, colors != nullptr ? rgba_at(*colors, i) : member_.color);
            out_[sprites].values.push_back(float(scale_ * (width != nullptr ? number(width) : 2 * number(radius))));
            out_[sprites].spent.push_back(number(life) > 0 ? float(number(age) / number(life)) : 0);
        }
    }

    void add_lines() {
        const auto at = [&](double time) { return polylines(scene_.curves(member_.id, time), curve_steps); };
        const Curves curves = at(time_);
        place(curves.positions, curves.velocities, [&] { return at(next_).positions; });
        Batch& to = out_[lines];
        for (std::size_t i = 0; i < positions_.size(); ++i) add_vertex(to, i, member_.color);
        std::uint32_t first = 0;
        for (const std::int32_t count : curves.counts) {
            for (std::int32_t i = 0; i < count - int(!curves.is_periodic); ++i)
                to.indices.insert(to.indices.end(), {first + i, first + (i + 1) % count});
            first += count;
        }
    }

    const Scene& scene_;
    const Member& member_;
    Vec3d origin_;
    double time_, next_, scale_ = 1;
    std::vector<Vec3f> positions_, motions_;
    Batches out_;
};

class ShapeLayer : public ShowLayer {
public:
    ShapeLayer(ScenePtr scene, const std::vector<ObjectId>& shapes, bool by_top) : scene_(std::move(scene)) {
        std::map<ObjectId, std::size_t> places;
        for (const ObjectId id : shapes) {
            Member member{id};
            ObjectId top = id;
            bool moves = false;
            for (ObjectId above = id; above != no_object; above = scene_->objects()[above].parent) {
                top = above;
                moves = moves || !scene_->sample_times(above).empty();
                if (above == id || member.color != Rgba{}) continue;
                const std::vector<Attribute> attributes = scene_->attributes(above);
                if (const Attribute* colors = find_numbers(attributes, "Cd")) member.color = rgba_at(*colors, 0);
            }
            const auto [place, is_new] = places.try_emplace(by_top ? top : id, elements_.size());
            if (is_new) elements_.push_back(scene_->path(place->first).substr(1));
            member.element = place->second;
            (moves ? moving_ : still_).push_back(member);
        }
    }

    [[nodiscard]] Json describe(Packet& packet) const override {
        return {{"elements", elements_}, {"still", packed(packet, still_, 0, 0)}, {"moves", !moving_.empty()}};
    }
    [[nodiscard]] Json frame(Packet& packet, double time, double next) const override {
        return packed(packet, moving_, time, next);
    }

private:
    [[nodiscard]] Json packed(Packet& packet, const std::vector<Member>& members, double time, double next) const {
        const Vec3d origin = members.empty() ? Vec3d{} : scene_->world(members[0].id, time).position;
        std::vector<Batches> each(members.size());
        tbb::parallel_for(std::size_t(0), members.size(),
                          [&](std::size_t i) { each[i] = Placing(*scene_, members[i], origin, time, next).batches(); });
        Json json{{"origin", json_of(origin)}};
        for (std::size_t sort = 0; sort < sort_names.size(); ++sort) {
            Batch all;
            for (const Batches& one : each) all.append(one[sort]);
            json[sort_names[sort]] = all.packed(packet);
        }
        return json;
    }

    ScenePtr scene_;
    std::vector<std::string> elements_;
    std::vector<Member> still_, moving_;
};

}  // namespace

std::unique_ptr<ShowLayer> shape_layer(ScenePtr scene, const std::vector<ObjectId>& shapes, bool by_top) {
    return std::make_unique<ShapeLayer>(std::move(scene), shapes, by_top);
}

}  // namespace welter::view
