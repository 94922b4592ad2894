#pragma once

#include "shot/reuse/chapter_run.h"
#include "shot/reuse/crew.h"
#include "shot/share/dealing.h"
#include "shot/share/ledger.h"
#include "store/take_writer.h"

namespace welter {

/// A run's end of a shared crowd: it deals out each chapter to a crew, and again whatever may have met across shares.
class Foreman {
public:
    /// All that it is given must outlive it.
    Foreman(const Production& production, const std::string& layer, Crew& crew, TakeWriter& take)
        : production_(production), layer_(layer), crew_(crew), take_(take) {}

    /// The pages that `run` would make by itself. Nothing if it should: where there is little to do, or a share's
    /// motion stopped being finite. `precedent` may be null.
    [[nodiscard]] std::optional<ChapterResult> make(const ChapterRun& run, const Precedent* precedent,
                                                    std::span<const Seed> seeds);

private:
    [[nodiscard]] std::vector<Huddle> huddles(const Ledger& ledger, bool is_first_round) const;
    [[nodiscard]] bool simulate(const std::vector<Huddle>& shares, const ChapterRun& run, Ledger& ledger,
                                bool is_first_round);

    const Production& production_;
    const std::string& layer_;
    Crew& crew_;
    TakeWriter& take_;
    std::optional<Hash> key_;
    /// Of the last chapter that was shared, from which the next is foreseen.
    std::optional<Ledger> last_;
};

}  // namespace welter
