#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <mutex>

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

inline nb::list texts(const std::vector<std::string>& items) {
  nb::list list;
  for (const auto& item : items) list.append(text(item));
  return list;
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

/// An object that Python's threads take turns at.
template <class Object>
class Guarded {
 public:
  template <class... Arguments>
  explicit Guarded(const Arguments&... arguments)
      : object_(without_gil([&] { return Object(arguments...); })) {}

  /// Calls a member function, or a function that takes the object first, while other Python threads run.
  auto call(auto function, const auto&... arguments) {
    const nb::gil_scoped_release released;
    const std::lock_guard lock(mutex_);
    return std::invoke(function, object_, arguments...);
  }

 private:
  Object object_;
  std::mutex mutex_;
};

/// Warns where the file that an output replaced is kept, unless `copy` is empty.
inline void tell_of_copy(const std::filesystem::path& output, const std::filesystem::path& copy,
                         const Settings& settings) {
  if (!copy.empty()) settings.notice("The earlier " + output.native() + " is kept as " + copy.native() + '.');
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
void bind_playlists(nb::module_& module);
void bind_explaining(nb::module_& module);
void bind_review(nb::module_& module);
void bind_tagging(nb::module_& module);
void bind_word(nb::module_& module);

}  // namespace earmark::python
