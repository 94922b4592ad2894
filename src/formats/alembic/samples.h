#pragma once

#include <any>

#include "formats/alembic/archive.h"
#include "formats/cache.h"

namespace welter::alembic {

/// Reads the values of properties, from any thread. A property that the file lacks has none.
class Samples {
public:
    explicit Samples(const OgawaReader& file) : file_(file) {}

    /// Numbers of any type as T, which is a number or Vec3f; or strings as std::string. Properties that never change
    /// and share their bytes in the file share the result.
    template <class T>
    [[nodiscard]] Array<T> values(const Property& property, std::size_t sample) const;
    /// The number of numeric elements, without reading them.
    [[nodiscard]] std::size_t element_count(const Property& property, std::size_t sample) const;

    /// What `make` returns, which must depend only on `first`, `second`, `variant` and T: made once if those
    /// properties never change.
    template <class T, class Make>
    [[nodiscard]] Array<T> derived(const Property& first, const Property& second, std::uint32_t variant,
                                   const Make& make) const {
        if (first.changes() || second.changes()) return make();
        const std::uint64_t types = std::uint64_t(first.pod) << 8 | std::uint64_t(second.pod);
        const Key key{blob(first, 0), blob(second, 0), types << 32 | variant, typeid(T).hash_code()};
        if (const std::optional<std::any> known = cache_.find(key)) return std::any_cast<Array<T>>(*known);
        const Array<T> made = make();
        return std::any_cast<Array<T>>(cache_.add(key, made, made.size() * sizeof(T)));
    }

private:
    using Key = std::array<std::uint64_t, 4>;

    [[nodiscard]] Ref blob(const Property& property, std::size_t sample) const;
    [[nodiscard]] std::uint64_t value_bytes(Ref blob) const;
    template <class T>
    [[nodiscard]] std::vector<T> stored(Ref blob) const;
    template <class T>
    [[nodiscard]] std::vector<T> converted(Ref blob, Pod pod) const;

    const OgawaReader& file_;
    mutable Cache<Key, std::any> cache_{std::size_t(64) << 20, 16};
};

}  // namespace welter::alembic
