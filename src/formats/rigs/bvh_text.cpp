#include <fmt/format.h>

#include <utility>

#include "core/text.h"
#include "formats/rigs/bvh.h"
#include "formats/rigs/node_tree.h"
#include "formats/written_numbers.h"
#include "scene/memory_scene.h"

namespace welter::rigs {
namespace {

constexpr std::string_view blanks = " \t\n\v\f";
constexpr double largest_number = 1e12;

std::vector<std::string_view> split(std::string_view row, std::string_view separators) {
    std::vector<std::string_view> words;
    for (std::size_t start = 0; (start = row.find_first_not_of(separators, start)) != std::string_view::npos;) {
        words.push_back(row.substr(start, row.find_first_of(separators, start) - start));
        start += words.back().size();
    }
    return words;
}

std::string quoted(std::string_view word) {
    constexpr std::size_t longest_shown = 40;
    return word.empty() ? "the end of the file" : fmt::format("\"{}\"", word.substr(0, longest_shown));
}

/// Words and lines of a text. Braces and colons are words of their own.
class Cursor {
public:
    Cursor(std::string_view text, Place place) : rest_(text), place_(std::move(place)) { place_.line = 1; }

    /// Where the last word or line stood.
    [[nodiscard]] const Place& place() const { return place_; }

    /// Empty at the end.
    std::string_view word() {
        skip_blanks();
        return take(std::max<std::size_t>(rest_.find_first_of(" \t\n\v\f{}:"), 1));
    }
    /// Takes the next word if it is `keyword`, in any letter case.
    bool accept(std::string_view keyword) {
        const std::pair before{rest_, place_.line};
        if (lower_case(word()) == lower_case(keyword)) return true;
        std::tie(rest_, place_.line) = before;
        return false;
    }
    void expect(std::string_view keyword) {
        if (!accept(keyword)) throw unexpected(word(), keyword);
    }
    /// Of a word on the current line.
    std::optional<double> number_in(std::string_view text) {
        const std::optional<double> value = numbers_.read(text, place_.line);
        return value && std::abs(*value) < largest_number ? value : std::nullopt;
    }
    void check_marks() const { numbers_.check_marks(place_.file); }
    double number(std::string_view meaning) {
        const std::string_view text = word();
        const std::optional<double> value = number_in(text.ends_with(',') ? text.substr(0, text.size() - 1) : text);
        if (!value) throw unexpected(text, meaning);
        return *value;
    }
    /// The rest of this line, up to any brace.
    std::string_view name() { return trimmed(take(rest_.find_first_of("\n{"))); }
    /// The next line that is not blank; empty at the end.
    std::string_view line() {
        skip_blanks();
        return take(rest_.find('\n'));
    }
    /// The next line that holds more than separators; empty at the end.
    std::string_view row() {
        std::string_view text = line();
        while (!text.empty() && (text.find_first_not_of(" \t,;") == std::string_view::npos || trimmed(text).empty()))
            text = line();
        return text;
    }

    [[nodiscard]] InputError unexpected(std::string_view found, std::string_view wanted) const {
        const char* remedy = found.empty() ? "the file is cut short, so copy or export it again"
                                           : "correct it, or export the file again";
        return {place_, fmt::format("found {} where {} should be; {}", quoted(found), wanted, remedy)};
    }

private:
    std::string_view take(std::size_t size) {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }
    void skip_blanks() {
        const std::string_view skipped = take(rest_.find_first_not_of(blanks));
        if (!rest_.empty()) place_.line += int(std::ranges::count(skipped, '\n'));
    }

    std::string_view rest_;
    Place place_;
    NumberReader numbers_;
};

struct Channel {
    enum class Kind { position, rotation, scale };
    int joint = 0;
    Kind kind = Kind::position;
    int axis = 0;
};

class Parser {
public:
    Parser(std::string_view text, const Place& place, Reporter& reporter)
        : cursor_(text, place), file_{place.file}, reporter_(reporter) {}

    Model parse() {
        while (!cursor_.accept("HIERARCHY")) {
            if (cursor_.line().empty())
                throw InputError(file_, "has no HIERARCHY line, so it is not BVH; export it again");
        }
        cursor_.expect("ROOT");
        do {
            read_joint(cursor_.name(), -1, 0);
        } while (cursor_.accept("ROOT"));
        cursor_.expect("MOTION");
        Clip clip = read_motion();
        cursor_.check_marks();
        return {std::move(skeleton_), {}, {std::move(clip)}};
    }

private:
    void read_joint(std::string_view name, int parent, int depth) {
        if (depth > deepest_nesting) {
            throw InputError(cursor_.place(),
                             fmt::format("joints nest more than {} deep; shorten the chain", deepest_nesting));
        }
        const int joint = int(skeleton_.joints.size());
        skeleton_.joints.push_back({names_.claim(no_object, std::string(name)), parent});
        cursor_.expect("{");
        cursor_.expect("OFFSET");
        for (int axis = 0; axis < 3; ++axis)
            skeleton_.joints[joint].rest.position[axis] = float(cursor_.number("a number"));
        if (cursor_.accept("CHANNELS")) read_channels(joint);
        while (!cursor_.accept("}")) {
            if (cursor_.accept("JOINT")) {
                read_joint(cursor_.name(), joint, depth + 1);
            } else if (cursor_.accept("End")) {
                cursor_.name();
                read_joint(skeleton_.joints[joint].name + "_end", joint, depth + 1);
            } else {
                throw cursor_.unexpected(cursor_.word(), "JOINT, End Site or }");
            }
        }
    }

    int read_count(std::string_view meaning) {
        const double count = cursor_.number(meaning);
        if (count < 0 || count > INT32_MAX || count != std::floor(count))
            throw cursor_.unexpected(fmt::format("{}", count), meaning);
        return int(count);
    }

    void read_channels(int joint) {
        static constexpr std::array<std::string_view, 9> known{
            "xposition", "yposition", "zposition", "xrotation", "yrotation", "zrotation", "xscale", "yscale", "zscale"};
        for (int left = read_count("the number of channels"); left > 0; --left) {
            const std::string_view word = cursor_.word();
            const int index = int(std::ranges::find(known, lower_case(word)) - known.begin());
            if (index == int(known.size())) throw cursor_.unexpected(word, "a channel such as Xposition or Zrotation");
            channels_.push_back({joint, Channel::Kind(index / 3), index % 3});
        }
    }

    Clip read_motion() {
        constexpr double shortest_frame = 1e-5, longest_frame = 10;
        cursor_.expect("Frames");
        cursor_.accept(":");
        const auto promised = std::size_t(read_count("the number of frames"));
        cursor_.expect("Frame");
        cursor_.expect("Time");
        cursor_.accept(":");
        const double frame_time = cursor_.number("the seconds in a frame");
        Clip clip = Clip::at_rest(skeleton_);
        const std::vector<Rigidf> rest = std::exchange(clip.poses, {});
        if (promised > 1 && (frame_time < shortest_frame || frame_time > longest_frame)) {
            throw InputError(
                cursor_.place(),
                fmt::format("Frame Time is {}; give the seconds in a frame, such as 0.0333333", frame_time));
        }
        if (frame_time >= shortest_frame) clip.rate = rate_of(frame_time);

        check_pose_count(rest.size());
        for (std::string_view row = cursor_.row(); !row.empty(); row = cursor_.row()) {
            clip.poses.insert(clip.poses.end(), rest.begin(), rest.end());
            read_frame(trimmed(row), std::span(clip.poses).last(rest.size()));
        }
        if (!channels_.empty()) check_frame_count(clip.frame_count(), promised);
        if (clip.poses.empty()) clip.poses = rest;
        if (has_scale_) reporter_.warn(file_.file + ": its scale channels are ignored");
        return clip;
    }

    /// Counts the rows that are left, before any is read.
    void check_pose_count(std::size_t joints) const {
        double poses = 0;
        for (Cursor ahead = cursor_; !ahead.row().empty();) {
            poses += double(joints);
            if (poses <= most_poses) continue;
            throw InputError(ahead.place(),
                             fmt::format("holds more than {:.0f} poses of joints; split the capture", most_poses));
        }
    }

    /// Files round their frame time: 0.0083333 and 0.008333 both mean 120 frames a second.
    static double rate_of(double frame_time) {
        constexpr double rounding = 1e-6;
        const double whole = std::round(1 / frame_time);
        return whole > 0 && std::abs(1 / whole - frame_time) < rounding ? whole : 1 / frame_time;
    }

    void check_frame_count(std::size_t found, std::size_t promised) const {
        if (found < promised) {
            throw InputError(
                cursor_.place(),
                fmt::format("ends after {} of its {} frames; copy the whole file again, or correct \"Frames:\"", found,
                            promised));
        }
        if (found > promised)
            reporter_.warn(fmt::format("{}: says {} frames and has {}; all are read", file_.file, promised, found));
    }

    void read_frame(std::string_view row, std::span<Rigidf> pose) {
        // Commas are decimal if blanks or semicolons alone give the right count, and otherwise may separate.
        std::vector<std::string_view> words = split(row, " \t;");
        if (words.size() != channels_.size() || words.front().ends_with(',')) {
            std::vector<std::string_view> by_commas = split(row, " \t;,");
            if (by_commas.size() == channels_.size() && (words.size() == 1 || words.front().ends_with(',')))
                words = std::move(by_commas);
        }
        if (words.size() != channels_.size()) {
            throw InputError(cursor_.place(), fmt::format("has {} numbers where the hierarchy has {} channels; the "
                                                          "file is cut or damaged, so export it again",
                                                          words.size(), channels_.size()));
        }
        for (std::size_t i = 0; i < words.size(); ++i) {
            const auto [joint, kind, axis] = channels_[i];
            const std::optional<double> value = cursor_.number_in(words[i]);
            if (!value)
                throw cursor_.unexpected(
                    words[i], fmt::format("a number for {} (column {})", skeleton_.joints[joint].name, i + 1));
            Vec3f direction;
            direction[axis] = 1;
            if (kind == Channel::Kind::position) pose[joint].position[axis] = float(*value);
            if (kind == Channel::Kind::rotation)
                pose[joint].rotation = pose[joint].rotation * Quatf::about(direction, to_radians(*value));
            has_scale_ = has_scale_ || (kind == Channel::Kind::scale && *value != 1);
        }
    }

    Cursor cursor_;
    Place file_;
    Reporter& reporter_;
    Skeleton skeleton_;
    SiblingNames names_;
    std::vector<Channel> channels_;
    bool has_scale_ = false;
};

}  // namespace

Model parse_bvh(std::string_view text, const Place& place, Reporter& reporter) {
    constexpr std::string_view no_break_space = "\xC2\xA0";
    std::string plain(text);
    for (std::size_t at = 0; (at = plain.find(no_break_space, at)) != std::string::npos;) {
        plain[at] = plain[at + 1] = ' ';
    }
    return Parser(plain, place, reporter).parse();
}

}  // namespace welter::rigs
