#include "formats/numbered_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/error.h"
#include "core/time.h"

namespace welter {
namespace {

struct Mark {
    std::size_t length = 0;
    int digits = 1;
};

/// The mark with which `text` starts; its length is 0 if there is none.
Mark mark_at(std::string_view text) {
    if (text.starts_with('#')) {
        const std::size_t length = std::min(text.find_first_not_of('#'), text.size());
        // As in "take #2" and "army #final".
        const auto next = static_cast<unsigned char>(text.size() > 1 ? text[1] : '.');
        const bool is_number_sign = length == 1 && (next >= 0x80 || std::isalnum(next) != 0);
        return is_number_sign ? Mark{} : Mark{length, int(length)};
    }
    const bool is_houdini =
        text.starts_with("$F") && (text.size() == 2 || std::isalpha(static_cast<unsigned char>(text[2])) == 0);
    if (!is_houdini && !text.starts_with('%')) return {};
    std::uint8_t digits = 1;
    const char* end = std::from_chars(text.begin() + (is_houdini ? 2 : 1), text.end(), digits).ptr;
    const auto length = std::size_t(end - text.begin());
    if (is_houdini) return {length, digits};
    return text.substr(length).starts_with('d') ? Mark{length + 1, digits} : Mark{};
}

}  // namespace

std::optional<NumberedPath> NumberedPath::from(const std::filesystem::path& path) {
    const std::string name = path.filename();
    std::optional<NumberedPath> last;
    for (std::size_t at = 0; at < name.size();) {
        const Mark mark = mark_at(std::string_view(name).substr(at));
        if (mark.length > 0) {
            last = NumberedPath();
            last->pattern_ = path;
            last->before_ = name.substr(0, at);
            last->after_ = name.substr(at + mark.length);
            last->digits_ = mark.digits;
        }
        at += std::max<std::size_t>(mark.length, 1);
    }
    return last;
}

std::string NumberedPath::lead() const { return before_.substr(0, before_.find_last_not_of("._- ") + 1); }

std::string NumberedPath::stem() const {
    const std::string name = lead() + after_;
    return name.substr(0, name.rfind('.'));
}

std::filesystem::path NumberedPath::at(int frame) const {
    return pattern_.parent_path() / fmt::format("{}{:0{}}{}", before_, frame, digits_, after_);
}

void NumberedPath::check_span(double first, double last) const {
    if (last - first < most_frames && std::max(-first, last) < 2e9) return;
    throw InputError({pattern_},
                     fmt::format("would be frames {:.0f} to {:.0f}, and the limit is {} files; choose fewer "
                                 "with --frames",
                                 first, last, most_frames));
}

std::optional<int> NumberedPath::frame_of(std::string_view name) const {
    if (name.size() <= before_.size() + after_.size() || !name.starts_with(before_) || !name.ends_with(after_)) {
        return std::nullopt;
    }
    const char* last = name.end() - after_.size();
    int frame = 0;
    const auto [end, error] = std::from_chars(name.begin() + before_.size(), last, frame);
    return error == std::errc() && end == last ? std::optional(frame) : std::nullopt;
}

std::vector<NumberedPath::Member> NumberedPath::members(Reporter& reporter) const {
    const std::filesystem::path folder = pattern_.parent_path();
    std::vector<Member> members;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        const std::string name = entry.path().filename();
        if (const std::optional<int> frame = frame_of(name)) members.push_back({*frame, folder / name});
    }
    if (members.empty()) {
        throw InputError({pattern_}, fmt::format("there is no such file for any frame (frame 1 would be {}); check the "
                                                 "path",
                                                 at(1).filename().string()));
    }
    std::ranges::sort(members, {}, [](const Member& member) { return std::tie(member.frame, member.path); });
    if (const auto twin = std::ranges::adjacent_find(members, {}, &Member::frame); twin != members.end()) {
        throw InputError({pattern_},
                         fmt::format("{} and {} are both frame {}; remove one", twin->path.filename().string(),
                                     twin[1].path.filename().string(), twin->frame));
    }
    check_spacing(members, reporter);
    return members;
}

void NumberedPath::check_spacing(const std::vector<Member>& members, Reporter& reporter) const {
    std::vector<std::int64_t> steps;
    for (std::size_t i = 1; i < members.size(); ++i)
        steps.push_back(std::int64_t(members[i].frame) - members[i - 1].frame);
    if (steps.empty()) return;
    const std::int64_t step = std::ranges::min(steps);
    const auto even = std::size_t(std::ranges::count(steps, step));
    if (even == steps.size()) return;
    // Only an export of every frame, or of every other, can be told from keys that were spaced by hand.
    const bool is_dense = step <= 2 && 2 * even > steps.size();
    for (std::size_t i = 0; is_dense && i < steps.size(); ++i) {
        // A long wait before or after an even run is a held pose, and no hole.
        const bool is_inner = i > 0 && i + 1 < steps.size();
        if (steps[i] == step || !(is_inner || steps[i] == 2 * step)) continue;
        throw InputError({at(int(members[i].frame + step))},
                         fmt::format("there is no such file, though its sequence has frames {0} and {1}; export the "
                                     "frames between them again, or to hold the pose copy {2} to their names",
                                     members[i].frame, members[i + 1].frame, members[i].path.filename().string()));
    }
    const auto widest = std::size_t(std::ranges::max_element(steps) - steps.begin());
    reporter.warn(
        fmt::format("{}: its frames are unevenly spaced, and those between are interpolated; if files are "
                    "missing, as between {} and {}, export them again",
                    pattern_.string(), members[widest].frame, members[widest + 1].frame));
}

}  // namespace welter
