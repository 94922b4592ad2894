#include "view/server.h"

#include <fmt/format.h>
#include <httplib.h>

#include "core/error.h"
#include "core/text.h"
#include "view/answers.h"

namespace welter::view {
namespace {

constexpr const char* loopback = "127.0.0.1";

/// With any port, since a tunnel may arrive from another.
bool is_loopback_host(const std::string& host) {
    const std::size_t colon = std::min(host.find(':'), host.size());
    const std::string name = lower_case(host.substr(0, colon));
    return (name == loopback || name == "localhost") && host.find_first_not_of("0123456789", colon + 1) == host.npos;
}

/// A web site may point its own name at loopback, or have the browser ask for ours. It may only link to the page.
bool is_from_own_page(const httplib::Request& request) {
    const std::string host = request.get_header_value("Host"), site = request.get_header_value("Sec-Fetch-Site");
    if (request.get_header_value_count("Host") != 1 || !is_loopback_host(host)) return false;
    if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) return false;
    return request.path == "/" || site.empty() || site == "same-origin" || site == "none";
}

}  // namespace

struct Server::State {
    State(Programme programme, Reporter& reporter) : answers(std::move(programme), reporter) {}

    Answer answer(const httplib::Request& request) {
        if (!is_from_own_page(request)) return {403, "text/plain", "welter answers only its own page, on localhost."};
        if (request.method != "GET" && request.method != "HEAD")
            return {405, "text/plain", "welter only shows things."};
        return answers.to(request.path, {request.params.begin(), request.params.end()});
    }

    Answers answers;
    httplib::Server http;
    int port = 0;
};

Server::Server(Programme programme, int port, Reporter& reporter)
    : state_(std::make_unique<State>(std::move(programme), reporter)) {
    httplib::Server& http = state_->http;
    http.set_default_headers({{"Content-Security-Policy",
                               "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:; "
                               "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"Cache-Control", "no-store"},
                              {"Cross-Origin-Resource-Policy", "same-origin"},
                              // These two give the page a clock that is fine enough to time a decode.
                              {"Cross-Origin-Opener-Policy", "same-origin"},
                              {"Cross-Origin-Embedder-Policy", "require-corp"}});
    http.set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
        Answer answer = state_->answer(request);
        response.status = answer.status;
        response.set_content(std::move(answer.body), answer.type);
        return httplib::Server::HandlerResponse::Handled;
    });
    // By default two servers could share one port.
    http.set_socket_options([](socket_t socket) {
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    http.set_tcp_nodelay(true).set_keep_alive_timeout(2).set_write_timeout(60);
    state_->port = port == 0 ? http.bind_to_any_port(loopback) : (http.bind_to_port(loopback, port) ? port : -1);
    if (state_->port > 0) return;
    if (port == 0) throw std::runtime_error("no port of 127.0.0.1 could be listened on");
    throw InputError({"--port"}, fmt::format("{} is in use or not allowed; choose another, or drop the flag", port));
}

Server::~Server() = default;

int Server::port() const { return state_->port; }

std::string Server::url() const { return fmt::format("http://{}:{}/", loopback, port()); }

void Server::serve(const std::function<bool()>& should_stop) {
    const std::jthread listener([&] { state_->http.listen_after_bind(); });
    state_->http.wait_until_ready();
    while (state_->http.is_running() && !should_stop()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        state_->answers.tidy();
    }
    state_->http.stop();
}

}  // namespace welter::view
