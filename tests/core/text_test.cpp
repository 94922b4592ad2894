#include "core/text.h"

#include <gtest/gtest.h>

#include "core/hash.h"

namespace welter {
namespace {

TEST(Text, TrimsEveryKindOfSpace) {
    EXPECT_EQ(trimmed("\xC2\xA0\t a b\r\n\xC2\xA0"), "a b");
    EXPECT_EQ(trimmed("voil\xC3\xA0"), "voil\xC3\xA0");
    EXPECT_EQ(lower_case("AZ\xC3\x89"), "az\xC3\x89");
}

TEST(Text, ANumberIsWholeAndFinite) {
    EXPECT_EQ(parse_number("+1.5e2"), 150);
    EXPECT_EQ(parse_number("-.5"), -0.5);
    for (const char* bad : {"", "+", "+-1", "1,5", "1 ", "nan", "inf", "1e999", "0x10"})
        EXPECT_FALSE(parse_number(bad)) << bad;
}

TEST(Text, Globs) {
    EXPECT_TRUE(matches_glob("rider_*", "rider_07/arm"));
    EXPECT_TRUE(matches_glob("a?[0-4][!x]", "ab3y"));
    EXPECT_TRUE(matches_glob("bone[1]", "bone[1]"));
    EXPECT_FALSE(matches_glob("rider", "rider_07"));
    EXPECT_FALSE(matches_glob("a[0-4]", "a5"));
}

TEST(Text, SuggestsTheNearestWord) {
    const std::vector<std::string> known{"frames", "friction", "file"};
    EXPECT_EQ(nearest_word("Firction", known), "friction");
    EXPECT_EQ(nearest_word("a", {}), "");
    EXPECT_EQ(listed(known, 2), "frames, friction and 1 more");
}

TEST(Text, HashesAreXxh3) {
    EXPECT_EQ(hash_of("").text(), "99aa06d3014798d86001c324468d497f");
    EXPECT_NE(hash_of("a"), hash_of("b"));
}

}  // namespace
}  // namespace welter
