#include "tagfile/read.hpp"

#include <algorithm>

#include "earmark/text.hpp"
#include "tagfile/layout.hpp"
#include "tagfile/placeholders.hpp"
#include "tagfile/players.hpp"
#include "tagfile/taglib.hpp"

namespace earmark::tagfile {
namespace {

Fields fields_in(const Source& file) {
  try {
    return best_fields(layout_of(file, Purpose::reading));
  } catch (const SystemError&) {
    throw;
  } catch (const Error&) {  // the file cannot be tagged, but it may still be read
    return taglib_fields(file, container_of(file)).value_or(Fields{});
  }
}

}  // namespace

Values Tags::values(std::string_view field) const { return values_of(fields, field); }

Values Tags::given_values(std::string_view field) const {
  auto given = without_placeholders(field, values(field));
  if (given.empty() && field == "GROUPING") given = values("WORK");  // older taggers use that frame of ID3
  for (const auto& own : values(provenance_of(field))) {
    std::erase_if(given, [&](const auto& value) { return folded(value) == folded(own); });
  }
  return given;
}

Tags tags_with(Fields fields) {
  Tags tags{.fields = std::move(fields)};
  const auto text = [&](std::string_view field) { return joined(tags.values(field)); };
  tags.artist = text("ARTIST");
  tags.album_artist = text(tags.fields.contains("ALBUMARTIST") ? "ALBUMARTIST" : "ALBUM ARTIST");
  tags.album = text("ALBUM");
  tags.compilation = text("COMPILATION") == "1";
  return tags;
}

Tags read(const Source& file) { return tags_with(fields_in(file)); }

Tags read(const std::filesystem::path& path) { return read(Source(path)); }

}  // namespace earmark::tagfile
