#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace earmark {

/// Views of consecutive runs of the items, each of `size` but for the last.
template <class Item>
std::vector<std::span<Item>> chunks_of(std::span<Item> items, std::size_t size) {
  std::vector<std::span<Item>> chunks;
  for (std::size_t first = 0; first < items.size(); first += size) {
    chunks.push_back(items.subspan(first, std::min(size, items.size() - first)));
  }
  return chunks;
}

}  // namespace earmark
