#include "formats/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/files.h"
#include "core/text.h"

namespace welter {
namespace {

constexpr std::uint64_t largest_table = std::uint64_t(256) << 20;
constexpr std::size_t most_rows = 1'000'000;
/// With empty ones, of which a spreadsheet may save a million.
constexpr std::size_t most_table_lines = 4'000'000;
constexpr std::size_t most_cells = 20'000'000;
constexpr std::size_t most_columns = 16'384;
constexpr int most_title_lines = 100;
/// With any padding.
constexpr std::size_t longest_heading = 1000;
constexpr auto none = std::string_view::npos;

bool is_comment(std::string_view line) { return line == "#" || line.starts_with("# ") || line.starts_with("##"); }

/// Counts the lines that hold something and their separators, which is far quicker than making cells of them.
void check_table_size(std::string_view text, char separator, const Place& place) {
    std::size_t rows = 0, cells = 0;
    for (std::size_t lines = 0; !text.empty(); ++lines) {
        if (lines == most_table_lines)
            throw InputError(place, fmt::format("has over {} lines; remove the empty ones", most_table_lines));
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        const auto is_blank = [&](char c) { return c == separator || c == ' '; };
        if (is_comment(line) || std::ranges::all_of(line, is_blank)) continue;
        cells += 1 + std::size_t(std::ranges::count(line, separator));
        // The first is the header.
        if (rows++ > most_rows) throw InputError(place, fmt::format("has over {} rows; split it", most_rows));
        if (cells > most_cells)
            throw InputError(place, fmt::format("has over {} cells; split it, or remove some columns", most_cells));
    }
}

/// Cuts text into rows.
class RowReader {
public:
    RowReader(std::string_view text, char separator, Place start)
        : rest_(text), separator_(separator), place_(std::move(start)) {}

    [[nodiscard]] bool done() const { return rest_.empty(); }

    Table::Row next() {
        Table::Row row{place_.line, {}};
        if (is_comment(rest_)) advance(std::min(rest_.find('\n'), rest_.size()));
        for (bool more = true; more;) {
            if (row.cells.size() == most_columns) {
                throw InputError(place_,
                                 fmt::format("has more than {} columns; check that it is a table", most_columns));
            }
            row.cells.push_back(cell());
            more = rest_.starts_with(separator_);
            advance(std::min<std::size_t>(1, rest_.size()));
        }
        return row;
    }

private:
    void advance(std::size_t count) {
        place_.line += int(std::ranges::count(rest_.substr(0, count), '\n'));
        rest_.remove_prefix(count);
    }

    /// Up to the next separator that is outside any brackets that open the cell, or to the end of the line.
    std::string_view plain() {
        const bool bracketed = rest_.starts_with('[') || rest_.starts_with('{');
        int depth = 0;
        std::size_t end = 0;
        for (; end < rest_.size() && rest_[end] != '\n' && (rest_[end] != separator_ || depth > 0); ++end) {
            const char c = rest_[end];
            if (bracketed) depth += int(c == '[' || c == '{') - int(c == ']' || c == '}');
        }
        const std::string_view text = rest_.substr(0, end);
        rest_.remove_prefix(end);
        return text;
    }

    std::string cell() {
        while (rest_.starts_with(' ')) rest_.remove_prefix(1);
        if (!rest_.starts_with('"')) return std::string(trimmed(plain()));
        const Place opening = place_;
        std::string text;
        while (true) {
            const std::size_t quote = rest_.find('"', 1);
            if (quote == none) throw InputError(opening, "a quote is never closed; close it, or copy the file again");
            text += rest_.substr(1, quote - 1);
            advance(quote + 1);
            if (!rest_.starts_with('"')) break;
            text += '"';
        }
        if (!trimmed(plain()).empty()) throw InputError(place_, "text follows a closing quote; write \"\" for a quote");
        return std::string(trimmed(text));
    }

    std::string_view rest_;
    char separator_;
    Place place_;
};

struct Header {
    /// Where it starts in the text.
    std::size_t offset = 0;
    int line = 0;
    char separator = ',';
    std::ptrdiff_t known_headings = 0;
};

std::ptrdiff_t count_headings(std::string_view line, char separator, std::span<const std::string> headings) {
    std::ptrdiff_t count = 0;
    for (std::size_t column = 0; column < most_columns && !line.empty(); ++column) {
        const std::size_t end = std::min(line.find(separator), line.size());
        std::string word(line.substr(0, std::min(end, longest_heading)));
        std::erase(word, '"');
        count += std::ranges::count(headings, lower_case(trimmed(word)));
        line.remove_prefix(std::min(end + 1, line.size()));
    }
    return count;
}

Header find_header(std::string_view text, std::span<const std::string> headings) {
    std::string separators = ",;\t|";
    Header best;
    std::size_t offset = 0;
    for (int number = 1; number <= most_title_lines && offset < text.size(); ++number) {
        const std::size_t end = std::min(text.find('\n', offset), text.size());
        // NumPy writes its header as a comment.
        const bool commented = text[offset] == '#';
        const std::size_t start = offset + (commented ? 1 : 0);
        const std::string_view line = text.substr(start, end - start);
        if (line.size() == 5 && lower_case(line).starts_with("sep=")) separators = line.substr(4);
        for (const char separator : separators) {
            const std::ptrdiff_t count = count_headings(line, separator, headings);
            if (count > best.known_headings) best = {start, number, separator, count};
        }
        offset = end + 1;
    }
    return best;
}

void replace_all(std::string& text, std::string_view part, std::string_view by) {
    for (std::size_t at = text.find(part); at != none; at = text.find(part, at + by.size())) {
        text.replace(at, part.size(), by);
    }
}

/// The number that a cell spells if `mark` is its decimal mark and the other may group thousands, with a point.
std::optional<std::string> read_with_mark(std::string text, char mark) {
    constexpr std::size_t longest_number = 64;
    if (text.size() > longest_number || std::isalpha(static_cast<unsigned char>(text[0])) != 0) return std::nullopt;
    const char group = mark == '.' ? ',' : '.';
    replace_all(text, "\u2212", "-");
    for (const char* gap : {" ", "\u00A0", "\u202F", "'", "\u2019"}) replace_all(text, gap, {&group, 1});
    const std::size_t start = text.find_first_not_of("+-"), end = std::min(text.find(mark), text.size());
    if (const std::size_t first = text.find(group); first != none) {
        if (first == start || first > start + 3 || text[start] == '0' || text.rfind(group) > end) return std::nullopt;
        for (std::size_t i = first; i < end; ++i) {
            const bool is_digit = text[i] >= '0' && text[i] <= '9';
            if ((end - i) % 4 == 0 ? text[i] != group : !is_digit) return std::nullopt;
        }
        std::erase(text, group);
    }
    std::ranges::replace(text, mark, '.');
    return parse_number(text) ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace

Table::Table(const std::filesystem::path& path, std::span<const std::string> headings, Reporter* reporter)
    : file_(path) {
    const std::string text = read_text(path, reporter, largest_table);
    const Header header = find_header(text, headings);
    if (header.known_headings == 0) {
        throw InputError({file_}, fmt::format("has no header; begin with a line of column names with commas between "
                                              "them, from: {}",
                                              listed(headings, 8)));
    }
    const std::string_view body = std::string_view(text).substr(header.offset);
    check_table_size(body, header.separator, {file_});
    RowReader reader(body, header.separator, {file_, header.line});
    header_ = reader.next();
    const std::size_t columns = header_.cells.size();
    while (!reader.done()) {
        Row row = reader.next();
        if (std::ranges::all_of(row.cells, &std::string::empty) || row.cells == header_.cells) continue;
        while (row.cells.size() > columns && row.cells.back().empty()) row.cells.pop_back();
        if (row.cells.size() > columns) {
            throw InputError(place_of(row), fmt::format("the row has {} cells and the header {}; put quotes around any "
                                                        "cell that holds a '{}'",
                                                        row.cells.size(), columns, header.separator));
        }
        if (row.cells.size() < columns && reader.done() && !text.ends_with('\n')) {
            throw InputError(place_of(row), "the file ends inside a row; complete the row, or copy the file again");
        }
        rows_.push_back(std::move(row));
    }
    find_decimal_mark(header.separator);
}

void Table::find_decimal_mark(char separator) {
    bool needs_point = false, needs_comma = false, has_comma = false, has_point = false;
    for (const Row& row : rows_) {
        for (const std::string& cell : row.cells) {
            if (cell.find_first_of(".,") == none || (needs_point && cell.find(',') == none)) continue;
            const bool by_point = read_with_mark(cell, '.').has_value(),
                       by_comma = read_with_mark(cell, ',').has_value();
            needs_point = needs_point || (by_point && !by_comma);
            needs_comma = needs_comma || (by_comma && !by_point);
            if (by_point && by_comma) (cell.find(',') != none ? has_comma : has_point) = true;
        }
    }
    // Points among decimal commas are more often a slip than a way to group thousands, so neither is assumed.
    if (!needs_comma && (needs_point || !has_comma)) decimal_mark_ = '.';
    if (!needs_point && !has_point && (needs_comma || (has_comma && separator == ';'))) decimal_mark_ = ',';
}

std::string Table::with_decimal_point(const Row& row, std::size_t column) const {
    const std::string& cell = row.cells[column];
    if (cell.empty() || (decimal_mark_ == '.' && parse_number(cell))) return cell;
    const std::optional<std::string> by_point = read_with_mark(cell, '.'), by_comma = read_with_mark(cell, ',');
    if (!by_point || !by_comma || *by_point == *by_comma) return by_point.value_or(by_comma.value_or(cell));
    if (decimal_mark_ != 0) return decimal_mark_ == '.' ? *by_point : *by_comma;
    throw InputError(place_of(row), fmt::format("{} '{}' could be {} or {}; write all numbers with a decimal point and "
                                                "nothing between the thousands",
                                                header_.cells[column], cell, *by_point, *by_comma));
}

}  // namespace welter
