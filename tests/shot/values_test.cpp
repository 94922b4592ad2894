#include "shot/values/keys.h"
#include "shot/values/parse.h"
#include "shot/values/quantities.h"
#include "support/files.h"

namespace welter {
namespace {

using testing::input_error_of;

Value toml(const std::string& text) { return parse_toml(text, "shots/a.toml"); }
Value value_of(const std::string& text) { return *toml("\nv = " + text).find("v"); }

TEST(Value, TablesMergeAndListsReplace) {
    const Value merged = toml("a = { b = 1, c = [1, 2] }\nd = 1").merged(toml("A.c = [3]\ne = 2"));
    EXPECT_EQ(merged.shown(), "{ a = { b = 1, c = [3] }, d = 1, e = 2 }");
}

TEST(Value, KeepsTheOrderAndLinesOfTheFile) {
    const Value table = toml("[b.z]\n[b.a]\n\n[b.m.x]\n");
    std::string found;
    for (const Value& entry : table.find("b")->entries()) found += entry.key() + std::to_string(entry.place().line);
    EXPECT_EQ(found, "z1a2m4");
}

TEST(Value, PathsAreRelativeToWhereTheyWereWritten) {
    const Value merged = toml("a = 'x.obj'").merged(parse_override("b=y.obj"));
    EXPECT_EQ(merged.find("a")->path(), "shots/x.obj");
    EXPECT_EQ(merged.find("b")->path(), "y.obj");
    setenv("WELTER_TEST_SHOW", "/show", 1);
    EXPECT_EQ(value_of("'${WELTER_TEST_SHOW}/g.${F4}.obj'").path(), "/show/g.$F4.obj");
    EXPECT_CONTAINS(input_error_of([] { std::ignore = value_of("'${WELTER_UNSET}/g'").path(); }),
                    "a.toml:2: v needs the environment variable WELTER_UNSET");
}

TEST(Value, OverridesTakeTomlOrBareText) {
    EXPECT_EQ(parse_override("a.\"b.c\".d_*=[1, 2]").shown(), "{ a = { b.c = { d_* = [1, 2] } } }");
    EXPECT_EQ(parse_override("a=007").find("a")->text(), "007");
    EXPECT_EQ(parse_override("a=007").find("a")->number(), 7);
    EXPECT_FALSE(parse_override("a=FALSE").find("a")->flag());
    EXPECT_CONTAINS(input_error_of([] { std::ignore = parse_override("a"); }), "--set a: has no value");
    EXPECT_CONTAINS(input_error_of([] { std::ignore = parse_override("a=[1,"); }), "is not valid TOML");
    EXPECT_CONTAINS(input_error_of([] { std::ignore = parse_override("a=[1, }"); }), "is not valid TOML");
}

TEST(Value, RefusesDeepNestingAndBadSyntax) {
    std::string dotted = "a";
    for (int i = 0; i < 100'000; ++i) dotted += ".a";
    EXPECT_CONTAINS(input_error_of([&] { toml("\n" + dotted + " = 1"); }), "a.toml:2: nests deeper");
    EXPECT_CONTAINS(input_error_of([] { value_of(std::string(100'000, '[')); }), "a.toml:2:");
    EXPECT_CONTAINS(input_error_of([] { value_of("“a”"); }), "use straight quotes");
    for (const char* bare : {"[1, воин]", "{ é = 1 }"})
        EXPECT_CONTAINS(input_error_of([&] { value_of(bare); }), "put quotes around a name");
    EXPECT_EQ(value_of("\"\"\"a\\\n  é\"\"\"").text(), "aé");
}

TEST(Toml, AFileThatStopsInMidStatementMayBeCut) {
    EXPECT_CONTAINS(input_error_of([] { std::ignore = toml("a = 1\nb = [1,"); }), "if it was cut short");
}

TEST(Keys, NameTheNearestAndIgnoreLetterCase) {
    const Keys keys{{"an agent"}, {"heading", "position"}};
    const auto error = [&](const char* text) { return input_error_of([&] { keys.check(toml(text)); }); };
    EXPECT_EQ(error("Heading = 1"), "no error");
    EXPECT_EQ(error("\nhaeding = 1"), "shots/a.toml:2: unknown key 'haeding' in an agent; did you mean 'heading'?");
    EXPECT_CONTAINS(error("heading = 1\nHEADING = 2"), "a.toml:2: 'HEADING' repeats 'heading'");
    EXPECT_CONTAINS(error("kikcs = []"), "unknown key");
}

TEST(Quantities, NumbersMustBeFiniteAndInRange) {
    const auto error = [](const char* text, const Limits& limits) {
        return input_error_of([&] { std::ignore = read_number(value_of(text), limits); });
    };
    EXPECT_EQ(error("nan", any_number), "shots/a.toml:2: v is nan; use a finite number");
    EXPECT_CONTAINS(error("-inf", any_number), "use a finite number");
    EXPECT_CONTAINS(error("0", positive), "v is 0; use a number above 0");
    EXPECT_CONTAINS(error("1.5", fraction), "use a number from 0 to 1");
    EXPECT_CONTAINS(error("'1 kg'", positive), "use a number");
    EXPECT_CONTAINS(error("{ random = [1, 2] }", positive), "only for an agent's values");
}

TEST(Quantities, FrameRatesMayBeFractions) {
    EXPECT_EQ(read_frame_rate(value_of("'24000/1001'")), (FrameRate{24000, 1001}));
    EXPECT_EQ(read_frame_rate(value_of("25")), (FrameRate{25, 1}));
    EXPECT_CONTAINS(input_error_of([] { std::ignore = read_frame_rate(value_of("'24/0'")); }), "positive number");
}

TEST(Quantities, KeyedValuesAreLinearHeldAndMultiplied) {
    const Keyed keyed = read_keyed(value_of("{ keys = [[10, 1], [20, 0]], value = 0.5 }"), fraction);
    EXPECT_EQ(keyed.at(0), 0.5);
    EXPECT_EQ(keyed.at(15), 0.25);
    EXPECT_EQ(keyed.at(30), 0);
    EXPECT_EQ(read_keyed(value_of("{ after = [[0, 1], [10, 0]] }"), fraction).at(105, 100), 0.5);
    const Keyed both =
        read_keyed(value_of("{ keys = [[0, 0], [100, 2]], after = [[0, 1], [10, 0]], value = 0.5 }"), fraction);
    EXPECT_EQ(both.at(50, 60), 0.5);
    EXPECT_EQ(both.at(50, 45), 0.25);
    const auto error = [](const char* text) {
        return input_error_of([&] { std::ignore = read_keyed(value_of(text), fraction); });
    };
    EXPECT_CONTAINS(error("{ keys = [[2, 1], [1, 0]] }"), "in rising order");
    EXPECT_CONTAINS(error("{ keys = [[1, 0.5]], after = [[0, 0], [5, 3]] }"), "v reaches 1.5");
    EXPECT_CONTAINS(error("{ keys = [[1, 1]], value = 2 }"), "v reaches 2; use a number from 0 to 1");
}

}  // namespace
}  // namespace welter
