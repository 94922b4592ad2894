#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace welter {

/// Another program, started with no shell. If it is still running when this object goes, it is killed.
class ChildProcess {
public:
    /// Throws std::system_error if it cannot be started.
    ChildProcess(const std::filesystem::path& program, std::vector<std::string> arguments);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// Writes to its standard input. False if it has stopped reading.
    [[nodiscard]] bool send(std::span<const std::byte> bytes);
    /// Fills `into` with what it writes back to its standard input, which is a socket. False if it has hung up. Calls
    /// `while_waiting`, which may throw, a few times in each second of silence.
    [[nodiscard]] bool receive(std::span<std::byte> into, const std::function<void()>& while_waiting);
    /// Closes its input and waits for it. Gives its standard output, or nothing if it failed.
    [[nodiscard]] std::optional<std::string> finish();
    /// The first line of its standard error.
    [[nodiscard]] std::string complaint() const;
    /// Ends it, and says why it failed: the signal that ended it, or else the last line of its standard error.
    [[nodiscard]] std::string cause_of_death();

private:
    /// Closes a file with its scope.
    struct Descriptor {
        explicit Descriptor(int opened = -1) : number(opened) {}
        Descriptor(const Descriptor&) = delete;
        Descriptor& operator=(const Descriptor&) = delete;
        ~Descriptor();
        int number;
    };
    Descriptor input_, output_, errors_;
    pid_t id_ = 0;
    /// A fork of this process must leave the child alone.
    pid_t parent_ = 0;
};

}  // namespace welter
