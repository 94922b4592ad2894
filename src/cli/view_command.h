#pragma once

#include "cli/arguments.h"
#include "view/server.h"

namespace welter::cli {

/// A server that has its port, and will answer once its address has been printed.
struct Serving {
    std::shared_ptr<view::Server> server;
    /// As typed.
    std::vector<std::string> inputs;
    /// Those that it shows first.
    std::optional<int> take;
    std::optional<int> compared_take;

    /// Returns when the program is interrupted.
    void serve() const;
};

[[nodiscard]] Serving start_viewer(const Arguments& arguments, Reporter& reporter);

}  // namespace welter::cli
