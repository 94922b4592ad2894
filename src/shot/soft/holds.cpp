#include "shot/soft/holds.h"

#include <fmt/format.h>

#include "shot/inputs/key.h"
#include "shot/layers/chronicle.h"
#include "shot/layers/locks.h"
#include "shot/values/globs.h"
#include "shot/values/quantities.h"
#include "store/encoding.h"
#include "store/reach.h"
#include "store/take.h"

namespace welter::passes {
namespace {

Hash ledger_key(const std::string& layer) { return key_of("soft ledger", layer); }

std::vector<Memo> memos_of(const Passage& passage) {
    std::vector<Memo> memos{{key_of("soft scene", passage.scene), MemoForm::scene, passage.scene}};
    if (passage.state != Hash{}) memos.push_back({key_of("soft state", passage.state), MemoForm::bytes, passage.state});
    return memos;
}

Ledger read_ledger(const Take& take, const std::string& layer, const FrameRate& rate, std::span<const double> samples) {
    const Memo memo = memo_of_layer(take, layer, ledger_key(layer));
    ByteReader in(memo.note, take.place());
    const auto get_passage = [&] { return Passage{in.get<int>(), in.get<Hash>(), in.get<Hash>()}; };
    const auto get_reel = [&] {
        return Reel{in.get_string(), in.get<Hash>(), in.get<std::uint64_t>(), get_each(in, get_passage)};
    };
    Ledger ledger{in.get<FrameRate>(), in.get_list<double>(), get_each(in, get_reel)};
    const auto shared = [&](std::span<const double> own, std::span<const double> other) {
        return std::ranges::subrange(std::ranges::lower_bound(own, other.front()),
                                     std::ranges::upper_bound(own, other.back()));
    };
    if (ledger.rate.fps() != rate.fps() ||
        !std::ranges::equal(shared(samples, ledger.samples), shared(ledger.samples, samples)))
        throw InputError(take.place(),
                         "has another fps or other samples than the shot; set them back, or remove the lock");
    return ledger;
}

FrameRange held_frames(const Value& lock, const Ledger& ledger, const Reel& reel, Reporter& reporter) {
    const FrameRange all{int(ledger.samples.front()), reel.passages.back().last_frame};
    const Value* value = lock.find("frames");
    if (value == nullptr) return all;
    const FrameRange asked = read_frame_range(*value);
    if (asked.first > all.last || asked.last < all.first)
        value->reject(fmt::format("choose among the frames of that take, which are {} to {}", all.first, all.last));
    const auto end = std::ranges::find_if(
        reel.passages, [&](const Passage& each) { return each.last_frame >= asked.last && each.state != Hash{}; });
    const int last = end != reel.passages.end() ? end->last_frame : all.last;
    if (last > asked.last)
        reporter.note(fmt::format("{}: the lock holds {} until frame {}, where its take has a checkpoint",
                                  value->place().text(), reel.name, last));
    return FrameRange{std::max(asked.first, all.first), last};
}

}  // namespace

void keep_passage(const Passage& passage, TakeWriter& take) {
    for (Memo& memo : memos_of(passage)) take.put_memo(std::move(memo));
}

bool is_whole(const Passage& passage, const Chunks& chunks) {
    return std::ranges::all_of(memos_of(passage), [&](const Memo& memo) { return is_whole(chunks, memo); });
}

void Ledger::put(const std::string& layer, TakeWriter& take) const {
    ByteWriter out;
    out.put(rate);
    out.put_list(samples);
    put_each(out, reels, [&](const Reel& reel) {
        out.put_list(reel.name);
        out.put(reel.print);
        out.put(reel.tetrahedra);
        put_each(out, reel.passages, [&](const Passage& passage) {
            out.put(passage.last_frame);
            out.put(std::array{passage.scene, passage.state});
        });
    });
    take.put_memo({ledger_key(layer), MemoForm::note, {}, out.take()});
}

Holds read_holds(const Value& layer, const std::vector<Role>& roles, std::span<const double> samples,
                 LayerGraph& graph) {
    Holds holds;
    const auto add = [&](const Value& table, const Role* only) {
        for (const Value& lock : table.items_of("lock")) {
            const Take take(graph.past(), read_locked_take(lock, graph.past().store()));
            const Ledger ledger =
                lock.blamed([&] { return read_ledger(take, layer.key(), graph.settings().rate, samples); });
            const Value* globs = lock.find("agents");
            const GlobSet agents = globs_in(lock.items_of("agents"), &Value::text);
            bool holds_any = false;
            for (const Reel& reel : ledger.reels) {
                if ((only != nullptr && only->name != reel.name) ||
                    (globs != nullptr && agents.fitting(reel.name).empty()))
                    continue;
                if (!std::ranges::all_of(reel.passages,
                                         [&](const Passage& passage) { return is_whole(passage, *take.chunks()); }))
                    lock.fail(take.place().text() +
                              " is damaged; restore the store from a copy, or mend it by running the shot once without "
                              "the lock, as it was for that take");
                holds[reel.name].push_back({take.number(), lock.place(), reel,
                                            reel_scene(take.chunks(), {reel}, ledger.samples, ledger.rate),
                                            held_frames(lock, ledger, reel, graph.reporter())});
                holds_any = true;
            }
            if (!holds_any)
                graph.reporter().warn(
                    fmt::format("{}: take {} has no such element, so this locks nothing; check the name",
                                lock.place().text(), take.number()));
        }
    };
    add(layer, nullptr);
    for (const Role& role : roles) add(role.table, &role);
    return holds;
}

}  // namespace welter::passes
