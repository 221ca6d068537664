#pragma once

#include "earmark/examples.hpp"

namespace earmark::training {

/// Gives each label its commonest spelling, and notes which spellings became one.
void merge_spellings(std::vector<Example>& examples, std::vector<std::string>& notes);

}  // namespace earmark::training
