#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "earmark/model.hpp"
#include "earmark/settings.hpp"
#include "earmark/text.hpp"

namespace earmark::python {

namespace nb = nanobind;
using Paths = std::vector<std::filesystem::path>;

/// Bytes that are not UTF-8 are spelt as escapes.
inline nb::str text(std::string_view bytes) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "backslashreplace"));
}

/// A str or, if it is not UTF-8, a Path: that is exact too, and pandas refuses a str with surrogates.
inline nb::object path_of(const std::string& bytes) {
  return is_utf8(bytes) ? text(bytes) : nb::cast(std::filesystem::path(bytes));
}

/// Runs `work` while other Python threads run.
auto without_gil(auto work) {
  const nb::gil_scoped_release released;
  return work();
}

inline nb::object to_numpy(std::vector<float> values, std::size_t columns) {
  auto* owned = new std::vector<float>(std::move(values));
  const nb::capsule owner(owned, [](void* p) noexcept { delete static_cast<std::vector<float>*>(p); });
  return nb::cast(nb::ndarray<nb::numpy, float>(owned->data(), {owned->size() / columns, columns}, owner));
}

void bind_listening(nb::module_& module);
void bind_collection(nb::module_& module);
void bind_learning(nb::module_& module);
void bind_catalogue(nb::module_& module);
void bind_review(nb::module_& module);
void bind_tagging(nb::module_& module);
void bind_word(nb::module_& module);

}  // namespace earmark::python
