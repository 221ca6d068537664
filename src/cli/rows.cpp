#include "cli/rows.hpp"

#include <algorithm>

#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

std::string cell_of(const Track& track, std::string_view column,
                    const std::map<std::string, std::string>& others) {
  const bool is_entry = track.number != 0;
  if (column == "path") return track.path;
  if (column == "status") return std::string(name_of(track.status));
  if (column == "seconds") return decimal(track.seconds, 2);
  if (column == "message") return track.message;
  if (column == "artist") return track.artist;
  if (column == "title") return track.title;
  if (column == "track") return is_entry ? std::to_string(track.number) : "";
  if (column == "start") return is_entry ? decimal(track.start, 3) : "";
  if (column != "music") return others.at(std::string(column));
  if (track.status != Status::ok) return "";
  return track.music ? "true" : "false";
}

}  // namespace

CsvRows::CsvRows(Names before, const std::vector<Model>& models, Names after, Confidences confidences)
    : before_(std::move(before)), models_(models), after_(std::move(after)), confidences_(confidences) {
  for (const auto& model : models) {
    std::erase(before_, model.name());
    std::erase(after_, model.name());
  }
}

CsvRows CsvRows::of_scan(const std::vector<Model>& models) {
  return {{"path", "status", "seconds"}, models, {"message", "music", "track", "start", "title"}};
}

void CsvRows::add_cells_of_model(Names cells, Names& row) const {
  if (confidences_ == Confidences::without) cells.resize(1);
  std::ranges::move(cells, std::back_inserter(row));
}

std::string CsvRows::header() const {
  auto names = before_;
  for (const auto& model : models_) add_cells_of_model(csv_header(model), names);
  names.insert(names.end(), after_.begin(), after_.end());
  return csv_row(names);
}

std::string CsvRows::row(const Track& track, const std::map<std::string, std::string>& others) const {
  Names cells;
  for (const auto& column : before_) cells.push_back(cell_of(track, column, others));
  for (std::size_t i = 0; i < models_.size(); ++i)
    add_cells_of_model(csv_cells(track.predictions[i], models_[i]), cells);
  for (const auto& column : after_) cells.push_back(cell_of(track, column, others));
  return csv_row(cells);
}

}  // namespace earmark::cli
