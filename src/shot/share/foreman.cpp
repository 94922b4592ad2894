#include "shot/share/foreman.h"

namespace welter {
namespace {

/// Beside a simulated body that touches no other agent.
constexpr double cost_on_clip = 0.25;
constexpr double cost_of_partner = 0.1;

/// Around those in doubt. It doubles with each round, so that a heap does not grow by one ring of agents at a time.
/// Metres.
constexpr float first_margin = 0.125F;

/// The seeds, each once, and then those that they reached.
std::vector<Seed> stale_among(const Pages& pages, const ChapterRun& run, const Precedent& precedent,
                              std::span<const Seed> seeds, const Ledger& ledger) {
    std::vector<Seed> stale;
    std::vector<bool> is_listed(pages.passages.size());
    const auto list = [&](Seed seed) {
        if (is_listed[seed.agent]) return;
        is_listed[seed.agent] = true;
        stale.push_back(std::move(seed));
    };
    std::ranges::for_each(seeds, list);
    for (std::size_t next = 0; next < stale.size(); ++next) {
        const auto [cause, frame] = std::pair(stale[next].agent, stale[next].frame);
        for (const std::size_t agent : ledger.partners(cause)) {
            if (is_listed[agent] || pages.passages[agent].end == precedent.passage(agent)->end) continue;
            list({agent, frame, "was reached by", run.production.cast[cause].look.name});
        }
    }
    return stale;
}

}  // namespace

std::vector<Huddle> Foreman::huddles(const Ledger& ledger, bool is_first_round) const {
    DisjointSets groups = ledger.groups();
    const auto latest = [&](std::size_t agent) { return ledger.passage(agent) || !last_ ? &ledger : &*last_; };
    // Those that have just met are likely to meet again.
    for (const std::size_t agent : is_first_round ? std::span(ledger.due()) : std::span<const std::size_t>()) {
        for (const std::uint32_t other : latest(agent)->partners(agent)) groups.join(agent, other);
    }
    std::vector<Huddle> found;
    std::unordered_map<std::uint32_t, std::size_t> places;
    for (const std::size_t agent : ledger.due()) {
        const auto [place, is_new] = places.try_emplace(groups.find(agent), found.size());
        Huddle& huddle = is_new ? found.emplace_back() : found[place->second];
        const Performer& performer = production_.cast[agent];
        const Passage* known = latest(agent)->passage(agent);
        const bool is_on_clip = known != nullptr ? known->trigger_frame == infinity : performer.recipe.motion != Hash{};
        const double cost =
            is_on_clip ? cost_on_clip : 1 + cost_of_partner * double(latest(agent)->partners(agent).size());
        huddle.agents.push_back(agent);
        huddle.place += known != nullptr ? Vec3d(known->bounds.center()) : performer.recipe.position;
        huddle.weight += cost * double(1 + performer.look.body_count());
    }
    for (Huddle& huddle : found) huddle.place *= 1.0 / double(huddle.agents.size());
    return found;
}

bool Foreman::simulate(const std::vector<Huddle>& shares, const ChapterRun& run, Ledger& ledger, bool is_first_round) {
    const bool is_news = !key_;
    if (is_news) key_ = key_of_production(production_);
    std::vector<Hash> orders;
    for (const Huddle& share : shares) {
        ShareOrder order{*key_, run.chapter.block, share.agents};
        for (const std::size_t agent : share.agents) order.starts.push_back(run.starts[agent]);
        orders.push_back(put_order(order, run.sink));
    }
    // Workers find the shot's inputs and the layers before this one in the draft.
    is_news ? take_.save_draft() : run.sink.commit();

    const FrameRange& frames = run.chapter.frames;
    const auto report = [&](double done) {
        run.on_frame(frames.first + int((is_first_round ? done : 1) * (frames.count() - 2)));
    };
    const std::vector<Hash> answers = crew_.carry_out(layer_, orders, report);
    run.sink.await(answers, [&] { report(1); });
    for (std::size_t i = 0; i < shares.size(); ++i) {
        ShareAnswer answer = read_answer(*run.sink.chunks(), answers[i]);
        if (answer.passages.empty()) return false;
        std::vector<Hash> named;
        for (const Passage& passage : answer.passages)
            named.insert(named.end(), {passage.end, passage.poses, passage.trace});
        run.sink.await(named, [&] { report(1); });
        ledger.add(shares[i].agents, std::move(answer));
    }
    return true;
}

std::optional<ChapterResult> Foreman::make(const ChapterRun& run, const Precedent* precedent,
                                           std::span<const Seed> seeds) {
    const Chapter& chapter = run.chapter;
    const bool is_covered = precedent != nullptr && precedent->chapter.frames == chapter.frames;
    const std::size_t agents = is_covered ? seeds.size() : production_.cast.size();
    if (chapter.frames.count() == 1 || agents < 2 * crew_.least_share()) return std::nullopt;

    const std::size_t greatest_heap = production_.cast.size() * 3 / 5;
    Ledger ledger(production_, *run.sink.chunks());
    if (is_covered) ledger.start_from(*precedent, seeds);
    for (int round = 0; !ledger.due().empty(); ++round) {
        const std::size_t count = std::clamp<std::size_t>(ledger.due().size() / crew_.least_share(), 1, crew_.size());
        std::vector<Huddle> found = huddles(ledger, round == 0);
        const bool is_heap =
            std::ranges::any_of(found, [&](const Huddle& each) { return each.agents.size() > greatest_heap; });
        std::vector<Huddle> shares = deal(std::move(found), count);
        // Any other agent that came near so great a heap would have it simulated twice.
        if (is_heap) {
            ledger.make_all_due();
            shares = {{ledger.due()}};
        }
        if (!simulate(shares, run, ledger, round == 0)) return std::nullopt;
        ledger.settle(std::ldexp(first_margin, round));
    }

    ChapterResult result{ledger.pages()};
    for (std::size_t agent = 0; agent < production_.cast.size(); ++agent) {
        if (result.pages.passages[agent].end != Hash{}) result.simulated.push_back(agent);
    }
    result.pages = run.completed(std::move(result.pages), is_covered ? precedent : nullptr);
    result.stale = is_covered ? stale_among(result.pages, run, *precedent, seeds, ledger)
                              : std::vector(seeds.begin(), seeds.end());
    last_.emplace(std::move(ledger));
    return result;
}

}  // namespace welter
