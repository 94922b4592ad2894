#pragma once

#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace welter {

/// Many names or globs, as `matches_glob` takes them. Each is tried only on texts that hold its most telling run of
/// plain characters, so the time for one text does not grow with their number.
class GlobSet {
public:
    explicit GlobSet(std::vector<std::string> patterns);
    GlobSet(const GlobSet&) = delete;
    GlobSet& operator=(const GlobSet&) = delete;

    /// The places of those that `text` fits, in order.
    [[nodiscard]] std::vector<std::size_t> fitting(std::string_view text) const;
    /// For each pattern, the places of the `texts` that fit it, in order.
    [[nodiscard]] std::vector<std::vector<std::size_t>> fitted_by(const std::vector<std::string>& texts) const;

private:
    std::vector<std::string> patterns_;
    std::unordered_map<std::string_view, std::vector<std::size_t>> by_run_;
    std::set<std::size_t> run_lengths_;
};

}  // namespace welter
