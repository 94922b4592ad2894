#include "shot/fitted_asset.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.h"

namespace welter {
namespace {

std::string in_quotes(std::string_view text) {
    std::string result = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') result += '\\';
        result += (c >= 0 && c < ' ') || c == '\x7F' ? fmt::format("\\u{:04X}", int(c)) : std::string(1, c);
    }
    return result + '"';
}

std::string as_key(const std::string& name) {
    const auto is_bare = [](unsigned char c) { return c < 0x80 && (std::isalnum(c) != 0 || c == '_' || c == '-'); };
    return !name.empty() && std::ranges::all_of(name, is_bare) ? name : in_quotes(name);
}

/// To seven digits, and without the dust that arithmetic leaves about zero.
std::string number(double value) { return fmt::format("{:.7g}", std::round(value * 1e9) / 1e9 + 0.0); }

std::string vector(const Vec3d& v) { return fmt::format("[{}, {}, {}]", number(v.x), number(v.y), number(v.z)); }

std::string degrees(double radians) { return number(std::round(to_degrees(radians) * 1e5) / 1e5); }

std::string angles(const AngleRange& range) { return fmt::format("[{}, {}]", degrees(range.low), degrees(range.high)); }

/// The vector of three decimals that points most nearly along a unit one.
std::string direction(const Vec3d& unit) {
    const Vec3d middle{std::round(unit.x * 1000), std::round(unit.y * 1000), std::round(unit.z * 1000)};
    Vec3d best = middle;
    for (const double x : {-1, 0, 1}) {
        for (const double y : {-1, 0, 1}) {
            for (const double z : {-1, 0, 1}) {
                const Vec3d other = middle + Vec3d{x, y, z};
                if (length(normalized(other) - unit) < length(normalized(best) - unit) - 1e-9) best = other;
            }
        }
    }
    return vector(best / 1000);
}

using Entries = std::vector<std::string>;

void add_pose(Entries& entries, const Rigidd& pose) {
    const Vec3d turn = euler_angles(pose.rotation);
    const std::string position = vector(pose.position), zero = vector({});
    const std::string rotation = fmt::format("[{}, {}, {}]", degrees(turn.x), degrees(turn.y), degrees(turn.z));
    if (position != zero) entries.push_back("position = " + position);
    if (rotation != zero) entries.push_back("rotation = " + rotation);
}

std::string inline_table(const Entries& entries) { return fmt::format("{{ {} }}", fmt::join(entries, ", ")); }

std::string section(const std::string& name, const Entries& entries) {
    return fmt::format("\n[{}]\n{}\n", name, fmt::join(entries, "\n"));
}

std::string shape_text(const Shape& shape) {
    Entries entries;
    switch (shape.kind) {
        case ShapeKind::sphere:
            entries = {"kind = \"sphere\"", "radius = " + number(shape.radius)};
            break;
        case ShapeKind::capsule:
            entries = {"kind = \"capsule\"", "radius = " + number(shape.radius), "length = " + number(shape.length)};
            break;
        case ShapeKind::box:
            entries = {"kind = \"box\"", "size = " + vector(shape.size)};
            break;
        default:
            throw std::logic_error("a fitted asset has only spheres, capsules and boxes");
    }
    add_pose(entries, shape.pose);
    return inline_table(entries);
}

std::string body_text(const AssetBody& body, const Asset& asset) {
    const std::vector<Joint>& joints = asset.model->skeleton.joints;
    Entries entries{"joint = " + in_quotes(joints[body.joint].name)}, carried, shapes, ignored;
    for (const int joint : body.carried_joints) carried.push_back(in_quotes(joints[joint].name));
    if (!carried.empty()) entries.push_back(fmt::format("joints = [{}]", fmt::join(carried, ", ")));
    for (const Shape& shape : body.shapes) shapes.push_back(shape_text(shape));
    entries.push_back(shapes.size() == 1 ? "shape = " + shapes[0]
                                         : fmt::format("shape = [\n    {},\n]", fmt::join(shapes, ",\n    ")));
    entries.push_back(fmt::format("mass = {:.7g}", body.mass));
    if (body.center_of_mass) entries.push_back("center_of_mass = " + vector(*body.center_of_mass));
    if (body.inertia) entries.push_back("inertia = " + vector(*body.inertia));
    if (body.friction != AssetBody{}.friction) entries.push_back("friction = " + number(body.friction));
    if (body.restitution != 0) entries.push_back("restitution = " + number(body.restitution));
    for (const int other : body.ignored_bodies) ignored.push_back(in_quotes(asset.bodies[other].name));
    if (!ignored.empty()) entries.push_back(fmt::format("ignore = [{}]", fmt::join(ignored, ", ")));
    return section("bodies." + as_key(body.name), entries);
}

std::string constraint_text(const AssetConstraint& constraint, const Asset& asset) {
    constexpr const char* kinds[] = {"fixed", "ball", "hinge"};
    const AssetBody &parent = asset.bodies[constraint.bodies[0]], &child = asset.bodies[constraint.bodies[1]];
    Entries entries{"kind = " + in_quotes(kinds[int(constraint.kind)]),
                    fmt::format("bodies = [{}, {}]", in_quotes(parent.name), in_quotes(child.name))};
    if (length(constraint.anchor - Vec3d(asset.model->skeleton.rest_pose()[child.joint].position)) > 1e-6) {
        entries.push_back("anchor = " + vector(constraint.anchor));
    }
    if (constraint.kind != ConstraintKind::fixed) entries.push_back("axis = " + direction(constraint.axis));
    if (constraint.swing) entries.push_back("swing = " + degrees(*constraint.swing));
    if (constraint.swing_center) entries.push_back("swing_center = " + direction(*constraint.swing_center));
    if (constraint.limits) {
        entries.push_back((constraint.kind == ConstraintKind::ball ? "twist = " : "limits = ") +
                          angles(*constraint.limits));
    }
    if (constraint.friction != 0) entries.push_back(fmt::format("friction = {:.7g}", constraint.friction));
    return section("constraints." + as_key(constraint.name), entries);
}

std::string model_text(const std::filesystem::path& file, const ReadOptions& options,
                       const std::filesystem::path& asset) {
    // Links among the folders are resolved, as ".." will be; the file keeps its own name even if it is a link.
    const auto folder_of = [](const std::filesystem::path& path) {
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path).parent_path());
    };
    const std::string path =
        in_quotes((folder_of(file) / file.filename()).lexically_relative(folder_of(asset)).native());
    Entries entries{"file = " + path};
    if (options.unit) entries.push_back(fmt::format("unit = {}", *options.unit));
    if (options.up) entries.emplace_back(*options.up == UpAxis::z ? "up = \"z\"" : "up = \"y\"");
    return entries.size() == 1 ? path : inline_table(entries);
}

}  // namespace

void write_fitted_asset(const FittedAsset& fitted, const std::filesystem::path& model_file,
                        const ReadOptions& model_options, const std::filesystem::path& path) {
    const Asset& asset = fitted.asset;
    Entries head{"name = " + in_quotes(asset.name), "model = " + model_text(model_file, model_options, path)};
    if (fitted.scale != 1) head.push_back(fmt::format("scale = {:.9g}", fitted.scale));
    if (!fitted.rest_clip.empty()) {
        head.push_back(fmt::format("rest = {{ clip = {}, time = {} }}", in_quotes(fitted.rest_clip), fitted.rest_time));
    }
    add_pose(head, fitted.placement);

    double mass = 0;
    for (const AssetBody& body : asset.bodies) mass += body.mass;
    std::string text = fmt::format(
        "# A ragdoll from `welter asset fit`: {} bodies, {:.4g} kg. Lengths are metres and angles degrees.\n",
        asset.bodies.size(), mass);
    text += section("asset", head);
    text += "\n# Each body drives a joint of the model, and its shapes lie in that joint's space.\n";
    for (const AssetBody& body : asset.bodies) text += body_text(body, asset);
    if (!asset.constraints.empty()) {
        text +=
            "\n# Directions are in the asset's space, limits are measured from its rest pose, and friction is a torque"
            " in N m.\n";
    }
    for (const AssetConstraint& constraint : asset.constraints) text += constraint_text(constraint, asset);
    write_file(path, text);
}

}  // namespace welter
