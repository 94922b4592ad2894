#include "formats/alembic/samples.h"

namespace welter::alembic {
namespace {

float from_half(std::uint16_t half) {
    const int exponent = half >> 10 & 31, fraction = half & 1023;
    float size = exponent == 0 ? std::ldexp(float(fraction), -24) : std::ldexp(float(1024 + fraction), exponent - 25);
    if (exponent == 31) size = fraction == 0 ? float_infinity : std::numeric_limits<float>::quiet_NaN();
    return half >> 15 != 0 ? -size : size;
}

void append_utf8(std::string& text, std::uint32_t code) {
    if (code > 0x10FFFF) code = 0xFFFD;
    const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += char(std::array{0x00U, 0xC0U, 0xE0U, 0xF0U}[more] | code >> (6 * more));
    for (int i = more - 1; i >= 0; --i) text += char(0x80 | (code >> (6 * i) & 63));
}

template <class Character>
std::vector<std::string> split_strings(const std::vector<Character>& characters) {
    std::vector<std::string> strings(1);
    for (const Character character : characters) {
        if (character == 0) {
            strings.emplace_back();
        } else if constexpr (sizeof(Character) == 1) {
            strings.back() += character;
        } else {
            append_utf8(strings.back(), character);
        }
    }
    strings.pop_back();
    return strings;
}

template <class T, class Stored>
std::vector<T> as(std::vector<Stored>&& values) {
    if constexpr (std::is_same_v<T, Stored>) {
        return std::move(values);
    } else if constexpr (std::is_integral_v<T> && std::is_floating_point_v<Stored>) {
        throw Damage("has fractions where whole numbers belong");
    } else {
        return std::vector<T>(values.begin(), values.end());
    }
}

}  // namespace

Ref Samples::blob(const Property& property, std::size_t sample) const {
    if (!property.has_samples()) return empty_blob;
    const bool is_first = !property.changes() || sample < property.first_changed;
    const std::size_t slot =
        is_first ? 0 : std::min<std::size_t>(sample, property.last_changed) - property.first_changed + 1;
    return file_.child(property.group, property.form == Form::array ? 2 * slot : slot);
}

std::uint64_t Samples::value_bytes(Ref blob) const {
    const std::uint64_t size = file_.blob_size(blob);
    if (size > 0 && size < key_size) throw Damage("has a damaged sample");
    return size == 0 ? 0 : size - key_size;
}

std::size_t Samples::element_count(const Property& property, std::size_t sample) const {
    if (!property.has_samples()) return 0;
    return value_bytes(blob(property, sample)) / (size_of(property.pod) * property.extent);
}

template <class T>
std::vector<T> Samples::stored(Ref blob) const {
    std::vector<T> values(value_bytes(blob) / sizeof(T));
    file_.read(blob, key_size, std::as_writable_bytes(std::span(values)));
    return values;
}

template <class T>
std::vector<T> Samples::converted(Ref blob, Pod pod) const {
    if constexpr (std::is_same_v<T, std::string>) {
        if (pod == Pod::string) return split_strings(stored<char>(blob));
        if (pod == Pod::wide_string) return split_strings(stored<std::uint32_t>(blob));
        throw Damage("has numbers where text belongs");
    } else if constexpr (std::is_same_v<T, Vec3f>) {
        if (pod == Pod::f32) return stored<Vec3f>(blob);
        const std::vector<float> floats = converted<float>(blob, pod);
        std::vector<Vec3f> vectors(floats.size() / 3);
        for (std::size_t i = 0; i < vectors.size(); ++i) {
            vectors[i] = {floats[3 * i], floats[3 * i + 1], floats[3 * i + 2]};
        }
        return vectors;
    } else {
        switch (pod) {
            case Pod::boolean:
            case Pod::u8:
                return as<T>(stored<std::uint8_t>(blob));
            case Pod::i8:
                return as<T>(stored<std::int8_t>(blob));
            case Pod::u16:
                return as<T>(stored<std::uint16_t>(blob));
            case Pod::i16:
                return as<T>(stored<std::int16_t>(blob));
            case Pod::u32:
                return as<T>(stored<std::uint32_t>(blob));
            case Pod::i32:
                return as<T>(stored<std::int32_t>(blob));
            case Pod::u64:
                return as<T>(stored<std::uint64_t>(blob));
            case Pod::i64:
                return as<T>(stored<std::int64_t>(blob));
            case Pod::f32:
                return as<T>(stored<float>(blob));
            case Pod::f64:
                return as<T>(stored<double>(blob));
            case Pod::f16: {
                std::vector<float> floats;
                for (const std::uint16_t half : stored<std::uint16_t>(blob)) floats.push_back(from_half(half));
                return as<T>(std::move(floats));
            }
            default:
                throw Damage("has text where numbers belong");
        }
    }
}

template <class T>
Array<T> Samples::values(const Property& property, std::size_t sample) const {
    if (!property.has_samples()) return {};
    return derived<T>(property, {}, 0, [&] { return converted<T>(blob(property, sample), property.pod); });
}

template Array<float> Samples::values(const Property&, std::size_t) const;
template Array<double> Samples::values(const Property&, std::size_t) const;
template Array<Vec3f> Samples::values(const Property&, std::size_t) const;
template Array<std::int32_t> Samples::values(const Property&, std::size_t) const;
template Array<std::uint32_t> Samples::values(const Property&, std::size_t) const;
template Array<std::int64_t> Samples::values(const Property&, std::size_t) const;
template Array<std::uint64_t> Samples::values(const Property&, std::size_t) const;
template Array<std::string> Samples::values(const Property&, std::size_t) const;

}  // namespace welter::alembic
