#include "shot/share/dealing.h"

#include <algorithm>
#include <functional>
#include <span>

namespace welter {
namespace {

double weight_of(std::span<const Huddle> huddles) {
    double sum = 0;
    for (const Huddle& huddle : huddles) sum += huddle.weight;
    return sum;
}

/// Cuts across the longest side, so that few agents lie along the cut.
void bisect(std::span<Huddle> huddles, std::size_t count, std::vector<Huddle>& shares) {
    if (count == 1 || huddles.size() == 1) {
        Huddle& share = shares.emplace_back(Huddle{.weight = weight_of(huddles)});
        for (const Huddle& huddle : huddles)
            share.agents.insert(share.agents.end(), huddle.agents.begin(), huddle.agents.end());
        std::ranges::sort(share.agents);
        return;
    }
    Boundsd box;
    for (const Huddle& huddle : huddles) box.add(huddle.place);
    const Vec3d size = box.size();
    const int axis = size.y > std::max(size.x, size.z) ? 1 : size.x >= size.z ? 0 : 2;
    std::ranges::stable_sort(huddles, {}, [&](const Huddle& huddle) { return huddle.place[axis]; });

    const std::size_t first_count = count / 2;
    const double wanted = weight_of(huddles) * double(first_count) / double(count);
    std::size_t cut = 1;
    for (double sum = huddles[0].weight; cut + 1 < huddles.size() && sum + huddles[cut].weight / 2 < wanted; ++cut)
        sum += huddles[cut].weight;
    bisect(huddles.first(cut), first_count, shares);
    bisect(huddles.subspan(cut), count - first_count, shares);
}

}  // namespace

std::vector<Huddle> deal(std::vector<Huddle> huddles, std::size_t count) {
    std::ranges::stable_sort(huddles, std::greater(), &Huddle::weight);
    std::vector<Huddle> shares;
    std::span<Huddle> rest = huddles;
    // One that is over a fair share has a worker to itself.
    for (double weight = weight_of(rest); count > 1 && !rest.empty() && rest[0].weight * double(count) >= weight;
         --count) {
        weight -= rest[0].weight;
        bisect(rest.first(1), 1, shares);
        rest = rest.subspan(1);
    }
    if (!rest.empty()) bisect(rest, count, shares);
    std::ranges::stable_sort(shares, std::greater(), &Huddle::weight);
    return shares;
}

}  // namespace welter
