#include "shot/layers/regions.h"

#include "shot/inputs/key.h"
#include "shot/inputs/prints.h"
#include "shot/values/quantities.h"

namespace welter {
namespace {

Hash region_print(const ScenePtr& meshes, const Region::Attachment& ride, const TimeSpan& span) {
    Hash print;
    if (ride.scene)
        print = key_of(ride.scene->world(ride.object, ride.time), print_of(*ride.scene, ride.object, span, false));
    return print_of_meshes(meshes, span, print);
}

Boundsd region_bounds(const Region::Shape& shape, double falloff, const Region::Attachment& ride, double time) {
    Boundsd box;
    if (const auto* sphere = std::get_if<Region::Sphere>(&shape)) {
        box = Boundsd{sphere->center, sphere->center}.grown(sphere->radius);
    } else if (const auto* meshes = std::get_if<ScenePtr>(&shape)) {
        for (const ObjectId id : objects_of_kind(**meshes, ObjectKind::mesh)) {
            const Boundsd own = bounds_of((*meshes)->positions(id, time));
            if (!own.empty()) box.add(transformed((*meshes)->world(id, time), own));
        }
    } else {
        box = std::get<Boundsd>(shape);
    }
    if (box.empty()) return box;
    box = box.grown(falloff + 1e-3);
    if (!ride.scene) return box;
    return transformed(ride.scene->world(ride.object, time) * inverse(ride.scene->world(ride.object, ride.time)), box);
}

}  // namespace

Boundsd read_box(const Value& value) {
    if (!value.is_list() || value.items().size() != 2) value.reject("give two corners: [[x0, y0, z0], [x1, y1, z1]]");
    Boundsd box;
    for (const Value& corner : value.items()) box.add(read_vector(corner));
    return box;
}

const Keys& region_keys() {
    static const Keys keys{"a region", {"box", "sphere", "radius", "mesh", "falloff", "attach"}};
    return keys;
}

RegionSet::Planned RegionSet::read(const Value& table, LayerGraph& graph, const FrameRange& frames) {
    if (const Value* paint = table.find("attribute"))
        paint->fail("only a region on a mesh can be painted; use a box, a sphere or a mesh here");
    region_keys().check(table);
    const Value *box = table.find("box"), *sphere = table.find("sphere"), *mesh = table.find("mesh");
    if (int(box != nullptr) + int(sphere != nullptr) + int(mesh != nullptr) != 1) {
        table.reject("give a region exactly one of box, sphere and mesh");
    }
    if (const Value* radius = table.find("radius"); radius != nullptr && sphere == nullptr) {
        radius->fail("only a sphere has a radius; remove it, or use falloff");
    }
    Planned region{.falloff = read_number(table, "falloff", not_negative, 0)};
    if (box != nullptr) {
        region.shape = read_box(*box);
    } else if (sphere != nullptr) {
        region.shape = Region::Sphere{read_vector(*sphere), read_number(required(table, "radius", "1"), positive)};
    } else {
        if (mesh->is_table()) source_keys().check(*mesh);
        region.mesh = graph.input(*mesh, frames);
        if (objects_of_kind(*region.mesh->outline, ObjectKind::mesh).empty())
            mesh->reject("name something with a mesh");
    }
    if (const Value* attach = table.find("attach")) {
        const auto [name, part] = split_layer_path(attach->text());
        const std::shared_ptr<Layer> layer = graph.layer(name, *attach);
        layer->follow(part, *attach);
        if (!graph.is_within_shot(frames)) layer->mark_all_times_needed(graph);
        region.layer = layer;
        region.part = part;
        region.time = graph.settings().rate.time_of(frames.first);
    }
    return region;
}

std::size_t RegionSet::add(const Value& table, LayerGraph& graph, const FrameRange& frames) {
    const auto [entry, is_new] = indices_.try_emplace(table.identity(), regions_.size());
    if (is_new) regions_.push_back(read(table, graph, frames));
    return entry->second;
}

std::vector<KeyedRegion> RegionSet::resolve(LayerRun& run) const {
    std::vector<KeyedRegion> regions;
    for (const Planned& region : regions_) {
        const KeyedScene mesh = region.mesh ? region.mesh->resolve(run) : KeyedScene{};
        const LayerOutput* ridden = region.layer ? &run.outputs.at(region.layer->info.name) : nullptr;
        const bool is_known = mesh.is_known && (ridden == nullptr || ridden->is_known);
        Region::Attachment ride =
            ridden != nullptr && is_known ? ridden->followed.at(region.part) : Region::Attachment{};
        ride.time = region.time;
        const auto* sphere = std::get_if<Region::Sphere>(&region.shape);
        const Hash shape =
            sphere != nullptr ? key_of(sphere->center, sphere->radius) : key_of(std::get<Boundsd>(region.shape));
        const Region::Shape solid = mesh.scene && is_known ? Region::Shape(mesh.scene) : region.shape;
        regions.push_back({Region(solid, region.falloff, ride), key_of(shape, region.falloff, region.part),
                           [=](const TimeSpan& span) {
                               return is_known ? region_print(mesh.scene, ride, span) : key_of("unknown");
                           }});
        if (!is_known) continue;
        regions.back().shape = solid;
        regions.back().ride = ride;
        regions.back().bounds = [=, falloff = region.falloff](double time) {
            return region_bounds(solid, falloff, ride, time);
        };
    }
    return regions;
}

}  // namespace welter
