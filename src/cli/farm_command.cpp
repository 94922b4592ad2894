#include "cli/farm_command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/input.h"
#include "core/text.h"

namespace welter::cli {
namespace {

/// Takes mostly start alike, so the first frame is left out.
std::vector<int> wedge_frames(const FrameRange& all) {
    constexpr int most = 5;
    const int count = std::min(most, all.count());
    std::vector<int> frames;
    for (int i = 1; i <= count; ++i) frames.push_back(all.first - 1 + int(std::int64_t(all.count()) * i / count));
    return frames;
}

}  // namespace

std::vector<farm::FarmedTake> run_on_farm(const Arguments& arguments, Reporter& reporter) {
    const farm::ClusterSettings cluster{arguments.scheduler, arguments.workers, arguments.threads.value_or(0)};
    return farm::run_farm(arguments.input, overrides_of(arguments), {cluster, arguments.wedges, arguments.comment},
                          reporter);
}

Wedged run_wedges(const Arguments& arguments, Reporter& reporter) {
    Wedged wedged{.shot = arguments.input, .sheet = arguments.output};
    if (wedged.sheet.empty()) wedged.sheet = wedged.shot.parent_path() / (wedged.shot.stem().string() + "_wedges.png");
    if (lower_case(wedged.sheet.extension().string()) != ".png")
        throw InputError({wedged.sheet},
                         "is no name for the wedges' contact sheet; end it in .png, and export a take later");
    check_output_place(wedged.sheet);
    wedged.takes = run_on_farm(arguments, reporter);

    std::vector<SheetRow> rows;
    for (const auto& [set, result] : wedged.takes) {
        const Take take(Store(wedged.shot, arguments.store), result.take);
        rows.push_back({selected(take, {}, reporter), wedge_frames(take.info().frames), take.info().rate,
                        fmt::format("take {}: {}", result.take, fmt::join(set, "  "))});
    }
    draw_rows(rows, RowCamera::alike, wedged.sheet, reporter);
    return wedged;
}

}  // namespace welter::cli
