#include "core/glob_set.h"

#include <gtest/gtest.h>

#include "core/text.h"
#include "support/dice.h"

namespace welter {
namespace {

TEST(GlobSet, GivesThoseThatFitInOrder) {
    const GlobSet globs({"man_*_12", "*", "man_?_1", "horse", "man_[0-4]_12", "a[1]"});
    using Places = std::vector<std::size_t>;
    EXPECT_EQ(globs.fitting("man_3_12"), (Places{0, 1, 4}));
    EXPECT_EQ(globs.fitting("a[1]"), (Places{1, 5}));
    EXPECT_EQ(globs.fitted_by({"horses", "horse", "man_7_1"}), (std::vector<Places>{{}, {0, 1, 2}, {2}, {1}, {}, {}}));
}

TEST(GlobSet, AgreesWithTryingEach) {
    testing::Dice dice(1);
    const auto words_of = [&](std::string_view letters) {
        std::vector<std::string> words(400);
        for (std::string& word : words) {
            for (auto left = int(dice.between(0, 7)); left > 0; --left)
                word += letters[std::size_t(dice.between(0, double(letters.size())))];
        }
        return words;
    };
    const std::vector<std::string> patterns = words_of("aabb*?[]!-");
    const GlobSet globs(patterns);
    for (const std::string& text : words_of("aaabbb[]*")) {
        std::vector<std::size_t> fitting;
        for (std::size_t i = 0; i < patterns.size(); ++i) {
            if (matches_glob(patterns[i], text)) fitting.push_back(i);
        }
        ASSERT_EQ(globs.fitting(text), fitting) << text;
    }
}

}  // namespace
}  // namespace welter
