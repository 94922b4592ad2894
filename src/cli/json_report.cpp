#include "cli/json.h"

namespace welter::cli {
namespace {

using cli::json_of;

Json json_of(const Boundsd& box) { return box.empty() ? Json() : Json::array({json_of(box.low), json_of(box.high)}); }

/// One value, or a list of several.
Json value_of(const Attribute& attribute) {
    Json values = std::visit([](const auto& array) { return Json(array.copy()); }, attribute.values);
    return values.size() == 1 ? values.front() : values;
}

Json json_of(const Help& help) { return {{"help", help.text}}; }
Json json_of(const Example& example) { return {{"output", example.folder.string()}, {"files", example.files}}; }
Json json_of(const Schema& schema) { return {{"schema", Json::parse(schema.text)}}; }
Json json_of(const Version& /*version*/) { return {{"version", WELTER_VERSION}}; }

Json json_of(const Written& written) {
    return {{"output", written.file.string()}, {"take", or_null(written.take)}, {"objects", written.objects}};
}

Json json_of(const Ran& ran) {
    Json layers = Json::array();
    for (const LayerResult& layer : ran.result.layers) {
        layers.push_back({{"name", layer.name},
                          {"kind", layer.kind},
                          {"frames", json_of(layer.frames)},
                          {"agents", layer.agents},
                          {"elements", layer.elements},
                          {"tetrahedra", layer.tetrahedra},
                          {"suckers", layer.suckers},
                          {"cracks", layer.cracks},
                          {"pieces", layer.pieces},
                          {"bodies", layer.bodies},
                          {"triggers", layer.triggers},
                          {"breaks", layer.breaks},
                          {"seconds", layer.seconds},
                          {"quality", layer.quality},
                          {"reuse", json_of(layer.reuse)},
                          {"locked_agents", layer.locked_agents},
                          {"replayed_agents", layer.replayed_agents}});
    }
    return {{"take", ran.result.take > 0 ? Json(ran.result.take) : Json()},
            {"output", ran.exported ? Json(ran.exported->file.string()) : Json()},
            {"layers", layers},
            {"parsed_files", json_of(ran.result.parsed_files)}};
}

Json json_of(const Wedged& wedged) {
    const auto wedge = [&](const farm::FarmedTake& each) {
        Json json = json_of(Ran{wedged.shot, each.result});
        json.erase("output");
        json["set"] = each.set;
        return json;
    };
    return {{"output", wedged.sheet.string()}, {"wedges", list_of(wedged.takes, wedge)}};
}

Json json_of(const Worked& /*worked*/) { return Json::object(); }

Json json_of(const PuppetAgent& agent, std::span<const PeakLoad> loads) {
    Json attributes = Json::object();
    for (const Attribute& attribute : agent.attributes) attributes[attribute.name] = value_of(attribute);
    return {{"name", agent.name},
            {"bodies", agent.body_count()},
            {"attributes", attributes},
            {"parts", list_of(agent.parts, [](const PuppetAgent& part) { return part.name; })},
            {"constraints", json_of(agent.constraint_names(), loads)}};
}

Json json_of(const LayerDescription& layer) {
    const auto shape = [](const std::string& name) { return Json{{"name", name}}; };
    const auto agent = [&](const PuppetAgent& each) {
        const auto index = std::size_t(&each - layer.crowd.value().agents.data());
        return json_of(each, index < layer.loads.size() ? layer.loads[index] : std::vector<PeakLoad>{});
    };
    return {{"name", layer.info.name},
            {"kind", layer.info.kind},
            {"export", layer.info.exported},
            {"agents", layer.crowd ? layer.crowd->agents.size() : 0},
            {"quality", layer.info.quality},
            {"elements", layer.crowd ? list_of(layer.crowd->agents, agent) : list_of(layer.shapes, shape)}};
}

Json events_of(const TakeDescription& description) {
    std::vector<std::pair<const Event*, const LayerDescription*>> events;
    for (const LayerDescription& layer : description.layers) {
        for (const Event& event : layer.events) events.emplace_back(&event, &layer);
    }
    std::ranges::stable_sort(events, {}, [](const auto& entry) { return entry.first->time; });
    return list_of(events, [&](const auto& entry) {
        const auto& [event, layer] = entry;
        return Json{{"frame", shown_frame(description.take.info().rate, event->time)},
                    {"layer", layer->info.name},
                    {"element", event->element},
                    {"part", event->part},
                    {"kind", event->kind},
                    {"cause", event->cause},
                    {"position", json_of(event->position)},
                    {"strength", event->strength}};
    });
}

Json json_of(const TakeDescription& description) {
    const TakeInfo& info = description.take.info();
    return {{"take", description.take.number()},
            {"date", info.date},
            {"comment", info.comment},
            {"complete", info.complete},
            {"frames", json_of(info.frames)},
            {"fps", info.rate.fps()},
            {"samples", info.sample_offsets},
            {"camera", description.has_camera},
            {"layers", list_of(description.layers, [](const LayerDescription& layer) { return json_of(layer); })},
            {"events", events_of(description)},
            {"shot_text", info.shot_text},
            {"set", info.overrides}};
}

Json json_of(const ObjectSummary& object) {
    const auto describe = [&](const Attribute& attribute) {
        Json json{
            {"name", attribute.name}, {"scope", name_of(attribute.scope, object.kind)}, {"width", attribute.width}};
        if (!is_shape(object.kind)) json["value"] = value_of(attribute);
        return json;
    };
    return {{"path", object.path},
            {"kind", name_of(object.kind)},
            {"change", std::array{"none", "values", "topology"}.at(std::size_t(object.change))},
            {"samples", object.samples},
            {"points", object.points},
            {"faces", object.faces},
            {"triangles", object.triangles},
            {"curves", object.curves},
            {"subdivision", object.subdivision.empty() ? Json() : Json(object.subdivision)},
            {"velocities", object.has_velocities},
            {"bounds", json_of(object.bounds)},
            {"attributes", list_of(object.attributes, describe)},
            {"face_sets", object.face_sets}};
}

Json json_of(const FileDescription& description) {
    const std::vector<double>& times = description.scene.times;
    const FrameRate& rate = description.rate;
    const std::optional<FileSpace>& space = description.space;
    const std::optional<AssetTotals>& physics = description.physics;
    const Model no_rig;
    const Model& rig = description.rig ? *description.rig : no_rig;
    const auto joint = [&](const Joint& each) {
        return Json{{"name", each.name},
                    {"parent", each.parent < 0 ? Json() : Json(rig.skeleton.joints[each.parent].name)}};
    };
    const auto clip = [](const Clip& each) { return Json{{"name", each.name}, {"seconds", each.duration()}}; };
    return {
        {"time", times.empty() ? Json() : Json{times.front(), times.back()}},
        {"frames", times.empty() ? Json() : Json{shown_frame(rate, times.front()), shown_frame(rate, times.back())}},
        {"fps", rate.fps()},
        {"unit", space ? Json(space->unit) : Json()},
        {"up", space ? Json(space->up == UpAxis::z ? "z" : "y") : Json()},
        {"bounds", json_of(description.scene.bounds)},
        {"objects", list_of(description.scene.objects, [](const ObjectSummary& each) { return json_of(each); })},
        {"joints", list_of(rig.skeleton.joints, joint)},
        {"clips", list_of(rig.clips, clip)},
        {"physics",
         physics ? Json{{"bodies", physics->bodies}, {"constraints", physics->constraints}, {"mass", physics->mass}}
                 : Json()}};
}

Json json_of(const Drawn& drawn) {
    const PlayblastResult& result = drawn.result;
    return {{"output", drawn.file.string()}, {"take", or_null(drawn.take)},           {"kind", result.kind},
            {"frames", result.frames},       {"size", {result.width, result.height}}, {"camera", result.camera}};
}

std::string with_messages(Json json, const Console& console) {
    json["warnings"] = console.warnings();
    json["notes"] = console.notes();
    return json.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string json_report(const Outcome& outcome, const Console& console) {
    return with_messages(std::visit([](const auto& each) { return json_of(each); }, outcome), console);
}

std::string json_error(const std::string& message, const Console& console) {
    return with_messages({{"error", message}}, console);
}

}  // namespace welter::cli
