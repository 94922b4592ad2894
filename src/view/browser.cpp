#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

#include "view/server.h"

namespace welter::view {

bool open_in_browser(const std::string& url) {
    const char* const chosen = std::getenv("BROWSER");
    std::string program = chosen != nullptr && *chosen != 0 ? chosen : "xdg-open", address = url;
    const std::array<char*, 3> arguments{program.data(), address.data(), nullptr};
    // It gets none of our streams, and its own session, so that Ctrl-C leaves it open.
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (const int stream : {0, 1, 2}) posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
    posix_spawnattr_t settings;
    posix_spawnattr_init(&settings);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSID);
    pid_t child = 0;
    const bool has_started = posix_spawnp(&child, program.c_str(), &files, &settings, arguments.data(), environ) == 0;
    posix_spawnattr_destroy(&settings);
    posix_spawn_file_actions_destroy(&files);
    if (has_started) std::thread([child] { waitpid(child, nullptr, 0); }).detach();
    return has_started;
}

}  // namespace welter::view
