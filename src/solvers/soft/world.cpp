#include "solvers/soft/world.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <deque>
#include <utility>

#include "core/disjoint_sets.h"
#include "solvers/soft/exposure.h"
#include "solvers/soft/firmness.h"
#include "solvers/soft/grips.h"
#include "solvers/soft/group.h"

namespace welter::soft {
namespace {

/// Seconds over which the easing of forgiven depths sets in.
constexpr double forgiving_time = 0.5;

template <class Work>
void in_parallel(std::size_t count, const Work& work) {
    if (count == 1) return work(0);
    tbb::parallel_for(std::size_t(0), count, work);
}

}  // namespace

struct World::State {
    Clock clock;
    int frame = 0;
    SurroundingSettings around;
    Surroundings surroundings{around};
    std::deque<Obstacle> obstacles;
    std::deque<Player> players;
    Player::Company company;
    /// The greatest of the players'.
    double thickness = 0;
    BoxTree neighbours;
    std::vector<std::vector<Event>> events;
    std::vector<Boundsd> reaches;
    Tally tally;

    [[nodiscard]] Moment moment_at(int index) const {
        return around.time_scale.moment(clock.rate, frame, index, clock.steps);
    }

    [[nodiscard]] Step step_at(int index) const {
        const double scale = moment_at(index).time_scale;
        const auto frame_at = [&](int i) { return frame + double(i) / clock.steps; };
        const double age = std::min(1.0, clock.rate.time_of(frame_at(index + 1) - clock.first_frame) / forgiving_time);
        return {clock.rate.time_of(frame_at(index)),
                clock.rate.time_of(frame_at(index + 1)),
                frame_at(index + 1),
                clock.rate.time_of(1) / clock.steps * scale,
                age * age * (3 - 2 * age),
                scale};
    }

    /// Around each body's surface through the step.
    [[nodiscard]] std::vector<Boundsd> sweeps() const {
        std::vector<Boundsd> boxes;
        boxes.reserve(players.size());
        for (const Player& player : players)
            boxes.emplace_back(bounds_of(player.surface.start)).add(bounds_of(player.surface.end));
        return boxes;
    }

    /// How far a body looks for others.
    [[nodiscard]] double sight_of(const Player& player) const {
        if (!player.body.meets_others || players.size() == 1) return 0;
        return thickness + player.slack();
    }

    /// Makes partners of bodies that have come near each other.
    void introduce(std::span<const Boundsd> swept) {
        if (players.size() == 1) return;
        std::vector<Boundsf> boxes;
        boxes.reserve(players.size());
        for (const Player& player : players) boxes.push_back(player.surface.bounds());
        neighbours.refit(boxes);
        for (Player& player : players) {
            if (!player.body.meets_others) continue;
            neighbours.query(enclosing(swept[player.number].grown(sight_of(player))), [&](std::uint32_t other) {
                if (other != player.number) player.meet(players[other]);
            });
        }
    }

    /// For each pair of which either has moved.
    void find_contacts(const std::vector<char>& has_moved, bool is_solved) {
        const std::vector<Boundsd> swept = sweeps();
        introduce(swept);
        std::vector<std::pair<std::size_t, Player::Partner*>> pairs;
        for (std::size_t i = 0; i < players.size(); ++i) {
            Player& player = players[i];
            const Boundsd& box = swept[i];
            double margin = sight_of(player);
            for (Player::Partner& partner : player.partners) {
                const Search search = player.search(partner);
                double own = search.gap + search.slack;
                for (const Contact& contact : partner.contacts)
                    own = std::max(own, search.gap + search.slack - contact.distance);
                margin = std::max(margin, own);
                if (has_moved[i] == 0 && (partner.player == nullptr || has_moved[partner.player->number] == 0))
                    continue;
                if (!partner.contacts.empty() || partner.surface->may_meet(box.grown(own)))
                    pairs.emplace_back(i, &partner);
            }
            reaches[i].add(box.grown(margin + player.body.thickness + player.body.grip.attach_distance +
                                     2 * player.body.hull.spacing));
        }
        in_parallel(pairs.size(), [&](std::size_t i) {
            const auto [index, partner] = pairs[i];
            players[index].find_contacts(*partner, is_solved);
        });
    }

    /// The bodies that touch, where one of them is unsettled.
    std::vector<std::vector<Player*>> groups_to_solve(int round) {
        DisjointSets touching;
        touching.reset(players.size());
        const auto is_live = [&](const Contact& contact) {
            return contact.force > 0 || contact.distance < contact.kept_gap();
        };
        for (std::uint32_t i = 0; i < players.size(); ++i) {
            for (const Player::Partner& partner : players[i].partners) {
                if (partner.player != nullptr && std::ranges::any_of(partner.contacts, is_live))
                    touching.join(i, std::uint32_t(partner.player->number));
            }
        }
        std::vector<std::vector<Player*>> groups(players.size());
        std::vector<bool> is_due(players.size(), round == 0);
        for (std::uint32_t i = 0; i < players.size(); ++i) {
            groups[touching.find(i)].push_back(&players[i]);
            if (round > 0 && is_unsettled(players[i], round)) is_due[touching.find(i)] = true;
        }
        for (std::size_t i = 0; i < groups.size(); ++i) {
            if (!is_due[i]) groups[i].clear();
        }
        std::erase_if(groups, [](const std::vector<Player*>& group) { return group.empty(); });
        return groups;
    }

    void check(const Player& player, const Vectors& places, double energy, const Step& step) const {
        const auto is_sound = [](const Vec3d& node) { return length_squared(node) < 1e18; };
        if (std::isfinite(energy) && std::ranges::all_of(places, is_sound)) return;
        throw SolveError(
            fmt::format("the solve for {} failed on the way to frame {}, at {:g}; look for a jump in its animation or "
                        "colliders there, or raise steps",
                        player.body.name, frame + 1, step.frame));
    }

    /// A grip may hold on to something far beyond what its body touches.
    void reach_anchors(std::size_t body) {
        for (const auto& [point, grip] : players[body].grips) {
            if (grip.is_holding != 0) reaches[body].add(grip.anchor(*players[body].partner(grip.surface)->surface, 1));
        }
    }

    /// In place of a step that is frozen.
    void stand_still(const Step& step) {
        for (std::size_t i = 0; i < players.size(); ++i) {
            players[i].surface.start.clear();
            players[i].place_surface(step.end);
            drop_lost_grips(players[i], step, events[i]);
            reaches[i].add(bounds_of(players[i].nodes[0]));
            reach_anchors(i);
        }
        find_contacts(std::vector<char>(players.size()), false);
    }

    void take_step(const Step& step, const Moment& moment) {
        surroundings.set_step(moment);
        in_parallel(players.size(), [&](std::size_t i) {
            players[i].stretch_past(step.time_scale);
            reaches[i].add(expose(players[i], surroundings, step));
            players[i].begin(step);
            drop_lost_grips(players[i], step, events[i]);
        });
        for (const Player& player : players)
            check(player, player.targets[0], inner(player.anchors, player.anchors), step);
        std::vector<char> has_moved(players.size(), 1);
        const int most_rounds = players[0].body.material->follows_pose() ? 6 : 3;
        for (int round = 0;; ++round) {
            in_parallel(players.size(), [&](std::size_t i) {
                if (has_moved[i] != 0) players[i].place_surface(step.end);
            });
            find_contacts(has_moved, round > 0);
            if (round == most_rounds) break;
            const std::vector<std::vector<Player*>> groups = groups_to_solve(round);
            if (groups.empty()) break;
            std::vector<Descent> descents(groups.size());
            in_parallel(groups.size(), [&](std::size_t i) { descents[i] = solve_group(groups[i]); });
            std::ranges::fill(has_moved, 0);
            for (std::size_t i = 0; i < groups.size(); ++i) {
                tally = {tally.solves + 1, tally.iterations + descents[i].iterations,
                         tally.unconverged + (descents[i].has_converged ? 0 : 1)};
                for (const Player* player : groups[i]) {
                    check(*player, player->next, descents[i].energy, step);
                    has_moved[player->number] = 1;
                }
            }
        }
        in_parallel(players.size(), [&](std::size_t i) {
            carry_contacts_on(players[i], step);
            reach_anchors(i);
            update_grips(players[i], step, events[i]);
            players[i].finish(step);
        });
    }
};

World::World(const Clock& clock, std::span<const Actor> actors, std::vector<ObstacleSource> obstacles,
             SurroundingSettings surroundings)
    : state_(std::make_unique<State>(clock, clock.first_frame, std::move(surroundings))) {
    State& state = *state_;
    Step first = state.step_at(0);
    first.frame = clock.first_frame;
    for (ObstacleSource& source : obstacles)
        state.obstacles.emplace_back(std::move(source), first.start).set_step(first.start, first.start);
    for (const Actor& actor : actors) {
        Player& player = state.players.emplace_back(*actor.body, first, state.company);
        player.number = state.players.size() - 1;
        state.company.emplace(player.surface.key, &player);
        state.thickness = std::max(state.thickness, player.body.thickness);
    }
    state.introduce(state.sweeps());
    state.events.resize(actors.size());
    state.reaches.resize(actors.size());
    in_parallel(actors.size(), [&](std::size_t i) {
        Player& player = state.players[i];
        for (const std::size_t index : actors[i].obstacles) {
            const Obstacle& obstacle = state.obstacles[index];
            const Surface& surface = obstacle.surface();
            player.partners.push_back({&surface, &obstacle});
            if (surface.floor || !obstacle.keeps_triangles() || !player.body.meets_others) continue;
            const auto prongs = std::make_shared<Prongs>(surface.end, obstacle.triangles(), player.body.hull);
            prongs->follow(surface);
            player.partners.push_back({&surface, &obstacle, nullptr, {}, prongs});
        }
        if (player.body.meets_itself) player.partners.push_back({&player.surface, nullptr, &player});
        std::ranges::sort(player.partners, {}, &Player::Partner::key);
        for (Player::Partner& partner : player.partners) {
            const Search search = player.search(partner);
            partner.contacts = search.at_first(partner.obstacle != nullptr);
            player.started_inside |= partner.player != &player && !partner.prongs &&
                                     std::ranges::any_of(partner.contacts, [](const Contact& contact) {
                                         return contact.distance < contact.gap / 2;
                                     });
        }
    });
}

World::~World() = default;

int World::frame() const { return state_->frame; }

std::vector<std::vector<Pose>> World::advance(std::span<const double> samples) {
    State& state = *state_;
    std::vector<std::vector<Pose>> poses(state.players.size());
    for (int index = 0; index < state.clock.steps; ++index) {
        const Step step = state.step_at(index);
        const Moment moment = state.moment_at(index);
        in_parallel(state.obstacles.size(), [&](std::size_t i) { state.obstacles[i].set_step(step.start, step.end); });
        moment.is_frozen ? state.stand_still(step) : state.take_step(step, moment);
        for (; !samples.empty() && samples[0] <= step.frame; samples = samples.subspan(1)) {
            in_parallel(poses.size(), [&](std::size_t i) {
                const double share = moment.is_frozen ? 1 : 1 - (step.frame - samples[0]) * state.clock.steps;
                poses[i].push_back(pose_of(state.players[i], step, share));
                poses[i].back().time = state.clock.rate.time_of(samples[0]);
            });
        }
        for (Player& player : state.players) player.stretch_past(1 / step.time_scale);
    }
    ++state.frame;
    return poses;
}

Pose World::first_pose(std::size_t body) const {
    const Player& player = state_->players[body];
    Pose pose{state_->step_at(0).start, player.nodes[0], player.surface.end};
    const Moment first = state_->moment_at(0);
    const double scale = first.is_frozen ? 0 : first.time_scale;
    pose.points.resize(player.body.hull.proxies.size());
    for (std::size_t i = 0; i < pose.points.size(); ++i)
        pose.velocities.push_back(player.body.hull.points[i].of(player.velocities[0]) * scale);
    return pose;
}

Bytes World::checkpoint(std::size_t body) const {
    ByteWriter out;
    state_->players[body].save(out);
    return out.take();
}

void World::resume(int frame, std::span<const Bytes> checkpoints) {
    state_->frame = frame;
    for (std::size_t i = 0; i < checkpoints.size(); ++i) {
        ByteReader in(checkpoints[i], {});
        state_->players[i].load(in, state_->clock.rate.time_of(frame));
    }
}

bool World::misses(std::size_t body, const ObstacleSource& obstacle) const {
    const std::set<std::uint64_t>& lost = state_->players[body].lost_partners;
    // The second is the key of its prongs.
    return !lost.empty() && (lost.contains(obstacle.key()) || lost.contains(obstacle.key() + 1));
}

std::vector<Event> World::take_events(std::size_t body) { return std::exchange(state_->events[body], {}); }

Boundsd World::take_reach(std::size_t body) { return std::exchange(state_->reaches[body], {}); }

World::Tally World::take_tally() { return std::exchange(state_->tally, {}); }

}  // namespace welter::soft
