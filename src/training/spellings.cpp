#include "training/spellings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "earmark/text.hpp"

namespace earmark::training {

void merge_spellings(std::vector<Example>& examples, std::vector<std::string>& notes) {
  std::map<std::string, int> uses;
  for (auto& example : examples) {
    for (auto& label : example.labels) label = printable(trimmed(label));
    std::erase(example.labels, "");
    for (const auto& label : example.labels) ++uses[label];
  }
  std::map<std::string, std::vector<std::string>> by_key;
  for (const auto& [label, count] : uses) by_key[label_key(label)].push_back(label);

  std::map<std::string, std::string> chosen;
  for (auto& [key, spellings] : by_key) {
    const auto commonest = std::ranges::max(spellings, {}, [&](const auto& label) { return uses[label]; });
    for (const auto& label : spellings) chosen[label] = commonest;
    std::erase(spellings, commonest);
    if (!spellings.empty())
      notes.push_back(fmt::format(R"(Taken as "{}": "{}".)", commonest, fmt::join(spellings, R"(", ")")));
  }

  for (auto& example : examples) {
    std::vector<std::string> labels;
    for (const auto& label : example.labels) {
      if (std::ranges::count(labels, chosen[label]) == 0) labels.push_back(chosen[label]);
    }
    example.labels = std::move(labels);
  }
}

}  // namespace earmark::training
