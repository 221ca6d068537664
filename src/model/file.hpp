#pragma once

#include <string>
#include <string_view>

#include "model/definition.hpp"

namespace earmark::model {

inline constexpr std::size_t largest_file = 1 << 30;

std::string to_bytes(Definition model);

/// Throws an Error, without a file's name, unless the model is whole and its parts fit together.
Definition from_bytes(std::string_view bytes);

}  // namespace earmark::model
