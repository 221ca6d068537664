#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace earmark::features {

/// Is told of each pattern that is counted: its column, and the few small integers that were hashed to that.
using OnToken = std::function<void(std::uint32_t column, std::span<const std::int64_t> token)>;

}  // namespace earmark::features
