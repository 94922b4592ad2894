#include "formats/written_numbers.h"

#include <fmt/format.h>

#include "core/text.h"

namespace welter {

void NumberReader::Mark::note(std::string_view word, std::size_t at, int word_line) {
    if (at == std::string_view::npos || at + 1 == word.size()) return;
    const std::size_t start = word.find_first_not_of("+-");
    if (at == start || at > start + 3 || word[start] == '0' || word.size() != at + 4) {
        is_decimal = true;
    } else if (doubtful.empty()) {
        doubtful = word;
        line = word_line;
    }
}

std::optional<double> NumberReader::read(std::string_view word, int line) {
    if (const std::optional<double> value = parse_number(word)) {
        if (!point_.is_decimal) point_.note(word, word.find('.'), line);
        return value;
    }
    const std::size_t comma = word.find(',');
    if (comma == std::string_view::npos) return std::nullopt;
    const std::optional<double> value = parse_number(std::string(word).replace(comma, 1, "."));
    if (value) comma_.note(word, comma, line);
    return value;
}

void NumberReader::check_marks(const std::string& file) const {
    const Mark& other = point_.is_decimal ? comma_ : point_;
    if (point_.is_decimal == comma_.is_decimal || other.doubtful.empty()) return;
    throw InputError({file, other.line},
                     fmt::format("'{}' could be a fraction or thousands, as other numbers have a decimal {}; write all "
                                 "with a decimal point and nothing between the thousands",
                                 other.doubtful, point_.is_decimal ? "point" : "comma"));
}

}  // namespace welter
