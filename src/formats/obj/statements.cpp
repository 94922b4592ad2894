#include "formats/obj/statements.h"

#include <fmt/format.h>

#include <charconv>
#include <unordered_map>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "formats/written_numbers.h"

namespace welter::obj {
namespace {

constexpr std::array<std::string_view, 11> harmless{"s",  "mtllib", "p",     "vp",       "usemap",  "maplib",
                                                    "mg", "lod",    "bevel", "c_interp", "d_interp"};

constexpr auto is_space = [](char c) { return static_cast<unsigned char>(c) <= ' '; };

std::string_view next_word(std::string_view& rest) {
    const char* first = std::ranges::find_if_not(rest, is_space);
    const char* last = std::find_if(first, rest.end(), is_space);
    rest = {last, rest.end()};
    return {first, last};
}

std::string shown(std::string_view word) { return fmt::format("{:?}", word.substr(0, 40)); }

class Parser {
public:
    Parser(const std::filesystem::path& path, Reporter& reporter)
        : text_(read_text(path, &reporter)), place_{path}, object_(path.stem()), reporter_(reporter) {
        // No-break spaces come with text that was pasted.
        for (std::size_t at = 0; (at = text_.find("\xC2\xA0", at)) != std::string::npos;) text_.replace(at, 2, "  ");
    }

    Statements parse() {
        if (text_.empty()) throw InputError(place_, "is empty; copy or export it again");
        while (at_ < text_.size()) read_statement(next_line());
        number_reader_.check_marks(place_.file);
        for (const Reach& reach : reaches_) {
            if (reach.highest <= reach.count) continue;
            throw InputError({place_.file, reach.line},
                             fmt::format("a face uses {} {}, and the file has {}; export it again", reach.noun,
                                         reach.highest, reach.count));
        }
        if (!result_.colors.empty()) result_.colors.resize(3 * result_.positions.size(), 1);
        check_ending();
        drop_loose_edges();
        return std::move(result_);
    }

private:
    /// How far faces reach into one of the file's lists, which may come after them.
    struct Reach {
        std::string_view noun;
        std::int64_t count = 0;
        std::int64_t highest = 0;
        int line = 0;
    };

    /// With the lines that continue it, and without its comment.
    std::string_view next_line() {
        const std::size_t first = at_;
        place_.line = lines_read_ + 1;
        for (bool goes_on = true; goes_on && at_ < text_.size(); ++lines_read_) {
            const std::size_t end = std::min(text_.find('\n', at_), text_.size());
            const std::string_view line = trimmed(std::string_view(text_).substr(at_, end - at_));
            goes_on = line.ends_with('\\') && line.find('#') == std::string_view::npos;
            if (goes_on) text_[std::size_t(&line.back() - text_.data())] = ' ';
            is_unfinished_ = end == text_.size() && !line.empty();
            at_ = std::min(end + 1, text_.size());
        }
        const std::string_view line = std::string_view(text_).substr(first, at_ - first);
        // Within a word "#" starts no comment: names hold it, and so does NaN as Windows prints it, "1.#QNAN".
        std::size_t comment = line.find('#');
        while (comment != std::string_view::npos && comment > 0 && !is_space(line[comment - 1])) {
            comment = line.find('#', comment + 1);
        }
        return line.substr(0, comment);
    }

    [[noreturn]] void fail(const std::string& what,
                           std::string_view remedy = "mend the line, or export it again") const {
        if (is_unfinished_) {
            throw InputError(place_,
                             fmt::format("{}, and the file seems cut short there; copy or export it again", what));
        }
        throw InputError(place_, fmt::format("{}; {}", what, remedy));
    }

    void read_statement(std::string_view line) {
        const std::string keyword = lower_case(next_word(line));
        if (keyword == "v") return read_position(line);
        if (keyword == "f" || keyword == "fo") return read_face(line);
        if (keyword == "l") return read_polyline(line);
        if (keyword == "vt") return read_tuple(line, 1, 2, result_.uvs, reaches_[1]);
        if (keyword == "vn") return read_tuple(line, 3, 3, result_.normals, reaches_[2]);
        if (keyword == "o" || keyword == "g" || keyword == "usemtl") return read_name(keyword, trimmed(line));
        if (keyword.empty() || std::ranges::count(harmless, keyword) > 0) return;
        if (is_unfinished_ && !result_.positions.empty()) fail(shown(keyword) + " is no statement of OBJ");
        if (skipped_.line == 0) {
            skipped_ = place_;
            skipped_keyword_ = shown(keyword);
        }
    }

    [[nodiscard]] double number(std::string_view word) {
        const std::optional<double> value = number_reader_.read(word, place_.line);
        if (!value || std::abs(*value) > std::numeric_limits<float>::max()) {
            fail(shown(word) + " is not a finite number");
        }
        return *value;
    }

    /// Returns how many there were. Those that are left out are zero.
    std::size_t read_numbers(std::string_view line, std::size_t fewest) {
        numbers_ = {};
        std::size_t count = 0;
        for (std::string_view word; !(word = next_word(line)).empty(); ++count) {
            if (count == numbers_.size()) fail("the line has too many numbers");
            numbers_[count] = number(word);
        }
        if (count < fewest) fail(fmt::format("the line has {} of its {} numbers", count, fewest));
        return count;
    }

    void read_position(std::string_view line) {
        if (read_numbers(line, 3) >= 6) {
            result_.colors.resize(3 * result_.positions.size(), 1);
            result_.colors.insert(result_.colors.end(), &numbers_[3], &numbers_[6]);
        }
        result_.positions.emplace_back(numbers_[0], numbers_[1], numbers_[2]);
        ++reaches_[0].count;
    }

    void read_tuple(std::string_view line, std::size_t fewest, std::size_t kept, std::vector<float>& to, Reach& reach) {
        read_numbers(line, fewest);
        to.insert(to.end(), numbers_.data(), numbers_.data() + kept);
        ++reach.count;
    }

    void read_name(std::string_view keyword, std::string_view name) {
        (keyword == "o" ? object_ : keyword == "g" ? group_ : material_) = name;
        if (keyword == "o") {
            has_objects_ = true;
            group_.clear();
        }
        part_ = nullptr;
    }

    [[nodiscard]] const std::string& part_name() const {
        return has_objects_ || group_.empty() || group_ == "default" ? object_ : group_;
    }

    void choose_part() {
        const std::string& name = part_name();
        const std::size_t index = part_indices_.try_emplace(name, result_.parts.size()).first->second;
        if (index == result_.parts.size()) result_.parts.push_back({name});
        part_ = &result_.parts[index];
        material_faces_ = material_.empty() ? nullptr : &part_->materials[material_];
        group_faces_ = has_objects_ && !group_.empty() ? &part_->groups[group_] : nullptr;
    }

    std::int32_t index(std::string_view word, Reach& reach) {
        if (word.starts_with('+')) word.remove_prefix(1);
        std::int32_t value = 0;
        const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
        if (error != std::errc() || end != word.end() || value == 0 || value < -reach.count) {
            fail(fmt::format("{} is not the number of a {}", shown(word), reach.noun),
                 "they count from 1, or back from -1");
        }
        if (value > reach.highest) {
            reach.highest = value;
            reach.line = place_.line;
        }
        return value > 0 ? value - 1 : std::int32_t(reach.count + value);
    }

    void read_face(std::string_view line) {
        if (part_ == nullptr) choose_part();
        const std::size_t first = part_->positions.size();
        const std::array lists{&part_->positions, &part_->uvs, &part_->normals};
        for (std::string_view word; !(word = next_word(line)).empty();) {
            for (std::size_t i = 0; i < lists.size(); ++i) {
                const std::string_view field(word.begin(), std::ranges::find(word, '/'));
                word.remove_prefix(std::min(field.size() + 1, word.size()));
                lists[i]->push_back(i > 0 && field.empty() ? -1 : index(field, reaches_[i]));
                if ((lists[i]->back() < 0) != ((*lists[i])[first] < 0)) fail("the corners of a face differ in form");
            }
        }
        const std::size_t size = part_->positions.size() - first;
        if (size < 3) fail(fmt::format("a face has {} corners, and needs 3", size));
        for (auto* faces : {material_faces_, group_faces_}) {
            if (faces != nullptr) faces->push_back(std::int32_t(part_->face_sizes.size()));
        }
        part_->face_sizes.push_back(std::int32_t(size));
    }

    void read_polyline(std::string_view line) {
        Lines& lines = result_.lines.try_emplace(part_name(), Lines{.first_line = place_.line}).first->second;
        const std::size_t first = lines.positions.size();
        for (std::string_view word; !(word = next_word(line)).empty();) {
            lines.positions.push_back(index(word.substr(0, word.find('/')), reaches_[0]));
        }
        const std::size_t count = lines.positions.size() - first;
        if (count < 2) fail(fmt::format("a polyline has {} points, and needs 2", count));
        lines.counts.push_back(std::int32_t(count));
    }

    void drop_loose_edges() {
        int first_line = 0;
        for (const Part& part : result_.parts) {
            const auto edges = result_.lines.extract(part.name);
            if (edges && first_line == 0) first_line = edges.mapped().first_line;
        }
        if (first_line == 0) return;
        reporter_.warn(
            Place{place_.file, first_line}.text() +
            ": the loose edges of a mesh are skipped; to have them as curves, export them as an object of their own");
    }

    /// OBJ has no mark at its end, but a file that was cut leaves vertices with no faces.
    void check_ending() const {
        std::vector<bool> used(result_.positions.size());
        for (const Part& part : result_.parts) {
            for (const std::int32_t position : part.positions) used[position] = true;
        }
        for (const auto& [name, lines] : result_.lines) {
            for (const std::int32_t position : lines.positions) used[position] = true;
        }
        const auto unused = std::size_t(std::ranges::count(used, false));
        const std::string loose = fmt::format("{} of {} vertices are in no face", unused, used.size());
        if (is_unfinished_ && (unused > 0 || used.empty())) {
            throw InputError(place_,
                             fmt::format("the file seems cut short: it stops in mid-line, and {}; copy or export "
                                         "it again, or end its last line if it is whole",
                                         used.empty() ? "has no geometry" : loose));
        }
        if (skipped_.line > 0) {
            const std::string what = skipped_keyword_ + " is no statement that welter reads";
            if (used.empty())
                throw InputError(skipped_, what + ", and the file has no geometry; export polygons as OBJ");
            reporter_.warn(fmt::format("{}: {}; such lines are skipped", skipped_.text(), what));
        }
        if (is_unfinished_) {
            reporter_.warn(place_.text() + ": the last line has no end; check that the file was not cut short");
        } else if (result_.parts.empty() && result_.lines.empty() && !used.empty()) {
            reporter_.warn(place_.file + ": has no faces, and is read as points; if it is a mesh, it was cut short");
        } else if (unused > used.size() / 10) {
            reporter_.warn(fmt::format("{}: {}; check that the file was not cut short", place_.file, loose));
        }
    }

    std::string text_;
    std::size_t at_ = 0;
    int lines_read_ = 0;
    Place place_;
    /// Whether the file ends within the current line.
    bool is_unfinished_ = false;
    Statements result_;
    std::array<Reach, 3> reaches_{{{"vertex"}, {"texture coordinate"}, {"normal"}}};
    NumberReader number_reader_;
    std::array<double, 8> numbers_{};
    std::string object_, group_, material_;
    bool has_objects_ = false;
    std::unordered_map<std::string, std::size_t> part_indices_;
    /// Where faces go. Chosen at the first face after a name.
    Part* part_ = nullptr;
    std::vector<std::int32_t>* material_faces_ = nullptr;
    std::vector<std::int32_t>* group_faces_ = nullptr;
    Place skipped_;
    std::string skipped_keyword_;
    Reporter& reporter_;
};

}  // namespace

Statements parse(const std::filesystem::path& path, Reporter& reporter) { return Parser(path, reporter).parse(); }

}  // namespace welter::obj
