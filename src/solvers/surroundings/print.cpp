#include "solvers/surroundings/print.h"

#include <tbb/parallel_for_each.h>

#include <bit>
#include <map>

#include "geometry/print_grid.h"
#include "solvers/surroundings/liquid_sample.h"

namespace welter {
namespace {

constexpr Boundsf everywhere{{-float_infinity, -float_infinity, -float_infinity},
                             {float_infinity, float_infinity, float_infinity}};

std::uint64_t stirred_with(std::uint64_t hash, double number) {
    return stirred(hash, std::bit_cast<std::uint64_t>(number));
}

/// A sample in columns of the world. `timing` stands for the steps that it serves.
PrintGrid columns_of(const LiquidSample& sample, std::uint64_t timing) {
    constexpr float columns_in_metre = 1, depth = 1e7;
    const std::vector<Boundsf> boxes = sample.item_bounds();
    const std::vector<std::uint64_t> hashes = sample.item_hashes();
    const float top = enclosing(sample.bounds()).high.y;
    PrintGrid grid;
    ColliderPrint::Cell* cell = nullptr;
    std::uint64_t last_key = 0;
    for (std::size_t item = 0; item < boxes.size(); ++item) {
        Boundsf box = boxes[item];
        const std::uint64_t key = stirred_with(stirred_with(0, std::floor(box.low.x * columns_in_metre)),
                                               std::floor(box.low.z * columns_in_metre));
        if (cell == nullptr || key != last_key) cell = &grid[last_key = key];
        // It bears on all that is wet above and below it.
        box.low.y = std::min(box.low.y, -depth);
        box.high.y = top;
        cell->sum += stirred(timing, hashes[item]);
        cell->bounds.add(box);
    }
    return grid;
}

PrintGrid liquid_grid(std::span<const LiquidSource> sources, std::span<const Moment> steps) {
    struct Job {
        const LiquidSource* source = nullptr;
        ObjectId object = no_object;
        LiquidSample::Span span;
        std::vector<Moment> steps;
    };
    std::vector<Job> jobs;
    for (const LiquidSource& source : sources) {
        for (const ObjectId id : liquid_objects(*source.scene)) {
            const std::vector<double> times = LiquidSample::times_of(*source.scene, id);
            std::map<LiquidSample::Span, std::vector<Moment>> served;
            for (const Moment& step : steps)
                served[LiquidSample::span_at(*source.scene, id, times, step.time)].push_back(step);
            for (auto& [span, own] : served) jobs.push_back({&source, id, span, std::move(own)});
        }
    }
    PrintGrid grid;
    std::mutex mutex;
    tbb::parallel_for_each(jobs, [&](const Job& job) {
        const LiquidSample sample(*job.source, job.object, job.span);
        std::uint64_t timing = 0;
        for (const Moment& step : job.steps)
            timing = stirred_with(stirred_with(timing, step.frame), sample.elapsed(step.time));
        const PrintGrid more = columns_of(sample, timing);
        const std::scoped_lock lock(mutex);
        add_grid(grid, more);
    });
    return grid;
}

/// A cell for each force that acts.
PrintGrid force_grid(std::span<const Force> forces, std::span<const Moment> steps) {
    PrintGrid grid;
    for (const Moment& step : steps) {
        const Forces now(forces, step);
        for (const Forces::Acting& acting : now.acting()) {
            const Force& force = *acting.force;
            Boundsf box = force.zone ? enclosing(force.zone->bounds(step.time)) : everywhere;
            if (force.kind == Force::Kind::blast)
                box = enclosing(Boundsd{force.position, force.position}.grown(force.radius));
            if (box.empty()) continue;
            ColliderPrint::Cell& cell = grid[std::uint64_t(acting.force - forces.data())];
            cell.sum = stirred(stirred_with(cell.sum, step.frame), acting.key.low);
            cell.bounds.add(box);
        }
    }
    for (auto& [index, cell] : grid) {
        if (const std::optional<Zone>& zone = forces[index].zone)
            cell.sum = stirred(cell.sum, zone->print(steps.front().time, steps.back().time).low);
    }
    return grid;
}

}  // namespace

SurroundingsPrint::SurroundingsPrint(const SurroundingSettings& settings, std::span<const Moment> steps,
                                     std::span<const Moment> paced) {
    if (settings.is_plain()) return;
    std::array<PrintGrid, aspect_count> grids;
    for (const std::span<const Moment> some : {steps, paced}) {
        for (const Moment& step : some) {
            if (step.time_scale == 1 && !step.is_frozen) continue;
            ColliderPrint::Cell& cell = grids[time_scale][0];
            cell = {stirred_with(stirred_with(cell.sum, step.frame), step.is_frozen ? 0 : step.time_scale), everywhere};
        }
    }
    std::vector<Moment> running(steps.begin(), steps.end());
    std::erase_if(running, [](const Moment& step) { return step.is_frozen; });
    grids[liquids] = liquid_grid(settings.liquids, running);
    grids[forces] = force_grid(settings.forces, running);
    for (std::size_t aspect = 0; aspect < aspect_count; ++aspect) {
        for (const auto& [key, cell] : grids[aspect]) cells_[aspect].push_back(cell);
        std::ranges::sort(cells_[aspect], {}, &ColliderPrint::Cell::sum);
    }
}

SurroundingsPrint::SurroundingsPrint(ByteReader& in) {
    if (in.remaining() == 0) return;
    for (Cells& cells : cells_) cells = in.get_list<ColliderPrint::Cell>();
}

void SurroundingsPrint::save(ByteWriter& out) const {
    if (std::ranges::all_of(cells_, &Cells::empty)) return;
    for (const Cells& cells : cells_) out.put_list(cells);
}

std::vector<Boundsf> SurroundingsPrint::differences(const SurroundingsPrint& other, Aspect aspect) const {
    const auto as_print = [&](const SurroundingsPrint& print) {
        ByteWriter out;
        out.put_list(print.cells_[aspect]);
        return ColliderPrint(out.bytes());
    };
    return as_print(*this).differences(as_print(other));
}

Hash SurroundingsPrint::within(const Boundsd& box) const {
    ByteWriter out;
    for (const Cells& cells : cells_) {
        for (const ColliderPrint::Cell& cell : cells) {
            if (cell.bounds.as<double>().overlaps(box)) out.put(cell.sum);
        }
    }
    return out.bytes().empty() ? Hash{} : hash_of(out.bytes());
}

}  // namespace welter
