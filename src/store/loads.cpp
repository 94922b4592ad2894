#include "store/loads.h"

#include <tbb/parallel_for.h>

namespace welter {

std::vector<std::vector<PeakLoad>> read_peak_loads(const History& history) {
    std::vector<std::vector<PeakLoad>> loads(history.cast().size());
    for (const Chapter& chapter : history.chapters()) {
        const std::shared_ptr<const Pages> pages = history.pages(chapter.block);
        tbb::parallel_for(std::size_t(0), loads.size(), [&](std::size_t agent) {
            add_loads(loads[agent], read_trace(*history.chunks(), pages->passages[agent].trace).loads);
        });
    }
    return loads;
}

}  // namespace welter
