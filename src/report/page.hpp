#pragma once

#include <initializer_list>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace earmark::report {

using Json = nlohmann::ordered_json;

/// A page on which the scripts, after page.js, draw `data`. Users' text goes nowhere but there.
std::string page(std::string_view title, const Json& data, std::initializer_list<std::string_view> scripts);

/// What follows "file://" in a file's URL. It is UTF-8, and escapes little, so that pages stay small.
std::string url_path(const std::string& path);

/// To four places, so that its JSON is short.
double rounded(double number);

}  // namespace earmark::report
