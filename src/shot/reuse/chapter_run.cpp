#include "shot/reuse/chapter_run.h"

#include <tbb/parallel_for.h>

#include <numeric>

#include "shot/reuse/spread.h"
#include "store/puppet_layer.h"

namespace welter {
namespace {

Hash put_poses(const PoseChunk& poses, ChunkSink::Batch& batch) {
    return poses.bytes().empty() ? Hash{} : batch.put(poses.bytes(), poses.stride());
}

}  // namespace

Troupe ChapterRun::muster(std::span<const std::size_t> agents) const {
    std::vector<Bytes> checkpoints(agents.empty() || starts[agents.front()] == Hash{} ? 0 : agents.size());
    tbb::parallel_for(std::size_t(0), checkpoints.size(),
                      [&](std::size_t i) { checkpoints[i] = sink.chunks()->read(starts[agents[i]]); });
    return {production, venue, chapter, agents, std::move(checkpoints)};
}

void ChapterRun::run_to_end(Troupe& troupe) const {
    while (troupe.frame() < chapter.frames.last) {
        on_frame(troupe.frame());
        troupe.attempt(false);
        troupe.accept();
    }
}

ChapterResult ChapterRun::from_scratch() const {
    std::vector<std::size_t> all(production.cast.size());
    std::iota(all.begin(), all.end(), 0);
    return {completed(apart(all), nullptr)};
}

Pages ChapterRun::apart(std::span<const std::size_t> agents) const {
    Troupe troupe = muster(agents);
    run_to_end(troupe);
    return write(troupe.take_logs());
}

ChapterResult ChapterRun::from(const Precedent& precedent, std::vector<Seed> seeds) const {
    const int old_end = precedent.chapter.frames.last;
    if (seeds.empty() && old_end == chapter.frames.last) return {completed(write({}), &precedent)};

    Spread spread(production, precedent, std::move(seeds), [&](auto agents) { return muster(agents); });
    Troupe& troupe = spread.troupe();
    while (troupe.frame() < old_end) {
        on_frame(troupe.frame());
        spread.advance();
    }
    ChapterResult result{.stale = spread.finish()};
    for (std::size_t member = 0; member < troupe.size(); ++member) result.simulated.push_back(troupe.agent(member));
    if (old_end < chapter.frames.last) {
        troupe.join(old_logs(precedent, troupe));
        run_to_end(troupe);
    }
    result.pages = completed(write(troupe.take_logs()), &precedent);
    return result;
}

PoseChunk ChapterRun::old_poses(const Precedent& precedent, std::size_t agent) const {
    const std::vector<double>& samples = precedent.chapter.samples;
    if (samples.empty()) return {};
    const Bytes all = sink.chunks()->read(precedent.passage(agent)->poses);
    PoseChunk kept;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (std::ranges::binary_search(chapter.samples, samples[i])) kept.append(pose_in(all, i, samples.size()));
    }
    return kept;
}

std::vector<Log> ChapterRun::old_logs(const Precedent& precedent, const Troupe& troupe) const {
    std::vector<Log> logs(production.cast.size());
    std::vector<bool> is_member(logs.size());
    for (std::size_t member = 0; member < troupe.size(); ++member) is_member[troupe.agent(member)] = true;
    for (std::size_t agent = 0; agent < logs.size(); ++agent) logs[agent].agent = agent;
    for (const Event& event : precedent.pages->events) {
        if (const auto agent = production.find(event.element)) logs[*agent].events.push_back(event);
    }
    std::erase_if(logs, [&](const Log& log) { return is_member[log.agent]; });
    tbb::parallel_for(std::size_t(0), logs.size(), [&](std::size_t i) {
        Log& log = logs[i];
        log.passage = *precedent.passage(log.agent);
        log.checkpoint = sink.chunks()->read(log.passage.end);
        log.poses = old_poses(precedent, log.agent);
        log.trace = precedent.trace(log.passage);
    });
    return logs;
}

Pages ChapterRun::write(const std::vector<Log>& logs) const {
    Pages pages{std::vector<Passage>(production.cast.size())};
    sink.in_parallel(logs.size(), [&](std::size_t i, ChunkSink::Batch& batch) {
        const Log& log = logs[i];
        Passage& passage = pages.passages[log.agent] = log.passage;
        passage.start = starts[log.agent];
        passage.end = batch.put(log.checkpoint);
        passage.poses = put_poses(log.poses, batch);
        passage.trace = put_trace(batch, log.trace);
    });
    for (const Log& log : logs) pages.events.insert(pages.events.end(), log.events.begin(), log.events.end());
    return pages;
}

Pages ChapterRun::completed(Pages pages, const Precedent* precedent) const {
    if (precedent != nullptr) {
        const auto is_kept = [&](std::size_t agent) { return pages.passages[agent].end == Hash{}; };
        for (const Event& event : precedent->pages->events) {
            const std::optional<std::size_t> agent = production.find(event.element);
            if (agent && is_kept(*agent)) pages.events.push_back(event);
        }
        std::vector<std::size_t> kept;
        for (std::size_t agent = 0; agent < production.cast.size(); ++agent) {
            if (is_kept(agent)) pages.passages[kept.emplace_back(agent)] = *precedent->passage(agent);
        }
        if (precedent->chapter.samples != chapter.samples) {
            sink.in_parallel(kept.size(), [&](std::size_t i, ChunkSink::Batch& batch) {
                pages.passages[kept[i]].poses = put_poses(old_poses(*precedent, kept[i]), batch);
            });
        }
    }
    const std::vector<Hash> regions = production.regions_in(chapter.frames);
    for (std::size_t agent = 0; agent < production.cast.size(); ++agent) {
        pages.passages[agent].lock = production.cast[agent].lock_in(chapter);
        pages.passages[agent].regions = regions[agent];
    }
    sort_events(pages.events);
    return pages;
}

}  // namespace welter
