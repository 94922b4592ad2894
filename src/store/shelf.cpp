#include "store/shelf.h"

#include <fmt/format.h>

#include "store/file_header.h"

namespace welter {

Shelf::Shelf(const Store& store) : lock_(std::in_place, store, StoreLock::Use::read) { open_packs(store); }

Shelf::Shelf(const Store& store, const StoreLock& /*held*/) { open_packs(store); }

void Shelf::open_packs(const Store& store) {
    std::size_t count = 0;
    for (const std::filesystem::path& path : files_in(store.pack_folder(), pack_extension)) {
        try {
            count += packs_.emplace_back(path).entries().size();
        } catch (const NewerVersionError&) {
            newer_ = std::current_exception();
        } catch (const InputError& error) {
            faults_.emplace(path, error.what());
        }
    }
    slots_.resize(std::bit_ceil(2 * count + 1));
    const std::size_t mask = slots_.size() - 1;
    for (std::uint32_t pack = 0; pack < packs_.size(); ++pack) {
        const std::vector<PackEntry>& entries = packs_[pack].entries();
        for (std::uint32_t entry = 0; entry < entries.size(); ++entry) {
            std::size_t i = entries[entry].hash.low & mask;
            while (slots_[i].pack != no_pack) i = (i + 1) & mask;
            slots_[i] = {pack, entry};
        }
    }
}

void Shelf::refuse_if_newer() const {
    if (newer_) std::rethrow_exception(newer_);
}

void Shelf::verify(Reporter& reporter) const {
    refuse_if_newer();
    for (const auto& [path, fault] : faults_) reporter.warn(fault);
    for (const Pack& pack : packs_) pack.verify(reporter);
    for (const Pack& pack : packs_) {
        std::size_t lost = 0;
        for (std::size_t entry = 0; entry < pack.entries().size(); ++entry) {
            if (pack.is_damaged(entry) && !has(pack.entries()[entry].hash)) ++lost;
        }
        if (lost == 0) continue;
        reporter.warn(
            fmt::format("{}: holds {} damaged chunk{}; a run makes again what it needs, and `welter gc` drops the rest",
                        pack.path().string(), lost, lost == 1 ? "" : "s"));
    }
}

}  // namespace welter
