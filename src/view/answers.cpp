#include "view/answers.h"

#include <tbb/task_arena.h>

#include "core/text.h"
#include "view/comparisons.h"
#include "view/page.h"
#include "view/session.h"

namespace welter::view {
namespace {

using Query = std::map<std::string, std::string>;

double number_in(const Query& query, const std::string& key) {
    const std::optional<double> number = parse_number(query.at(key));
    if (!number) throw std::out_of_range(key);
    return *number;
}

std::size_t index_in(const Query& query, const std::string& key) {
    const double number = number_in(query, key);
    if (number < 0 || number > 1e9) throw std::out_of_range(key);
    return std::size_t(number);
}

/// Throws std::out_of_range for anything that there is not.
Json reply(Session& session, const std::string& path, const Query& query, Packet& packet) {
    const auto show = [&](const char* key) { return session.show(query.at(key)); };
    if (path == "/api/session") return session.listing();
    if (path == "/api/show") return show("id")->describe(packet);
    if (path == "/api/frame") return show("id")->frame(packet, index_in(query, "sample"));
    if (path == "/api/events") return show("id")->events();
    if (path == "/api/anatomy") return show("id")->anatomy(packet, index_in(query, "layer"));
    if (path == "/api/agent") return show("id")->agent(index_in(query, "layer"), index_in(query, "agent"));
    if (path == "/api/changes") return packed_changes(session.take(query.at("before")), session.take(query.at("id")));
    if (path == "/api/originals") return packed_originals(show("id")->scene(), show("source")->scene());
    if (path == "/api/errors")
        return packed_errors(show("id")->scene(), show("source")->scene(), number_in(query, "time"), packet);
    throw std::out_of_range(path);
}

}  // namespace

struct Answers::State {
    State(Programme programme, Reporter& reporter) : session(std::move(programme), reporter) {}

    Session session;
    tbb::task_arena arena{tbb::this_task_arena::max_concurrency()};
};

Answers::Answers(Programme programme, Reporter& reporter)
    : state_(std::make_unique<State>(std::move(programme), reporter)) {}

Answers::~Answers() = default;

void Answers::tidy() { state_->session.release_idle(); }

Answer Answers::to(const std::string& path, const Query& query) {
    const char *const text = "text/plain; charset=utf-8", *const binary = "application/octet-stream";
    for (const PageFile& file : page_files()) {
        if (path == file.path) return {200, file.type, std::string(file.bytes)};
    }
    try {
        if (path == "/api/cache") return {200, binary, state_->session.cache(query.at("id"))};
        Packet packet;
        // Isolated, so that a thread that waits while it holds a lock takes up no other request's work.
        const auto work = [&] { return reply(state_->session, path, query, packet); };
        const Json head = state_->arena.execute([&] { return tbb::this_task_arena::isolate(work); });
        return {200, binary, packet.finish(head)};
    } catch (const std::out_of_range&) {
        return {404, text, "That is not among what was opened, or it has since been removed or replaced."};
    } catch (const InputError& error) {
        return {422, text, error.what()};
    } catch (const std::exception& error) {
        return {500, text, error.what()};
    }
}

}  // namespace welter::view
