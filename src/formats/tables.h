#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/reporter.h"

namespace welter {

/// A CSV file as people and spreadsheets save it: with commas, semicolons, tabs or bars, quotes, a "sep=" line, titles
/// above the header, empty rows, comments after "#" and decimal commas. Brackets that open a cell keep it together.
class Table {
public:
    struct Row {
        /// From 1.
        int line = 0;
        /// Trimmed and without their quotes. No more than the header has, but perhaps fewer.
        std::vector<std::string> cells;
    };

    /// The header is the line near the top that holds most of `headings`, which are in lower case. Throws InputError
    /// if there is none, or if the file is missing, too large, cut inside a row or has a row that is too long.
    Table(const std::filesystem::path& path, std::span<const std::string> headings, Reporter* reporter = nullptr);

    [[nodiscard]] const Row& header() const { return header_; }
    /// Those below the header that hold something.
    [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
    [[nodiscard]] Place place_of(const Row& row) const { return {file_, row.line}; }

    /// A cell, with a decimal point and no grouping if it is a number. Throws InputError if it could be either of two
    /// numbers, as 1,234 can, and the rest of the file does not tell which.
    [[nodiscard]] std::string with_decimal_point(const Row& row, std::size_t column) const;

private:
    void find_decimal_mark(char separator);

    std::string file_;
    Row header_;
    std::vector<Row> rows_;
    /// '.' or ',', or 0 if the file does not tell.
    char decimal_mark_ = 0;
};

}  // namespace welter
