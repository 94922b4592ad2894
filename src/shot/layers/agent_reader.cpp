#include "shot/layers/agent_reader.h"

#include <fmt/format.h>

#include <utility>

#include "core/text.h"
#include "shot/layers/kicks.h"
#include "shot/layers/sequences.h"
#include "shot/values/quantities.h"
#include "shot/values/variety.h"
#include "solvers/crowd/motion/figure.h"

namespace welter {
namespace {

constexpr Limits any_speed{-1e4, 1e4};

template <class T>
Array<T> numbers_of(std::span<const Value> items) {
    std::vector<T> numbers;
    for (const Value& item : items) numbers.push_back(T(item.is_number() ? item.number() : item.flag()));
    return numbers;
}

Attribute read_attribute(const Value& value) {
    const std::span<const Value> items = value.items();
    const auto all = [&](auto test) { return !items.empty() && std::ranges::all_of(items, test); };
    const auto whole_below = [](double limit) {
        return [limit](const Value& item) {
            return item.kind() == Value::Kind::flag ||
                   (item.kind() == Value::Kind::integer && std::abs(item.number()) < limit);
        };
    };
    Attribute attribute{.name = value.key(), .width = int(items.size())};
    if (value.key() == "Cd" && items.size() == 3) {
        attribute.meaning = Meaning::color;
        attribute.values = numbers_of<float>(items);
    } else if (all(whole_below(0x1p31))) {
        attribute.values = numbers_of<std::int32_t>(items);
    } else if (all(whole_below(0x1p63))) {
        attribute.values = numbers_of<std::int64_t>(items);
    } else if (all(&Value::is_number)) {
        attribute.values = numbers_of<double>(items);
    } else if (all(&Value::is_text)) {
        std::vector<std::string> words;
        for (const Value& item : items) words.push_back(item.text());
        attribute.values = Array<std::string>(std::move(words));
    } else {
        value.reject("give an attribute a number, text, or a list of either");
    }
    return attribute;
}

void keep_least(std::optional<double>& least, double number) { least = std::min(least.value_or(number), number); }

/// A part's table, with what it does not say itself of how the one that it is in is directed.
Value directed(Value table, const Value& outer) {
    for (const char* key : {"simulate", "muscle", "snap", "travel", "velocity"}) {
        if (table.find(key) == nullptr && outer.find(key) != nullptr) table = table.with(*outer.find(key));
    }
    return table;
}

/// Among parts on clips, `muscle` is meant for those. It would lock the wheels of what they tow.
void slacken_towed(AgentSettings& agent, const LoadedAsset& loaded) {
    const auto is_towed = [](const AgentSettings& part) { return !part.motion && part.mount.leader < 0; };
    if (is_towed(agent) && std::ranges::all_of(agent.parts, is_towed)) return;
    for (std::size_t i = 0; i <= agent.parts.size(); ++i) {
        if (is_towed(agent.part(i)) && (i == 0 || loaded.parts[i - 1].table.find("muscle") == nullptr))
            agent.part(i).muscle.reset();
    }
}

/// Which way an animated agent faces where it is placed: the mean turn of its bodies from rest, by mass.
double first_heading(const AgentSettings& animated) {
    const Skeleton& skeleton = animated.asset->model->skeleton;
    const Clip& clip = animated.motion->on_the_spot();
    const auto first =
        clip.frame(std::size_t(std::lround(animated.motion->clip_time(animated.clip_offset) * clip.rate)));
    std::vector<Rigidf> pose(first.begin(), first.end()), rest;
    rest.reserve(pose.size());
    for (const Joint& joint : skeleton.joints) rest.push_back(joint.rest);
    skeleton.to_model_space(pose);
    skeleton.to_model_space(rest);
    Vec3d ahead;
    for (const AssetBody& body : animated.asset->bodies) {
        if (body.joint < 0) continue;
        const Quatf turn = pose[body.joint].rotation * inverse(rest[body.joint].rotation);
        // Its left tells as well as its front, and still does when it bends over.
        ahead += Vec3d(turn * Vec3f{0, 0, 1} + cross(turn * Vec3f{1, 0, 0}, Vec3f{0, 1, 0})) * body.mass;
    }
    return motion::heading_of(ahead);
}

/// What the agent's own tables say of its place and size then moves and scales its animation, and a clip replaces it.
void take_animation(const AnimatedCrowd& animation, const Value& table, const LoadedAsset& loaded,
                    AgentSettings& settings) {
    AgentSettings animated{.name = settings.name, .asset = loaded.asset};
    animation.animate(animated);
    settings.position = read_vector(table, "position", animated.position);
    settings.scale *= animated.scale;
    if (table.find("clip") != nullptr) {
        settings.heading += first_heading(animated);
        return;
    }
    if (const Value* key = table.find("path") != nullptr ? table.find("path") : table.find("travel"))
        key->fail(fmt::format("{} goes where its animation takes it; remove {}, or give it a clip", settings.name,
                              key->key()));
    settings.motion = animated.motion;
    settings.clip_offset = animated.clip_offset;
    settings.snap = animated.snap;
}

}  // namespace

std::optional<PlannedAgent> AgentReader::read(const Value& own, std::span<const Value> written,
                                              const AnimatedCrowd* animation) {
    const Variety variety(own.key(), seed_);
    std::vector<Value> levels;
    for (const Value& level : written) levels.push_back(variety.drawn(level, agent_keys()));
    Value table = Value::of_table(own.label());
    for (const Value& level : levels) table = table.merged(level);
    if (read_flag(table, "remove", false)) return std::nullopt;
    if (own.key().empty() || own.key().find('/') != std::string::npos) {
        own.fail(fmt::format("an agent cannot be called '{}'; give it a name without /", own.key()));
    }
    PlannedAgent agent;
    AgentSettings& settings = agent.settings = {.name = table.key(),
                                                .position = read_vector(table, "position", {}),
                                                .heading = to_radians(read_number(table, "heading", any_number, 0)),
                                                .scale = read_number(table, "scale", {1e-3, 1e3}, 1)};
    const LoadedAsset& loaded = graph_.assets().asset(required(table, "asset", "\"soldier.toml\""), levels);
    if (known_assets_.insert(&loaded).second) assets_.push_back(&loaded);
    if (animation != nullptr) take_animation(*animation, table, loaded, settings);
    std::vector<Member> members{{&loaded, table}};
    read_direction(members[0], settings, agent);
    for (const LoadedPart& part : loaded.parts) {
        const Value drawn = variety.drawn(part.table, agent_keys(), ".parts." + lower_case(part.path));
        members.push_back({part.loaded, directed(drawn, members[part.mount.parent].table)});
        settings.parts.push_back({.name = part.path,
                                  .clip_offset = settings.part(part.mount.parent).clip_offset,
                                  .position = part.position,
                                  .scale = part.scale,
                                  .mount = part.mount});
        read_direction(members.back(), settings.parts.back(), agent.parts.emplace_back());
    }
    slacken_towed(settings, loaded);
    read_paths(members, settings);
    read_detachments(members, settings);
    for (std::size_t i = 0; i < members.size(); ++i) {
        if (const Value* kicks = members[i].table.find("kicks")) read_kicks(*kicks, *members[i].loaded, i, settings);
    }
    return agent;
}

void AgentReader::read_direction(const Member& member, AgentSettings& settings, PlannedPart& planned) {
    const Value& table = member.table;
    settings.asset = member.loaded->asset;
    settings.cues = member.loaded->cues;
    settings.clip_offset += read_number(table, "clip_offset", {-1e6, 1e6}, 0);
    settings.snap = read_flag(table, "snap", settings.snap);
    const Value* velocity = table.find("velocity");
    if (velocity != nullptr) settings.velocity = read_vector(*velocity, any_speed);
    if (const Value* travel = table.find("travel")) settings.travel = read_keyed(*travel, any_speed);
    if (const Value* muscle = table.find("muscle")) settings.muscle = read_keyed(*muscle, fraction);
    if (const Value* clip = table.find("clip")) read_clips(*clip, *member.loaded, frames_.first, graph_, settings);
    if (settings.motion && settings.mount.leader < 0 && settings.velocity != Vec3d{} &&
        !std::exchange(warned_of_velocity_, true)) {
        graph_.reporter().warn(fmt::format("{}: velocity has no effect on {} or any agent with a clip; use travel",
                                           velocity->place().text(), settings.name));
    }
    if (const Value* simulate = table.find("simulate")) {
        settings.triggers = {};
        for (const Value& trigger : simulate->items()) add_trigger(trigger, settings.triggers, planned);
    }
    if (const Value* recover = table.find("recover"))
        read_recoveries(*recover, table.find("simulate"), *member.loaded, graph_, settings);
    if (const Value* attributes = table.find("attributes")) {
        for (const Value& attribute : attributes->entries()) planned.attributes.push_back(read_attribute(attribute));
        std::ranges::sort(planned.attributes, {}, &Attribute::name);
    }
}

/// A part that walks has the path of the one that it is in, unless it names its own.
void AgentReader::read_paths(std::span<const Member> members, AgentSettings& agent) {
    for (std::size_t i = 0; i < members.size(); ++i) {
        AgentSettings& part = agent.part(i);
        const Value* path = members[i].table.find("path");
        if (path != nullptr && part.mount.leader >= 0)
            path->fail("a part that is attached goes with its joint; remove its path");
        if (path != nullptr) part.path = paths_.nearest(*path, agent.position);
        if (path == nullptr && i > 0 && part.mount.leader < 0) part.path = agent.part(part.mount.parent).path;
    }
    if (!agent.path) return;
    agent.heading = agent.path->heading(agent.path->spot_of(agent.position).along);
    paths_.check(*members[0].table.find("path"), agent);
}

void AgentReader::add_trigger(const Value& value, Triggers& triggers, PlannedPart& planned) {
    if (!value.is_table()) {
        const std::optional<bool> automatic =
            value.is_text() && same_word(value.text(), "auto") ? true : value.as_flag();
        if (!automatic) value.reject("use \"auto\", false, or a table such as { frame = 1010 }");
        if (*automatic) keep_least(triggers.impact, Triggers::default_impact);
        triggers.unsupported = triggers.unsupported || *automatic;
        return;
    }
    static const Keys own{"a trigger", {"frame", "impact", "unsupported", "region"}};
    static const Keys all = own + region_keys();
    // Paint is left for the region to refuse.
    all.check(value.find("attribute") != nullptr ? value.without(std::array<std::string, 1>{"attribute"}) : value);
    if (const Value* frame = value.find("frame")) keep_least(triggers.frame, read_number(*frame, any_frame));
    if (const Value* impact = value.find("impact")) keep_least(triggers.impact, read_number(*impact, positive));
    triggers.unsupported = read_flag(value, "unsupported", false) || triggers.unsupported;
    if (const Value* regions = value.find("region")) {
        for (const Value& region : regions->items()) planned.regions.push_back(regions_.add(region, graph_, frames_));
    }
    if (const Value region = value.without(own.known); !region.entries().empty()) {
        planned.regions.push_back(regions_.add(region, graph_, frames_));
    }
}

void AgentReader::read_detachments(std::span<const Member> members, AgentSettings& agent) {
    static const Keys keys{"a detachment", {"joint", "frame"}};
    std::map<std::size_t, std::vector<Detachment>> wanted;
    for (std::size_t index = 0; index < members.size(); ++index) {
        const auto& [loaded, table] = members[index];
        const Value* list = table.find("detach");
        if (list == nullptr || list->as_flag() == false) continue;
        for (const Value& item : list->items()) {
            if (!item.is_table()) item.reject("use a table such as { joint = \"LeftForeArm\", frame = 1040 }");
            keys.check(item);
            const double frame = read_number(required(item, "frame", "1040"), any_frame);
            const auto found = PartFinder(*loaded->asset, *loaded).joint(required(item, "joint", "\"LeftForeArm\""));
            if (found) wanted[index + found->part].push_back({frame, found->joint});
        }
    }
    for (auto& [index, list] : wanted) {
        std::ranges::stable_sort(list, {}, &Detachment::frame);
        std::vector<int> joints;
        std::vector<double> frames;
        for (const Detachment& detachment : list) {
            if (std::ranges::count(joints, detachment.joint) > 0) continue;
            joints.push_back(detachment.joint);
            frames.push_back(detachment.frame);
        }
        AgentSettings& part = agent.part(index);
        std::vector<Detachment>& planned = detachments_[{part.asset.get(), joints}];
        for (std::size_t i = planned.size(); i < joints.size(); ++i)
            planned.push_back(plan_detachment(*part.asset, planned, joints[i], 0));
        part.detachments = planned;
        for (std::size_t i = 0; i < frames.size(); ++i) part.detachments[i].frame = frames[i];
    }
    const auto is_held = [](const AssetConstraint& constraint) {
        return std::ranges::min(constraint.bodies) == world_body;
    };
    if (agent.parts.empty() && std::ranges::count(agent.detachments, Detachment::whole, &Detachment::joint) > 0 &&
        std::ranges::none_of(agent.asset->constraints, is_held)) {
        members[0].table.find("detach")->reject(fmt::format(
            "that takes all of {}, and leaves nothing to come off from, so name a lower joint or use simulate",
            agent.name));
    }
}

void AgentReader::check_groups() const {
    std::set<std::string> groups;
    for (const LoadedAsset* loaded : assets_) {
        for (std::size_t i = 0; i <= loaded->parts.size(); ++i) {
            for (const AssetBody& body : (i == 0 ? loaded : loaded->parts[i - 1].loaded)->asset->bodies)
                groups.insert(body.groups.begin(), body.groups.end());
        }
    }
    for (const LoadedAsset* loaded : assets_) {
        for (const Value& name : loaded->foreign_groups) {
            if (groups.contains(lower_case(name.text()))) continue;
            std::set<std::string> names = groups;
            for (const AssetBody& body : loaded->asset->bodies) names.insert(body.name);
            for (const LoadedPart& part : loaded->parts) names.insert(part.path);
            fail_unknown_name(name.text(), std::vector(names.begin(), names.end()), "body or group", name);
        }
    }
}

}  // namespace welter
