#include "tagfile/envelope.hpp"

#include <algorithm>

namespace earmark::tagfile {
namespace {

constexpr Offset id3v1_length = 128;
constexpr Offset id3v2_header_length = 10;

/// Keeps the tag if it can be parsed. One that cannot stays in the body, untouched.
template <class Parse>
void add_if_sound(std::vector<OuterTag>& tags, Place place, Parse parse) {
  try {
    tags.push_back(parse());
    tags.back().tag.place = place;
  } catch (const SystemError&) {
    throw;
  } catch (const Error&) {
    return;
  }
}

/// TagLib searches what comes before an MP3's first frame for a tag.
void add_tag_in_junk(std::vector<OuterTag>& tags, const Source& file) {
  const auto start = stream_start(file);
  if (mpeg_frame_length(file.peek(start, 4), 0) > 0) return;
  if (file.peek(start, latest_first_frame).find("ID3") == std::string::npos) return;
  const auto junk = file.read(start, late_mpeg_audio(file).value_or(start) - start);
  const auto found = junk.find("ID3");
  if (found == std::string::npos) return;
  const Range range{start + static_cast<Offset>(found), id3_length(junk.substr(found, id3v2_header_length))};
  if (range.length == 0 || range.end() > start + std::ssize(junk)) return;
  add_if_sound(tags, Place::after_junk, [&] { return outer_id3v2(file, range); });
}

std::vector<OuterTag> tags_before(const Source& file, Container container) {
  std::vector<OuterTag> tags;
  const auto ranges = leading_tags(file);
  if (container == Container::mpeg) {  // the first is its own
    const bool has_own = !ranges.empty() && ranges[0].at == 0;
    tags.push_back(outer_id3v2(file, has_own ? ranges[0] : Range{}));
    tags[0].tag.place = Place::start;
  }
  Offset run_end = 0;  // of the tags that follow one another from the start
  for (const auto& range : ranges) {
    const auto place = range.at == run_end ? Place::start : Place::after_junk;
    if (place == Place::start) run_end = range.end();
    if (container == Container::mpeg && range.at == 0) continue;
    add_if_sound(tags, place, [&] { return outer_id3v2(file, range); });
  }
  if (container == Container::mpeg) add_tag_in_junk(tags, file);
  return tags;
}

/// From the end of the file inwards, as far as `limit`.
std::vector<OuterTag> tags_behind(const Source& file, Container container, Offset limit) {
  std::vector<OuterTag> tags;
  auto end = file.size();
  auto place = Place::end;
  const bool has_id3v1 = end - id3v1_length >= limit && file.peek(end - id3v1_length, 3) == "TAG" &&
                         ape_before(file, end).length == 0;
  if (has_id3v1) {
    end -= id3v1_length;
    place = Place::before_id3v1;
  }
  if (container == Container::ape) {  // the first is its own
    tags.push_back(outer_ape(file, ape_before(file, end)));
    tags[0].tag.place = place;
    if (tags[0].range.at < limit) throw_damaged();
    if (tags[0].tag.present) place = Place::buried;
    end = tags[0].range.at;
  }
  while (const auto length = tag_before(file, end)) {
    const Range range{end - length, length};
    if (range.at < limit) break;
    if (const auto ape = ape_before(file, end); ape.length > 0 && ape.at >= range.at) {
      add_if_sound(tags, place, [&] { return outer_ape(file, ape); });
    } else if (id3_length(file.peek(range.at, id3v2_header_length)) == length) {
      add_if_sound(tags, place, [&] { return outer_id3v2(file, range); });
    }
    end = range.at;
    place = Place::buried;
  }
  if (has_id3v1) {
    tags.push_back(outer_id3v1(file, {file.size() - id3v1_length, id3v1_length}));
    tags.back().tag.place = Place::end;
  }
  return tags;
}

void cut_out(std::vector<Range>& body, Range hole) {
  const auto holds = [&](Range range) { return range.at <= hole.at && hole.end() <= range.end(); };
  const auto found = std::ranges::find_if(body, holds);
  if (found == body.end()) throw_damaged();
  const auto after = from_to(hole.end(), found->end());
  *found = from_to(found->at, hole.at);
  body.insert(found + 1, after);
}

}  // namespace

Offset stream_end(const Source& file) {
  auto end = file.size();
  while (const auto length = tag_before(file, end)) {
    if (length > end) break;
    end -= length;
  }
  return end;
}

void add_outer_tags(Layout& layout, const Source& file) {
  auto outer = tags_before(file, layout.container);
  const auto limit =
      std::max({layout.body.back().at, stream_start(file), outer.empty() ? 0 : outer.back().range.end()});
  auto behind = tags_behind(file, layout.container, limit);
  const auto position = layout.container == Container::ape ? outer.begin() : outer.end();
  outer.insert(position, std::make_move_iterator(behind.begin()), std::make_move_iterator(behind.end()));

  const auto inner_count = layout.tags.size();
  for (auto& one : outer) {
    cut_out(layout.body, one.range);
    layout.invariants += one.invariants;
    layout.tags.push_back(std::move(one.tag));
  }
  layout.render = [inner_count, outer = std::move(outer), render_inner = std::move(layout.render)](
                      const std::vector<Tag>& tags, Offset growth) {
    Splices splices;
    // The container's own tag comes last, as its padding takes up the growth of the others.
    for (auto i = outer.size(); i-- > 0;) {
      const auto& tag = tags[inner_count + i];
      const auto range = outer[i].range;
      std::optional<Offset> length;
      if (inner_count + i == 0) length = range.length + growth - growth_of(splices);
      if (tag.fate == Fate::removed) splices.push_back({range, ""});
      if (tag.fate == Fate::rewritten) splices.push_back({range, outer[i].render(tag, length)});
    }
    if (render_inner) {
      for (auto& splice : render_inner(tags, growth - growth_of(splices)))
        splices.push_back(std::move(splice));
    }
    return splices;
  };
}

}  // namespace earmark::tagfile
