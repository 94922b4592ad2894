#include "formats/alembic/archive.h"

#include <fmt/format.h>

#include "core/time.h"

namespace welter::alembic {
namespace {

constexpr std::uint32_t most_samples = 10'000'000;

}  // namespace

/// Walks through a blob of headers.
class Archive::Cursor {
public:
    explicit Cursor(Bytes bytes) : bytes_(std::move(bytes)) {}

    [[nodiscard]] std::size_t remaining() const { return bytes_.size() - at_; }
    /// A number that is stored in `width` bytes.
    template <class T = std::uint32_t>
    T number(std::size_t width = sizeof(T)) {
        T value = 0;
        std::memcpy(&value, take(width), width);
        return value;
    }
    /// A length of `width` bytes, then that many characters.
    std::string text(std::size_t width) {
        const std::size_t size = number(width);
        return {reinterpret_cast<const char*>(take(size)), size};
    }

private:
    const std::byte* take(std::size_t size) {
        if (size > remaining()) throw Damage("has a damaged header");
        at_ += size;
        return bytes_.data() + at_ - size;
    }

    Bytes bytes_;
    std::size_t at_ = 0;
};

const NamedProperty& find_member(const std::vector<NamedProperty>& members, std::string_view name) {
    static const NamedProperty lacking;
    const auto found = std::ranges::find(members, name, &NamedProperty::name);
    return found == members.end() ? lacking : *found;
}

Archive::Archive(const OgawaReader& file) : file_(file), allowance_(8 * file.file().size() + (std::uint64_t(1) << 28)) {
    const std::vector<Ref> root = file.children(file.root());
    if (root.size() < 6) throw Damage("has a damaged table of contents");
    if (Cursor(blob(root[0])).number() != 0 || Cursor(blob(root[1])).number<std::int32_t>() < 9999) {
        throw Damage("is damaged, or of an unknown version of Alembic");
    }
    top_ = root[2];
    for (Cursor cursor(blob(root[4])); cursor.remaining() > 0;) {
        cursor.number();  // The greatest number of samples, which is only a hint.
        Sampling sampling{cursor.number<double>()};
        for (std::uint32_t left = cursor.number(); left > 0; --left) sampling.times.push_back(cursor.number<double>());
        samplings_.push_back(std::move(sampling));
    }
    for (Cursor cursor(blob(root[5])); cursor.remaining() > 0 && metadata_.size() < inline_metadata;) {
        metadata_.push_back(cursor.text(1));
    }
}

void Archive::spend(std::uint64_t bytes) {
    if (bytes > allowance_) throw Damage("is damaged: its headers describe far more than it holds");
    allowance_ -= bytes;
}

Bytes Archive::blob(Ref ref) {
    Bytes bytes = file_.blob(ref);
    spend(bytes.size());
    return bytes;
}

std::string Archive::metadata(Cursor& cursor, unsigned index, std::size_t width) {
    if (index == inline_metadata) return cursor.text(width);
    if (index >= metadata_.size()) throw Damage("has damaged metadata");
    return metadata_[index];
}

std::vector<ObjectHeader> Archive::children(Ref object) {
    const std::vector<Ref> refs = file_.children(object);
    spend(refs.size() * sizeof(Ref));
    std::vector<ObjectHeader> headers;
    if (refs.size() <= 2) return headers;
    Cursor cursor(blob(refs.back()));
    for (std::size_t i = 1; i + 1 < refs.size(); ++i) {
        std::string name = cursor.text(4);
        headers.push_back({std::move(name), metadata(cursor, cursor.number(1), 4), refs[i]});
    }
    if (cursor.remaining() != digests_size) throw Damage("has a damaged list of children");
    return headers;
}

Property Archive::properties(Ref object) const {
    return {.group = file_.child_count(object) > 0 ? file_.child(object, 0) : empty_group};
}

std::vector<NamedProperty> Archive::members(const Property& compound) {
    std::vector<NamedProperty> members;
    if (compound.has_samples()) return members;
    const std::vector<Ref> refs = file_.children(compound.group);
    spend(refs.size() * sizeof(Property));
    if (refs.empty()) return members;
    Cursor cursor(blob(refs.back()));
    for (std::size_t i = 0; i + 1 < refs.size(); ++i) {
        if (auto member = read_header(cursor, refs[i])) members.push_back(std::move(*member));
    }
    return members;
}

std::optional<NamedProperty> Archive::read_header(Cursor& cursor, Ref group) {
    const std::uint32_t bits = cursor.number();
    const std::size_t width = std::size_t(1) << (bits >> header::width_shift & 3);
    Property property{.group = group,
                      .form = Form(std::min(bits & 3, std::uint32_t(Form::array))),
                      .pod = Pod(bits >> header::pod_shift & 15),
                      .extent = std::uint8_t(bits >> header::extent_shift)};
    if (width > 4 || property.pod > Pod::wide_string) throw Damage("has a damaged header");
    std::uint32_t count = 0, sampling = 0;
    if (property.has_samples()) {
        count = cursor.number(width);
        if ((bits & header::has_changed_range) != 0) {
            property.first_changed = cursor.number(width);
            property.last_changed = cursor.number(width);
        } else if ((bits & header::constant) == 0 && count > 1) {
            property.first_changed = 1;
            property.last_changed = count - 1;
        }
        if ((bits & header::has_sampling) != 0) sampling = cursor.number(width);
    }
    std::string name = cursor.text(width);
    std::string text = metadata(cursor, bits >> header::metadata_shift & 255, width);
    if (property.has_samples()) {
        if (count == 0) return std::nullopt;
        const bool changes = property.first_changed > 0 && property.last_changed > 0;
        const std::uint64_t slots = changes ? std::uint64_t(property.last_changed) - property.first_changed + 2 : 1;
        if (property.extent == 0 || (changes && property.first_changed > property.last_changed) ||
            property.last_changed >= count ||
            file_.child_count(group) < slots * (property.form == Form::array ? 2 : 1)) {
            throw Damage(fmt::format("has a damaged list of samples for {:?}", name));
        }
        property.sampling = sampling;
        property.sample_count = count;
        if (changes) property.times = times(sampling, count);
    }
    return NamedProperty{std::move(name), std::move(text), std::move(property)};
}

Array<double> Archive::times(std::uint32_t sampling, std::uint32_t count) {
    Array<double>& known = times_[{sampling, count}];
    if (!known.empty()) return known;
    if (count > most_samples) throw Damage(fmt::format("has {} samples, and the limit is {}", count, most_samples));
    if (sampling >= samplings_.size()) throw Damage("has damaged times");
    const auto& [period, cycle] = samplings_[sampling];
    if (cycle.empty() || (period == acyclic_period && count > cycle.size())) throw Damage("has damaged times");
    spend(count * sizeof(double));
    std::vector<double> times(count);
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t cycles = i / cycle.size();
        times[i] = cycle[i % cycle.size()] + double(cycles) * period;
        if (!std::isfinite(times[i]) || (i > 0 && times[i] < times[i - 1])) throw Damage("has damaged times");
    }
    return known = std::move(times);
}

Array<double> Archive::stated_times(const Property& property) {
    const auto [entry, is_new] = stated_times_.try_emplace({property.sampling, property.sample_count});
    if (!is_new || !property.has_samples()) return entry->second;
    try {
        const Array<double> all = times(property.sampling, property.sample_count);
        if (std::ranges::adjacent_find(all) == all.end()) entry->second = all;
    } catch (const Damage&) {
        return {};
    }
    return entry->second;
}

Array<double> Archive::merged(const Array<double>& a, const Array<double>& b) {
    if (a.empty() || a.data() == b.data()) return b;
    if (b.empty()) return a;
    Array<double>& known = merged_[{a.data(), b.data()}];
    if (known.empty()) {
        spend((a.size() + b.size()) * sizeof(double));
        std::vector<double> times = a.copy();
        merge_times(times, b);
        known = std::move(times);
    }
    return known;
}

}  // namespace welter::alembic
