#include "shot/layers/placements.h"

#include <fmt/format.h>

#include <ranges>

#include "core/text.h"
#include "formats/tables.h"
#include "shot/layers/agents.h"
#include "shot/values/parse.h"

namespace welter {
namespace {

/// The columns of a table that are not agent keys.
const Keys& own_columns() {
    static const Keys keys{"the placements", {"name", "x", "y", "z", "id"}};
    return keys;
}

Value list_of(const Label& label, const Vec3d& vector) {
    return Value::of_list(
        label, {Value::of_real(label, vector.x), Value::of_real(label, vector.y), Value::of_real(label, vector.z)});
}

/// Gathers the entries of one placement, of which those with dotted keys may share a table.
void add_entry(std::vector<Value>& entries, const Value& entry) {
    const auto shared = std::ranges::find(entries, entry.key(), &Value::key);
    if (shared == entries.end()) {
        entries.push_back(entry);
    } else {
        *shared = entry.is_table() ? shared->merged(entry) : entry.merged(*shared);
    }
}

bool is_digits(const std::string& cell) { return cell.find_first_not_of("0123456789") == std::string::npos; }

/// The keys that each column names; none for a column with no heading.
std::vector<std::vector<std::string>> read_columns(const Table& table) {
    static const Keys known = own_columns() + agent_keys();
    const Place place = table.place_of(table.header());
    constexpr std::size_t most_named = 1024;
    const std::vector<std::string>& headings = table.header().cells;
    if (headings.size() - std::size_t(std::ranges::count(headings, "")) > most_named)
        throw InputError(place, fmt::format("there are more than {} columns with headings; remove some", most_named));
    std::vector<std::vector<std::string>> columns;
    for (const std::string& heading : headings) {
        std::vector<std::string>& keys = columns.emplace_back();
        if (heading.empty()) continue;
        keys = parse_dotted_key(heading, place);
        keys[0] = lower_case(keys[0]);
        std::ranges::replace(keys[0], ' ', '_');
        if (!known.has(keys[0])) {
            throw InputError(place, fmt::format("unknown key '{0}' in the placements; did you mean '{1}'? To pass the "
                                                "column on to exports, call it attributes.{0}",
                                                heading, nearest_word(keys[0], known.known)));
        }
        if (std::ranges::count(columns, keys) > 1) {
            throw InputError(place, fmt::format("there are two columns called '{}'; remove one", heading));
        }
    }
    const auto column = [&](const char* key) { return std::ranges::find(columns, std::vector<std::string>{key}); };
    if (const auto id = column("id"); id != columns.end()) {
        *id = column("name") == columns.end() ? std::vector<std::string>{"name"}
                                              : std::vector<std::string>{"attributes", "id"};
    }
    if (column("name") == columns.end()) {
        throw InputError(place, "there is no column called 'name'; add one, and give each agent a name of its own");
    }
    return columns;
}

/// For each column, whether it is an attribute with a code such as 007 in it, whose zeros a number would lose.
std::vector<bool> columns_of_codes(const Table& table, const std::vector<std::vector<std::string>>& columns) {
    std::vector<bool> has_codes(columns.size());
    for (const Table::Row& row : table.rows()) {
        for (std::size_t i = 0; i < std::min(columns.size(), row.cells.size()); ++i) {
            const std::string& cell = row.cells[i];
            if (columns[i].size() == 2 && columns[i][0] == "attributes" && cell.size() > 1 && cell[0] == '0' &&
                is_digits(cell))
                has_codes[i] = true;
        }
    }
    return has_codes;
}

Value read_row(const Table& table, const Table::Row& row, const std::vector<std::vector<std::string>>& columns,
               const std::vector<bool>& has_codes, Label label, Vec3d position) {
    std::vector<Value> entries;
    bool has_coordinate = false;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const std::vector<std::string>& keys = columns[i];
        const bool is_own = keys.size() == 1 && own_columns().has(keys[0]);
        if (i >= row.cells.size() && is_own) {
            throw InputError(table.place_of(row), fmt::format("the row ends before its {}; complete it", keys[0]));
        }
        if (i >= row.cells.size() || row.cells[i].empty()) continue;
        // pandas numbers its rows in a first column with no heading.
        if (i == 0 && keys.empty() && is_digits(row.cells[i])) continue;
        if (keys.empty()) {
            throw InputError(table.place_of(row), fmt::format("'{}' is in column {}, which has no heading; name the "
                                                              "column or remove it",
                                                              row.cells[i], i + 1));
        }
        if (keys[0] == "name") {
            label.key = row.cells[i];
            continue;
        }
        const Label leaf = label.renamed(keys.back());
        Value cell = parse_typed(table.with_decimal_point(row, i), leaf);
        if (has_codes[i] && !cell.is_text()) cell = Value::of_text(leaf, row.cells[i]);
        if (is_own) {
            position[keys[0][0] - 'x'] = cell.number();
            has_coordinate = true;
        } else {
            add_entry(entries, nested(keys, cell));
        }
    }
    if (label.key.empty()) throw InputError(table.place_of(row), "the row has no name; give it one, or remove it");
    if (has_coordinate) {
        if (std::ranges::count(entries, "position", &Value::key) > 0) {
            throw InputError(table.place_of(row), "the row has both a position and x, y or z; keep one");
        }
        entries.push_back(list_of(label.renamed("position"), position));
    }
    return Value::of_table(std::move(label), std::move(entries));
}

std::vector<Value> read_rows(const Table& table, const std::filesystem::path& path, const Vec3d& position,
                             Reporter& reporter) {
    const auto origin = std::make_shared<const Origin>(Origin{path, path.parent_path()});
    const std::vector<std::vector<std::string>> columns = read_columns(table);
    const std::vector<bool> has_codes = columns_of_codes(table, columns);
    std::vector<Value> placements;
    for (const Table::Row& row : table.rows()) {
        placements.push_back(read_row(table, row, columns, has_codes, {origin, row.line, {}}, position));
    }
    for (const char* word : {"total", "totals", "grand total", "sum"}) {
        if (placements.size() < 2 || !same_word(placements.back().key(), word)) continue;
        placements.back().fail("the last row looks like a spreadsheet's total; remove it, or rename the agent");
    }
    const auto is_bare = [](const Value& row) { return row.entries().empty(); };
    const auto is_placed = [](const Value& row) { return row.find("position") != nullptr; };
    if (const auto bare = std::ranges::find_if(placements, is_bare);
        bare != placements.end() && 2 * std::ranges::count_if(placements, is_placed) >= std::ssize(placements)) {
        reporter.warn(fmt::format(
            "{}: '{}' has no position, and becomes an agent all the same; if it is a heading, remove the row",
            bare->place().text(), bare->key()));
    }
    return placements;
}

/// One element of an attribute. Text is read as a cell is if `typed`.
Value element_of(const Attribute& attribute, std::size_t element, const Label& label, bool typed) {
    if (attribute.is_text()) {
        return typed ? parse_typed(attribute.text(element), label) : Value::of_text(label, attribute.text(element));
    }
    const bool whole = std::holds_alternative<Array<std::int32_t>>(attribute.values) ||
                       std::holds_alternative<Array<std::int64_t>>(attribute.values);
    std::vector<Value> numbers;
    for (int i = 0; i < attribute.width; ++i) {
        const double number = attribute.number(element, i);
        numbers.push_back(whole ? Value::of_integer(label, number) : Value::of_real(label, number));
    }
    return numbers.size() == 1 ? numbers[0] : Value::of_list(label, std::move(numbers));
}

/// The keys under which a point's attribute goes into its placement.
std::vector<std::string> keys_of(const Attribute& attribute, const Place& place) {
    const std::string first = lower_case(attribute.name.substr(0, attribute.name.find('.')));
    // Houdini's `path` is a place in a hierarchy.
    if (!agent_keys().has(first) || first == "path") return {"attributes", attribute.name};
    std::vector<std::string> keys = parse_dotted_key(attribute.name, place);
    keys[0] = first;
    return keys;
}

std::string name_of(const Points& points, std::size_t point) {
    for (const char* key : {"name", "id"}) {
        const Attribute* names = find_attribute(points.attributes, key);
        if (names == nullptr || names->element_count() != points.positions.size()) continue;
        std::string name = names->is_text() ? names->text(point) : fmt::format("{}", names->number(point));
        if (!name.empty()) return name;
    }
    return std::to_string(points.ids.empty() ? point : points.ids[point]);
}

void add_points(const Points& points, const Affine& world, const Origin& origin, std::vector<Value>& placements) {
    std::vector<std::pair<const Attribute*, std::vector<std::string>>> columns;
    for (const Attribute& attribute : points.attributes) {
        const bool on_points = attribute.scope == Scope::object || attribute.scope == Scope::point;
        if (!on_points || attribute.name == "name" || attribute.element_count() == 0) continue;
        // What a program noted about the whole object, such as "userProperties/version".
        if (attribute.name.find('/') != std::string::npos) continue;
        columns.emplace_back(&attribute, keys_of(attribute, {origin.file}));
    }
    for (std::size_t i = 0; i < points.positions.size(); ++i) {
        const Origin point{fmt::format("{}, point {}", origin.file, i), origin.folder};
        const Label label{std::make_shared<const Origin>(point), 0, name_of(points, i)};
        std::vector<Value> entries;
        for (const auto& [attribute, keys] : columns) {
            const std::size_t element = attribute->scope == Scope::point ? i : 0;
            if (attribute->is_text() && attribute->text(element).empty()) continue;
            const Label leaf = label.renamed(keys.back());
            add_entry(entries, nested(keys, element_of(*attribute, element, leaf, keys[0] != "attributes")));
        }
        add_entry(entries, list_of(label.renamed("position"), world * Vec3d(points.positions[i])));
        if (!points.velocities.empty()) {
            add_entry(entries, list_of(label.renamed("velocity"), world.linear * Vec3d(points.velocities[i])));
        }
        placements.push_back(Value::of_table(label, std::move(entries)));
    }
}

std::vector<Value> read_points(const Value& value, int frame, LayerGraph& graph) {
    if (value.is_table()) source_keys().check(value);
    const Input input = graph.input_at(value, frame);
    const Scene& scene = *input.outline;
    const Value& name = input.source.name();
    const std::filesystem::path folder = input.layer ? name.label().origin->folder : name.path().parent_path();
    const double time = graph.settings().rate.time_of(frame);
    // Some programs write particles as a mesh.
    std::vector<ObjectId> ids = objects_of_kind(scene, ObjectKind::points);
    const bool from_meshes = ids.empty();
    if (from_meshes) ids = objects_of_kind(scene, ObjectKind::mesh);
    std::vector<Value> placements;
    for (const ObjectId id : ids) {
        if (!scene.visible(id, time)) continue;
        const Mesh mesh = scene.mesh(id, time);
        const Points points =
            from_meshes ? Points{mesh.positions, mesh.velocities, {}, mesh.attributes} : scene.points(id, time);
        if (placements.size() + points.positions.size() > most_agents) {
            name.reject(fmt::format("use at most {} points in one layer", most_agents));
        }
        add_points(points, scene.world(id, time), {name.text() + ": " + scene.path(id), folder}, placements);
    }
    if (placements.empty()) name.reject(fmt::format("name a CSV file, or something with points at frame {}", frame));
    return placements;
}

bool is_table_file(const Value& value) {
    if (!value.is_text()) return false;
    const std::string extension = lower_case(value.path().extension().native());
    return extension == ".csv" || extension == ".tsv" || extension == ".txt";
}

}  // namespace

Value attributes_table(std::span<const Attribute> attributes, const Label& label) {
    std::vector<Value> entries;
    for (const Attribute& each : attributes) {
        if (each.element_count() == 0 || each.name.find('/') != std::string::npos) continue;
        const auto is_finite_at = [&](int i) { return each.is_text() || std::isfinite(each.number(0, i)); };
        if (std::ranges::all_of(std::views::iota(0, each.width), is_finite_at))
            entries.push_back(element_of(each, 0, label.renamed(each.name), false));
    }
    return Value::of_table(label.renamed("attributes"), std::move(entries));
}

std::vector<Value> read_placements(const Value& value, const Vec3d& position, int frame, LayerGraph& graph) {
    std::vector<Value> placements;
    std::vector<std::pair<std::filesystem::path, Table>> tables;
    std::size_t rows = 0;
    for (const Value& item : value.items()) {
        const Value& file = item.find("file") != nullptr && item.entries().size() == 1 ? *item.find("file") : item;
        if (is_table_file(file)) {
            const std::filesystem::path path = file.path();
            tables.emplace_back(path, file.blamed([&] {
                return Table(path, (own_columns() + agent_keys()).known, &graph.reporter());
            }));
            rows += tables.back().second.rows().size();
        } else {
            std::ranges::move(read_points(item, frame, graph), std::back_inserter(placements));
        }
        if (placements.size() + rows > most_agents)
            value.fail(fmt::format("the placements hold more than {} agents; split the layer", most_agents));
    }
    for (const auto& [path, table] : tables)
        std::ranges::move(read_rows(table, path, position, graph.reporter()), std::back_inserter(placements));
    std::ranges::stable_sort(placements, {}, &Value::key);
    if (const auto twin = std::ranges::adjacent_find(placements, {}, &Value::key); twin != placements.end()) {
        twin[1].fail(fmt::format("the name '{}' is taken by {}; give each agent a name of its own", twin->key(),
                                 twin->place().text()));
    }
    return placements;
}

}  // namespace welter
