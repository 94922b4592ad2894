#include "cli/values.h"
#include "core/text.h"
#include "farm/wedge.h"
#include "formats/numbered_files.h"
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

/// The first byte says what the rest is typed for.
void read_flag_text(std::string_view input) {
    using Text = const std::string&;
    static const std::vector<std::function<void(Text)>> readers{
        [](Text t) { expect(cli::frames_value({}, t).count() > 0, "a range has frames"); },
        [](Text t) { expect(std::isnormal(cli::rate_value({}, t).fps()), "a rate is a number above 0"); },
        [](Text t) { expect(cli::size_value({}, t)[0] > 0, "a picture has a width"); },
        [](Text t) { expect(std::isfinite(cli::distance_value({}, t)), "a distance is finite"); },
        [](Text t) { expect(cli::bytes_value({}, t) > 0, "a size has bytes"); },
        [](Text t) { std::ignore = cli::range_value({}, t); },
        [](Text t) { expect(cli::unit_value({}, t) > 0, "a unit has a length"); },
        [](Text t) { std::ignore = cli::up_value({}, t); },
        [](Text t) { expect(farm::combinations(std::array{t}).size() <= farm::most_wedges, "wedges are few"); },
        [](Text t) {
            const std::size_t gap = std::min(t.find('\n'), t.size());
            std::ignore = matches_glob(t.substr(0, gap), t.substr(gap));
            expect(matches_glob(t, t), "a name fits itself");
        },
        [](Text t) {
            if (const std::optional<NumberedPath> path = NumberedPath::from(t))
                expect(path->at(-1) != path->at(1) && path->stem().size() <= t.size(), "each frame has its own file");
        }};
    if (!input.empty()) readers[std::uint8_t(input[0]) % readers.size()](std::string(input.substr(1)));
}

std::vector<std::string> flag_seeds() {
    std::vector<std::string> seeds;
    for (const char* text : {"-10--5", "24000/1001", "1920x1080", "0.5 mm", "1.5MiB", "0:1", "cm", "z",
                             "layers.\"a b\".gravity=[0,-9,0],{a='x,y'}", "*[0-4]?[!ab]\nsoldier_31c", "a/b.$F4.obj"})
        seeds.push_back(char(seeds.size()) + std::string(text));
    return seeds;
}

}  // namespace

std::vector<Target> setting_targets() {
    return {
        {"table", "src/formats/tables.cpp", read_table},
        {"values", "src/shot/values", read_values},
        {"flags", "src/cli/values.cpp src/core/units.cpp src/formats/numbered_files.cpp", read_flag_text, flag_seeds}};
}

}  // namespace welter::fuzz
