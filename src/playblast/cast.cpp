#include "playblast/cast.h"

#include <tbb/parallel_for_each.h>

#include <map>
#include <optional>

#include "core/hash.h"

namespace welter {
namespace {

/// An element is scenery if it is this many times the size of the small ones, and wider than any horse.
constexpr double scenery_ratio = 3;
constexpr double smallest_scenery = 5;

constexpr std::array<Pixel, 5> bright_colors{
    {{214, 84, 56}, {58, 128, 204}, {232, 172, 48}, {52, 164, 140}, {164, 96, 188}}};
constexpr std::array<Pixel, 3> dull_colors{{{164, 158, 146}, {146, 152, 140}, {160, 146, 132}}};

/// What an object takes from its ancestors.
struct Lineage {
    ObjectId top = no_object;
    ObjectId element = no_object;
    bool still = true;
    bool moves = false;
    std::optional<Color> color;
};

struct Element {
    std::vector<ObjectId> shapes;
    bool moves = false;
    bool actor = false;
    /// Negative if it was never seen.
    double size = -1;
    /// Whether it is large, and wider than it is high.
    bool could_be_ground = false;
};

std::vector<Lineage> lineages_of(const Scene& scene) {
    std::vector<Lineage> lineages;
    for (ObjectId id = 0; id < ObjectId(scene.objects().size()); ++id) {
        const Object& object = scene.objects()[id];
        Lineage own = object.parent == no_object ? Lineage{id, id} : lineages[object.parent];
        if (object.parent == own.top) own.element = id;
        own.moves = own.moves || object.change != Change::none;
        own.still = own.still && !own.moves && scene.sample_times(id).empty();
        if (object.kind == ObjectKind::transform) {
            const std::vector<Attribute> attributes = scene.attributes(id);
            if (const Attribute* colors = find_numbers(attributes, "Cd")) own.color = color_at(*colors, 0);
        }
        lineages.push_back(own);
    }
    return lineages;
}

void measure(const Scene& scene, std::span<const double> times, Element& element) {
    for (const double time : times) {
        Boundsd box;
        for (const ObjectId id : element.shapes) box.add(world_bounds(scene, id, time));
        if (box.empty()) continue;
        const Vec3d size = box.size();
        element.size = length(size);
        element.could_be_ground = std::hypot(size.x, size.z) > std::max(size.y, smallest_scenery);
        return;
    }
}

/// Marks the actors, and returns the size of the small ones.
double choose_actors(std::vector<Element>& elements) {
    const bool any_moves = std::ranges::any_of(elements, [](const Element& e) { return e.moves && e.size >= 0; });
    std::vector<double> sizes;
    for (Element& element : elements) {
        element.actor = element.moves || !any_moves;
        if (element.actor && element.size > 0) sizes.push_back(element.size);
    }
    std::ranges::sort(sizes);
    const double small = sizes.empty() ? 1 : sizes[(sizes.size() - 1) / 4];
    for (Element& element : elements) {
        if (element.could_be_ground && element.size > small * scenery_ratio) element.actor = false;
    }
    return small;
}

/// The `rank`th colour of a palette, shifted a little by the element's name so that neighbours can be told apart.
Color default_color(bool bright, std::size_t rank, const std::string& name) {
    const Color base =
        to_color(bright ? bright_colors[rank % bright_colors.size()] : dull_colors[rank % dull_colors.size()]);
    const Hash hash = hash_of(name);
    const float spread = bright ? 0.4F : 0.05F;
    const auto factor = [&](std::uint64_t bits) { return 1 + spread * (float(bits % 256) / 128 - 1); };
    return tinted(base, {1, factor(hash.low), factor(hash.low)}) * std::sqrt(factor(hash.high));
}

std::vector<Drawable> those_with(const std::vector<Drawable>& drawables, bool actor) {
    std::vector<Drawable> chosen;
    std::ranges::copy_if(drawables, std::back_inserter(chosen), [&](const Drawable& d) { return d.actor == actor; });
    return chosen;
}

}  // namespace

std::vector<Drawable> Cast::actors() const { return those_with(drawables, true); }
std::vector<Drawable> Cast::scenery() const { return those_with(drawables, false); }

Cast cast_of(const Scene& scene, std::span<const double> times) {
    const std::vector<Lineage> lineages = lineages_of(scene);
    std::vector<Element> elements(lineages.size());
    for (ObjectId id = 0; id < ObjectId(lineages.size()); ++id) {
        if (!is_shape(scene.objects()[id].kind)) continue;
        Element& element = elements[lineages[id].element];
        element.shapes.push_back(id);
        element.moves = element.moves || lineages[id].moves;
    }
    std::erase_if(elements, [](const Element& element) { return element.shapes.empty(); });
    tbb::parallel_for_each(elements, [&](Element& element) { measure(scene, times, element); });

    Cast cast{.figure_size = choose_actors(elements)};
    std::array<std::map<ObjectId, std::size_t>, 2> ranks_of_tops;
    for (const Element& element : elements) {
        const Lineage& first = lineages[element.shapes.front()];
        const bool bright = element.actor && (element.moves || !element.could_be_ground);
        auto& ranks = ranks_of_tops[bright ? 1 : 0];
        const std::size_t rank = ranks.emplace(first.top, ranks.size()).first->second;
        const Color color = default_color(bright, rank, scene.objects()[first.element].name);
        for (const ObjectId id : element.shapes) {
            cast.drawables.push_back({id, lineages[id].still, element.actor, lineages[id].color.value_or(color)});
        }
    }
    return cast;
}

Boundsd world_bounds(const Scene& scene, ObjectId id, double time) {
    if (!scene.visible(id, time)) return {};
    const Affine to_world = scene.world(id, time);
    Boundsd box;
    for (const Vec3f& position : scene.positions(id, time)) box.add(to_world * Vec3d(position));
    return box;
}

Color color_at(const Attribute& colors, std::size_t element) {
    const auto part = [&](int index) {
        const double value = colors.number(element, colors.width < 3 ? 0 : index);
        return value > 0 ? float(std::min(value, 1.0)) : 0.F;
    };
    return {part(0), part(1), part(2)};
}

const Attribute* find_numbers(const std::vector<Attribute>& attributes, std::string_view name) {
    const Attribute* found = find_attribute(attributes, name);
    return found != nullptr && !found->is_text() && found->element_count() > 0 ? found : nullptr;
}

}  // namespace welter
