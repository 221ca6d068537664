#pragma once

#include <string_view>

/// The files of these names in web/. cmake/Pages.cmake defines them.
namespace earmark::report {

extern const std::string_view page_css, page_js, player_js, scatter_js, evaluation_js, explanation_js,
    overview_js;

}  // namespace earmark::report
