#pragma once

#include <map>
#include <memory>
#include <string>

#include "view/server.h"

namespace welter::view {

struct Answer {
    int status = 200;
    std::string type;
    std::string body;
};

/// What the server says to a request that it has let in. Safe on any thread.
class Answers {
public:
    Answers(Programme programme, Reporter& reporter);
    ~Answers();

    /// A failure is answered in plain text.
    [[nodiscard]] Answer to(const std::string& path, const std::map<std::string, std::string>& query);
    /// To be called now and then.
    void tidy();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace welter::view
