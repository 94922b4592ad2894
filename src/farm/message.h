#pragma once

#include <functional>
#include <optional>

#include "core/arriving.h"
#include "core/bytes.h"

namespace welter::farm {

/// What welter, welter-farm and a worker's welter send each other. python/welter_farm/message.py is the other end.
struct Message {
    enum class Kind : std::uint32_t {
        /// A `Job` for one whole layer, or for a share of a crowd. To a worker, `number` is its threads, or 0 for all.
        layer,
        share,
        /// A f64 from 0 to 1.
        progress,
        /// An `Outcome`.
        done,
        /// Text: why the job, or for number 0 the cluster, has failed.
        failed,
        /// Text for the user.
        note,
        /// `number` is how many jobs can run at once.
        workers,
    };

    Kind kind = Kind::note;
    /// Of the job, from 1.
    std::uint32_t number = 0;
    Bytes body;

    /// The kind, the number, and the body as a list.
    [[nodiscard]] Bytes bytes() const {
        ByteWriter out;
        out.put(kind);
        out.put(number);
        out.put_list(body);
        return out.take();
    }
    [[nodiscard]] std::string text() const { return {reinterpret_cast<const char*>(body.data()), body.size()}; }

    /// `fill` gives the next bytes, or false if there are no more.
    [[nodiscard]] static std::optional<Message> read(const std::function<bool(std::span<std::byte>)>& fill) {
        Message message;
        std::uint64_t size = 0;
        const auto get = [&](auto& value) { return fill(std::as_writable_bytes(std::span(&value, 1))); };
        if (!get(message.kind) || !get(message.number) || !get(size) || size >> 30 != 0) return std::nullopt;
        return take_as_it_arrives(message.body, size, fill) ? std::optional(std::move(message)) : std::nullopt;
    }
};

}  // namespace welter::farm
