#include <fmt/format.h>

#include <utility>

#include "core/text.h"
#include "scene/memory_scene.h"
#include "shot/check/constraint_checks.h"
#include "shot/check/crowd_checks.h"
#include "shot/inputs/key.h"
#include "shot/layers/agents.h"
#include "shot/layers/colliders.h"
#include "shot/layers/crowd_joints.h"
#include "shot/layers/locks.h"
#include "shot/layers/surroundings.h"
#include "shot/reuse/staging.h"
#include "shot/share/workshop.h"
#include "shot/values/quantities.h"
#include "solvers/crowd/puppet_maker.h"
#include "solvers/crowd/treads.h"

namespace welter {
namespace {

class CrowdLayer : public Layer {
public:
    CrowdLayer(const Value& table, LayerGraph& graph) : offsets_(graph.settings().samples) {
        const ShotSettings& shot = graph.settings();
        const Value* own_frames = table.find("frames");
        const FrameRange frames = own_frames != nullptr ? read_frame_range(*own_frames) : graph.frames();
        recorded_ = {std::clamp(shot.frames.first, frames.first, frames.last),
                     std::clamp(shot.frames.last, frames.first, frames.last)};
        const FrameRange simulated{frames.first, recorded_.last};
        settings_ = {.rate = shot.rate,
                     .first_frame = frames.first - shot.preroll,
                     .placed_frame = frames.first,
                     .gravity = read_vector(table, "gravity", shot.gravity),
                     .surroundings = {.time_scale = read_time_scale(table)}};
        if (const Value* steps = table.find("steps")) settings_.steps = read_integer(*steps, {1, 1000});
        if (const Value* substeps = table.find("substeps")) settings_.substeps = read_integer(*substeps, {1, 1000});
        if (const Value* speed = table.find("hard_impact"))
            settings_.hard_impact =
                !speed->is_number() && speed->as_flag() == false ? infinity : read_number(*speed, {0.1, 1e4});
        if (const Value* list = table.find("colliders")) colliders_ = ColliderSet(*list, simulated, graph);
        surroundings_ = SurroundingSet(table, simulated, settings_.steps_in_frame(), graph);
        surface = read_surface(table, {});
        if (const Value* list = table.find("lock"))
            locks_ = read_locks(*list, table.key(), shot.rate, graph.past(), graph.reporter());
        const bool locks_any = std::ranges::any_of(locks_, [](const Lock& lock) { return !lock.agents.empty(); });
        agents_ = read_agents(table, simulated, regions_, graph, locks_any);
        time_kicks(table, graph.reporter());
        warn_of_early_recovery(table, graph.reporter());
        warn_of_one_spot(table, graph.reporter());

        Boundsd bounds;
        for (const PlannedAgent& agent : agents_) bounds.add(agent.settings.position);
        if (!bounds.empty()) colliders_.mark_touched(bounds);
    }

    [[nodiscard]] ScenePtr outline() const override {
        PuppetCache puppets;
        PuppetCrowd crowd{.times = {0.0}};
        for (const PlannedAgent& agent : agents_) crowd.agents.push_back(puppets.look_of(agent.settings));
        const ScenePtr whole = puppet_scene(std::move(crowd));
        auto scene = std::make_shared<MemoryScene>();
        for (const Object& object : whole->objects()) {
            std::ignore = object.kind == ObjectKind::mesh ? scene->add_mesh(object.parent, object.name, {Mesh{}})
                                                          : scene->add_transform(object.parent, object.name);
        }
        return scene;
    }

    /// Later layers read this one from the take, so it is recorded from its start even if the take begins later.
    void mark_needed() override {
        is_needed_ = true;
        recorded_.first = settings_.placed_frame;
    }

    void follow(const std::string& part, const Value& where) override {
        mark_needed();
        const auto [agent, joint] = split_layer_path(part);
        std::vector<std::string> names;
        names.reserve(agents_.size());
        for (const PlannedAgent& other : agents_) names.push_back(other.settings.name);
        const AgentSettings& leader = agents_[index_of_name(agent, names, "agent", where)].settings;
        followed_[part] = find_followed_joint(leader, joint, where);
    }

    [[nodiscard]] LayerResult plan() const override { return {.agents = agents_.size(), .frames = recorded_}; }

    [[nodiscard]] LayerOutput run(LayerRun& run, LayerResult& result) const override {
        const Around ground = resolve(run);
        const Production production = produce(ground, run);
        result.agents = production.cast.size();
        for (const Performer& agent : production.cast) result.bodies += agent.look.body_count();
        if (run.take != nullptr) {
            for (const Lock& lock : locks_) run.take->add_locked_take(lock.layer->take.number());
            return output_of(run.take->sink().chunks(), stage_production(production, info, run, result));
        }
        const std::optional<Hash> root = forecast_production(production, info, run, result);
        if (root && ground.key) return output_of(run.past.chunks(), *root);
        if (!ground.key && !result.reuse.takes.empty()) {
            result.reuse.is_total = false;
            result.reuse.reasons.push_back(
                fmt::format("agents near what changes in {} run too", listed(ground.unknown, 5)));
        }
        return unknown_output();
    }

    [[nodiscard]] Workshop workshop(LayerRun& run) const override {
        return open_workshop(produce(resolve(run), run), run.take->sink(), run.reporter);
    }

    void inspect(LayerRun& run, Findings& findings) const override {
        const Around ground = resolve(run);
        const Production production = produce(ground, run);
        CrowdSettings crowd = production.rules;
        const std::size_t collider_count = crowd.colliders.size();
        // What has yet to be simulated cannot be looked into, but a solid begins as it was modelled.
        if (!ground.has_colliders) crowd.colliders = colliders_.unsimulated();
        for (const Performer& agent : production.cast) {
            if (!agent.is_locked()) crowd.agents.push_back(agent.orders[0].settings);
        }
        check_crowd(info.name, crowd, crowd.colliders.size() == collider_count, findings);
        check_keys(info.name, crowd.agents, recorded_.last, findings);
    }

    [[nodiscard]] std::function<std::vector<Tread>(int)> treads() const override {
        CrowdSettings crowd = settings_;
        crowd.colliders = colliders_.unsimulated();
        for (const PlannedAgent& agent : agents_) crowd.agents.push_back(agent.settings);
        return [all = std::make_shared<Treads>(std::move(crowd))](int frame) { return all->at(frame); };
    }

private:
    /// Its colliders and surroundings. `key` and `unknown` are of both.
    struct Around : ColliderSet::Resolved {
        SurroundingSettings surroundings;
        bool has_colliders = false;
    };

    [[nodiscard]] Around resolve(LayerRun& run) const {
        auto [settings, key, unknown] = surroundings_.resolve(run);
        Around around{colliders_.resolve(run), std::move(settings)};
        around.has_colliders = around.key.has_value();
        if (key != Hash{}) around.key = key && around.key ? std::optional(key_of(*around.key, *key)) : std::nullopt;
        around.unknown.insert(around.unknown.end(), unknown.begin(), unknown.end());
        return around;
    }

    /// A kick while time stands still waits for it to run.
    void time_kicks(const Value& table, Reporter& reporter) {
        bool has_warned = false;
        for (PlannedAgent& agent : agents_) {
            for (std::size_t i = 0; i <= agent.parts.size(); ++i) {
                for (Kick& kick : agent.settings.part(i).kicks) {
                    if (kick.frame < settings_.first_frame && !std::exchange(has_warned, true))
                        reporter.warn(
                            fmt::format("{}: {}'s kick at frame {:g} has no effect on a layer that starts at {}",
                                        table.place().text(), agent.settings.name, kick.frame, settings_.first_frame));
                    kick.frame = settings_.surroundings.time_scale.thawed(kick.frame, settings_.steps_in_frame());
                }
            }
        }
    }

    /// One that has no clip does recover, as soon as it can.
    void warn_of_early_recovery(const Value& table, Reporter& reporter) const {
        for (const PlannedAgent& agent : agents_) {
            for (std::size_t i = 0; i <= agent.parts.size(); ++i) {
                const AgentSettings& part = agent.settings.part(i);
                const auto first = std::ranges::find(part.changes, ClipCue::Kind::recovery, &ClipChange::kind);
                if (!part.motion || first == part.changes.end() || first->frame >= settings_.first_frame) continue;
                reporter.warn(fmt::format("{}: {}'s recovery at frame {:g} has no effect on a layer that starts at {}",
                                          table.place().text(), agent.settings.name, first->frame,
                                          settings_.first_frame));
                return;
            }
        }
    }

    /// Each would meet all the others, at a cost that grows as the square of their number.
    void warn_of_one_spot(const Value& table, Reporter& reporter) const {
        constexpr int most_in_one_spot = 50;
        std::map<std::array<double, 3>, int> counts;
        for (const PlannedAgent& agent : agents_) {
            const AgentSettings& own = agent.settings;
            if (own.path || (own.motion && own.motion->is_in_world())) continue;
            const auto [x, y, z] = own.position;
            if (++counts[{x, y, z}] <= most_in_one_spot) continue;
            reporter.warn(
                fmt::format("{}: over {} agents start at [{:g}, {:g}, {:g}], such as {}, which takes much time and "
                            "memory; give each a position of its own",
                            table.place().text(), most_in_one_spot, x, y, z, own.name));
            return;
        }
    }

    [[nodiscard]] Production produce(const Around& ground, LayerRun& run) const {
        Production production{.rules = settings_, .ground = ground.key, .samples = sample_frames(recorded_, offsets_)};
        production.rules.colliders = ground.sources;
        production.rules.surroundings = ground.surroundings;
        const std::vector<KeyedRegion> regions = regions_.resolve(run);
        production.cast.reserve(agents_.size());
        for (const PlannedAgent& agent : agents_) {
            AgentSettings settings = agent.settings;
            PuppetAgent look = production.puppets.look_of(settings);
            std::vector<Hash> keys;
            std::vector<std::size_t> used;
            for (std::size_t i = 0; i <= agent.parts.size(); ++i) {
                ByteWriter own;
                for (const std::size_t region : agent.part(i).regions) {
                    settings.part(i).triggers.regions.push_back(regions[region].region);
                    own.put(regions[region].key);
                    used.push_back(region);
                }
                keys.push_back(own.bytes().empty() ? Hash{} : hash_of(own.bytes()));
                (i == 0 ? look : look.parts[i - 1]).attributes = agent.part(i).attributes;
            }
            Performer& performer =
                production.cast.emplace_back(make_performer(std::move(settings), keys, production.parts));
            performer.look = std::move(look);
            performer.regions = std::move(used);
        }
        for (const KeyedRegion& region : regions) production.region_prints.push_back(region.print);
        apply_locks(locks_, production, run.reporter);
        return production;
    }

    [[nodiscard]] LayerOutput output_of(const ChunksPtr& chunks, const Hash& root) const {
        if (!is_needed_) return {};
        const PuppetCrowd crowd = read_puppet_layer(chunks, root);
        LayerOutput output{.scene = puppet_scene(crowd), .key = root};
        for (const auto& [part, joint] : followed_) output.followed[part] = follow_joint(crowd, joint);
        return output;
    }

    /// For a dry run, which cannot know how the agents will move.
    [[nodiscard]] LayerOutput unknown_output() const {
        return {.scene = is_needed_ ? outline() : nullptr, .is_known = false};
    }

    /// Without agents, colliders, liquids and forces.
    CrowdSettings settings_;
    std::vector<PlannedAgent> agents_;
    ColliderSet colliders_;
    SurroundingSet surroundings_;
    std::vector<Lock> locks_;
    RegionSet regions_;
    FrameRange recorded_;
    std::vector<double> offsets_;
    std::map<std::string, FollowedJoint> followed_;
    bool is_needed_ = false;
};

}  // namespace

std::shared_ptr<Layer> read_crowd_layer(const Value& table, LayerGraph& graph) {
    static const Keys keys = Keys{"a crowd layer",
                                  {"colliders", "placements", "animation", "assets", "agents", "lock", "frames",
                                   "steps", "substeps", "gravity", "seed", "hard_impact"}} +
                             common_layer_keys() + surrounding_keys() + agent_keys();
    keys.check(table);
    return std::make_shared<CrowdLayer>(table, graph);
}

}  // namespace welter
