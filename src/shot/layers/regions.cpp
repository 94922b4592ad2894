#include "shot/layers/regions.h"

#include "shot/inputs/key.h"
#include "shot/values/quantities.h"

namespace welter {
namespace {

Boundsd read_box(const Value& value) {
    if (!value.is_list() || value.items().size() != 2) value.reject("give two corners: [[x0, y0, z0], [x1, y1, z1]]");
    Boundsd box;
    for (const Value& corner : value.items()) box.add(read_vector(corner));
    return box;
}

}  // namespace

const Keys& region_keys() {
    static const Keys keys{{"a region"}, {"box", "sphere", "radius", "mesh", "falloff", "attach"}};
    return keys;
}

RegionSet::Planned RegionSet::read(const Value& table, LayerGraph& graph, const FrameRange& frames) {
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
        Region::Shape shape = region.shape;
        bool is_known = true;
        Hash key;
        if (region.mesh) {
            const KeyedScene mesh = region.mesh->resolve(run);
            if (mesh.is_known) shape = mesh.scene;
            is_known = mesh.is_known;
            key = key_of("mesh", mesh.key);
        } else if (const auto* sphere = std::get_if<Region::Sphere>(&shape)) {
            key = key_of("sphere", sphere->center, sphere->radius);
        } else {
            key = key_of("box", std::get<Boundsd>(shape));
        }
        Region::Attachment attachment;
        if (region.layer) {
            const LayerOutput& output = run.outputs.at(region.layer->info.name);
            const Followed followed = output.is_known ? output.followed.at(region.part) : Followed{};
            attachment = followed.attachment;
            is_known = is_known && output.is_known;
            key = key_of(key, followed.key, region.time);
        }
        attachment.time = region.time;
        regions.push_back({Region(shape, region.falloff, attachment), is_known ? key_of(key, region.falloff) : Hash{}});
    }
    return regions;
}

}  // namespace welter
