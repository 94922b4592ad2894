#pragma once

#include <chrono>
#include <deque>
#include <mutex>

#include "view/server.h"
#include "view/show.h"

namespace welter::view {

/// What a programme holds now, each under an id that stands for its content. No id is or holds a path.
/// Safe on any thread. Throws std::out_of_range for an id that it has not given out.
class Session {
public:
    /// Throws InputError if a file cannot be read.
    Session(Programme programme, Reporter& reporter);

    /// The takes, any run that has not ended, and the files.
    [[nodiscard]] Json listing();
    [[nodiscard]] std::shared_ptr<const Show> show(const std::string& id);
    [[nodiscard]] Take take(const std::string& id) const;
    /// The bytes of a .wlt file.
    [[nodiscard]] std::string cache(const std::string& id) const;
    /// Closes the takes that nobody has asked for in a few seconds, so that `welter gc` can have the store.
    void release_idle();

private:
    using Clock = std::chrono::steady_clock;
    struct Open {
        std::shared_ptr<const Show> show;
        Clock::time_point last_use;
    };

    [[nodiscard]] Json draft_listing();
    [[nodiscard]] std::string file_id(std::size_t index) const;
    [[nodiscard]] const std::filesystem::path& file(const std::string& id) const;
    [[nodiscard]] TakeOf take_of(const std::string& id) const;
    [[nodiscard]] std::shared_ptr<const Show> open_file(const std::filesystem::path& path, Reporter& reporter) const;

    Programme programme_;
    std::mutex mutex_;
    std::map<std::string, Open> open_;
    /// The last few that were listed, since a run replaces its draft as it goes.
    std::deque<std::pair<std::string, Manifest>> drafts_;
};

}  // namespace welter::view
