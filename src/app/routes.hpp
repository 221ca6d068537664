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

inline TrackId id_in(const Input& input) { return input.ids("id").at(0); }

std::vector<Route> library_routes();
std::vector<Route> word_routes();
std::vector<Route> playlist_routes();
std::vector<Route> tag_routes();

}  // namespace earmark::app
