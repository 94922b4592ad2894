#include <algorithm>

#include "core/files.h"
#include "core/text.h"
#include "formats/tetrahedra/tetrahedra.h"
#include "formats/tetrahedra/words.h"
#include "scene/memory_scene.h"

namespace welter {
namespace {

/// Which triangles lie on another that looks the other way, to a thousandth of their size.
std::vector<std::int32_t> buried_faces(const Mesh& mesh) {
    struct Side {
        /// Along a direction that no wall is likely to be square to.
        double order = 0;
        Vec3d middle, area;
        std::size_t face = 0;
    };
    std::vector<Side> sides;
    for (std::size_t face = 0; face < mesh.face_sizes.size(); ++face) {
        const auto at = [&](std::size_t k) { return Vec3d(mesh.positions[mesh.corners[3 * face + k]]); };
        const Vec3d middle = (at(0) + at(1) + at(2)) / 3;
        sides.push_back(
            {dot(middle, Vec3d{0.6741, 0.4923, 0.5507}), middle, cross(at(1) - at(0), at(2) - at(0)), face});
    }
    std::ranges::sort(sides, {}, &Side::order);
    std::vector<std::int32_t> buried(sides.size());
    for (std::size_t i = 0; i < sides.size(); ++i) {
        constexpr std::size_t most_tried = 1000;
        const Side& own = sides[i];
        const double near = 1e-3 * std::sqrt(length(own.area));
        for (std::size_t j = i + 1; j < std::min(sides.size(), i + most_tried) && sides[j].order <= own.order + near;
             ++j) {
            if (length(sides[j].middle - own.middle) <= near &&
                length(sides[j].area + own.area) <= 0.01 * length(own.area))
                buried[own.face] = buried[sides[j].face] = 1;
        }
    }
    return buried;
}

tetrahedra::Lists read_lists(const std::filesystem::path& path) {
    if (InputFile(path).size() == 0) throw InputError({path}, "is empty; copy or export it again");
    const std::string extension = lower_case(path.extension().string());
    if (extension == ".mesh") return tetrahedra::read_medit(path);
    if (extension == ".msh") return tetrahedra::read_gmsh(path);
    return extension == ".node" ? tetrahedra::read_tetgen(path, tetgen_partner(path))
                                : tetrahedra::read_tetgen(tetgen_partner(path), path);
}

}  // namespace

Attribute burial_of(const Mesh& solid) {
    return {.name = buried_attribute, .scope = Scope::face, .values = Array(buried_faces(solid))};
}

FarContent read_tetrahedra(const std::filesystem::path& path, std::optional<Vec3d> origin, Reporter& /*reporter*/) {
    tetrahedra::Lists lists = read_lists(path);
    if (lists.corners.empty())
        throw InputError(
            {path},
            "has no tetrahedra, or is cut short; mesh its volume and export it again, or give the surface as OBJ");
    if (!origin) origin = origin_for(lists.nodes);
    Mesh mesh = solid_mesh(offsets_from(*origin, lists.nodes), std::move(lists.corners));
    mesh.attributes = {burial_of(mesh)};
    auto scene = std::make_shared<MemoryScene>();
    scene->add_mesh(no_object, path.stem(), {std::move(mesh)});
    return {scene, *origin};
}

}  // namespace welter
