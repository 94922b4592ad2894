#include "formats/wlt/shapes.h"

#include <numeric>

namespace welter {
namespace {

Attribute point_floats(std::string name, std::vector<float> values, int width = 1, Meaning meaning = Meaning::plain) {
    return {std::move(name), Scope::point, meaning, width, Array<float>(std::move(values))};
}

void add_channel(const wlt_info& info, const wlt_object& object, std::span<const std::uint8_t> bytes,
                 std::vector<Attribute>& attributes) {
    if ((object.has & WLT_HAS_CHANNEL) == 0) return;
    const double low = info.channel_range[0], high = info.channel_range[1];
    std::vector<float> values;
    values.reserve(bytes.size());
    for (const std::uint8_t byte : bytes) values.push_back(float(low + (high - low) * byte / 255));
    std::string name = *info.channel != 0 ? info.channel : "channel";
    if (find_attribute(attributes, name) != nullptr) name += "_channel";
    attributes.push_back(point_floats(std::move(name), std::move(values)));
}

}  // namespace

Mesh played_mesh(const wlt_info& info, const wlt_object& object, Played played) {
    std::size_t points = 0;
    while (points < played.originals.size() && played.originals[points] == points) ++points;
    Mesh mesh;
    std::vector<float> normals;
    normals.reserve(3 * played.normals.size());
    for (const Vec3f& normal : played.normals) normals.insert(normals.end(), {normal.x, normal.y, normal.z});
    mesh.attributes.push_back(point_floats("N", std::move(normals), 3, Meaning::normal));
    if ((object.has & WLT_HAS_UVS) != 0)
        mesh.attributes.push_back(point_floats("uv", std::move(played.uvs), 2, Meaning::uv));
    if (points < played.originals.size()) {
        const Array<std::uint32_t> indices = played.indices;
        for (Attribute& attribute : mesh.attributes) {
            attribute.scope = Scope::corner;
            attribute.indices = indices;
        }
    }
    add_channel(info, object, std::span(played.channel).first(std::min(points, played.channel.size())),
                mesh.attributes);

    std::vector<std::int32_t> corners;
    corners.reserve(played.indices.size());
    for (const std::uint32_t vertex : played.indices) corners.push_back(std::int32_t(played.originals[vertex]));
    mesh.face_sizes = std::vector<std::int32_t>(corners.size() / 3, 3);
    mesh.corners = std::move(corners);
    played.positions.resize(points);
    played.velocities.resize(std::min(points, played.velocities.size()));
    mesh.positions = std::move(played.positions);
    mesh.velocities = std::move(played.velocities);
    for (std::size_t i = 0; i < played.parts.size(); ++i) {
        if (*object.part_names[i] == 0) continue;
        std::vector<std::int32_t> faces(played.parts[i].triangle_count);
        std::iota(faces.begin(), faces.end(), std::int32_t(played.parts[i].first_triangle));
        mesh.face_sets.push_back({object.part_names[i], std::move(faces)});
    }
    return mesh;
}

Points played_points(const wlt_info& info, const wlt_object& object, Played played) {
    const auto has = [&](std::uint32_t flag) { return (object.has & flag) != 0; };
    Points points{std::move(played.positions), std::move(played.velocities), std::move(played.ids)};
    std::vector<float> colors, alphas;
    for (std::size_t i = 0; i < played.colors.size(); ++i)
        (i % 4 < 3 ? colors : alphas).push_back(float(played.colors[i]) / 255);
    if (has(WLT_HAS_SIZES)) points.attributes.push_back(point_floats("widths", std::move(played.sizes)));
    if (has(WLT_HAS_COLORS)) points.attributes.push_back(point_floats("Cd", std::move(colors), 3, Meaning::color));
    if (has(WLT_HAS_COLORS) && has(WLT_HAS_ALPHAS))
        points.attributes.push_back(point_floats("Alpha", std::move(alphas)));
    if (has(WLT_HAS_LIFETIMES)) points.attributes.push_back(point_floats("life", std::move(played.lifetimes)));
    if (has(WLT_HAS_AGES)) points.attributes.push_back(point_floats("age", std::move(played.ages)));
    add_channel(info, object, played.channel, points.attributes);
    return points;
}

}  // namespace welter
