#include "features/groove.hpp"

#include "features/ear.hpp"
#include "features/harmony.hpp"
#include "features/rhythm.hpp"

namespace earmark::features {
namespace {

class GrooveEar final : public Ear {
 public:
  void hear(const Patch& patch) override {
    rhythm_.hear(patch);
    harmony_.hear(patch);
  }

  std::vector<float> row() override {
    auto row = rhythm_.row();
    std::ranges::copy(harmony_.row(), std::back_inserter(row));
    return row;
  }

 private:
  Rhythm rhythm_;
  Harmony harmony_;
};

std::unique_ptr<Ear> make_ear() { return std::make_unique<GrooveEar>(); }

std::string column_name(int column) {
  return column < Rhythm::columns ? Rhythm::column_name(column)
                                  : Harmony::column_name(column - Rhythm::columns);
}

}  // namespace

const FeatureSet groove{.name = "groove",
                        .version = 1,
                        .columns = Rhythm::columns + Harmony::columns,
                        .column_name = column_name,
                        .extract = make_ear,
                        .has_whole = true};

}  // namespace earmark::features
