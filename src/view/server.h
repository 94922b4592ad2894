#pragma once

#include <functional>
#include <memory>

#include "formats/formats.h"
#include "store/store.h"

/// The viewer's page, and the takes and files that it plays.
namespace welter::view {

struct TakeOf {
    Store store;
    /// Nothing for the latest, whichever that comes to be.
    std::optional<int> number;
};

/// All that a server will show.
struct Programme {
    /// Every take of this shot may be seen, and this one is shown first.
    std::optional<TakeOf> shot;
    /// With a number.
    std::optional<TakeOf> compared;
    std::vector<std::filesystem::path> files;
    ReadOptions reading;
    /// In place of the files' own.
    std::optional<FrameRate> rate;
};

/// Listens on 127.0.0.1, and answers only requests that are addressed to loopback and come from its own page.
class Server {
public:
    /// Opens the files, and takes `port`, or any free one if that is 0. It will work on as many threads as the current
    /// oneTBB arena has. Throws InputError if a file cannot be read or the port is taken.
    Server(Programme programme, int port, Reporter& reporter);
    ~Server();

    [[nodiscard]] int port() const;
    [[nodiscard]] std::string url() const;
    /// Answers until `should_stop`, which is asked a few times a second.
    void serve(const std::function<bool()>& should_stop);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Starts the user's browser without waiting for it. False if there is no program to do that with.
[[nodiscard]] bool open_in_browser(const std::string& url);

}  // namespace welter::view
