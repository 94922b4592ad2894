#include <fmt/format.h>

#include "core/files.h"
#include "formats/obj/obj.h"
#include "scene/memory_scene.h"

namespace welter {
namespace {

/// Names end at white space in most programs that read OBJ.
std::string one_word(std::string name) {
    std::ranges::replace_if(name, [](unsigned char c) { return c <= ' ' || c == '\\' || c == '#'; }, '_');
    return name.empty() ? "unnamed" : name;
}

const Attribute* usable(const Mesh& mesh, std::string_view name, int width) {
    const Attribute* found = find_attribute(mesh.attributes, name);
    const bool fits = found != nullptr && found->width >= width && !found->is_text() &&
                      (found->scope == Scope::point || found->scope == Scope::corner);
    return fits ? found : nullptr;
}

class ObjWriter {
public:
    explicit ObjWriter(const std::filesystem::path& path) : file_(path) { line("# welter {}", WELTER_VERSION); }

    void add(const std::string& name, const Mesh& mesh, const Affine& to_world) {
        line("o {}", unique_word(name));
        add_positions(mesh, to_world);
        const Attribute* uvs = usable(mesh, "uv", 2);
        const Attribute* normals = determinant(to_world.linear) != 0 ? usable(mesh, "N", 3) : nullptr;
        const std::size_t uv_count = uvs != nullptr ? uvs->element_count() : 0;
        const std::size_t normal_count = normals != nullptr ? normals->element_count() : 0;
        for (std::size_t i = 0; i < uv_count; ++i) line("vt {} {}", float(uvs->number(i, 0)), float(uvs->number(i, 1)));
        const Mat3d turn = transposed(inverse(to_world.linear));
        for (std::size_t i = 0; i < normal_count; ++i) {
            const Vec3f n(
                normalized(turn * Vec3d(normals->number(i, 0), normals->number(i, 1), normals->number(i, 2))));
            line("vn {} {} {}", n.x, n.y, n.z);
        }
        add_faces(mesh, uvs, normals, determinant(to_world.linear) < 0);
        next_position_ += mesh.positions.size();
        next_uv_ += uv_count;
        next_normal_ += normal_count;
    }

    void add(const std::string& name, const Curves& curves, const Affine& to_world) {
        constexpr int steps = 8;
        const Curves lines = polylines(curves, steps);
        line("o {}", unique_word(name));
        add_positions({.positions = lines.positions, .attributes = lines.attributes}, to_world);
        for (const std::size_t count : lines.counts) {
            std::string text;
            for (std::size_t i = 0; i < count; ++i) text += fmt::format(" {}", next_position_ + i);
            if (lines.is_periodic) text += fmt::format(" {}", next_position_);
            if (count > 1) line("l{}", text);
            next_position_ += count;
        }
    }

    void commit() { file_.commit(); }

private:
    template <class... Values>
    void line(fmt::format_string<Values...> format, Values&&... values) {
        file_.write(fmt::format(format, std::forward<Values>(values)...) + '\n');
    }

    /// Two names may make one word, and a reader would merge their objects.
    std::string unique_word(const std::string& path) { return names_.claim_as_spelt(no_object, one_word(path)); }

    void add_positions(const Mesh& mesh, const Affine& to_world) {
        const Attribute* colors = usable(mesh, "Cd", 3);
        // Nine digits hold a float, and a far transform adds its own.
        const int digits = length(to_world.position) < 100 ? 9 : 13;
        for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
            const Vec3d p = to_world * Vec3d(mesh.positions[i]);
            const std::string position = fmt::format("{1:.{0}g} {2:.{0}g} {3:.{0}g}", digits, p.x, p.y, p.z);
            if (colors == nullptr || colors->scope != Scope::point) {
                line("v {}", position);
            } else {
                line("v {} {:g} {:g} {:g}", position, colors->number(i, 0), colors->number(i, 1), colors->number(i, 2));
            }
        }
    }

    void add_faces(const Mesh& mesh, const Attribute* uvs, const Attribute* normals, bool is_mirrored) {
        std::vector<const FaceSet*> sets(mesh.face_sizes.size());
        for (const FaceSet& set : mesh.face_sets) {
            for (const std::int32_t face : set.faces) sets[face] = &set;
        }
        std::size_t first = 0;
        for (std::size_t face = 0; face < sets.size(); first += std::size_t(mesh.face_sizes[face++])) {
            const auto size = std::size_t(mesh.face_sizes[face]);
            if (size < 3) continue;
            use_material(sets[face]);
            std::string text;
            for (std::size_t i = 0; i < size; ++i) {
                const std::size_t corner = first + (is_mirrored ? size - 1 - i : i);
                const auto point = std::size_t(mesh.corners[corner]);
                const auto element = [&](const Attribute& of) { return of.scope == Scope::point ? point : corner; };
                text += fmt::format(" {}", next_position_ + point);
                if (uvs != nullptr) text += fmt::format("/{}", next_uv_ + element(*uvs));
                if (normals == nullptr) continue;
                text += fmt::format("{}/{}", uvs != nullptr ? "" : "/", next_normal_ + element(*normals));
            }
            line("f{}", text);
        }
    }

    void use_material(const FaceSet* set) {
        const std::string_view name = set != nullptr ? std::string_view(set->name) : "default";
        if (name == material_) return;
        material_ = name;
        line("usemtl {}", one_word(material_));
    }

    AtomicFile file_;
    SiblingNames names_;
    std::size_t next_position_ = 1, next_uv_ = 1, next_normal_ = 1;
    std::string material_ = "default";
};

}  // namespace

void write_obj(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options, Reporter& reporter) {
    const std::vector<double> times = options.times.empty() ? scene.all_sample_times() : options.times;
    const double time = times.empty() ? 0 : times.front();
    if (times.size() > 1 && !scene.all_sample_times().empty()) {
        reporter.warn(
            fmt::format("{}: an OBJ file holds one frame, so this is frame {:g}; put #### in its name for all",
                        path.string(), options.rate.frame_of(time)));
    }
    ObjWriter writer(path);
    const auto count = ObjectId(scene.objects().size());
    for (ObjectId id = 0; id < count; ++id) {
        reporter.progress("writing " + path.filename().string(), id + 1, count);
        const ObjectKind kind = scene.objects()[id].kind;
        if (!is_shape(kind) || !scene.visible(id, time)) continue;
        if (kind == ObjectKind::curves) {
            writer.add(scene.path(id).substr(1), scene.curves(id, time), scene.world(id, time));
            continue;
        }
        const Points points = scene.points(id, time);
        const Mesh mesh = kind == ObjectKind::mesh
                              ? scene.mesh(id, time)
                              : Mesh{.positions = points.positions, .attributes = points.attributes};
        writer.add(scene.path(id).substr(1), mesh, scene.world(id, time));
    }
    writer.commit();
}

}  // namespace welter
