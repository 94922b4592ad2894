#include "shot/reuse/staging.h"

#include <set>

#include "shot/reuse/ground.h"
#include "shot/reuse/tally.h"
#include "shot/share/foreman.h"
#include "solvers/crowd/venue.h"
#include "store/puppet_writer.h"
#include "store/reach.h"

namespace welter {
namespace {

std::vector<PuppetAgent> looks_of(const Production& production) {
    std::vector<PuppetAgent> looks(production.cast.size());
    std::ranges::transform(production.cast, looks.begin(), &Performer::look);
    return looks;
}

/// What a run and a dry run both keep as they go from chapter to chapter.
struct Survey {
    Survey(const Production& of, const std::string& layer, const Past& past)
        : production(of),
          premise(of.premise()),
          members(of.members()),
          precedents(past, layer, of, premise, members),
          ground(of),
          tally(of),
          starts(of.cast.size()) {}

    std::optional<Precedent> find_precedent(const Chapter& chapter) { return precedents.find(chapter, why_whole); }
    std::vector<Seed> seeds(const Precedent& precedent) {
        return find_seeds(production, precedent, starts, ground.changes_from(precedent));
    }
    void count(const Chapter& chapter, const std::optional<Precedent>& precedent, const ChapterResult& made) {
        if (precedent) tally.add_part(*precedent, made);
        if (!precedent) {
            tally.add_whole(chapter.frames, precedents.lack().empty() ? why_whole : "");
        } else if (precedent->chapter.frames != chapter.frames) {
            tally.add_whole({precedent->chapter.frames.last, chapter.frames.last}, "are new");
        }
    }
    void finish(LayerResult& result, Reporter& reporter) const {
        tally.finish(result, reporter);
        if (!precedents.lack().empty()) result.reuse.reasons.push_back(precedents.lack());
    }

    const Production& production;
    Premise premise;
    std::vector<CastMember> members;
    Precedents precedents;
    GroundWatch ground;
    Tally tally;
    /// Each agent's checkpoint where the next chapter starts.
    std::vector<Hash> starts;
    std::string why_whole;
};

class Staging {
public:
    Staging(const Production& production, LayerInfo layer, LayerRun& run)
        : production_(production),
          layer_(std::move(layer)),
          run_(run),
          take_(*run.take),
          chapters_(production.chapters()),
          survey_(production, layer_.name, run.past),
          venue_(std::make_shared<Venue>(production.rules)),
          history_(take_.sink(), survey_.premise, survey_.members),
          puppets_(take_.sink(), production.rules.rate, looks_of(production)) {
        layer_.element_count = production.cast.size();
        const std::vector<Hash>& parts = survey_.premise.parts;
        take_.sink().in_parallel(parts.size(), [&](std::size_t i, ChunkSink::Batch& batch) {
            std::ignore = batch.put(production.parts.bytes(parts[i]));
        });
        if (run.crew != nullptr) foreman_.emplace(production, layer_.name, *run.crew, take_);
    }

    Hash run(LayerResult& result) {
        for (Chapter& chapter : chapters_) {
            try {
                make(chapter, survey_.find_precedent(chapter));
                if (has_news_ && take_.is_draft_due()) save_draft();
            } catch (const MotionError& error) {
                keep_until(chapter, error.frame);
                throw;
            } catch (...) {
                if (has_news_) put_layer({});
                throw;
            }
        }
        report(chapters_.back().frames.last);
        survey_.finish(result, run_.reporter);
        return put_layer(puppets_.write_root());
    }

private:
    void report(int frame) const {
        const int first = chapters_.front().frames.first, last = chapters_.back().frames.last;
        if (last > first) run_.reporter.progress("simulating " + layer_.name, frame - first, last - first);
    }

    ChapterResult simulate(const ChapterRun& run, const Precedent* precedent) {
        std::vector<Seed> seeds = precedent != nullptr ? survey_.seeds(*precedent) : std::vector<Seed>{};
        if (foreman_) {
            if (std::optional<ChapterResult> shared = foreman_->make(run, precedent, seeds)) return std::move(*shared);
        }
        return precedent != nullptr ? run.from(*precedent, std::move(seeds)) : run.from_scratch();
    }

    void make(Chapter& chapter, const std::optional<Precedent>& precedent) {
        const ChapterRun run{production_, venue_, chapter, survey_.starts, take_.sink(), [&](int f) { report(f); }};
        const ChapterResult made = simulate(run, precedent ? &*precedent : nullptr);
        chapter.ground = survey_.ground.store(chapter, precedent ? &*precedent : nullptr, take_.sink());
        history_.add_chapter(chapter, made.pages);
        has_news_ = has_news_ || !precedent || !made.simulated.empty() || precedent->chapter.frames != chapter.frames;
        survey_.count(chapter, precedent, made);
        survey_.tally.add_pages(made.pages);
        std::ranges::transform(made.pages.passages, survey_.starts.begin(), &Passage::end);
        puppets_.add_events(made.pages.events);
        if (chapter.samples.empty()) return;
        std::vector<Hash> poses(made.pages.passages.size());
        std::ranges::transform(made.pages.passages, poses.begin(), &Passage::poses);
        puppets_.add_block(chapter.samples, poses);
    }

    Hash put_layer(const Hash& poses) {
        layer_.quality = survey_.tally.figures();
        take_.put_layer(layer_, {LayerForm::puppets, poses, history_.write_root()});
        return poses;
    }

    void save_draft() {
        put_layer({});
        take_.save_draft();
    }

    /// Makes a chapter again up to the last frame that the solver finished, for the user to see what went wrong.
    void keep_until(Chapter& chapter, int frame) {
        if (production_.samples.front() > frame) return;
        chapter.frames.last = frame;
        std::erase_if(chapter.samples, [&](double sample) { return sample > frame; });
        foreman_.reset();
        make(chapter, std::nullopt);
        put_layer(puppets_.write_root());
        run_.keep_unfinished = true;
    }

    const Production& production_;
    LayerInfo layer_;
    LayerRun& run_;
    TakeWriter& take_;
    std::vector<Chapter> chapters_;
    Survey survey_;
    std::shared_ptr<Venue> venue_;
    HistoryWriter history_;
    PuppetWriter puppets_;
    std::optional<Foreman> foreman_;
    /// Whether a finished chapter holds anything that was simulated in this run.
    bool has_news_ = false;
};

}  // namespace

Hash stage_production(const Production& production, const LayerInfo& layer, LayerRun& run, LayerResult& result) {
    return Staging(production, layer, run).run(result);
}

std::optional<Hash> forecast_production(const Production& production, const LayerInfo& layer, const LayerRun& run,
                                        LayerResult& result) {
    Survey survey(production, layer.name, run.past);
    const std::vector<Chapter> chapters = production.chapters();
    ChunkSink nowhere;
    PuppetWriter puppets(nowhere, production.rules.rate, looks_of(production));
    for (const Chapter& chapter : chapters) {
        const std::optional<Precedent> precedent = survey.find_precedent(chapter);
        ChapterResult least;
        if (precedent) {
            // Whether an agent is back in its old state cannot be told without simulating it.
            std::vector<Hash> poses(production.cast.size());
            for (std::size_t agent = 0; agent < production.cast.size(); ++agent) {
                if (const Passage* old = precedent->passage(agent))
                    std::tie(survey.starts[agent], poses[agent]) = std::tie(old->start, old->poses);
            }
            if (!chapter.samples.empty()) puppets.add_block(chapter.samples, poses);
            puppets.add_events(precedent->pages->events);
            least.stale = survey.seeds(*precedent);
            std::set<std::size_t> agents;
            for (const Seed& seed : least.stale) agents.insert(seed.agent);
            least.simulated.assign(agents.begin(), agents.end());
        }
        survey.count(chapter, precedent, least);
    }
    survey.finish(result, run.reporter);
    if (!result.reuse.is_total) return std::nullopt;
    const Hash root = puppets.write_root();
    // No take may have had this root, so its lack is no damage.
    const Chunks& chunks = *run.past.chunks();
    return chunks.has(root) && is_whole(chunks, LayerRoot{LayerForm::puppets, root}) ? std::optional(root)
                                                                                     : std::nullopt;
}

}  // namespace welter
