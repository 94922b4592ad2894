#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <span>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "scene/scene.h"

/// Values on their way to Python and back. Arrays are copied, and flat: the Python side gives them their shapes.
namespace welter::python {

namespace nb = nanobind;

/// Bytes that are not UTF-8 become lone surrogates, as in the names of files.
[[nodiscard]] nb::str str_of(std::string_view text);
/// From `bytes`.
[[nodiscard]] std::string text_from(nb::handle bytes);
/// From a list of `bytes`.
[[nodiscard]] std::vector<std::string> texts_from(nb::handle list);
/// From the words of a command line.
[[nodiscard]] cli::Arguments arguments_from(nb::handle words);

[[nodiscard]] nb::object copy_as_array(const void* data, std::size_t count, nb::dlpack::dtype type);
/// The memory of a contiguous array of `type`, which lives as long as that does.
[[nodiscard]] std::span<const std::byte> memory_of(nb::handle array, nb::dlpack::dtype type);

/// The number that a T is made of.
template <class T>
using NumberOf = std::conditional_t<std::is_same_v<T, Vec3f>, float, T>;

template <class T>
[[nodiscard]] nb::object array_of(const Array<T>& values) {
    return copy_as_array(values.data(), values.size() * (std::is_same_v<T, Vec3f> ? 3 : 1), nb::dtype<NumberOf<T>>());
}

template <class T>
[[nodiscard]] Array<T> array_from(nb::handle array) {
    const std::span<const std::byte> bytes = memory_of(array, nb::dtype<NumberOf<T>>());
    std::vector<T> values(bytes.size() / sizeof(T));
    std::ranges::copy(bytes.first(values.size() * sizeof(T)), reinterpret_cast<std::byte*>(values.data()));
    return values;
}

/// Sixteen numbers for each, row after row.
[[nodiscard]] nb::object array_of_matrices(std::span<const Affine> matrices);
[[nodiscard]] Affine matrix_from(nb::handle array);

/// A list of (name, scope, meaning, width, values, indices).
[[nodiscard]] nb::list list_of_attributes(const std::vector<Attribute>& attributes);
[[nodiscard]] std::vector<Attribute> attributes_from(nb::handle list);

/// A dictionary of its numbers, by name.
[[nodiscard]] nb::dict dict_of_camera(const Camera& camera);
[[nodiscard]] Camera camera_from(nb::handle dict);

}  // namespace welter::python
