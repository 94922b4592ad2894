#pragma once

#include <set>

#include "formats/alembic/archive_writer.h"
#include "formats/cache.h"

namespace welter::alembic {

/// Turns a scene's arrays into samples, on any thread. An array that frames or objects share is turned once.
class Encoder {
public:
    template <class T>
    [[nodiscard]] Sample plain(const Array<T>& values) {
        return remembered(values, {}, 0, [&] { return Sample::of(values); });
    }
    /// For data with `width` values at each corner of some faces.
    template <class T>
    [[nodiscard]] Sample clockwise(const Array<T>& values, const Array<std::int32_t>& face_sizes, std::size_t width) {
        return remembered(values, face_sizes, width,
                          [&] { return Sample::of(Array<T>(rewound(values, face_sizes, width))); });
    }
    /// A copy that lasts as long as this object, and is the same for all that are equal.
    [[nodiscard]] const Description& kept(Description description) {
        const std::scoped_lock lock(mutex_);
        return *descriptions_.insert(std::move(description)).first;
    }

private:
    using Key = std::array<std::uintptr_t, 3>;
    struct Entry {
        Sample sample;
        /// Keeps the addresses in the key from being used again.
        std::shared_ptr<const void> sources;
    };

    template <class T, class Make>
    Sample remembered(const Array<T>& values, const Array<std::int32_t>& face_sizes, std::size_t width,
                      const Make& make) {
        const Key key{std::uintptr_t(values.data()), std::uintptr_t(face_sizes.data()), width};
        if (std::optional<Entry> known = cache_.find(key)) return std::move(known->sample);
        const Sample sample = make();
        const auto sources = std::make_shared<std::pair<Array<T>, Array<std::int32_t>>>(values, face_sizes);
        return cache_.add(key, {sample, sources}, 2 * sample.bytes.size()).sample;
    }

    Cache<Key, Entry> cache_{std::size_t(64) << 20, 16};
    std::mutex mutex_;
    std::set<Description> descriptions_;
};

}  // namespace welter::alembic
