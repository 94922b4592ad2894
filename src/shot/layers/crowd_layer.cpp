#include <fmt/format.h>

#include "scene/memory_scene.h"
#include "shot/assets/bodies.h"
#include "shot/layers/agents.h"
#include "shot/layers/crowd_recording.h"
#include "shot/values/quantities.h"
#include "solvers/crowd/puppet_maker.h"

namespace welter {
namespace {

struct PlannedCollider {
    std::string name;
    Input input;
    Surface surface;
};

std::vector<PlannedCollider> read_colliders(const Value& list, const FrameRange& frames, LayerGraph& graph) {
    static const Keys keys = Keys{{"a collider"}, {"friction", "restitution"}} + source_keys();
    std::vector<PlannedCollider> colliders;
    for (const Value& value : list.items()) {
        if (value.is_table()) keys.check(value);
        Input input = graph.input(value, frames);
        if (objects_of_kind(*input.outline, ObjectKind::mesh).empty()) value.reject("name something that has a mesh");
        std::string name = input.source.name().text() + (value.is_table() ? " " + value.shown() : "");
        if (std::ranges::count(colliders, name, &PlannedCollider::name) > 0) value.reject("list each collider once");
        const Surface surface = read_surface(value, input.surface());
        colliders.push_back({std::move(name), std::move(input), surface});
    }
    return colliders;
}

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
                     .gravity = read_vector(table, "gravity", shot.gravity)};
        if (const Value* steps = table.find("steps")) settings_.steps = read_integer(*steps, {1, 1000});
        if (const Value* substeps = table.find("substeps")) settings_.substeps = read_integer(*substeps, {1, 1000});
        // Nothing is drawn at random, so every seed gives the same take.
        if (const Value* seed = table.find("seed")) std::ignore = seed->number();
        if (const Value* list = table.find("colliders")) colliders_ = read_colliders(*list, simulated, graph);
        surface = read_surface(table, {});
        agents_ = read_agents(table, simulated, regions_, graph);

        Boundsd bounds;
        for (const PlannedAgent& agent : agents_) bounds.add(agent.settings.position);
        for (const PlannedCollider& collider : colliders_) {
            if (!collider.input.layer) continue;
            collider.input.layer->mark_touched(transformed(inverse(collider.input.source.placement()), bounds));
        }
    }

    [[nodiscard]] ScenePtr outline() const override {
        auto scene = std::make_shared<MemoryScene>();
        std::map<const Asset*, std::shared_ptr<const Model>> models;
        for (const PlannedAgent& agent : agents_) {
            const ObjectId top = scene->add_transform(no_object, agent.settings.name);
            std::shared_ptr<const Model>& model = models[agent.settings.asset.get()];
            if (!model) model = make_puppet(*agent.settings.asset).model;
            for (const SkinnedMesh& mesh : model->meshes) scene->add_mesh(top, mesh.name, {Mesh{}});
        }
        return scene;
    }

    /// Later layers read this one from the take, so it is recorded from its start even if the take begins later.
    void mark_needed() override { recorded_.first = settings_.placed_frame; }

    void follow(const std::string& part, const Value& where) override {
        mark_needed();
        const auto [agent, joint] = split_layer_path(part);
        std::vector<std::string> names;
        names.reserve(agents_.size());
        for (const PlannedAgent& other : agents_) names.push_back(other.settings.name);
        FollowedJoint followed{.agent = index_of_name(agent, names, "agent", where)};
        if (!joint.empty()) {
            const Asset& asset = *agents_[followed.agent].settings.asset;
            names = asset.model ? joint_names(asset.model->skeleton) : std::vector<std::string>{};
            const std::size_t joints = names.size();
            for (const AssetBody& body : asset.bodies) names.push_back(body.name);
            const std::size_t index = index_of_name(joint, names, "joint or body", where);
            followed = {followed.agent, index < joints ? int(index) : -1, index < joints ? 0 : index - joints};
        }
        followed_[part] = followed;
    }

    [[nodiscard]] LayerResult plan() const override {
        LayerResult result{.agents = agents_.size(), .frames = recorded_};
        for (const PlannedAgent& agent : agents_) result.bodies += agent.settings.asset->bodies.size();
        return result;
    }

    [[nodiscard]] LayerOutput run(LayerRun& run, LayerResult& result) const override {
        const CrowdSettings settings = resolve(run.outputs);
        Crowd crowd(settings, run.reporter);
        std::vector<PuppetAgent> puppets;
        puppets.reserve(agents_.size());
        for (const auto& [agent, regions, attributes] : agents_) {
            puppets.push_back({agent.name, crowd.puppet(puppets.size()), agent.scale, attributes});
        }
        CrowdRecording recording(crowd, settings, sample_frames(recorded_, offsets_), followed_,
                                 run.take.add_puppets(info, std::move(puppets)));
        const int steps = std::max(recording.last_frame() - crowd.frame(), 0);
        const std::string task = "simulating " + info.name;
        recording.add_frame();
        for (int step = 0; step < steps; ++step) {
            run.reporter.progress(task, step, steps);
            try {
                crowd.advance();
            } catch (const InputError&) {
                throw;
            } catch (const std::runtime_error&) {
                if (!recording.empty()) recording.finish();
                run.keep_unfinished = !recording.empty();
                throw;
            }
            result.triggers += std::ranges::count(crowd.events(), "trigger", &Event::kind);
            recording.add_frame();
        }
        if (steps > 0) run.reporter.progress(task, steps, steps);
        result.quality = crowd.quality();
        return recording.finish();
    }

private:
    [[nodiscard]] CrowdSettings resolve(const LayerOutputs& outputs) const {
        CrowdSettings settings = settings_;
        for (const auto& [name, input, touch] : colliders_) {
            settings.colliders.push_back({input.resolve(outputs), touch.friction, touch.restitution, touch.floor});
        }
        const std::vector<Region> regions = regions_.resolve(outputs);
        for (const PlannedAgent& agent : agents_) {
            Triggers& triggers = settings.agents.emplace_back(agent.settings).triggers;
            for (const std::size_t region : agent.regions) triggers.regions.push_back(regions[region]);
        }
        return settings;
    }

    /// Without agents and colliders.
    CrowdSettings settings_;
    std::vector<PlannedAgent> agents_;
    std::vector<PlannedCollider> colliders_;
    RegionSet regions_;
    FrameRange recorded_;
    std::vector<double> offsets_;
    std::map<std::string, FollowedJoint> followed_;
};

}  // namespace

std::shared_ptr<Layer> read_crowd_layer(const Value& table, LayerGraph& graph) {
    static const Keys keys =
        Keys{{"a crowd layer"},
             {"colliders", "placements", "agents", "frames", "steps", "substeps", "gravity", "seed"}} +
        common_layer_keys() + agent_keys();
    keys.check(table);
    return std::make_shared<CrowdLayer>(table, graph);
}

}  // namespace welter
