#include "formats/obj/obj.h"
#include "formats/obj/statements.h"
#include "scene/memory_scene.h"

namespace welter {
namespace obj {
namespace {

/// The elements of one of the file's lists that a part uses, in the file's order.
class Subset {
public:
    /// Renumbers `indices` to suit. `scratch` is all -1 before and after, and spares a pass over the whole list.
    Subset(std::vector<std::int32_t>& indices, std::vector<std::int32_t>& scratch) {
        for (const std::int32_t index : indices) {
            if (index < 0 || scratch[index] == 0) continue;
            scratch[index] = 0;
            used_.push_back(index);
        }
        std::ranges::sort(used_);
        for (std::size_t i = 0; i < used_.size(); ++i) scratch[used_[i]] = std::int32_t(i);
        for (std::int32_t& index : indices) index = index < 0 ? index : scratch[index];
        for (const std::int32_t index : used_) scratch[index] = -1;
    }

    template <class T>
    [[nodiscard]] std::vector<T> of(const std::vector<T>& all, std::size_t width) const {
        std::vector<T> values;
        if (all.empty()) return values;
        values.reserve(used_.size() * width);
        for (const std::size_t index : used_)
            values.insert(values.end(), &all[index * width], &all[index * width] + width);
        return values;
    }

private:
    std::vector<std::int32_t> used_;
};

std::vector<Attribute> color_attribute(std::vector<float> colors) {
    if (colors.empty()) return {};
    return {{"Cd", Scope::point, Meaning::color, 3, Array(std::move(colors))}};
}

/// Corners with no index get zeros.
Attribute corner_attribute(std::string name, Meaning meaning, int width, std::vector<float> values,
                           const std::vector<std::int32_t>& indices) {
    const auto zeros = std::uint32_t(values.size() / std::size_t(width));
    if (std::ranges::count(indices, -1) > 0) values.resize(values.size() + std::size_t(width));
    std::vector<std::uint32_t> all(indices.size());
    std::ranges::transform(indices, all.begin(), [&](std::int32_t i) { return i < 0 ? zeros : std::uint32_t(i); });
    return {std::move(name), Scope::corner, meaning, width, Array(std::move(values)), std::move(all)};
}

Mesh mesh_of(Part part, const Statements& file, const Vec3d& origin, std::vector<std::int32_t>& scratch) {
    Mesh mesh;
    if (file.parts.size() == 1 && file.lines.empty()) {
        // Vertex numbers stay as they are in the file, even where some are in no face.
        mesh = {.positions = offsets_from(origin, file.positions), .attributes = color_attribute(file.colors)};
    } else {
        const Subset points(part.positions, scratch);
        mesh = {.positions = offsets_from(origin, points.of(file.positions, 1)),
                .attributes = color_attribute(points.of(file.colors, 3))};
    }
    mesh.face_sizes = std::move(part.face_sizes);
    mesh.corners = std::move(part.positions);
    if (std::ranges::count(part.normals, -1) == 0) {
        std::vector<float> normals = Subset(part.normals, scratch).of(file.normals, 3);
        mesh.attributes.push_back(corner_attribute("N", Meaning::normal, 3, std::move(normals), part.normals));
    }
    if (std::ranges::max(part.uvs) >= 0) {
        std::vector<float> uvs = Subset(part.uvs, scratch).of(file.uvs, 2);
        mesh.attributes.push_back(corner_attribute("uv", Meaning::uv, 2, std::move(uvs), part.uvs));
    }
    if (part.groups.size() > 1) part.materials.merge(part.groups);
    for (auto& [name, faces] : part.materials) mesh.face_sets.push_back({name, std::move(faces)});
    return mesh;
}

Curves curves_of(const Lines& lines, const Statements& file, const Vec3d& origin) {
    std::vector<Vec3f> positions;
    std::vector<float> colors;
    positions.reserve(lines.positions.size());
    for (const std::size_t point : lines.positions) {
        positions.emplace_back(file.positions[point] - origin);
        if (!file.colors.empty()) colors.insert(colors.end(), &file.colors[3 * point], &file.colors[3 * point] + 3);
    }
    return {std::move(positions), {}, lines.counts, color_attribute(std::move(colors))};
}

}  // namespace
}  // namespace obj

FarContent read_obj(const std::filesystem::path& path, std::optional<Vec3d> origin, Reporter& reporter) {
    obj::Statements file = obj::parse(path, reporter);
    if (!origin) origin = origin_for(file.positions);
    auto scene = std::make_shared<MemoryScene>();
    std::vector<std::int32_t> scratch(std::max({file.positions.size(), file.uvs.size() / 2, file.normals.size() / 3}),
                                      -1);
    for (obj::Part& part : file.parts) {
        const std::string name = part.name;
        scene->add_mesh(no_object, name, {obj::mesh_of(std::move(part), file, *origin, scratch)});
    }
    for (const auto& [name, lines] : file.lines)
        scene->add_curves(no_object, name, {obj::curves_of(lines, file, *origin)});
    if (file.parts.empty() && file.lines.empty() && !file.positions.empty()) {
        scene->add_points(
            no_object, path.stem(),
            {{.positions = offsets_from(*origin, file.positions), .attributes = obj::color_attribute(file.colors)}});
    }
    return {scene, *origin};
}

}  // namespace welter
