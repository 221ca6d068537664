#pragma once

#include "app/json.hpp"

namespace earmark::app {

/// One call of the page, answered with JSON. Only a POST may change anything.
struct Route {
  enum class Method : std::uint8_t { get, post };

  Method method;
  std::string_view path;  ///< below api/. A part ID stands for a number, which the input has as "id".
  Json (*answer)(App& app, const Input& input);
};

inline std::int64_t id_in(const Input& input, const char* name = "id") {
  const auto ids = input.ids(name);
  if (ids.size() != 1) throw Error('"' + std::string(name) + "\" must be one number");
  return ids[0];
}

std::vector<Route> library_routes();
std::vector<Route> word_routes();
std::vector<Route> playlist_routes();
std::vector<Route> mix_routes();
std::vector<Route> tag_routes();

}  // namespace earmark::app
