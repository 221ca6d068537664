#include "tagging/merge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "earmark/examples.hpp"
#include "tagfile/placeholders.hpp"
#include "tagfile/tempo_key.hpp"

namespace earmark::tagging {
namespace {

using word::has_label;

bool has_all(const Values& values, const Values& wanted) {
  return std::ranges::all_of(wanted, [&](const std::string& value) { return has_label(values, value); });
}

/// Says whether it added any.
bool add_new(Values& values, const Values& labels) {
  const auto count = values.size();
  for (const auto& label : labels) {
    if (!has_label(values, label)) values.push_back(label);
  }
  return values.size() > count;
}

class Merger {
 public:
  Merger(const std::string& field, const tagfile::Tags& tags, const Offer& offer, const TagOptions& options,
         const word::List& list)
      : field_(field),
        offer_(offer),
        options_(options),
        list_(list),
        labels_(offer.labels.value_or(Values())),
        present_(tags.values(field)),
        own_(tags.values(tagfile::provenance_of(field))),
        appends_(options.mode == TagMode::append && !tagfile::is_measure(field)),
        cleans_(options.clean && field == "GENRE") {
    if (offer.entry == nullptr) return;
    add_new(own_, offer.entry->introduced);
    if (!options.refresh) corrected_ = tagfile::split_values({&offer.entry->replaces, 1});
  }

  Merged run() {
    out_.values = present_;
    if (offer_.saying.settles()) {
      put_correction();
      return std::move(out_);
    }
    out_.suggested = labels_;
    drop_ruled_out();
    const bool had_own = options_.refresh && offer_.labels && drop_outdated();
    if (cleans_) clean();
    add_labels(had_own);
    return std::move(out_);
  }

 private:
  const Values* meaning_of(const std::string& value) const {
    return field_ == "GENRE" ? list_.meaning_of(value) : nullptr;
  }

  /// The person's list may keep "Other" as a genre.
  bool is_placeholder(const std::string& value) const {
    const auto* meaning = meaning_of(value);
    return tagfile::without_placeholders(field_, {value}).empty() && (meaning == nullptr || meaning->empty());
  }

  /// A correction replaces Earmark's own values, and those that the field had when it was made. One that came
  /// since may be the person's later word.
  bool may_correct(const std::string& value) const {
    return options_.mode == TagMode::replace || is_placeholder(value) || has_label(own_, value) ||
           has_label(corrected_, value);
  }

  void note_held_back() {
    const auto* cause =
        options_.refresh ? "a refresh changes only Earmark's own tags" : "that tag has changed since";
    out_.message = fmt::format("your correction of its {} is not written, as {}", field_, cause);
  }

  void put_correction() {
    if (labels_.empty() && !offer_.saying.none)
      return;  // a mapping has dropped it, or the field cannot hold it
    const auto is_said = [&](const std::string& value) { return has_label(labels_, value); };
    if (appends_ && !offer_.saying.none) {
      std::erase_if(out_.values, [&](const auto& value) {
        return !is_said(value) && (is_placeholder(value) || has_label(own_, value));
      });
      if (cleans_) clean();
      if (add_new(out_.values, labels_) && field_ == "MOOD") put_in_order(out_.values);
    } else if (has_all(present_, labels_) && has_all(labels_, present_) && !cleans_) {
      return;
    } else if (std::ranges::all_of(present_,
                                   [&](const auto& value) { return is_said(value) || may_correct(value); })) {
      out_.values = labels_;
    } else {
      if (cleans_) clean();
      if (out_.values != labels_) note_held_back();
    }
  }

  void drop_ruled_out() {
    const auto is_ruled_out = [&](const std::string& value) {
      return rules_out(offer_.saying, offer_.part, value);
    };
    std::erase_if(out_.values, [&](const std::string& value) {
      const auto* meaning = meaning_of(value);
      const bool is_wrong =
          is_ruled_out(value) || (meaning != nullptr && std::ranges::any_of(*meaning, is_ruled_out));
      if (is_wrong && !may_correct(value)) note_held_back();
      return is_wrong && may_correct(value);
    });
  }

  /// Takes out Earmark's own values that it would not write today, and says whether the field had any at all.
  bool drop_outdated() {
    const auto is_own = [&](const std::string& value) { return has_label(own_, value); };
    const bool had_own = std::ranges::any_of(out_.values, is_own);
    std::erase_if(out_.values, [&](const auto& value) {
      return is_own(value) && std::ranges::count(labels_, value) == 0;
    });
    return had_own;
  }

  /// A renamed value stays whose it was: Earmark's, or someone else's.
  void clean() {
    Values cleaned;
    Values given;
    for (const auto& value : out_.values) {
      const auto* meaning = meaning_of(value);
      const auto names = meaning != nullptr ? *meaning : Values{value};
      add_new(cleaned, names);
      add_new(has_label(own_, value) ? out_.suggested : given, names);
    }
    std::erase_if(out_.suggested, [&](const std::string& label) { return has_label(given, label); });
    out_.values = std::move(cleaned);
  }

  void add_labels(bool had_own) {
    auto values = options_.mode == TagMode::replace ? Values() : out_.values;
    std::erase_if(values, [&](const std::string& value) { return is_placeholder(value); });
    const bool may_add = values.empty() || appends_ || had_own;
    if (!may_add || !add_new(values, labels_)) return;
    if (field_ == "MOOD") put_in_order(values);
    out_.values = std::move(values);
  }

  const std::string& field_;
  const Offer& offer_;
  const TagOptions& options_;
  const word::List& list_;
  Values labels_;
  Values present_;
  Values own_;        ///< the values that Earmark wrote, for a model or for a correction
  Values corrected_;  ///< those that the field had when the person corrected it
  bool appends_;      ///< never to a tempo or a key, which is one value
  bool cleans_;
  Merged out_;
};

}  // namespace

Merged merge(const std::string& field, const tagfile::Tags& tags, const Offer& offer,
             const TagOptions& options, const word::List& list) {
  return Merger(field, tags, offer, options, list).run();
}

void put_in_order(Values& labels) { std::ranges::stable_sort(labels, {}, label_key); }

}  // namespace earmark::tagging
