#include <fmt/format.h>

#include "core/time.h"
#include "formats/alembic/evaluate.h"

namespace welter::alembic {
namespace {

enum class Operation { scale, translate, rotate, matrix, rotate_x, rotate_y, rotate_z };

Operation operation_of(std::int32_t code) {
    if (code < 0 || code >> 4 > int(Operation::rotate_z)) throw Damage("has an unknown kind of transform");
    return Operation(code >> 4);
}

std::size_t channel_count(Operation operation) {
    return std::array<std::size_t, 7>{3, 3, 4, 16, 1, 1, 1}[std::size_t(operation)];
}

Affine turn(const Vec3d& axis, double degrees) { return {Mat3d::from(Quatd::about(axis, to_radians(degrees))), {}}; }

Affine matrix_of(Operation operation, const double* channels) {
    const auto three = [&](int first) { return Vec3d(channels[first], channels[first + 1], channels[first + 2]); };
    switch (operation) {
        case Operation::scale:
            return {Mat3d::diagonal(three(0)), {}};
        case Operation::translate:
            return Affine::translation(three(0));
        case Operation::rotate:
            return three(0) == Vec3d() ? Affine{} : turn(normalized(three(0)), channels[3]);
        case Operation::matrix:
            return {{three(0), three(4), three(8)}, three(12)};
        default:
            return turn(Mat3d{}[int(operation) - int(Operation::rotate_x)], channels[0]);
    }
}

/// Blends each operation alone, so that a turn stays on its pivot.
Affine blended(const Array<std::int32_t>& operations, const double* a, const double* b, double weight) {
    Affine result;
    for (const std::int32_t code : operations) {
        const Operation operation = operation_of(code);
        const std::size_t count = channel_count(operation);
        if (count > 3) {
            result = result * interpolate(matrix_of(operation, a), matrix_of(operation, b), weight);
        } else {
            std::array<double, 3> channels{};
            for (std::size_t i = 0; i < count; ++i) channels[i] = a[i] + (b[i] - a[i]) * weight;
            result = result * matrix_of(operation, channels.data());
        }
        a += count;
        b += count;
    }
    return result;
}

/// Whether an angle leaps, as angles that were derived from matrices do where they wrap or flip.
bool leaps(const Array<std::int32_t>& operations, const double* a, const double* b) {
    constexpr double widest_step = 135;
    std::size_t first = 0;
    for (const std::int32_t code : operations) {
        if (operation_of(code) >= Operation::rotate_x && std::abs(b[first] - a[first]) > widest_step) return true;
        first += channel_count(operation_of(code));
    }
    return false;
}

Array<double> read_channels(const Samples& samples, const Property& property, std::size_t sample, std::size_t count) {
    Array<double> channels = samples.values<double>(property, sample);
    if (channels.size() < count) bad_sample(property, sample, "has too few numbers");
    if (!std::all_of(channels.begin(), channels.begin() + count, [](double value) { return std::isfinite(value); })) {
        bad_sample(property, sample, "has a value that is NaN or infinite");
    }
    return channels;
}

/// The first `count` channels at a time.
std::vector<double> channels_at(const Samples& samples, const Property& property, std::size_t count, double time) {
    const Bracket at = bracket(property.times, time);
    const Array<double> a = read_channels(samples, property, at.before, count);
    const Array<double> b = read_channels(samples, property, at.after, count);
    std::vector<double> channels(count);
    for (std::size_t i = 0; i < count; ++i) channels[i] = a[i] + (b[i] - a[i]) * at.weight;
    return channels;
}

}  // namespace

void bad_sample(const Property& property, std::size_t sample, std::string_view what) {
    if (!property.changes()) throw Damage(fmt::format("{} in sample 0", what));
    throw Damage(fmt::format("{} in sample {} ({:g} s)", what, sample, property.times[sample]));
}

Affine matrix_at(const Samples& samples, const StoredObject& object, double time) {
    const Array<std::int32_t>& operations = object.operations;
    if (operations.empty()) return {};
    std::size_t count = 0;
    for (const std::int32_t code : operations) count += channel_count(operation_of(code));
    const Bracket at = bracket(object.channels.times, time);
    const Array<double> before = read_channels(samples, object.channels, at.before, count);
    const Array<double> after = at.weight > 0 ? read_channels(samples, object.channels, at.after, count) : before;
    const double *a = before.data(), *b = after.data();
    const Affine matrix = leaps(operations, a, b)
                              ? interpolate(blended(operations, a, a, 0), blended(operations, b, b, 0), at.weight)
                              : blended(operations, a, b, at.weight);
    if (!is_finite(matrix)) bad_sample(object.channels, at.before, "has a matrix that is NaN or infinite");
    return matrix;
}

Camera camera_at(const Samples& samples, const StoredObject& object, double time) {
    if (!object.channels.has_samples()) return {};
    const std::vector<double> core = channels_at(samples, object.channels, lens::count, time);
    const StoredFilmBack& film = *object.film_back;
    std::size_t film_count = 0;
    for (const std::string& operation : film.operations) film_count += operation.starts_with('m') ? 9 : 2;
    return {.focal_length = core[lens::focal_length],
            .aperture_width = 10 * core[lens::width],
            .aperture_height = 10 * core[lens::height],
            .offset_x = 10 * core[lens::offset_x],
            .offset_y = 10 * core[lens::offset_y],
            .near_clip = core[lens::near_clip],
            .far_clip = core[lens::far_clip],
            .squeeze = core[lens::squeeze],
            .overscan = {core[lens::overscan], core[lens::overscan + 1], core[lens::overscan + 2],
                         core[lens::overscan + 3]},
            .f_stop = core[lens::f_stop],
            .focus_distance = core[lens::focus_distance],
            .shutter_open = core[lens::shutter_open],
            .shutter_close = core[lens::shutter_close],
            .film_operations = film.operations,
            .film_channels = channels_at(samples, film.channels, film_count, time)};
}

}  // namespace welter::alembic
