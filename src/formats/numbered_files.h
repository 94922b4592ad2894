#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/reporter.h"

namespace welter {

/// A path whose file name has `####`, `$F4` or `%04d` in place of a frame number.
class NumberedPath {
public:
    struct Member {
        int frame = 0;
        std::filesystem::path path;
    };

    /// Nothing if the name has no such mark.
    [[nodiscard]] static std::optional<NumberedPath> from(const std::filesystem::path& path);

    [[nodiscard]] const std::filesystem::path& pattern() const { return pattern_; }
    /// The name up to the number, without any dots and dashes before that.
    [[nodiscard]] std::string lead() const;
    /// The name without number, extension and the dots beside them: "ground" for "ground.####.obj".
    [[nodiscard]] std::string stem() const;
    [[nodiscard]] std::filesystem::path at(int frame) const;
    /// Throws InputError if those frames are too many to write.
    void check_span(double first, double last) const;
    /// The files that exist, in order of frame. Throws InputError if there are none, if two have one number, or if
    /// a run of every frame or every other has a hole. Warns if they are otherwise unevenly spaced.
    [[nodiscard]] std::vector<Member> members(Reporter& reporter) const;

private:
    [[nodiscard]] std::optional<int> frame_of(std::string_view name) const;
    void check_spacing(const std::vector<Member>& members, Reporter& reporter) const;

    std::filesystem::path pattern_;
    std::string before_;
    std::string after_;
    int digits_ = 1;
};

}  // namespace welter
