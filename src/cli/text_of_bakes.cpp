#include <fmt/format.h>

#include "cli/lines.h"

namespace welter::cli {
namespace {

using Cells = std::vector<std::string>;

/// The first `left` columns are set to the left, and the rest to the right.
void add_columns(Lines& lines, const std::vector<Cells>& rows, std::size_t left) {
    for (const Cells& row : rows) {
        std::string text;
        for (std::size_t i = 0; i < row.size(); ++i) {
            std::size_t width = 0;
            for (const Cells& other : rows) width = std::max(width, other[i].size());
            text += i < left ? fmt::format("  {:<{}}", row[i], width) : fmt::format("  {:>{}}", row[i], width);
        }
        lines.add("{}", text.substr(2, text.find_last_not_of(' ') - 1));
    }
}

std::string in_millimetres(double metres) {
    return metres < 0.1 ? fmt::format("{:.3g}", 1000 * metres) : fmt::format("{:.0f}", 1000 * metres);
}

/// A file, an object or their total.
struct BakeRow {
    std::string name;
    std::string kind;
    std::string frames;
    StreamBytes streams;
    Fidelity fidelity;
};

std::string kinds_in(const BakeReport& report) {
    std::map<std::string, std::size_t> counts;
    for (const ObjectReport& object : report.objects) ++counts[name_of(object.kind)];
    Cells kinds;
    kinds.reserve(counts.size());
    for (const auto& [kind, count] : counts)
        kinds.push_back(report.objects.size() > 1 ? fmt::format("{} {}", count, kind) : kind);
    return fmt::format("{}", fmt::join(kinds, ", "));
}

std::string promise_of(const BakeReport& report) {
    if (report.ellipsoid_error) {
        const EllipsoidCounts& counts = report.fidelity.ellipsoids;
        return fmt::format(
            "{} ellipsoids, up to {} on a frame; {:.1f}% of their surface and the liquid's is within {} mm of the "
            "other",
            counts.ids, counts.most, std::floor(1000 * counts.share_within()) / 10,
            in_millimetres(*report.ellipsoid_error));
    }
    if (report.fidelity.is_simplified) return "simplified, so its errors are distances between surfaces";
    return fmt::format("no vertex moves over {} mm",
                       in_millimetres(std::max(report.error_bound, report.fidelity.error.largest)));
}

std::vector<BakeRow> rows_of(const Baked& baked) {
    constexpr std::size_t most_object_rows = 12;
    std::vector<BakeRow> rows;
    BakeRow total{"all"};
    for (const auto& [input, take, file, report] : baked.files) {
        rows.push_back(
            {file.filename(), kinds_in(report), std::to_string(report.frames), report.streams, report.fidelity});
        total.streams += report.streams;
        total.fidelity += report.fidelity;
        if (baked.files.size() > 1 || report.objects.size() == 1 || report.objects.size() > most_object_rows) continue;
        for (const ObjectReport& object : report.objects) {
            rows.push_back({"  " + object.path, name_of(object.kind), std::to_string(object.frames), object.streams,
                            object.fidelity});
        }
    }
    if (baked.files.size() > 1) rows.push_back(total);
    return rows;
}

}  // namespace

void add(Lines& lines, const Baked& baked) {
    for (const auto& [input, take, file, report] : baked.files) {
        lines.add("wrote {} from {}{}: {}", file.string(), take ? fmt::format("take {} of ", *take) : "", input,
                  promise_of(report));
    }
    const std::vector<BakeRow> rows = rows_of(baked);
    std::vector<Cells> table{{"", "", "", "", "", "bytes a"},
                             {"cache", "kind", "frames", "vertices", "bytes", "vertex"}};
    for (const auto& [name, kind, frames, streams, fidelity] : rows) {
        table.push_back(
            {name, kind, frames, std::to_string(fidelity.vertices), std::to_string(streams.total()),
             fmt::format("{:.2f}", double(streams.total()) / double(std::max<std::uint64_t>(fidelity.vertices, 1)))});
    }
    const auto add_column = [&](const char* above, const char* title, const auto& cell) {
        table[0].emplace_back(above);
        table[1].emplace_back(title);
        for (std::size_t i = 0; i < rows.size(); ++i) table[i + 2].push_back(cell(rows[i]));
    };
    for (std::size_t stream = 0; stream < stream_names.size(); ++stream) {
        const auto bytes = [&](const BakeRow& row) { return row.streams.bytes[stream]; };
        if (std::ranges::any_of(rows, bytes))
            add_column("", stream_names[stream], [&](const BakeRow& row) { return std::to_string(bytes(row)); });
    }
    add_column("error, mm", "RMS", [](const BakeRow& row) { return in_millimetres(row.fidelity.error.rms()); });
    add_column("", "largest", [](const BakeRow& row) { return in_millimetres(row.fidelity.error.largest); });
    add_column("half floats", "RMS", [](const BakeRow& row) { return in_millimetres(row.fidelity.half_error.rms()); });
    add_column("", "largest", [](const BakeRow& row) { return in_millimetres(row.fidelity.half_error.largest); });
    add_columns(lines, table, 2);
}

}  // namespace welter::cli
