#include "features/midi_sets.hpp"

#include "features/composition.hpp"
#include "features/melody.hpp"
#include "features/pattern_words.hpp"
#include "features/score.hpp"

namespace earmark::features {
namespace {

template <SparseRow (*Row)(std::span<const midi::Note>)>
Analysis read(const midi::Piece& piece) {
  Analysis analysis{.status = Status::too_short, .seconds = piece.seconds};
  if (!piece.warning.empty()) analysis.message = "partly readable: " + piece.warning;
  if (piece.notes.size() < fewest_notes) return analysis;
  auto row = Row(piece.notes);
  if (row.columns.empty()) return analysis;
  analysis.status = Status::ok;
  analysis.sparse.push_back(std::move(row));
  return analysis;
}

}  // namespace

const FeatureSet composition_set{.name = "composition",
                                 .version = 1,
                                 .columns = composition_columns,
                                 .column_name = composition_column_name,
                                 .extract = read<composition>};
const FeatureSet melody_set{.name = "melody",
                            .version = 1,
                            .columns = melody_columns,
                            .column_name = [](int column) { return melody_column_name(column); },
                            .extract = read<melody>};
const FeatureSet score_set{.name = "score",
                           .version = 1,
                           .columns = score_columns,
                           .column_name = score_column_name,
                           .extract = read<score>};

}  // namespace earmark::features
