#include "shot/soft/arena.h"

#include <fmt/format.h>

#include "shot/inputs/key.h"

namespace welter::passes {
namespace {

/// With room for where it may go next.
Boundsd widened(const Boundsd& box) { return box.empty() ? box : box.grown(length(box.size()) / 2); }

Hash cast_key(int frame, std::span<const Runner> runners, std::span<const Passage> later = {}) {
    Hash key = key_of(frame);
    for (std::size_t i = 0; i < runners.size(); ++i) {
        key = key_of(key, runners[i].part, later.empty() ? runners[i].state : later[i].state);
        for (const soft::ObstacleSource& obstacle : runners[i].obstacles)
            key = key_of(key, obstacle.name, obstacle.shape.scene.get());
    }
    return key;
}

}  // namespace

Arena::Heat Arena::run(const FrameRange& leg, std::span<const Runner> runners, std::span<const Entry> entries,
                       const std::function<void(int)>& frame_done) {
    Company likely;
    for (const Entry& entry : entries) likely.push_back(pushers_.within(widened(entry.reach), leg));
    if (!world_ || world_key_ != cast_key(leg.first, runners) ||
        !std::ranges::equal(company_, likely, std::ranges::includes)) {
        company_ = std::move(likely);
        make_world(leg.first, runners, entries);
    }
    world_key_ = {};
    for (;; make_world(leg.first, runners, entries)) {
        if (std::optional<Heat> heat = attempt(leg, frame_done)) return std::move(*heat);
    }
}

void Arena::mark(std::span<const Runner> runners, std::span<const Passage> passages) {
    world_key_ = cast_key(world_->frame(), runners, passages);
}

void Arena::make_world(int frame, std::span<const Runner> runners, std::span<const Entry> entries) {
    std::vector<soft::ObstacleSource> obstacles;
    std::map<std::string, std::size_t> places;
    std::vector<soft::Actor> actors;
    std::vector<Bytes> states;
    for (std::size_t i = 0; i < runners.size(); ++i) {
        soft::Actor& actor = actors.emplace_back(entries[i].body);
        for (const soft::ObstacleSource& obstacle : pushers_.after(runners[i].obstacles, company_[i])) {
            const auto [place, is_new] = places.try_emplace(obstacle.name, obstacles.size());
            if (is_new) obstacles.push_back(obstacle);
            actor.obstacles.push_back(place->second);
        }
        if (runners[i].state != Hash{}) states.push_back(chunks_->read(runners[i].state));
    }
    world_.reset();
    world_ = std::make_unique<soft::World>(schedule_.clock, actors, std::move(obstacles), schedule_.surroundings);
    if (!states.empty()) runners[0].part->role->table.blamed([&] { world_->resume(frame, states); });
}

bool Arena::enlarge_company(const FrameRange& leg, std::span<const Boundsd> reaches) {
    Company needed;
    for (std::size_t i = 0; i < reaches.size(); ++i)
        needed.emplace_back(pushers_.within(reaches[i], leg)).merge(pushers_.missed_by(*world_, i));
    if (std::ranges::equal(company_, needed, std::ranges::includes)) return false;
    for (std::size_t i = 0; i < reaches.size(); ++i) {
        company_[i].merge(needed[i]);
        company_[i].merge(pushers_.within(widened(reaches[i]), leg));
    }
    return true;
}

std::optional<Arena::Heat> Arena::attempt(const FrameRange& leg, const std::function<void(int)>& frame_done) {
    const std::size_t count = company_.size();
    Heat heat{std::vector<std::vector<soft::Pose>>(count), std::vector<Boundsd>(count)};
    std::vector<Boundsd> starts(count);
    for (std::size_t i = 0; i < count && leg.first == schedule_.clock.first_frame; ++i)
        starts[i] = soft::bounds_of(heat.poses[i].emplace_back(world_->first_pose(i)).points);
    if (enlarge_company(leg, starts)) return std::nullopt;
    while (world_->frame() < leg.last && !heat.failure) {
        try {
            const auto from = std::ranges::upper_bound(schedule_.samples, world_->frame());
            std::vector<std::vector<soft::Pose>> more =
                world_->advance({from, std::ranges::upper_bound(schedule_.samples, world_->frame() + 1)});
            for (std::size_t i = 0; i < count; ++i) std::ranges::move(more[i], std::back_inserter(heat.poses[i]));
            frame_done(world_->frame());
        } catch (const soft::SolveError& error) {
            heat.failure =
                std::make_exception_ptr(soft::SolveError(fmt::format("in the layer {}, {}", layer_, error.what())));
        }
        for (std::size_t i = 0; i < count; ++i) heat.reaches[i].add(world_->take_reach(i));
        if (enlarge_company(leg, heat.reaches)) return std::nullopt;
    }
    return heat;
}

}  // namespace welter::passes
