#pragma once

#include <optional>

#include "core/error.h"
#include "store/store.h"
#include "store/take_info.h"

/// The takes of a shot, and what protects them from `collect_garbage`.
namespace welter {

struct TakeEntry {
    int number = 0;
    /// Without the shot's text. As by default if there is a `fault`.
    TakeInfo info;
    /// Why its manifest cannot be read, as a whole message; empty if it can.
    std::string fault;

    bool is_latest = false;
    /// It is the latest that is complete and not partial.
    bool is_latest_whole = false;
    bool is_kept = false;
    /// In alphabetical order. A take with a name is kept.
    std::vector<std::string> names;
    /// The shot files that read it, and still exist.
    std::vector<std::filesystem::path> readers;
    /// The takes that are locked to it and are themselves held, increasing.
    std::vector<int> locked_by;
    /// It was among `wanted`.
    bool is_wanted = false;

    /// Whether `collect_garbage` leaves it.
    [[nodiscard]] bool is_held() const {
        return is_latest || is_latest_whole || is_kept || is_wanted || !readers.empty() || !locked_by.empty();
    }
};

/// In order of number. `wanted` are the takes that the shot file locks to. Reads no chunk.
[[nodiscard]] std::vector<TakeEntry> list_takes(const Store& store, const std::vector<int>& wanted = {});

/// The number of the take that `number_or_name` stands for, such as "3" or "approved"; if that is empty, of the latest.
/// Throws InputError at `place`, with the takes and names that there are, if the shot has no such take.
[[nodiscard]] int find_take(const Store& store, std::string_view number_or_name, const Place& place);

/// Protects a take, and gives it `name` unless that is empty. If another take had the name it loses it, stays kept,
/// and its number is returned. Throws InputError if there is no such take, or for a name that is not a letter followed
/// by at most 63 letters, digits, "_" and "-".
std::optional<int> keep_take(const Store& store, int take, const std::string& name = {});

/// Undoes `keep_take`, names and all.
void release_take(const Store& store, int take);

/// Protects takes for as long as the shot file `reader` exists, and with `replaces` no longer those that it read
/// before. False if the store cannot be written to.
[[nodiscard]] bool pin_takes(const Store& store, const std::vector<int>& takes, const std::filesystem::path& reader,
                             bool replaces);

}  // namespace welter
