#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "scene/slot_cache.h"
#include "store/history_format.h"
#include "store/puppet_layer.h"
#include "store/require.h"

namespace welter {
namespace {

struct Cast {
    std::vector<CastMember> members;
    Buckets<std::size_t> buckets;
    std::unordered_map<std::uint64_t, std::size_t> places;
};

Cast read_cast(const Chunks& chunks, const std::vector<Hash>& buckets) {
    Cast cast;
    for (const Hash& bucket : buckets) {
        Decoder in(chunks, bucket);
        std::ranges::move(get_each(in, [&] { return CastMember{in.get_string(), in.get_list<std::byte>()}; }),
                          std::back_inserter(cast.members));
    }
    std::ranges::sort(cast.members, {}, &CastMember::name);
    cast.buckets = into_buckets(cast.members);
    for (std::size_t i = 0; i < cast.members.size(); ++i) cast.places.emplace(agent_key(cast.members[i].name), i);
    return cast;
}

Pages read_pages(const Chunks& chunks, const std::vector<Hash>& hashes, const Cast& cast) {
    Pages pages{std::vector<Passage>(cast.members.size())};
    Buckets<Event> events;
    tbb::parallel_for(std::size_t(0), bucket_count, [&](std::size_t bucket) {
        if (cast.buckets[bucket].empty()) return;
        Pages page = read_page(chunks, hashes[bucket]);
        require_stored(page.passages.size() == cast.buckets[bucket].size(), chunks, "a history lacks some agents");
        for (std::size_t i = 0; i < page.passages.size(); ++i)
            pages.passages[cast.buckets[bucket][i]] = page.passages[i];
        events[bucket] = std::move(page.events);
    });
    for (std::vector<Event>& some : events) std::ranges::move(some, std::back_inserter(pages.events));
    sort_events(pages.events);
    return pages;
}

bool has_every_chapter(const HistoryRoot& root) {
    if (root.pages.size() != root.chapters.size()) return false;
    for (std::size_t i = 0; i < root.chapters.size(); ++i) {
        if (root.chapters[i].block != root.chapters[0].block + std::int64_t(i) || root.pages[i].size() != bucket_count)
            return false;
    }
    return true;
}

}  // namespace

struct History::State {
    /// It stays in its slot.
    [[nodiscard]] const Cast& cast() const {
        return *cast_slot.get(0, [&] { return read_cast(*chunks, root.cast); });
    }
    [[nodiscard]] std::size_t index_of(int block) const { return std::size_t(block - root.chapters.front().block); }

    ChunksPtr chunks;
    HistoryRoot root;
    SlotCache<Cast, 1> cast_slot;
    SlotCache<Pages, 3> pages;
};

History::History(ChunksPtr chunks, const Hash& root) : state_(std::make_unique<State>(std::move(chunks))) {
    state_->root = read_history_root(*state_->chunks, root);
    require_stored(has_every_chapter(state_->root), *state_->chunks, "a history lacks a chapter");
}

History::~History() = default;

const Premise& History::premise() const { return state_->root.premise; }
const std::vector<Hash>& History::cast_hashes() const { return state_->root.cast; }
const std::vector<Chapter>& History::chapters() const { return state_->root.chapters; }
const std::vector<CastMember>& History::cast() const { return state_->cast().members; }
const ChunksPtr& History::chunks() const { return state_->chunks; }

const Chapter* History::chapter(int block) const {
    if (chapters().empty() || block < chapters().front().block || block > chapters().back().block) return nullptr;
    return &chapters()[state_->index_of(block)];
}

std::optional<std::size_t> History::find(std::uint64_t key) const {
    const auto& places = state_->cast().places;
    const auto found = places.find(key);
    return found != places.end() ? std::optional(found->second) : std::nullopt;
}

std::shared_ptr<const Pages> History::pages(int block) const {
    const std::size_t index = state_->index_of(block);
    return state_->pages.get(index, [&] {
        // While it waits, this thread must not take up other work that asks for pages.
        return tbb::this_task_arena::isolate(
            [&] { return read_pages(*chunks(), state_->root.pages.at(index), state_->cast()); });
    });
}

bool History::is_whole(int block) const {
    const auto has = [&](const Hash& chunk) { return chunks()->still_has(chunk); };
    const std::size_t index = state_->index_of(block);
    if (!std::ranges::all_of(cast_hashes(), has) || !has(chapters().at(index).ground) ||
        !std::ranges::all_of(state_->root.pages[index], has)) {
        return false;
    }
    return std::ranges::all_of(pages(block)->passages,
                               [&](const Passage& passage) { return all_chunks(passage, has); });
}

}  // namespace welter
