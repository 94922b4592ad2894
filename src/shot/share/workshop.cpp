#include "shot/share/workshop.h"

#include "shot/reuse/chapter_run.h"
#include "shot/share/order.h"
#include "solvers/crowd/venue.h"

namespace welter {
namespace {

class Bench {
public:
    Bench(Production production, ChunkSink& sink, Reporter& reporter)
        : production_(std::move(production)),
          key_(key_of_production(production_)),
          chapters_(production_.chapters()),
          venue_(std::make_shared<Venue>(production_.rules)),
          sink_(sink),
          reporter_(reporter) {}

    Hash carry_out(const Hash& chunk) {
        const auto wait = [&] { reporter_.progress("waiting for the store", 0, 1); };
        sink_.await(std::span(&chunk, 1), wait);
        const ShareOrder order = read_order(*sink_.chunks(), chunk);
        if (order.production != key_) {
            throw InputError({},
                             "a worker read the shot differently; leave its files alone while it runs, and give all "
                             "workers the same welter, paths and environment variables");
        }
        sink_.await(order.starts, wait);
        const Hash answer = put_answer(simulate(order), sink_);
        sink_.commit();
        return answer;
    }

private:
    ShareAnswer simulate(const ShareOrder& order) {
        const Chapter& chapter = chapters_.at(order.block - chapters_.front().block);
        std::vector<Hash> starts(production_.cast.size());
        for (std::size_t i = 0; i < order.agents.size(); ++i) starts.at(order.agents[i]) = order.starts.at(i);
        const auto report = [&](int frame) {
            reporter_.progress("simulating", frame - chapter.frames.first, chapter.frames.count() - 1);
        };
        Pages pages;
        try {
            pages = ChapterRun{production_, venue_, chapter, starts, sink_, report}.apart(order.agents);
        } catch (const MotionError&) {
            return {};
        }

        std::unordered_map<std::uint64_t, std::uint32_t> places;
        for (const std::size_t agent : order.agents)
            places.emplace(agent_key(production_.cast[agent].look.name), agent);
        ShareAnswer answer{.events = std::move(pages.events)};
        for (const std::size_t agent : order.agents) {
            answer.passages.push_back(pages.passages[agent]);
            for (const Meeting& meeting : read_trace(*sink_.chunks(), pages.passages[agent].trace).meetings) {
                const std::uint32_t other = places.at(meeting.partner);
                if (agent < other) answer.meetings.push_back({std::uint32_t(agent), other});
            }
        }
        return answer;
    }

    Production production_;
    Hash key_;
    std::vector<Chapter> chapters_;
    std::shared_ptr<Venue> venue_;
    ChunkSink& sink_;
    Reporter& reporter_;
};

}  // namespace

Workshop open_workshop(Production production, ChunkSink& sink, Reporter& reporter) {
    return [bench = std::make_shared<Bench>(std::move(production), sink, reporter)](const Hash& order) {
        return bench->carry_out(order);
    };
}

}  // namespace welter
