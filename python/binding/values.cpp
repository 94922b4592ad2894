#include "values.h"

namespace welter::python {
namespace {

using AnyArray = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

template <class T>
nb::object object_of(const Array<T>& numbers) {
    return array_of(numbers);
}

nb::object object_of(const Array<std::string>& texts) {
    nb::list list;
    for (const std::string& text : texts) list.append(str_of(text));
    return list;
}

Attribute::Values values_from(nb::handle values) {
    if (nb::isinstance<nb::list>(values)) return Array<std::string>(texts_from(values));
    const nb::dlpack::dtype type = nb::cast<AnyArray>(values, false).dtype();
    if (type == nb::dtype<float>()) return array_from<float>(values);
    if (type == nb::dtype<double>()) return array_from<double>(values);
    if (type == nb::dtype<std::int32_t>()) return array_from<std::int32_t>(values);
    return array_from<std::int64_t>(values);
}

}  // namespace

nb::str str_of(std::string_view text) {
    PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), Py_ssize_t(text.size()), "surrogateescape");
    if (decoded == nullptr) throw nb::python_error();
    return nb::steal<nb::str>(decoded);
}

std::string text_from(nb::handle bytes) {
    const auto checked = nb::cast<nb::bytes>(bytes);
    return {checked.c_str(), checked.size()};
}

std::vector<std::string> texts_from(nb::handle list) {
    std::vector<std::string> texts;
    for (const nb::handle each : list) texts.push_back(text_from(each));
    return texts;
}

cli::Arguments arguments_from(nb::handle words) { return cli::parse_arguments(texts_from(words)); }

nb::object copy_as_array(const void* data, std::size_t count, nb::dlpack::dtype type) {
    static constexpr double nothing = 0;
    void* const start = const_cast<void*>(count > 0 ? data : &nothing);
    return nb::ndarray<nb::numpy>(start, {count}, {}, {}, type).cast(nb::rv_policy::copy);
}

std::span<const std::byte> memory_of(nb::handle array, nb::dlpack::dtype type) {
    const auto view = nb::cast<AnyArray>(array, false);
    if (view.dtype() != type) throw nb::type_error("an array is of the wrong type");
    return {static_cast<const std::byte*>(view.data()), view.nbytes()};
}

nb::object array_of_matrices(std::span<const Affine> matrices) {
    std::vector<double> numbers;
    for (const auto& [linear, at] : matrices) {
        const auto& [x, y, z] = linear;
        numbers.insert(numbers.end(), {x.x, y.x, z.x, at.x, x.y, y.y, z.y, at.y, x.z, y.z, z.z, at.z, 0, 0, 0, 1});
    }
    return copy_as_array(numbers.data(), numbers.size(), nb::dtype<double>());
}

Affine matrix_from(nb::handle array) {
    const std::vector<double> numbers = array_from<double>(array).copy();
    const auto column = [&](std::size_t i) { return Vec3d(numbers.at(i), numbers.at(4 + i), numbers.at(8 + i)); };
    return {{column(0), column(1), column(2)}, column(3)};
}

nb::list list_of_attributes(const std::vector<Attribute>& attributes) {
    nb::list list;
    for (const Attribute& each : attributes) {
        list.append(nb::make_tuple(str_of(each.name), int(each.scope), int(each.meaning), each.width,
                                   std::visit([](const auto& values) { return object_of(values); }, each.values),
                                   array_of(each.indices)));
    }
    return list;
}

std::vector<Attribute> attributes_from(nb::handle list) {
    std::vector<Attribute> attributes;
    for (const nb::handle each : list) {
        attributes.push_back({text_from(each[0]), Scope(nb::cast<int>(each[1])), Meaning(nb::cast<int>(each[2])),
                              nb::cast<int>(each[3]), values_from(each[4]), array_from<std::uint32_t>(each[5])});
    }
    return attributes;
}

nb::dict dict_of_camera(const Camera& camera) {
    nb::dict dict;
    for (const auto& [name, number] : camera_numbers) dict[name] = camera.*number;
    return dict;
}

Camera camera_from(nb::handle dict) {
    Camera camera;
    for (const auto& [name, number] : camera_numbers) camera.*number = nb::cast<double>(dict[name]);
    return camera;
}

}  // namespace welter::python
