#pragma once

#include <optional>
#include <string_view>

#include "core/error.h"

namespace welter {

/// Reads the numbers of one geometry file, which may have decimal points or decimal commas.
class NumberReader {
public:
    /// The finite number that the whole of `word` spells. `line` is where it stands.
    [[nodiscard]] std::optional<double> read(std::string_view word, int line);
    /// Throws InputError if one mark was surely decimal, and the other could always have stood between thousands.
    void check_marks(const std::string& file) const;

private:
    struct Mark {
        bool is_decimal = false;
        /// The first number, such as 1,200, in which it may be either.
        std::string doubtful;
        int line = 0;

        void note(std::string_view word, std::size_t at, int word_line);
    };

    Mark point_, comma_;
};

}  // namespace welter
