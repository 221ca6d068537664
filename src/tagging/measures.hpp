#pragma once

#include "earmark/tag.hpp"
#include "tagfile/container.hpp"
#include "tagfile/read.hpp"

/// Writing tempo, key, energy and style, which `TagOptions::also` asks for.
namespace earmark::tagging {

/// One thing that `also` can name.
struct Extra {
  std::string_view name;
  std::string_view model;
  std::string_view field;  ///< where it goes, unless the person chooses another
};

/// The one that a model gives, if it is asked for.
const Extra* extra_of(std::string_view model, const TagOptions& options);

/// The field that a name in `only` stands for, such as INITIALKEY for "key".
std::string field_meant_by(const std::string& name, const TagOptions& options);

/// Throws if `also` has an unknown name, or if the style of key or the range of tempo could have no effect.
void check_extras(const TagOptions& options);

/// In words, for a plan.
tagfile::Values extra_choices(const TagOptions& options);

/// What a model is sure of, as it is written to `field`.
tagfile::Values sure_values(const Prediction& prediction, const Model& model, const std::string& field,
                            const TagOptions& options);

/// Suits the suggestions to a file. A tempo is rounded where the tag holds a whole number. A value that
/// another program keeps under another name counts as there, and if it is to be replaced it joins `present`.
void suit_suggestions(FieldValues& suggested, FieldValues& present, const tagfile::Tags& tags,
                      tagfile::Container container, TagMode mode);

/// Spells a tempo that a person typed as the file needs it. Throws if a tempo or key is none.
void suit_changes(FileChange& file, tagfile::Container container);

}  // namespace earmark::tagging
