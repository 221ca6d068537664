#include "tagfile/players.hpp"

#include <algorithm>
#include <initializer_list>

#include "tagfile/placeholders.hpp"

namespace earmark::tagfile {
namespace {

using enum Place;

constexpr std::string_view mpd_fields[] = {"ALBUM",
                                           "ALBUMARTIST",
                                           "ALBUMARTISTSORT",
                                           "ALBUMSORT",
                                           "ARTIST",
                                           "ARTISTSORT",
                                           "COMPOSER",
                                           "COMPOSERSORT",
                                           "CONDUCTOR",
                                           "DATE",
                                           "DISCNUMBER",
                                           "ENSEMBLE",
                                           "GENRE",
                                           "GROUPING",
                                           "LABEL",
                                           "LOCATION",
                                           "MOVEMENTNAME",
                                           "NAME",
                                           "ORIGINALDATE",
                                           "PERFORMER",
                                           "TITLE",
                                           "TRACKNUMBER",
                                           "WORK",
                                           "MUSICBRAINZ_ALBUMARTISTID",
                                           "MUSICBRAINZ_ALBUMID",
                                           "MUSICBRAINZ_ARTISTID",
                                           "MUSICBRAINZ_RELEASETRACKID",
                                           "MUSICBRAINZ_TRACKID",
                                           "MUSICBRAINZ_WORKID"};
constexpr std::string_view mpd_0_24_fields[] = {"MOOD", "MUSICBRAINZ_RELEASEGROUPID", "TITLESORT"};
/// libsndfile also reads comments, but MPD drops those by default.
constexpr std::string_view sndfile_ids[] = {"INAM", "IART", "IPRD", "ICRD", "ITRK", "IGNR", "NAME", "AUTH"};

View first_of(View view) {
  view.resize(std::min<std::size_t>(view.size(), 1));
  return view;
}

View operator+(View one, const View& other) {
  one.insert(one.end(), other.begin(), other.end());
  return one;
}

/// The rules, for one file.
class Rules {
 public:
  explicit Rules(const Layout& layout) : layout_(layout) {}

  /// TagUnion::properties takes the first tag that has any entry.
  View taglib() const {
    const auto has_entries = [](const Tag& tag) { return !tag.entries.empty() || !tag.fields.empty(); };
    auto id3v2 = first_of(leading_id3v2());
    if (is(Container::mpeg) && !any(id3v2, &Tag::present))
      id3v2 = first_of(find(Format::id3v2, {after_junk}));
    const auto ape = find(Format::ape, {end, before_id3v1});
    if (is_tta()) return first_with(has_entries, {id3v2, id3v1()});
    if (is(Container::mpeg)) return first_with(has_entries, {id3v2, ape, id3v1()});
    if (is(Container::ape)) return first_with(has_entries, {ape, id3v1()});
    if (is(Container::flac)) return first_with(has_entries, {own(), id3v2, id3v1()});
    if (is(Container::wav)) return first_with(has_entries, {own(), first_of(find(Format::info, {inside}))});
    return own();
  }

  /// avformat_open_input drops ID3v2 if the demuxer found any metadata. MP3's demuxer is the exception.
  View ffmpeg() const {
    const auto ape = find(Format::ape, {end});
    const auto id3v2_chunks = find(Format::id3v2, {inside});
    const auto remarks = find(Format::remarks, {inside});
    if (is_tta() || is_adts()) return first_with(shows_in_ffmpeg, {id3v1(), ape, leading_id3v2()});
    if (is(Container::mpeg)) return first_with(shows_in_ffmpeg, {leading_id3v2(), id3v1()});
    if (is(Container::ape)) {
      const bool reads_id3v1 = layout_.signature == "wvpk" || layout_.signature.starts_with("MP+");
      return first_with(shows_in_ffmpeg, {ape, reads_id3v1 ? id3v1() : View{}, leading_id3v2()});
    }
    if (is(Container::flac))
      return first_with(shows_in_ffmpeg, {find(Format::vorbis, {inside}), leading_id3v2()});
    if (is(Container::wav)) return first_with(shows_in_ffmpeg, {info_lists() + remarks, id3v2_chunks});
    if (is(Container::aiff)) return id3v2_chunks + remarks;
    return remarks + own();
  }

  /// Only in a bare stream does it merge two tags.
  View mutagen() const { return is(Container::mpeg) ? own() + id3v1() : own(); }

  /// ScanFileTagsWithGeneric asks the decoder. If that finds nothing, it takes APE, and else one ID3 tag.
  View mpd(Player version) const {
    const auto has_known_field = [&](const Tag& tag) {
      return std::ranges::any_of(tag.fields, [&](const auto& field) { return knows(version, field.first); });
    };
    const auto decoded = mpd_decoder(version);
    const bool through_sndfile = version == Player::mpd_0_23 && (is(Container::wav) || is(Container::aiff));
    if (through_sndfile ? any(decoded, is_read_by_sndfile) : any(decoded, has_known_field)) return decoded;

    auto ape = find(Format::ape, {end});
    if (any(ape, has_known_field) || any(ape, [](const Tag& tag) { return tag.fields.contains("COMMENT"); }))
      return ape;
    return first_with(&Tag::present, {first_of(leading_id3v2()), first_of(find(Format::id3v2, {inside})),
                                      find(Format::id3v2, {end, before_id3v1}), id3v1()});
  }

 private:
  View mpd_decoder(Player version) const {
    using enum Container;
    const bool is_old = version == Player::mpd_0_23;
    if (is(flac)) return find(Format::vorbis, {inside});
    if (is_old && (is(wav) || is(aiff))) return info_lists() + find(Format::remarks, {inside});
    if (is_adts()) return {};
    if (is(mpeg) && !is_tta()) return is_old ? View{} : first_of(leading_id3v2());
    if (layout_.signature == "wvpk" || layout_.signature.starts_with("MP"))
      return {};  // WavPack and Musepack
    return ffmpeg();
  }

  static bool shows_in_ffmpeg(const Tag& tag) {
    if (tag.format == Format::remarks || tag.format == Format::info) return !tag.entries.empty();
    if (tag.format != Format::id3v2) return !tag.fields.empty();
    const auto is_text = [](const Entry& frame) {
      return frame.bytes.starts_with('T') || frame.bytes.starts_with("COM") ||
             frame.bytes.starts_with("USLT");
    };
    return !tag.fields.empty() && std::ranges::any_of(tag.entries, is_text);
  }

  bool is(Container container) const { return layout_.container == container; }
  bool is_tta() const { return layout_.signature == "TTA1"; }
  bool is_adts() const {
    const auto& signature = layout_.signature;
    return is(Container::mpeg) && signature.size() > 1 && (big_endian(signature, 0, 2) & 0xfff6) == 0xfff0;
  }

  static View own() { return {0}; }
  View leading_id3v2() const { return find(Format::id3v2, {start}); }
  View id3v1() const { return find(Format::id3v1, {end}); }
  /// A later list overwrites an earlier.
  View info_lists() const {
    auto view = find(Format::info, {inside});
    std::ranges::reverse(view);
    return view;
  }

  View find(Format format, std::initializer_list<Place> places) const {
    View view;
    for (std::size_t i = 0; i < layout_.tags.size(); ++i) {
      const auto& tag = layout_.tags[i];
      if (tag.format == format && std::ranges::count(places, tag.place) > 0) view.push_back(i);
    }
    return view;
  }

  template <class Test>
  bool any(const View& view, Test test) const {
    return std::ranges::any_of(view, [&](std::size_t i) { return std::invoke(test, layout_.tags[i]); });
  }

  template <class Test>
  View first_with(Test test, std::initializer_list<View> choices) const {
    for (const auto& view : choices) {
      if (any(view, test)) return view;
    }
    return {};
  }

  const Layout& layout_;
};

}  // namespace

std::string_view name_of(Player player) {
  if (player == Player::taglib) return "TagLib";
  if (player == Player::ffmpeg) return "FFmpeg";
  return player == Player::mutagen ? "mutagen" : "MPD";
}

View view_of(Player player, const Layout& layout) {
  const Rules rules(layout);
  if (player == Player::taglib) return rules.taglib();
  if (player == Player::ffmpeg) return rules.ffmpeg();
  return player == Player::mutagen ? rules.mutagen() : rules.mpd(player);
}

const Tag* supplier_of(std::string_view field, const View& view, const Layout& layout) {
  for (const auto i : view) {
    if (!values_of(layout.tags[i].fields, field).empty()) return &layout.tags[i];
  }
  return nullptr;
}

bool knows(Player player, std::string_view field) {
  if (player != Player::mpd_0_23 && player != Player::mpd_0_24) return true;
  return std::ranges::count(mpd_fields, field) > 0 ||
         (player == Player::mpd_0_24 && std::ranges::count(mpd_0_24_fields, field) > 0);
}

bool is_read_by_sndfile(const Tag& tag) {
  return std::ranges::any_of(tag.entries, [](const Entry& entry) {
    const auto id = std::string_view(entry.bytes).substr(0, 4);
    const bool is_blank =
        entry.value_at > 0 && entry.bytes.find_first_not_of('\0', entry.value_at) == std::string::npos;
    return std::ranges::count(sndfile_ids, id) > 0 && !is_blank;
  });
}

Fields best_fields(const Layout& layout) {
  Fields best;
  for (const auto& tag : layout.tags) {
    for (const auto& [field, texts] : tag.fields) {
      if (best.emplace(field, texts).second) continue;
      // A real value beats a placeholder, but for ID3v1's genre, which is often just the first of its list.
      const auto held = values_of(best, field);
      const bool is_better = tag.format != Format::id3v1 && without_placeholders(field, held).empty() &&
                             !without_placeholders(field, values_of(tag.fields, field)).empty();
      if (held.empty() || is_better) best[field] = texts;
    }
  }
  return best;
}

}  // namespace earmark::tagfile
