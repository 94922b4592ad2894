#include "formats/alembic/narrowing.h"

#include <bit>
#include <cmath>

namespace welter::alembic {
namespace {

/// In the order of `Attribute::Values`.
constexpr std::array wide_pods{Pod::f32, Pod::f64, Pod::i32, Pod::i64, Pod::string};

Pod widened(Pod narrow) {
    if (narrow == Pod::f16) return Pod::f32;
    if (narrow == Pod::wide_string) return Pod::string;
    return narrow == Pod::u32 || narrow == Pod::u64 ? Pod::i64 : Pod::i32;
}

std::uint16_t to_half(float value) {
    constexpr int sign_bit = 0x8000, infinite = 0x7C00, not_a_number = 0x7E00;
    const int sign = std::signbit(value) ? sign_bit : 0;
    const float size = std::abs(value);
    if (!(size < 65520)) return std::uint16_t(sign | (std::isnan(size) ? not_a_number : infinite));
    // The leading bit of the fraction carries into the exponent.
    const int exponent = size < 0x1p-14F ? -14 : std::ilogb(size);
    return std::uint16_t(sign | (((exponent + 14) << 10) + int(std::nearbyint(std::ldexp(size, 10 - exponent)))));
}

/// From UTF-8, with a zero after each string.
std::vector<std::uint32_t> code_points(const Array<std::string>& strings) {
    std::vector<std::uint32_t> codes;
    for (const std::string& text : strings) {
        const std::size_t first = codes.size();
        for (const unsigned char byte : std::string_view(text.c_str())) {
            const int ones = std::countl_one(byte);
            if (ones == 1 && codes.size() > first) {
                codes.back() = codes.back() << 6 | (byte & 63);
            } else {
                codes.push_back(byte & (0xFF >> ones));
            }
        }
        codes.push_back(0);
    }
    return codes;
}

template <class Narrow, class Wide>
Sample cast_to(const Attribute::Values& values) {
    const auto& wide = std::get<Array<Wide>>(values);
    return Sample::of(Array(std::vector<Narrow>(wide.begin(), wide.end())));
}

}  // namespace

Pod pod_to_write(const Attribute& attribute) {
    const Pod own = wide_pods[attribute.values.index()], had = narrow_pods.at(std::size_t(attribute.form.type));
    return is_narrow(had) && widened(had) == own ? had : own;
}

bool is_narrow(Pod pod) { return std::ranges::count(wide_pods, pod) == 0; }

Sample narrowed(const Attribute::Values& values, Pod pod) {
    if (pod == Pod::wide_string) return Sample::of(Array(code_points(std::get<Array<std::string>>(values))));
    if (pod == Pod::f16) {
        const auto& floats = std::get<Array<float>>(values);
        std::vector<std::uint16_t> halves(floats.size());
        std::ranges::transform(floats, halves.begin(), to_half);
        return Sample::of(Array(std::move(halves)));
    }
    // A signed number has the bits of the unsigned one.
    if (size_of(pod) == 1) return cast_to<std::uint8_t, std::int32_t>(values);
    if (size_of(pod) == 2) return cast_to<std::uint16_t, std::int32_t>(values);
    return pod == Pod::u32 ? cast_to<std::uint32_t, std::int64_t>(values)
                           : cast_to<std::uint64_t, std::int64_t>(values);
}

}  // namespace welter::alembic
