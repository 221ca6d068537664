#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "earmark/evaluation.hpp"
#include "earmark/explain.hpp"
#include "earmark/overview.hpp"
#include "earmark/public.hpp"

/// Results as HTML pages that need no other file and no network. They play tracks where those lie.
namespace EARMARK_PUBLIC earmark {

/// What every page starts with, for check_output.
inline constexpr std::string_view page_start = "<!doctype html>\n<!-- Made by Earmark -->";

/// Several evaluations make a comparison. The plots of features need Protocol::explore.
std::string to_html(const std::vector<Evaluation>& evaluations);

std::string to_html(const Explanation& explanation);
std::string to_html(const Overview& overview);

}  // namespace earmark
