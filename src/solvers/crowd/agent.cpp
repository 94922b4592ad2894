#include "solvers/crowd/agent.h"

#include "solvers/crowd/harness.h"
#include "solvers/crowd/towing.h"
#include "solvers/crowd/venue.h"

namespace welter {

Agent::Agent(const AgentSettings& settings, Venue& venue, Assembly& assembly)
    : settings_(&settings),
      rules_(&venue.settings),
      surroundings_(&venue.surroundings),
      physique_(&venue.physique(settings)),
      assembly_(&assembly),
      ties_(assembly, physique_->muscles.size()),
      causes_(settings.parts.size() + 1) {
    assembly = physique_->assemble(settings.name, {settings.position, Quatd::about({0, 1, 0}, settings.heading)});
    parts_.reserve(causes_.size());
    for (std::size_t i = 0; i < causes_.size(); ++i) {
        const AgentSettings& part = settings.part(i);
        parts_.emplace_back(settings, i, venue.role(part), *physique_, assembly, rules_->rate.fps());
        for (const Detachment& detachment : part.detachments) detachments_.push_back({i, &detachment});
        order_.push_back(i);
    }
    for (Part& part : parts_) {
        if (part.settings().mount.leader >= 0) part.follow(parts_[part.settings().mount.leader]);
    }
    if (parts_.size() == 1) return;
    std::ranges::stable_sort(detachments_, {}, [](const Planned& planned) { return planned.detachment->frame; });
    std::ranges::stable_sort(order_, {}, [&](std::size_t part) {
        int depth = 0;
        for (int leader = settings.part(part).mount.leader; leader >= 0; leader = settings.part(leader).mount.leader)
            ++depth;
        return depth;
    });
}

void Agent::start(const Collider& collider, const Moment& first, int preroll) {
    for (Part& part : parts_)
        footprint_.is_stranded |= !part.start(collider, first, preroll, gravity(), footprint_.reach);
    set_strengths();
    ties_.restore(parts_);
    for (Part& part : parts_) {
        if (part.rides())
            assembly_->bodies[assembly_->blueprint->joints[part.share().weight_joint].child].is_driven = 1;
        for (const Cue& cue : part.settings().cues)
            ties_.set(part.share().first_joint + cue.constraint, Ties::disabled,
                      cue.enabled.at(first.frame, infinity) <= 0.5, parts_);
    }
    ties_.update(parts_, false);
    // Riders may hold what is towed, and are carried by it, so each needs the other in its place.
    for (int pass = 0; pass < 2 && parts_.size() > 1; ++pass) {
        if (pass > 0) {
            keep_in_harness(*assembly_, physique_->muscles.size(), parts_, 0);
            start_towing(*assembly_, *physique_, *settings_, parts_, collider, first.duration, footprint_.reach);
        }
        for (const std::size_t i : order_) {
            if (parts_[i].rides()) parts_[i].take_seat(first.duration);
        }
    }
    if (assembly_->has_simulated_body() && (parts_.size() > 1 || assembly_->linkage->trees.size() > 1))
        assembly_->forgive_overlaps([](ShapePair /*pair*/) { return true; });
}

void Agent::begin_frame() { footprint_.clear(); }

void Agent::end_frame() {
    if (std::exchange(script_, nullptr) != nullptr) return;
    for (std::size_t joint = 0; joint < physique_->muscles.size(); ++joint) {
        if (!assembly_->is_working(joint)) continue;
        const double gap = length(assembly_->joint_gap(joint));
        footprint_.quality.add({1, gap > 0.005 ? 1 : 0, gap});
    }
}

double Agent::trigger_frame() const {
    const bool any_has_clip = has_clips();
    double first = infinity;
    for (const Part& part : parts_)
        first = any_has_clip && part.is_towed() ? first : std::min(first, part.first_trigger_frame());
    return first;
}

bool Agent::is_armed(const Part& part) const {
    return part.fired_frame() == infinity && (part.is_on_clip() || has_part_on_clip());
}

void Agent::note(const Moment& moment, const char* kind, std::string part, const Occasion& cause) {
    events_.push_back(
        {moment.time, kind, settings_->name, cause.name, cause.position, cause.strength, std::move(part)});
}

void Agent::follow_changes(const Collider& collider, const Moment& moment) {
    for (Part& part : parts_) {
        const std::optional<Occasion> recovery = part.follow_changes(collider, moment, footprint_.reach);
        if (!recovery) continue;
        note(moment, "recover", part.path(), *recovery);
        ties_.update(parts_, true);
        if (!assembly_->has_simulated_body()) assembly_->forget_impulses();
    }
}

void Agent::set_out_walkers(const Collider& collider, const Moment& moment) {
    const std::vector<BodyState> before = has_team() ? assembly_->bodies : std::vector<BodyState>{};
    bool is_any_falling = false;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        if (!parts_[i].walks()) continue;
        causes_[i] = parts_[i].set_out(collider, moment, gravity(), footprint_.reach);
        is_any_falling = is_any_falling || causes_[i];
    }
    if (before.empty() || !keep_in_harness(*assembly_, physique_->muscles.size(), parts_, moment.duration)) return;
    // One that falls takes only part of its next step, and the harness would make up the rest with a jerk.
    for (std::size_t i = 0; i < parts_.size() && is_any_falling; ++i) {
        const Part& part = parts_[i];
        if (part.walks() && part.settings().triggers.has_any())
            std::ranges::copy(std::span(before).subspan(part.share().first_body, part.share().body_count),
                              part.bodies().begin());
    }
}

void Agent::set_out(const Collider& collider, const Moment& moment) {
    assembly_->draughts.clear();
    if (script_ != nullptr) {
        set_out_on_script(collider, moment);
        return;
    }
    if (is_replaying()) leave_script(collider);
    if (is_taking_strain(moment)) set_strengths(false);
    follow_changes(collider, moment);
    set_out_walkers(collider, moment);
    for (const std::size_t i : order_) {
        Part& part = parts_[i];
        if (!part.walks()) causes_[i] = part.set_out(collider, moment, gravity(), footprint_.reach);
        if (part.is_towed() && is_armed(part)) causes_[i] = part.place_or_time_trigger(moment);
    }
    const bool is_cued = follow_cues(moment);
    if (make_detachments(moment) || is_cued) ties_.update(parts_, true);
    for (Part& part : parts_) part.tense(moment);
    meet_surroundings(moment);
}

void Agent::watch(const RigidWorld& world, std::size_t index, const Collider& collider, bool is_fixed,
                  const Moment& moment) {
    if (is_replaying() || !has_part_on_clip()) return;
    thread_local std::vector<float> least_speeds;
    thread_local std::vector<Blow> blows;
    least_speeds.assign(assembly_->bodies.size(), float_infinity);
    blows.assign(parts_.size(), {});
    for (const Part& part : parts_) {
        const std::optional<double>& impact = part.settings().triggers.impact;
        for (std::size_t i = 0; i < part.pieces().size() && impact && is_armed(part); ++i) {
            if (part.pieces()[i] == 0) least_speeds[part.share().first_body + i] = float(*impact);
        }
    }
    if (std::ranges::min(least_speeds) < float_infinity) world.find_blows(index, least_speeds, blows);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        const Triggers& triggers = parts_[i].settings().triggers;
        if (blows[i].speed > 0) {
            footprint_.meet(blows[i].striker, true);
            causes_[i] = Occasion{"impact", blows[i].position, blows[i].speed};
        } else if (is_armed(parts_[i]) && (triggers.impact || triggers.unsupported)) {
            causes_[i] = parts_[i].collider_blow(world.sweep_of(index), collider, is_fixed, moment.duration);
        }
    }
}

void Agent::react(const Moment& moment) { fire(moment); }

std::vector<bool> Agent::reached_by(std::size_t origin) const {
    std::vector<bool> is_reached(parts_.size());
    is_reached[origin] = true;
    if (parts_.size() == 1) return is_reached;
    DisjointSets tied = ties_.reach_of_triggers(parts_);
    const auto set_of = [&](const Part& part) -> std::optional<std::uint32_t> {
        const auto kept = std::ranges::find(part.pieces(), 0);
        if (kept == part.pieces().end()) return std::nullopt;
        return tied.find(part.share().first_body + (kept - part.pieces().begin()));
    };
    for (std::vector<std::size_t> open{origin}; !open.empty();) {
        const std::optional<std::uint32_t> from = set_of(parts_[open.back()]);
        open.pop_back();
        for (std::size_t i = 0; i < parts_.size() && from; ++i) {
            const Part& part = parts_[i];
            const bool is_carried = part.rides() && part.is_on_clip() && tied.find(part.carrier()) == from &&
                                    is_reached[part.settings().mount.leader];
            if (is_reached[i] || (set_of(part) != from && !is_carried) ||
                (part.is_on_clip() && !part.settings().triggers.has_any()))
                continue;
            is_reached[i] = true;
            open.push_back(i);
        }
    }
    return is_reached;
}

void Agent::fire(const Moment& moment) {
    if (std::ranges::none_of(causes_, &std::optional<Occasion>::has_value)) return;
    std::vector<std::size_t> leaving;
    std::vector<bool> is_fired(parts_.size());
    for (std::size_t origin = 0; origin < parts_.size(); ++origin) {
        const std::optional<Occasion>& cause = causes_[origin];
        if (!cause) continue;
        const std::vector<bool> is_reached = reached_by(origin);
        bool tells = parts_[origin].is_on_clip();
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            tells = tells || (is_reached[i] && parts_[i].is_on_clip() && !causes_[i] && !is_fired[i]);
            is_fired[i] = is_fired[i] || is_reached[i];
        }
        if (tells) note(moment, "trigger", parts_[origin].path(), *cause);
    }
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        if (!is_fired[i]) continue;
        if (parts_[i].is_on_clip()) leaving.push_back(i);
        if (parts_[i].is_on_clip() && !causes_[i])
            note(moment, "trigger", parts_[i].path(), {"constraint", parts_[i].bodies()[0].position});
        parts_[i].fire(moment);
    }
    std::ranges::fill(causes_, std::nullopt);
    ties_.update(parts_, true);
    for (const std::size_t i : leaving) {
        parts_[i].take_over_muscles(parts_[i].detail_time());
        parts_[i].tense(moment);
    }
}

void Agent::note_meetings(const Sweep& sweep, std::size_t index) {
    const Boundsd swept = sweep.bounds.as<double>().moved(sweep.origin);
    footprint_.bounds.add(swept);
    footprint_.reach.add(swept);
    footprint_.reach.add(sweep.searched.as<double>().moved(sweep.origin));
    for (const std::uint32_t other : sweep.knockers) footprint_.meet(other, false);
    for (const std::vector<Contact>* contacts : {&sweep.body_contacts, &sweep.surface_contacts}) {
        for (const Contact& contact : *contacts) {
            if (contact.partner != 0 && contact.second_assembly != index)
                footprint_.meet(contact.second_assembly, contact.impulse > 0 || contact.blow > 0);
        }
    }
}

void Agent::note_loads(const Moment& moment) {
    footprint_.loads.resize(physique_->muscles.size());
    const auto frame = float(moment.frame);
    for (std::size_t i = 0; i < footprint_.loads.size(); ++i) {
        const JointState& joint = assembly_->joints[i];
        footprint_.loads[i].add({length(joint.force), frame, length(joint.torque), frame});
    }
}

void Agent::arrive(const Sweep& sweep, std::size_t index, const Moment& moment) {
    note_meetings(sweep, index);
    if (script_ != nullptr) {
        arrive_on_script(moment);
        return;
    }
    std::vector<Vec3f> pulls;
    if (sweep.is_simulated && has_part_on_clip())
        pulls = pulls_on_walkers(*assembly_, physique_->muscles.size(), parts_);
    for (const std::size_t i : order_) parts_[i].arrive(pulls.empty() ? Vec3f{} : pulls[i], moment.duration, gravity());
    if (is_taking_strain(moment)) set_strengths();
    if (!sweep.is_simulated) return;
    if (!is_taking_strain(moment)) note_loads(moment);
    for (const auto& [body, position, speed] : impacts_.find(*assembly_, sweep, moment, rules_->hard_impact)) {
        const std::size_t part = assembly_->blueprint->bodies[body].part;
        const std::string& body_name = asset_of(part).bodies[body - parts_[part].share().first_body].name;
        note(moment, "impact", parts_[part].path(body_name), {"contact", position, speed});
    }
    if (break_what_gave_way(moment)) ties_.update(parts_, true);
}

void Agent::get_pose(PuppetPose& pose) const {
    pose.parts.resize(parts_.size() - 1);
    for (std::size_t i = 0; i < parts_.size(); ++i) parts_[i].get_pose(i == 0 ? pose : pose.parts[i - 1]);
}

void Agent::save(ByteWriter& out) const {
    out.put(state_);
    assembly_->save(out);
    ties_.save(out);
    impacts_.save(out);
    for (const Part& part : parts_) part.save(out);
    // Last and only if needed, so that a checkpoint is the same whatever changes are yet to come.
    if (std::ranges::none_of(parts_, &Part::has_programme)) return;
    for (const Part& part : parts_) part.save_programme(out);
}

void Agent::load(ByteReader& in) {
    state_ = in.get<State>();
    if (state_.detached > detachments_.size())
        throw InputError({}, "a checkpoint was made with other detachments; simulate from the first frame");
    take_remains();
    assembly_->load(in);
    ties_.load(in);
    impacts_.load(in);
    for (Part& part : parts_) part.load(in);
    for (std::size_t i = 0; i < parts_.size() && in.remaining() > 0; ++i) parts_[i].load_programme(in);
    set_strengths();
    ties_.restore(parts_);
}

}  // namespace welter
