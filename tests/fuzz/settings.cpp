#include "formats/tables.h"
#include "shot/values/parse.h"
#include "shot/values/quantities.h"
#include "shot/values/variety.h"
#include "support/files.h"
#include "targets.h"

namespace welter::fuzz {
namespace {

void read_table(std::string_view input) {
    const std::array<std::string, 5> headings{"name", "x", "y", "z", "position"};
    const Table table(put_file(scratch("in.csv"), input), headings);
    for (const Table::Row& row : table.rows()) {
        expect(row.cells.size() <= table.header().cells.size(), "no row is longer than the header");
        for (std::size_t column = 0; column < row.cells.size(); ++column)
            std::ignore = table.with_decimal_point(row, column);
    }
}

/// Asks a value for one of all that a key may hold.
void read_as(const Value& value, std::size_t kind) {
    static const std::vector<std::function<void(const Value&)>> readers{
        [](const Value& v) { std::ignore = v.path(); },
        [](const Value& v) { std::ignore = v.flag(); },
        [](const Value& v) { std::ignore = read_integer(v, any_number); },
        [](const Value& v) { std::ignore = read_extents(v, positive); },
        [](const Value& v) { expect(is_finite(read_direction(v)), "a direction is finite"); },
        [](const Value& v) { std::ignore = read_interval(v, any_number); },
        [](const Value& v) { std::ignore = read_pose(v); },
        [](const Value& v) { expect(read_frame_range(v).count() > 0, "a range has frames"); },
        [](const Value& v) { expect(std::isnormal(read_frame_rate(v).fps()), "a rate is a number above 0"); },
        [](const Value& v) { std::ignore = read_keyed_flag(v); },
        [](const Value& v) { std::ignore = read_keyed(v, any_number); },
        [](const Value& v) { std::ignore = read_shared(v, fraction); },
        [](const Value& v) { std::ignore = read_keyed_vector(v, any_number); },
        [](const Value& v) { std::ignore = read_choice(v, {"a kind", {"crowd", "liquid"}}); }};
    testing::input_error_of([&] { readers[kind % readers.size()](value); });
}

/// The first line is an override, and the rest the shot that it is laid over.
void read_values(std::string_view input) {
    const std::size_t end = std::min(input.find('\n'), input.size());
    const Value shot =
        parse_toml(std::string(input.substr(end)), "shot.toml").merged(parse_override(input.substr(0, end)));
    std::ignore = shot.shown();
    std::ignore = shot.identity();
    const Keys keys{"an agent", {"a", "b", "speed"}};
    testing::input_error_of([&] { keys.check(shot); });
    const Value drawn = Variety("captain", 1).drawn(shot, keys);
    for (const Value& entry : drawn.entries()) {
        // Throwing is slow, so each key picks a few.
        for (const char letter : entry.key().substr(0, 3)) read_as(entry, std::uint8_t(letter));
    }
}

}  // namespace

std::vector<Target> setting_targets() {
    return {{"table", "src/formats/tables.cpp", read_table}, {"values", "src/shot/values", read_values}};
}

}  // namespace welter::fuzz
