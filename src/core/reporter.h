#pragma once

#include <cstdint>
#include <string>

namespace welter {

/// Where long work sends its warnings and progress. This base class drops them. Any thread may call it.
class Reporter {
public:
    virtual ~Reporter() = default;

    /// Something that the user should know, and that does not stop the job.
    virtual void warn(const std::string& /*message*/) {}
    /// Something that was inferred, such as a file's unit.
    virtual void note(const std::string& /*message*/) {}
    /// `done` of the `total` equal parts of `task` are finished. May throw, to stop the job.
    virtual void progress(const std::string& /*task*/, std::int64_t /*done*/, std::int64_t /*total*/) {}
};

}  // namespace welter
