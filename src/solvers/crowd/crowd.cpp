#include "solvers/crowd/crowd.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "solvers/crowd/agent.h"
#include "solvers/crowd/intrusions.h"
#include "solvers/crowd/venue.h"

namespace welter {
namespace {

/// Poses within a frame are interpolated between those of at most this many of its steps.
constexpr int most_poses_in_frame = 8;

/// Marks a pose within a frame that follows from those around it.
constexpr double unrecorded = -1;

std::vector<const AgentSettings*> pointers_to(const std::vector<AgentSettings>& agents) {
    std::vector<const AgentSettings*> pointers;
    pointers.reserve(agents.size());
    for (const AgentSettings& agent : agents) pointers.push_back(&agent);
    return pointers;
}

}  // namespace

struct Crowd::State {
    std::shared_ptr<Venue> venue;
    const CrowdSettings& settings;
    Collider& collider;
    RigidWorld& world;
    int frame;
    int steps;
    std::vector<Assembly> assemblies;
    std::vector<Agent> agents;

    /// The poses of every agent at some fractions of the last frame. The last is the present.
    std::vector<double> fractions{1};
    std::vector<std::vector<PuppetPose>> poses;
    std::vector<Event> events;

    State(std::shared_ptr<Venue> shared, std::span<const AgentSettings* const> cast, int first_frame)
        : venue(std::move(shared)),
          settings(venue->settings),
          collider(venue->collider),
          world(venue->world),
          frame(first_frame),
          steps(settings.steps_in_frame()),
          assemblies(cast.size()),
          poses(1, std::vector<PuppetPose>(cast.size())) {
        agents.reserve(cast.size());
        for (const AgentSettings* agent : cast) agents.emplace_back(*agent, *venue, assemblies[agents.size()]);
    }

    template <class Work>
    void for_agents(const Work& work) {
        tbb::parallel_for(std::size_t(0), agents.size(), work);
    }

    /// Sets the collider to a step of the present frame.
    Moment enter_step(int step) {
        const double start = frame + double(step) / steps, end = frame + double(step + 1) / steps;
        collider.set_step(settings.rate.time_of(start), settings.rate.time_of(end), settings.substeps);
        return settings.surroundings.time_scale.moment(settings.rate, frame, step, steps);
    }

    /// Between steps, impulses are kept as they would be at the shot's rate.
    void scale_impulses(double factor) {
        if (factor != 1) for_agents([&](std::size_t i) { assemblies[i].scale_impulses(float(factor)); });
    }

    void simulate(const Moment& moment) {
        venue->surroundings.set_step(moment);
        for_agents([&](std::size_t i) { agents[i].set_out(collider, moment); });
        world.begin_step(assemblies, collider, {moment.duration, settings.substeps, settings.gravity});
        const bool is_fixed = collider.never_changes();
        for_agents([&](std::size_t i) { agents[i].watch(world, i, collider, is_fixed, moment); });
        for_agents([&](std::size_t i) { agents[i].react(moment); });
        scale_impulses(moment.time_scale);
        world.finish_step();
        scale_impulses(1 / moment.time_scale);
    }

    void take_step(int step, std::vector<PuppetPose>* record) {
        const Moment moment = enter_step(step);
        if (!moment.is_frozen) simulate(moment);
        for_agents([&](std::size_t i) {
            if (moment.is_frozen) {
                agents[i].stand_still(collider, moment);
            } else {
                agents[i].arrive(world.sweep_of(i), i, moment);
            }
            check_finite(i, step);
            if (record != nullptr && agents[i].is_coasting()) {
                (*record)[i].detail_time = unrecorded;
            } else if (record != nullptr) {
                agents[i].get_pose((*record)[i]);
            }
            if (step + 1 == steps) agents[i].end_frame();
        });
    }

    void check_finite(std::size_t agent, int step) const {
        for (const BodyState& body : assemblies[agent].bodies) {
            if (std::isfinite(length_squared(body.position) + length_squared(body.velocity + body.spin))) continue;
            throw MotionError(
                fmt::format("the motion of agent '{}' stopped being finite in step {} after frame {}; look for extreme "
                            "masses, sizes or speeds, or raise `substeps`",
                            agents[agent].name(), step + 1, frame),
                frame);
        }
    }
};

Crowd::Crowd(const CrowdSettings& settings) : Crowd(std::make_shared<Venue>(settings)) {}

Crowd::Crowd(const std::shared_ptr<Venue>& venue)
    : Crowd(venue, pointers_to(venue->settings.agents), venue->settings.first_frame, {}) {}

Crowd::Crowd(std::shared_ptr<Venue> venue, std::span<const AgentSettings* const> agents, int frame,
             std::span<const Bytes> checkpoints)
    : state_(std::make_unique<State>(std::move(venue), agents, frame)) {
    State& state = *state_;
    const CrowdSettings& settings = state.settings;
    if (checkpoints.empty() && frame == settings.first_frame) {
        const Moment first = state.enter_step(0);
        state.for_agents([&](std::size_t i) {
            const int preroll = (agents[i]->placed_frame.value_or(settings.placed_frame) - frame) * state.steps;
            state.agents[i].start(state.collider, first, preroll);
        });
    } else {
        if (checkpoints.size() != agents.size()) throw std::invalid_argument("each agent needs one checkpoint");
        state.for_agents([&](std::size_t i) {
            ByteReader in(checkpoints[i], {agents[i]->name});
            state.agents[i].load(in);
        });
    }
    state.for_agents([&](std::size_t i) { state.agents[i].get_pose(state.poses.back()[i]); });
}

Crowd::~Crowd() = default;

int Crowd::frame() const { return state_->frame; }

void Crowd::advance() {
    State& state = *state_;
    const int kept = std::min(state.steps, most_poses_in_frame);
    std::swap(state.poses.front(), state.poses.back());
    state.poses.resize(kept + 1, state.poses.front());
    state.fractions = {0};
    for (Agent& agent : state.agents) agent.begin_frame();
    for (int step = 0; step < state.steps; ++step) {
        const auto slot = std::int64_t(state.fractions.size());
        const bool is_kept = step + 1 == slot * state.steps / kept;
        state.take_step(step, is_kept ? &state.poses[slot] : nullptr);
        if (is_kept) state.fractions.push_back(double(step + 1) / state.steps);
    }
    ++state.frame;
    state.events.clear();
    for (Agent& agent : state.agents) std::ranges::move(agent.take_events(), std::back_inserter(state.events));
    std::ranges::stable_sort(state.events, {}, [](const Event& event) { return std::tie(event.time, event.element); });
}

void Crowd::replay(std::size_t agent, const Script& script) { state_->agents[agent].replay(script); }

bool Crowd::is_replaying(std::size_t agent) const { return state_->agents[agent].is_replaying(); }

double Crowd::trigger_frame(std::size_t agent) const { return state_->agents[agent].trigger_frame(); }

PuppetPose Crowd::pose(std::size_t agent, double frames_ago) const {
    const std::vector<double>& fractions = state_->fractions;
    Bracket at = bracket(fractions, 1 - frames_ago);
    const auto is_missing = [&](std::size_t slot) { return state_->poses[slot][agent].detail_time == unrecorded; };
    if (is_missing(at.before) || is_missing(at.after)) {
        while (is_missing(at.before)) --at.before;
        while (is_missing(at.after)) ++at.after;
        at.weight = (1 - frames_ago - fractions[at.before]) / (fractions[at.after] - fractions[at.before]);
    }
    const PuppetPose& before = state_->poses[at.before][agent];
    return at.weight == 0 ? before : blended(before, state_->poses[at.after][agent], at.weight);
}

Bytes Crowd::checkpoint(std::size_t agent) const {
    ByteWriter out;
    state_->agents[agent].save(out);
    return out.take();
}

const std::vector<Event>& Crowd::events() const { return state_->events; }

std::vector<Intrusion> Crowd::intrusions() {
    std::ignore = state_->enter_step(0);
    return find_intrusions(state_->assemblies, state_->collider);
}

const Footprint& Crowd::footprint(std::size_t agent) const { return state_->agents[agent].footprint(); }

}  // namespace welter
