#include "bridge.hpp"
#include "earmark/figures.hpp"
#include "earmark/learn.hpp"
#include "earmark/report.hpp"

namespace earmark::python {
namespace {

using Names = std::vector<std::string>;

Examples read(const std::filesystem::path& source, const ExampleOptions& options, const Settings& settings) {
  return without_gil([&] { return read_examples(source, options, settings); });
}

Examples listed(const std::vector<std::pair<std::filesystem::path, Names>>& pairs,
                const ExampleOptions& options, const Settings& settings) {
  std::vector<Example> items;
  for (const auto& [path, labels] : pairs) items.push_back({.path = path, .labels = labels});
  return listed_examples(std::move(items), options, settings);
}

void bind_inputs(nb::module_& module) {
  nb::class_<ExampleOptions>(module, "ExampleOptions")
      .def(nb::init<bool, std::string, Names, std::string, std::string>(), nb::arg("from_tags"),
           nb::arg("label"), nb::arg("only"), nb::arg("group"), nb::arg("split"));
  nb::class_<Examples>(module, "Examples").def_static("read", read).def_static("listed", listed);
  nb::class_<Recipe>(module, "Recipe")
      .def(nb::init<std::string, std::string, int, bool, int, std::optional<float>, Names>(),
           nb::arg("features") = "", nb::arg("learner") = "", nb::arg("pca") = 0, nb::arg("select") = false,
           nb::arg("depth") = 0, nb::arg("setting") = nb::none(), nb::arg("columns") = nb::tuple());
  nb::class_<RecipeGrid>(module, "RecipeGrid")
      .def(nb::init<Names, Names, std::vector<int>, std::vector<int>, std::vector<float>, bool, Names>())
      .def("recipes", recipes_of);
  nb::class_<Protocol>(module, "Protocol")
      .def(nb::init<int, double, bool, std::optional<Examples>, std::uint64_t, bool, int,
                    std::vector<double>>(),
           nb::arg("folds"), nb::arg("holdout"), nb::arg("split"), nb::arg("test").none(), nb::arg("seed"),
           nb::arg("explore"), nb::arg("repeats"), nb::arg("train_sizes"));
  module.attr("usual_train_sizes") = std::vector(usual_train_sizes.begin(), usual_train_sizes.end());
}

void bind_figures(nb::module_& module) {
  nb::class_<ResultTable>(module, "Table", "Rows of text, with the same cells in every format.")
      .def_prop_ro("name", [](const ResultTable& table) { return table.caption.name; })
      .def_prop_ro("title", [](const ResultTable& table) { return text(table.caption.title); })
      .def_prop_ro("caption", [](const ResultTable& table) { return text(table.caption.text); })
      .def_ro("columns", &ResultTable::columns)
      .def_ro("rows", &ResultTable::rows)
      .def("to_csv", to_csv)
      .def("to_markdown", to_markdown)
      .def("to_latex", to_latex);
  nb::class_<Chart>(module, "Chart")
      .def_prop_ro("name", [](const Chart& chart) { return chart.caption.name; })
      .def_ro("svg", &Chart::svg);
  nb::class_<Figures>(module, "Figures")
      .def_ro("tables", &Figures::tables)
      .def_ro("charts", &Figures::charts)
      .def("save", save_figures);
}

/// For a list of evaluations, or of reruns.
template <class Result>
void bind_outputs(nb::module_& module) {
  module.def("figures_of", [](const std::vector<Result>& results) { return figures_of(results); });
  module.def("save_page", [](const std::vector<Result>& results, const std::filesystem::path& file,
                             const Settings& settings) {
    check_output(file, page_format);
    tell_of_copy(file, save_output(file, to_html(results, file)), settings);
  });
}

}  // namespace

void bind_learning(nb::module_& module) {
  bind_inputs(module);
  bind_figures(module);
  nb::class_<Evaluation>(module, "Evaluation")
      .def_prop_ro("json", [](const Evaluation& evaluation) { return to_json(evaluation); })
      .def_prop_ro("failures", [](const Evaluation& evaluation) { return texts(evaluation.failures); });
  nb::class_<Rerun>(module, "Rerun").def_ro("paper", &Rerun::paper);
  bind_outputs<Evaluation>(module);
  bind_outputs<Rerun>(module);

  module.def("train", [](const Examples& examples, const Recipe& recipe, std::uint64_t seed,
                         const Settings& settings) {
    auto training = without_gil([&] { return train(examples, recipe, seed, settings); });
    return std::pair(training.model, std::move(training.evaluation));
  });
  module.def("compare", [](const Examples& examples, const std::vector<Recipe>& recipes,
                           const Protocol& protocol, const Settings& settings) {
    return without_gil([&] { return evaluate(examples, recipes, protocol, settings); });
  });
  module.def("judge", [](const Examples& examples, const Model& model, const Protocol& protocol,
                         const Settings& settings) {
    return without_gil([&] { return evaluate(examples, model, protocol, settings); });
  });
  module.def("rerun_papers", [](const Examples& examples, const std::string& paper, std::uint64_t seed,
                                int repeats, const Settings& settings) {
    return without_gil(
        [&] { return rerun_papers(examples, {.paper = paper, .seed = seed, .repeats = repeats}, settings); });
  });
  module.def("evaluations_of", evaluations_of);
}

}  // namespace earmark::python
