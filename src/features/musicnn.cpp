#include "features/musicnn.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "features/ear.hpp"

namespace earmark::features {
namespace {

class MusicnnEar final : public Ear {
 public:
  void hear(const Patch& patch) override {
    const auto [pooled, units, tags] = network().run(patch.log_mel);
    Vector row(musicnn_columns);
    row << pooled, units, tags, texture::measure(patch);
    sum_ += patch.weight * row.cast<double>();
    weight_ += patch.weight;
  }

  std::vector<float> row() override {
    const Vector mean = (sum_ / weight_).cast<float>();
    return {mean.begin(), mean.end()};
  }

 private:
  Eigen::RowVectorXd sum_ = Eigen::RowVectorXd::Zero(musicnn_columns);
  double weight_ = 0;
};

std::unique_ptr<Ear> make_ear() { return std::make_unique<MusicnnEar>(); }

std::string column_name(int column) {
  if (column < first_unit_column)
    return fmt::format("channel{}_{}", column / 2, column % 2 == 0 ? "max" : "mean");
  if (column < first_tag_column) return fmt::format("unit{}", column - first_unit_column);
  if (column >= first_texture_column) return texture::column_name(column - first_texture_column);
  auto name = fmt::format("tag_{}", net::tag_names[column - first_tag_column]);
  std::ranges::replace(name, ' ', '_');
  return name;
}

}  // namespace

const FeatureSet musicnn{.name = "musicnn",
                         .version = 1,
                         .columns = musicnn_columns,
                         .column_name = column_name,
                         .extract = make_ear,
                         .has_whole = true};

}  // namespace earmark::features
