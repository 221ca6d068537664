#include "features/midi_sets.hpp"

#include "features/melody.hpp"
#include "features/score.hpp"

namespace earmark::features {
namespace {

template <SparseRow (*Row)(std::span<const midi::Note>)>
Analysis read(const midi::Piece& piece) {
  Analysis analysis{Status::too_short, piece.warning.empty() ? "" : "partly readable: " + piece.warning,
                    piece.seconds};
  if (piece.notes.size() < fewest_notes) return analysis;
  if (auto row = Row(piece.notes); !row.columns.empty())
    analysis.status = Status::ok, analysis.sparse = {std::move(row)};
  return analysis;
}

}  // namespace

const FeatureSet melody_set{"melody", 1, melody_columns,
                            [](int column) { return melody_column_name(column); }, read<melody>};
const FeatureSet score_set{"score", 1, score_columns,
                           [](int column) { return "hash" + std::to_string(column); }, read<score>};

}  // namespace earmark::features
