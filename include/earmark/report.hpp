#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "earmark/evaluation.hpp"
#include "earmark/explain.hpp"
#include "earmark/output.hpp"
#include "earmark/overview.hpp"

#pragma GCC visibility push(default)

/// Results as HTML pages that need no network. They play tracks where those lie, by paths from the page, and
/// name no folder above the music.
namespace earmark {

/// What every page starts with.
inline constexpr std::string_view page_start = "<!doctype html>\n<!-- Made by Earmark -->";

/// For check_output.
inline constexpr OutputFormat page_format = {
    .name = "an HTML page", .extensions = ".html .htm", .first_bytes = page_start};

/// `file` is where the page will be saved; by default, in the current folder. If it is given, and the way
/// from there to the music would name other folders, a hidden link to the music is made beside it. A page
/// with no way to its music asks for the folder.
///
/// Several evaluations make a comparison. The plots of features need Protocol::explore.
std::string to_html(const std::vector<Evaluation>& evaluations, const std::filesystem::path& file = {});

std::string to_html(const Explanation& explanation, const std::filesystem::path& file = {});
std::string to_html(const Overview& overview, const std::filesystem::path& file = {});

/// A file of the front end, such as "app.html" or "shared/base.css", for a server of the app.
std::optional<std::string_view> web_file(std::string_view name);

}  // namespace earmark

#pragma GCC visibility pop
