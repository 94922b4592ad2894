#include "solvers/crowd/crowd.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <map>

#include "core/text.h"
#include "solvers/crowd/agent.h"
#include "solvers/crowd/puppet_maker.h"

namespace welter {
namespace {

/// Contacts are found at least this often. Hz.
constexpr double default_step_rate = 60;
/// Poses within a frame are interpolated between those of at most this many of its steps.
constexpr int most_poses_in_frame = 8;

/// What agents share, made once for each asset, scale and motion.
class Cast {
public:
    const Physique& physique(const Asset& asset, double scale) {
        return physiques_.try_emplace({&asset, scale}, asset, scale).first->second;
    }
    const Role& role(const Asset& asset, const std::shared_ptr<const Motion>& motion) {
        if (!puppets_.contains(&asset)) puppets_.emplace(&asset, make_puppet(asset));
        return roles_.try_emplace({&asset, motion.get()}, physique(asset, 1), puppets_.at(&asset), motion)
            .first->second;
    }

private:
    std::map<std::pair<const Asset*, double>, Physique> physiques_;
    std::map<const Asset*, Puppet> puppets_;
    std::map<std::pair<const Asset*, const Motion*>, Role> roles_;
};

PuppetPose blended(PuppetPose a, const PuppetPose& b, double t) {
    a.origin = lerp(a.origin, b.origin, t);
    // The clip's time jumps where its loop starts over.
    const bool jumps = b.detail_time < a.detail_time;
    a.detail_time += (b.detail_time - a.detail_time) * (jumps ? std::round(t) : t);
    for (std::size_t i = 0; i < a.joints.size(); ++i) a.joints[i] = nlerp(a.joints[i], b.joints[i], float(t));
    return a;
}

}  // namespace

struct Crowd::State {
    CrowdSettings settings;
    int frame;
    int steps;
    Cast cast;
    Collider collider;
    RigidWorld world;
    std::vector<Assembly> assemblies;
    std::vector<Agent> agents;

    /// The poses of every agent at some fractions of the last frame. The last is the present.
    std::vector<double> fractions{1};
    std::vector<std::vector<PuppetPose>> poses;
    std::vector<Event> events;
    std::vector<CrowdQuality> qualities;

    State(CrowdSettings all, int first_frame)
        : settings(std::move(all)),
          frame(first_frame),
          steps(settings.steps.value_or(int(std::ceil(default_step_rate / settings.rate.fps() - 0.01)))),
          collider(settings.colliders),
          assemblies(settings.agents.size()),
          poses(1, std::vector<PuppetPose>(settings.agents.size())),
          qualities(settings.agents.size()) {
        steps = std::max(steps, 1);
        agents.reserve(assemblies.size());
        for (std::size_t i = 0; i < assemblies.size(); ++i) {
            const AgentSettings& agent = settings.agents[i];
            agents.emplace_back(agent, cast.physique(*agent.asset, agent.scale), cast.role(*agent.asset, agent.motion),
                                assemblies[i], settings.rate.fps());
        }
    }

    template <class Work>
    void for_agents(const Work& work) {
        tbb::parallel_for(std::size_t(0), agents.size(), work);
    }

    /// Sets the collider to a step of the present frame.
    Moment enter_step(int step) {
        const double start = frame + double(step) / steps, end = frame + double(step + 1) / steps;
        collider.set_step(settings.rate.time_of(start), settings.rate.time_of(end), settings.substeps);
        return {start, settings.rate.time_of(start), 1.0 / steps, settings.rate.time_of(1.0 / steps)};
    }

    void take_step(int step, std::vector<PuppetPose>* record) {
        const Moment moment = enter_step(step);
        for_agents([&](std::size_t i) { agents[i].set_out(collider, moment, length(settings.gravity)); });
        world.begin_step(assemblies, collider, {moment.duration, settings.substeps, settings.gravity});
        for_agents([&](std::size_t i) { agents[i].watch(world, i, collider, moment); });
        for_agents([&](std::size_t i) { agents[i].react(moment); });
        world.finish_step();
        for_agents([&](std::size_t i) {
            agents[i].arrive();
            check_finite(i, step);
            if (record != nullptr) agents[i].get_pose((*record)[i]);
            if (step + 1 == steps && agents[i].is_simulated()) measure(i);
        });
    }

    void check_finite(std::size_t agent, int step) const {
        for (const BodyState& body : assemblies[agent].bodies) {
            if (std::isfinite(length_squared(body.position) + length_squared(body.velocity + body.spin))) continue;
            throw std::runtime_error(
                fmt::format("the motion of agent '{}' stopped being finite in step {} after frame {}; look for extreme "
                            "masses, sizes or speeds, or raise `substeps`",
                            settings.agents[agent].name, step + 1, frame));
        }
    }

    void measure(std::size_t agent) {
        CrowdQuality& quality = qualities[agent];
        for (std::size_t joint = 0; joint < assemblies[agent].joints.size(); ++joint) {
            const double gap = length(assemblies[agent].joint_gap(joint));
            ++quality.joint_frames;
            quality.joint_frames_over_5mm += gap > 0.005 ? 1 : 0;
            quality.worst_joint_gap = std::max(quality.worst_joint_gap, gap);
        }
    }
};

Crowd::Crowd(const CrowdSettings& settings, Reporter& reporter)
    : state_(std::make_unique<State>(settings, settings.first_frame)) {
    State& state = *state_;
    const Moment first = state.enter_step(0);
    const int preroll = (settings.placed_frame - settings.first_frame) * state.steps;
    std::vector<char> has_ground(state.agents.size());
    state.for_agents([&](std::size_t i) {
        has_ground[i] = char(state.agents[i].start(state.collider, first, preroll, length(settings.gravity)));
        state.agents[i].get_pose(state.poses.back()[i]);
    });
    std::vector<std::string> stranded;
    for (std::size_t i = 0; i < has_ground.size(); ++i) {
        if (has_ground[i] == 0) stranded.push_back(settings.agents[i].name);
    }
    if (!stranded.empty()) {
        reporter.warn(
            fmt::format("there is no ground over or under {}; check their positions and the layer's "
                        "`colliders`, or set snap = false",
                        listed(stranded, 5)));
    }
}

Crowd::Crowd(const CrowdSettings& settings, int frame, std::span<const Bytes> checkpoints)
    : state_(std::make_unique<State>(settings, frame)) {
    if (checkpoints.size() != settings.agents.size()) throw std::invalid_argument("each agent needs one checkpoint");
    state_->for_agents([&](std::size_t i) {
        ByteReader in(checkpoints[i], {fmt::format("the checkpoint of '{}'", settings.agents[i].name)});
        state_->agents[i].load(in);
        state_->agents[i].get_pose(state_->poses.back()[i]);
    });
}

Crowd::~Crowd() = default;

int Crowd::frame() const { return state_->frame; }

void Crowd::advance() {
    State& state = *state_;
    const int kept = std::min(state.steps, most_poses_in_frame);
    std::swap(state.poses.front(), state.poses.back());
    state.poses.resize(kept + 1, state.poses.front());
    state.fractions = {0};
    for (int step = 0; step < state.steps; ++step) {
        const auto slot = std::int64_t(state.fractions.size());
        const bool is_kept = step + 1 == slot * state.steps / kept;
        state.take_step(step, is_kept ? &state.poses[slot] : nullptr);
        if (is_kept) state.fractions.push_back(double(step + 1) / state.steps);
    }
    ++state.frame;
    state.events.clear();
    for (Agent& agent : state.agents) {
        if (std::optional<Event> event = agent.take_event()) state.events.push_back(std::move(*event));
    }
    std::ranges::sort(state.events, {}, [](const Event& event) { return std::tie(event.time, event.element); });
}

std::shared_ptr<const Puppet> Crowd::puppet(std::size_t agent) const { return state_->agents[agent].puppet(); }

PuppetPose Crowd::pose(std::size_t agent, double frames_ago) const {
    const Bracket at = bracket(state_->fractions, 1 - frames_ago);
    const PuppetPose& before = state_->poses[at.before][agent];
    return at.weight == 0 ? before : blended(before, state_->poses[at.after][agent], at.weight);
}

Bytes Crowd::checkpoint(std::size_t agent) const {
    ByteWriter out;
    state_->agents[agent].save(out);
    return out.take();
}

const std::vector<Event>& Crowd::events() const { return state_->events; }

CrowdQuality Crowd::quality() const {
    CrowdQuality total;
    for (const CrowdQuality& quality : state_->qualities) {
        total.joint_frames += quality.joint_frames;
        total.joint_frames_over_5mm += quality.joint_frames_over_5mm;
        total.worst_joint_gap = std::max(total.worst_joint_gap, quality.worst_joint_gap);
    }
    return total;
}

}  // namespace welter
