#include "bridge.hpp"
#include "earmark/explain.hpp"

namespace earmark::python {
namespace {

std::string explained(const std::filesystem::path& path, const std::optional<std::filesystem::path>& like,
                      const std::vector<Model>& models, bool is_mix_only, const Settings& settings) {
  return without_gil([&] {
    return to_json(explain(path, like.value_or(""), models, settings, is_mix_only ? Scope::mix : Scope::all));
  });
}

}  // namespace

void bind_explaining(nb::module_& module) { module.def("explain", explained); }

}  // namespace earmark::python
