#pragma once

#include <nanobind/nanobind.h>

namespace welter::python {

/// Adds the classes `Reader` and `Writer`. They trust the numbers of objects and the arrays that they are given, which
/// the Python side checks.
void bind_reader(nanobind::module_& module);
void bind_writer(nanobind::module_& module);

}  // namespace welter::python
