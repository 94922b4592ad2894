#include "core/child_process.h"

#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "core/text.h"

namespace welter {
namespace {

std::string content_of(int descriptor) {
    std::string content;
    std::array<char, 1 << 16> block{};
    while (true) {
        const ssize_t count = pread(descriptor, block.data(), block.size(), off_t(content.size()));
        if (count <= 0) return content;
        content.append(block.data(), std::size_t(count));
    }
}

std::optional<int> final_status(pid_t id) {
    int status = 0;
    while (waitpid(id, &status, 0) < 0) {
        if (errno != EINTR) return std::nullopt;
    }
    return status;
}

bool ends_well(pid_t id) { return final_status(id) == 0; }

}  // namespace

ChildProcess::Descriptor::~Descriptor() {
    if (number >= 0) close(number);
}

// Its input is a socket, which unlike a pipe can be written without risking SIGPIPE. What it prints goes to files in
// memory, so that neither side ever waits for the other to read.
ChildProcess::ChildProcess(const std::filesystem::path& program, std::vector<std::string> arguments)
    : output_(memfd_create("output", MFD_CLOEXEC)), errors_(memfd_create("errors", MFD_CLOEXEC)), parent_(getpid()) {
    const auto failure = [&](int code) {
        return std::system_error(code, std::generic_category(), program.string() + ": could not be started");
    };
    std::array<int, 2> ends{};
    if (output_.number < 0 || errors_.number < 0) throw failure(errno);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw failure(errno);
    input_.number = ends[0];
    const Descriptor far_end(ends[1]);

    arguments.insert(arguments.begin(), program.string());
    std::vector<char*> words(arguments.size() + 1);
    for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, far_end.number, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output_.number, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors_.number, STDERR_FILENO);
    const int code = posix_spawn(&id_, program.c_str(), &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0) throw failure(code);
}

ChildProcess::~ChildProcess() {
    if (id_ == 0 || parent_ != getpid()) return;
    kill(id_, SIGKILL);
    ends_well(id_);
}

bool ChildProcess::send(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::send(input_.number, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) return false;
        bytes = bytes.subspan(std::size_t(count));
    }
    return true;
}

bool ChildProcess::receive(std::span<std::byte> into, const std::function<void()>& while_waiting) {
    constexpr int patience_in_milliseconds = 250;
    while (!into.empty()) {
        pollfd wanted{input_.number, POLLIN, 0};
        if (poll(&wanted, 1, patience_in_milliseconds) <= 0) {
            while_waiting();
            continue;
        }
        const ssize_t count = recv(input_.number, into.data(), into.size(), 0);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return false;
        into = into.subspan(std::size_t(count));
    }
    return true;
}

std::optional<std::string> ChildProcess::finish() {
    shutdown(input_.number, SHUT_WR);
    if (id_ == 0 || !ends_well(std::exchange(id_, 0))) return std::nullopt;
    return content_of(output_.number);
}

std::string ChildProcess::complaint() const {
    const std::string text = content_of(errors_.number);
    return text.empty() ? "it gave no reason" : text.substr(0, text.find('\n'));
}

std::string ChildProcess::cause_of_death() {
    if (id_ != 0) {
        // Not the signal that ends a process which runs out of memory, so that the two can be told apart.
        kill(id_, SIGTERM);
        shutdown(input_.number, SHUT_RDWR);
        const int status = final_status(std::exchange(id_, 0)).value_or(0);
        if (WIFSIGNALED(status) && WTERMSIG(status) != SIGTERM) return lower_case(strsignal(WTERMSIG(status)));
    }
    const std::string text(trimmed(content_of(errors_.number)));
    return text.empty() ? "it gave no reason" : text.substr(text.rfind('\n') + 1);
}

}  // namespace welter
