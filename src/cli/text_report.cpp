#include "cli/lines.h"
#include "core/text.h"

namespace welter::cli {
namespace {

constexpr std::size_t most_objects = 40;
constexpr std::size_t most_events = 20;

template <class Range>
std::string names_of(const Range& named, std::size_t most = 12) {
    std::vector<std::string> names;
    names.reserve(named.size());
    for (const auto& each : named) names.push_back(each.name);
    return listed(names, most);
}

std::string text_of(const Vec3d& v) { return fmt::format("[{:.3f}, {:.3f}, {:.3f}]", v.x, v.y, v.z); }

void add_quality(Lines& lines, const Quality& quality) {
    const auto figure = [&](const char* name) { return quality.contains(name) ? quality.at(name) : 0; };
    if (figure("solves") > 0) {
        lines.add("    {:.0f} solves of {:.1f} iterations on average, of which {:.0f} stopped short", figure("solves"),
                  figure("iterations") / figure("solves"), figure("unconverged_solves"));
    }
    if (quality.contains("particles")) {
        lines.add("    up to {:.0f} particles and {:.0f} drops of spray, in cells of {:g} m; {:.0f} steps",
                  figure("particles"), figure("drops"), figure("cell_size"), figure("steps"));
    }
    if (figure("joint_frames") == 0) return;
    const double share = 1 - figure("joint_frames_over_5mm") / figure("joint_frames");
    lines.add("    joints: {:.2f}% within 5 mm, the worst {:.1f} mm open", std::floor(share * 1e4) / 100,
              figure("worst_joint_gap") * 1000);
}

void add(Lines& lines, const Help& help) { lines.text = help.text; }
void add(Lines& lines, const Schema& schema) { lines.text = schema.text; }
void add(Lines& lines, const Version& /*version*/) { lines.add("welter {}", WELTER_VERSION); }

void add(Lines& lines, const Example& example) {
    lines.add("wrote in {}: {}", example.folder.string(), listed(example.files, example.files.size()));
}

void add(Lines& lines, const Written& written) {
    lines.add("wrote {}: {}{}", written.file.string(), counted(written.objects, "object"),
              written.take ? fmt::format(" of take {}", *written.take) : "");
}

void add(Lines& lines, const Ran& ran) {
    const bool is_dry = ran.result.take == 0;
    if (is_dry) {
        lines.add("{} is in order", ran.shot.string());
    } else {
        lines.add("recorded take {} of {}", ran.result.take, ran.shot.string());
    }
    for (const LayerResult& layer : ran.result.layers) {
        std::vector<std::string> facts{fmt::format("frames {} to {}", layer.frames.first, layer.frames.last)};
        if (layer.agents > 0) {
            facts.push_back(counted(layer.agents, "agent"));
            facts.push_back(counted(layer.bodies, "body", "bodies"));
            if (!is_dry) facts.push_back(counted(layer.triggers, "trigger"));
            if (!is_dry && layer.breaks > 0) facts.push_back(counted(layer.breaks, "break"));
        }
        if (layer.elements > 0) facts.push_back(counted(layer.elements, "element"));
        if (layer.tetrahedra > 0) facts.push_back(counted(layer.tetrahedra, "tetrahedron", "tetrahedra"));
        if (layer.suckers > 0) facts.push_back(counted(layer.suckers, "sucker"));
        if (layer.pieces > 0) facts.push_back(counted(layer.cracks, "crack") + ", " + counted(layer.pieces, "piece"));
        if (!is_dry) facts.push_back(duration_text(layer.seconds));
        if (layer.reuse.is_total) facts.push_back(total_reuse_text(layer.reuse, is_dry));
        lines.add("  {} ({}): {}", layer.name, layer.kind, fmt::join(facts, ", "));
        add_reuse(lines, layer, is_dry);
        add_quality(lines, layer.quality);
    }
    if (ran.exported) add(lines, *ran.exported);
}

void add(Lines& lines, const Wedged& wedged) {
    for (const auto& [set, result] : wedged.takes) {
        add(lines, Ran{wedged.shot, result});
        lines.add("  with {}", fmt::join(set, ", "));
    }
    lines.add("wrote {}: a row for each take", wedged.sheet.string());
}

void add(Lines& /*lines*/, const Worked& /*worked*/) {}

void add_events(Lines& lines, const std::vector<Event>& events, const FrameRate& rate) {
    if (events.empty()) return;
    std::map<std::string, std::size_t> counts;
    for (const Event& event : events) ++counts[event.kind + " by " + event.cause];
    std::vector<std::string> kinds;
    kinds.reserve(counts.size());
    for (const auto& [kind, count] : counts) kinds.push_back(fmt::format("{}: {}", kind, count));
    lines.add("    {} from frame {:.2f} to {:.2f} ({})", counted(events.size(), "event"),
              rate.frame_of(events.front().time), rate.frame_of(events.back().time), fmt::join(kinds, ", "));
    // What broke is what one looks for, and impacts would crowd out all else.
    std::vector<Event> shown = events;
    std::ranges::stable_sort(
        shown, {}, [](const Event& event) { return event.kind == "impact" ? 2 : int(event.kind == "trigger"); });
    shown.resize(std::min(shown.size(), most_events));
    std::ranges::stable_sort(shown, {}, &Event::time);
    for (const Event& event : shown) {
        lines.add(
            "      {:.2f}  {}: {} by {} at {}{}", rate.frame_of(event.time),
            event.element + (event.part.empty() ? "" : "/" + event.part), event.kind, event.cause,
            text_of(event.position),
            event.strength != 0 ? fmt::format(", strength {:.{}f}", event.strength, event.strength < 100 ? 2 : 0) : "");
    }
    lines.add_rest("      ", events.size(), most_events);
}

void add(Lines& lines, const TakeDescription& description) {
    const TakeInfo& info = description.take.info();
    lines.add("{}: recorded {}{}", description.take.place().text(), info.date,
              info.complete ? "" : "; incomplete, as its run stopped early");
    if (!info.comment.empty()) lines.add("  comment: {}", info.comment);
    for (const std::string& text : info.overrides) lines.add("  set: {}", text);
    lines.add("  frames {} to {} at {:g} fps{}{}", info.frames.first, info.frames.last, info.rate.fps(),
              info.sample_offsets == std::vector{0.0} ? "" : fmt::format(", sampled at {}", info.sample_offsets),
              description.has_camera ? ", with a camera" : "");
    for (const LayerDescription& layer : description.layers) {
        lines.add("  {} ({}{}): {}", layer.info.name, layer.info.kind, layer.info.exported ? "" : ", not exported",
                  counted(layer.info.element_count, layer.crowd ? "agent" : "shape"));
        if (layer.info.element_count > 0) {
            lines.add("    {}", layer.crowd ? names_of(layer.crowd->agents, 6) : listed(layer.shapes, 6));
        }
        add_quality(lines, layer.info.quality);
        add_events(lines, layer.events, info.rate);
        LoadTable loads;
        for (std::size_t i = 0; layer.crowd && i < layer.loads.size(); ++i)
            loads.take(layer.crowd->agents[i].constraint_names(), layer.loads[i], layer.crowd->agents[i].name);
        loads.add_to(lines, "    ");
    }
}

std::string change_of(const ObjectSummary& object) {
    if (object.change == Change::none) return "still";
    const char* verb = object.kind == ObjectKind::transform ? "moves"
                       : object.kind == ObjectKind::camera  ? "changes"
                       : object.change == Change::values    ? "deforms"
                                                            : "changes topology";
    return fmt::format("{} over {}", verb, counted(object.samples, "sample"));
}

void add_object(Lines& lines, const ObjectSummary& object) {
    std::vector<std::string> facts{name_of(object.kind), change_of(object)};
    if (object.points > 0) facts.push_back(counted(object.points, "point"));
    if (object.faces > 0) facts.push_back(counted(object.faces, "face"));
    if (object.curves > 0) facts.push_back(counted(object.curves, "curve"));
    if (!object.subdivision.empty()) facts.push_back(object.subdivision + " subdivision");
    if (object.has_velocities) facts.emplace_back("velocities");
    lines.add("  {}: {}", object.path, fmt::join(facts, ", "));
    std::vector<std::string> attributes;
    attributes.reserve(object.attributes.size());
    for (const Attribute& each : object.attributes)
        attributes.push_back(each.name + " (" + name_of(each.scope, object.kind) + ")");
    if (!attributes.empty()) lines.add("      attributes: {}", listed(attributes));
    if (!object.face_sets.empty()) lines.add("      face sets: {}", listed(object.face_sets));
}

void add_objects(Lines& lines, const std::vector<ObjectSummary>& objects) {
    // Where not all fit, plain transforms give way: their names show in the paths of what they hold.
    std::size_t shown = 0;
    for (const ObjectSummary& object : objects) {
        const bool is_plain = object.kind == ObjectKind::transform && object.attributes.empty();
        if (shown == most_objects || (is_plain && objects.size() > most_objects)) continue;
        add_object(lines, object);
        ++shown;
    }
    lines.add_rest("  ", objects.size(), shown);
}

void add(Lines& lines, const FileDescription& description) {
    const SceneSummary& scene = description.scene;
    lines.add("{}: {}, {}, {} ({})", description.file.string(), counted(scene.objects.size(), "object"),
              counted(scene.points, "point"), counted(scene.faces, "face"), counted(scene.triangles, "triangle"));
    if (!scene.times.empty()) {
        const FrameRate& rate = description.rate;
        lines.add("time: {:g} to {:g} s in {}, which is frames {} to {} at {:g} fps", scene.times.front(),
                  scene.times.back(), counted(scene.times.size(), "sample"), shown_frame(rate, scene.times.front()),
                  shown_frame(rate, scene.times.back()), rate.fps());
    }
    if (const std::optional<FileSpace>& space = description.space) {
        lines.add("read with a unit of {:g} m and {} up", space->unit, space->up == UpAxis::z ? "Z" : "Y");
    }
    if (!scene.bounds.empty()) {
        lines.add("bounds{}: {} to {} m", scene.times.empty() ? "" : " at the start", text_of(scene.bounds.low),
                  text_of(scene.bounds.high));
    }
    if (const std::optional<Model>& rig = description.rig) {
        lines.add("{}: {}", counted(rig->skeleton.joints.size(), "joint"), names_of(rig->skeleton.joints, 100));
        if (!rig->clips.empty()) lines.add("{}:", counted(rig->clips.size(), "clip"));
        for (const Clip& clip : rig->clips) lines.add("  {}: {:.2f} s", clip.name, clip.duration());
    }
    if (const std::optional<AssetTotals>& physics = description.physics) {
        lines.add("as an asset: {}, {}, {:.4g} kg", counted(physics->bodies, "body", "bodies"),
                  counted(physics->constraints, "constraint"), physics->mass);
    }
    if (!scene.objects.empty()) lines.add("objects:");
    add_objects(lines, scene.objects);
}

void add(Lines& lines, const Drawn& drawn) {
    const PlayblastResult& result = drawn.result;
    lines.add("wrote {}: a {} of {}, {}x{}, camera {}", drawn.file.string(), result.kind,
              counted(result.frames.size(), "frame"), result.width, result.height, result.camera);
    if (drawn.compared_take)
        lines.add("since take {}: orange was edited, red was reached, blue is held by a lock, grey is the same",
                  *drawn.compared_take);
}

}  // namespace

std::string text_report(const Outcome& outcome) {
    Lines lines;
    std::visit([&](const auto& each) { add(lines, each); }, outcome);
    return lines.text;
}

}  // namespace welter::cli
