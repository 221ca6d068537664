#include "bridge.hpp"
#include "earmark/learn.hpp"

namespace earmark::python {
namespace {

using Names = std::vector<std::string>;

/// The JSON that the command prints, and the files that failed.
nb::tuple described(const Evaluation& evaluation) {
  nb::list failures;
  for (const auto& failure : evaluation.failures) failures.append(text(failure));
  return nb::make_tuple(to_json(evaluation), failures);
}

Examples read(const std::filesystem::path& source, const ExampleOptions& options, const Settings& settings) {
  return without_gil([&] { return read_examples(source, options, settings); });
}

Examples listed(const std::vector<std::pair<std::filesystem::path, Names>>& pairs,
                const ExampleOptions& options, const Settings& settings) {
  std::vector<Example> items;
  for (const auto& [path, labels] : pairs) items.push_back({.path = path, .labels = labels});
  return listed_examples(std::move(items), options, settings);
}

}  // namespace

void bind_learning(nb::module_& module) {
  nb::class_<ExampleOptions>(module, "ExampleOptions")
      .def(nb::init<bool, std::string, Names, std::string, std::string>(), nb::arg("from_tags"),
           nb::arg("label"), nb::arg("only"), nb::arg("group"), nb::arg("split"));
  nb::class_<Examples>(module, "Examples").def_static("read", read).def_static("listed", listed);
  nb::class_<Recipe>(module, "Recipe")
      .def(nb::init<std::string, std::string, int, bool, int, std::optional<float>>(),
           nb::arg("features") = "", nb::arg("learner") = "", nb::arg("pca") = 0, nb::arg("select") = false,
           nb::arg("depth") = 0, nb::arg("setting") = nb::none());
  nb::class_<Protocol>(module, "Protocol")
      .def(nb::init<int, double, bool, std::optional<Examples>, std::uint64_t>(), nb::arg("folds"),
           nb::arg("holdout"), nb::arg("split"), nb::arg("test").none(), nb::arg("seed"));

  module.def("train", [](const Examples& examples, const Recipe& recipe, std::uint64_t seed,
                         const Settings& settings) {
    const auto training = without_gil([&] { return train(examples, recipe, seed, settings); });
    return nb::make_tuple(training.model, described(training.evaluation));
  });
  module.def("compare", [](const Examples& examples, const std::vector<Recipe>& recipes,
                           const Protocol& protocol, const Settings& settings) {
    nb::list results;
    for (const auto& result : without_gil([&] { return evaluate(examples, recipes, protocol, settings); }))
      results.append(described(result));
    return results;
  });
  module.def("judge", [](const Examples& examples, const Model& model, const Protocol& protocol,
                         const Settings& settings) {
    return described(without_gil([&] { return evaluate(examples, model, protocol, settings); }));
  });
}

}  // namespace earmark::python
