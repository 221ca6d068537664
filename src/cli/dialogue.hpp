#pragma once

#include "cli/console.hpp"
#include "earmark/review.hpp"

namespace earmark::cli {

/// Asks questions on the terminal, until `count` are answered, none is left or the person quits.
void ask(Review& review, std::size_t count, const Settings& settings, Console& console);

/// For when a review has no question left.
std::string why_nothing_is_asked(const Standing& standing);

/// "Doom 61%".
std::string in_words(const Guess& guess);

/// "30 of 1200 tracks answered; 74% sure; about 81% right on new artists".
std::string in_words(const Standing& standing);

}  // namespace earmark::cli
