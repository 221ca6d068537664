// A libFuzzer target: any bytes give an Error, or sound notes and sound features.

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "earmark/error.hpp"
#include "features/composition.hpp"
#include "features/melody.hpp"
#include "features/score.hpp"
#include "midi/parse.hpp"

namespace {

using namespace earmark;

void require(bool holds) {
  if (!holds) std::abort();
}

void check(const SparseRow& row, std::uint32_t columns) {
  require(row.columns.size() == row.values.size());
  require(std::ranges::adjacent_find(row.columns, std::greater_equal{}) == row.columns.end());
  require(row.columns.empty() || row.columns.back() < columns);
  for (const float value : row.values) require(value > 0 && value <= 1);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  midi::Piece piece;
  try {
    piece = midi::parse({reinterpret_cast<const char*>(data), size});
  } catch (const Error&) {
    return 0;
  }
  double start = 0;
  for (const midi::Note& note : piece.notes) {
    require(start <= note.start && note.start <= note.end && note.end <= piece.seconds);
    require(note.pitch < 128 && note.velocity > 0 && note.velocity < 128);
    start = note.start;
  }
  check(features::melody(piece.notes), features::melody_columns);
  check(features::score(piece.notes), features::score_columns);
  check(features::composition(piece.notes), features::composition_columns);
  return 0;
}
