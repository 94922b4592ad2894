#include "core/glob_set.h"

#include <algorithm>

#include "core/text.h"

namespace welter {
namespace {

/// Pieces that every text which fits must hold, the empty one among them.
std::vector<std::string_view> plain_runs(std::string_view pattern) {
    std::vector<std::string_view> runs{{}};
    while (!pattern.empty()) {
        std::size_t end = std::min(pattern.find_first_of("*?["), pattern.size());
        if (end > 0) runs.push_back(pattern.substr(0, end));
        // A set may hold brackets, so only the last surely ends one.
        const std::size_t last_bracket = pattern.rfind(']');
        if (pattern.substr(end).starts_with('[') && last_bracket != std::string_view::npos)
            end = std::max(end, last_bracket);
        pattern.remove_prefix(std::min(end + 1, pattern.size()));
    }
    return runs;
}

}  // namespace

GlobSet::GlobSet(std::vector<std::string> patterns) : patterns_(std::move(patterns)) {
    std::unordered_map<std::string_view, std::size_t> uses;
    for (const std::string& pattern : patterns_) {
        for (const std::string_view run : plain_runs(pattern)) ++uses[run];
    }
    const auto vagueness = [&](std::string_view run) { return std::pair(uses[run], -std::ssize(run)); };
    for (std::size_t i = 0; i < patterns_.size(); ++i) {
        const std::string_view run = std::ranges::min(plain_runs(patterns_[i]), {}, vagueness);
        by_run_[run].push_back(i);
        run_lengths_.insert(run.size());
    }
}

std::vector<std::size_t> GlobSet::fitting(std::string_view text) const {
    std::vector<std::size_t> places;
    for (const std::size_t length : run_lengths_) {
        for (std::size_t start = 0; start + length <= text.size() && (start == 0 || length > 0); ++start) {
            if (const auto found = by_run_.find(text.substr(start, length)); found != by_run_.end())
                places.insert(places.end(), found->second.begin(), found->second.end());
        }
    }
    std::ranges::sort(places);
    places.erase(std::ranges::unique(places).begin(), places.end());
    std::erase_if(places, [&](std::size_t place) { return !matches_glob(patterns_[place], text); });
    return places;
}

std::vector<std::vector<std::size_t>> GlobSet::fitted_by(const std::vector<std::string>& texts) const {
    std::vector<std::vector<std::size_t>> places(patterns_.size());
    for (std::size_t i = 0; i < texts.size(); ++i) {
        for (const std::size_t pattern : fitting(texts[i])) places[pattern].push_back(i);
    }
    return places;
}

}  // namespace welter
