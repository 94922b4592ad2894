#include "bake/coding/entropy.h"

#include <gtest/gtest.h>

#include <map>

#include "bake/coding/connectivity.h"
#include "support/dice.h"

namespace welter::baking {
namespace {

/// Values that fall off exponentially about `mean`.
List falling_values(std::size_t count, double mean, testing::Dice& dice) {
    List values(count);
    for (std::uint32_t& value : values)
        value = std::uint32_t(std::min(-mean * std::log(dice.between(1e-9, 1)), 4294967295.0));
    return values;
}

std::size_t bytes_there_and_back(const List& values) {
    Writer out;
    write_list(out, values);
    const std::vector<std::uint8_t> bytes = padded(out.bytes());
    wlt::Reader in(bytes.data(), out.size());
    std::vector<std::byte> scratch(wlt::list_scratch);
    List read(values.size());
    EXPECT_TRUE(wlt::read_list(in, std::uint32_t(read.size()), read.data(), {scratch.data(), scratch.size()}));
    EXPECT_EQ(read, values);
    EXPECT_EQ(in.left(), 0U);
    return out.size();
}

TEST(Lists, of_any_length_and_spread_come_back) {
    testing::Dice dice(1);
    for (const std::size_t count : {0, 1, 2, 3, 4, 5, 7, 8, 9, 63, 500, 4001}) {
        for (const double mean : {0.0, 0.2, 1.0, 9.0, 700.0, 1e6, 3e9})
            bytes_there_and_back(falling_values(count, mean, dice));
    }
    EXPECT_LE(bytes_there_and_back(List(100'000, UINT32_MAX)), 6U);
}

TEST(Lists, take_within_two_percent_of_their_entropy) {
    testing::Dice dice(2);
    for (const double mean : {0.4, 2.0, 30.0}) {
        const List values = falling_values(50'000, mean, dice);
        std::map<std::uint32_t, double> counts;
        for (const std::uint32_t value : values) ++counts[value];
        double bits = 0;
        for (const auto& [value, count] : counts) bits -= count * std::log2(count / double(values.size()));
        EXPECT_LT(double(bytes_there_and_back(values)), 1.02 * bits / 8) << mean;
    }
}

TEST(Lists, sorted_by_level_come_back_in_turn_and_are_smaller_for_it) {
    testing::Dice dice(3);
    LevelWriter writer;
    List levels, values;
    for (int i = 0; i < 20'000; ++i) {
        levels.push_back(std::uint32_t(dice.between(0, wlt::Levels::count)));
        values.push_back(falling_values(1, std::exp2(levels.back() / 4.0 - 2), dice)[0]);
        writer.add(levels.back(), values.back());
    }
    Writer out;
    writer.write(out);
    const std::vector<std::uint8_t> bytes = padded(out.bytes());
    wlt::Reader in(bytes.data(), out.size());
    std::vector<std::byte> scratch(wlt::list_scratch + wlt::Levels::room(values.size()));
    wlt::Arena arena(scratch.data(), scratch.size());
    wlt::Levels reader;
    ASSERT_TRUE(reader.read(in, std::uint32_t(values.size()), arena));
    for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(*reader.next(levels[i], 1), values[i]);
    EXPECT_TRUE(reader.is_spent());
    EXPECT_LT(double(out.size()), 0.85 * double(bytes_there_and_back(values)));
}

}  // namespace
}  // namespace welter::baking
