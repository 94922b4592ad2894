#pragma once

#include <map>

#include "shot/inputs/feed.h"
#include "shot/source.h"
#include "store/take.h"

namespace welter {

/// Whether a source's name is such as "fx/cliff.toml@3/cliff".
[[nodiscard]] bool names_take(const Value& name);

/// The takes that a shot reads, each opened once.
class OtherTakes {
public:
    /// `own` is the reading shot's store, in which other shots are looked for before their own. Both must outlive it.
    OtherTakes(const Store& own, Reporter& reporter) : own_(own), reporter_(reporter) {}

    /// Throws InputError if there is no such take or layer.
    [[nodiscard]] Feed open(Source& source);
    /// Protects them from `welter gc` for as long as the reading shot exists. `replaces` is as for `pin_takes`.
    void pin(bool replaces) const;

private:
    struct OtherShot {
        Store store;
        std::map<int, Take> takes;
    };

    const Store& own_;
    Reporter& reporter_;
    std::map<std::filesystem::path, OtherShot> shots_;
};

}  // namespace welter
