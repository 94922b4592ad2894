#pragma once

#include <stdexcept>
#include <string>

namespace welter {

/// Where something stands in the user's input.
struct Place {
    /// A path as the user would recognise it, or a flag such as "--set".
    std::string file;
    /// From 1; 0 where lines mean nothing.
    int line = 0;

    /// "file:line", or "file".
    [[nodiscard]] std::string text() const { return line > 0 ? file + ":" + std::to_string(line) : file; }
};

/// Input that the user can mend: exit status 2. The message says what is wrong and then, after a semicolon, how to
/// mend it. Any other exception is a failure of the job: exit status 1.
class InputError : public std::runtime_error {
public:
    InputError(const Place& place, const std::string& message)
        : std::runtime_error(place.file.empty() ? message : place.text() + ": " + message) {}
};

}  // namespace welter
