#include <fmt/format.h>

#include "core/files.h"
#include "core/text.h"
#include "formats/tetrahedra/tetrahedra.h"
#include "formats/tetrahedra/words.h"

namespace welter {
namespace tetrahedra {
namespace {

/// The reference after an item, which hand-written files may lack.
void skip_reference(Words& words) {
    if (!words.is_at_line_end() && parse_number(words.peek())) words.next();
}

}  // namespace

Lists read_medit(const std::filesystem::path& path) {
    Words words(path, read_text(path));
    Lists lists;
    const auto has_list = [&] { return parse_number(words.peek()).has_value(); };
    for (std::string word; !(word = lower_case(words.next())).empty();) {
        if (word == "end" && !lists.nodes.empty()) break;
        if (!has_list()) continue;
        if (word == "dimension" && words.whole("the dimension") != 3)
            words.fail("the mesh is flat", "use one with 3 dimensions");
        if ((word == "hexahedra" || word == "prisms" || word == "pyramids") && words.count() > 0)
            words.fail("the mesh has " + word, "cut them into tetrahedra, and export it again");
        const bool is_nodes = word == "vertices";
        if (!is_nodes && word != "tetrahedra" && word != "tetrahedrap2") continue;
        for (std::size_t left = words.count(); left > 0; --left) {
            if (is_nodes) {
                const Vec3d place{words.number("an X"), words.number("a Y"), words.number("a Z")};
                lists.add_node(std::ssize(lists.nodes) + 1, place, words);
            } else {
                for (std::uint32_t& corner : lists.corners.emplace_back())
                    corner = lists.node(words.whole("a node's number"), words);
                for (int middle = 0; middle < 6 && word != "tetrahedra"; ++middle) words.whole("a node's number");
            }
            skip_reference(words);
        }
        if (has_list()) words.fail("there are more " + word + " than their count says");
    }
    words.check_marks();
    return lists;
}

}  // namespace tetrahedra

void write_medit(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options,
                 Reporter& reporter) {
    const std::vector<double> times = options.times.empty() ? scene.all_sample_times() : options.times;
    const double time = times.empty() ? 0 : times.front();
    fmt::memory_buffer nodes, corners;
    std::size_t node_count = 0, count = 0, solids = 0;
    for (ObjectId id = 0; id < ObjectId(scene.objects().size()); ++id) {
        if (scene.objects()[id].kind != ObjectKind::mesh || !scene.visible(id, time)) continue;
        const Mesh mesh = scene.mesh(id, time);
        if (mesh.tetrahedra.empty()) continue;
        ++solids;
        const Affine to_world = scene.world(id, time);
        const std::size_t first = node_count + 1, swap = determinant(to_world.linear) < 0 ? 1 : 0;
        for (std::size_t i = 0; i < mesh.positions.size() + mesh.inner_points.size(); ++i, ++node_count) {
            const Vec3d p = to_world * Vec3d(mesh.node(i));
            // Nine digits hold a float, and a far transform adds its own.
            const int digits = length(to_world.position) < 100 ? 9 : 13;
            fmt::format_to(fmt::appender(nodes), "{1:.{0}g} {2:.{0}g} {3:.{0}g} 0\n", digits, p.x, p.y, p.z);
        }
        for (std::size_t i = 0; i < mesh.tetrahedra.size(); i += 4, ++count) {
            const auto at = [&](std::size_t k) { return first + std::size_t(mesh.tetrahedra[i + k]); };
            fmt::format_to(fmt::appender(corners), "{} {} {} {} {}\n", at(swap), at(1 - swap), at(2), at(3), solids);
        }
    }
    if (solids == 0)
        throw InputError({path},
                         "would hold nothing, as there are no tetrahedra; use a fracture layer or a file of "
                         "tetrahedra, or write .abc or .obj");
    if (times.size() > 1 && !scene.all_sample_times().empty())
        reporter.warn(
            fmt::format("{}: a .mesh file holds one frame, so this is frame {:g}; put #### in its name for all",
                        path.string(), options.rate.frame_of(time)));
    AtomicFile file(path);
    file.write(fmt::format("MeshVersionFormatted 2\nDimension 3\nVertices\n{}\n", node_count));
    file.write(std::string_view(nodes.data(), nodes.size()));
    file.write(fmt::format("Tetrahedra\n{}\n", count));
    file.write(std::string_view(corners.data(), corners.size()));
    file.write("End\n");
    file.commit();
}

}  // namespace welter
