#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "earmark/report.hpp"
#include "report/places.hpp"

namespace earmark::report {

using Json = nlohmann::ordered_json;

/// A page on which a module of web/ draws `data`. Users' text goes nowhere but there.
std::string page(std::string_view title, const Json& data, const Places& places,
                 std::string_view module_name);

/// For a page that will be saved as `file`. An empty name or a stream stands for one in the current folder.
Places places_for(const std::vector<std::string_view>& tracks, const std::filesystem::path& file);

/// The members by which player.js finds a file.
Json to_json(const Places::Place& place);

/// The members by which player.js plays only an entry of a cue sheet. None for a whole file.
Json entry_json(const Track& track);

/// To four places, so that its JSON is short.
double rounded(double number);

}  // namespace earmark::report
