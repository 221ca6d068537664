#include "tagfile/read.hpp"

#include <aifffile.h>
#include <apefile.h>
#include <apetag.h>
#include <asffile.h>
#include <fcntl.h>
#include <flacfile.h>
#include <id3v1genres.h>
#include <id3v1tag.h>
#include <id3v2framefactory.h>
#include <mp4file.h>
#include <mpegfile.h>
#include <oggflacfile.h>
#include <opusfile.h>
#include <speexfile.h>
#include <tdebuglistener.h>
#include <textidentificationframe.h>
#include <tfilestream.h>
#include <tpropertymap.h>
#include <vorbisfile.h>
#include <wavfile.h>

#include <algorithm>
#include <charconv>

#include "earmark/text.hpp"
#include "tagfile/container.hpp"
#include "tagfile/placeholders.hpp"

namespace earmark::tagfile {
namespace {

namespace lib = TagLib;

/// Keeps TagLib's remarks on odd files off the terminal.
class Silence : public lib::DebugListener {
 public:
  Silence() { lib::setDebugListener(this); }
  void printMessage(const lib::String&) override {}
};

/// Adds the field, unless it is blank or a better tag had it.
void add(Tags& tags, const std::string& field, const lib::StringList& list) {
  Values texts;
  for (const auto& text : list) texts.push_back(text.to8Bit(true));
  if (!split_values(texts).empty()) tags.fields.emplace(field, std::move(texts));
}

template <class Tag>
void add(Tags& tags, const Tag* tag) {
  if (!tag) return;
  for (const auto& [name, list] : tag->properties()) add(tags, name.to8Bit(true), list);
}

void add_id3v2(Tags& tags, const lib::ID3v2::Tag* tag) {
  if (!tag) return;
  const auto texts = [&](const char* id) {
    lib::StringList list;
    for (const auto* frame : tag->frameList(id)) {
      const auto* text = dynamic_cast<const lib::ID3v2::TextIdentificationFrame*>(frame);
      if (text) list.append(text->fieldList());
    }
    return list;
  };
  auto properties = tag->properties();
  add(tags, "GENRE", texts("TCON").append(properties["GENRE"]));  // which lacks a genre such as "1980"
  add(tags, "GROUPING", texts("TIT1"));  // TagLib's versions differ on this frame's name
  for (const auto& [name, list] : properties) add(tags, name.to8Bit(true), list);
}

void add_all(Tags& tags, lib::MPEG::File& file) {
  add_id3v2(tags, file.ID3v2Tag());
  add(tags, file.APETag());
  add(tags, file.ID3v1Tag());
}

void add_all(Tags& tags, lib::APE::File& file) {
  add(tags, file.APETag());
  add(tags, file.ID3v1Tag());
}

void add_all(Tags& tags, lib::FLAC::File& file) {
  add(tags, file.xiphComment());
  add_id3v2(tags, file.ID3v2Tag());
  add(tags, file.ID3v1Tag());
}

void add_all(Tags& tags, lib::RIFF::WAV::File& file) {
  add_id3v2(tags, file.ID3v2Tag());
  add(tags, file.InfoTag());
}

void add_all(Tags& tags, lib::RIFF::AIFF::File& file) { add_id3v2(tags, file.tag()); }

void add_all(Tags& tags, lib::MP4::File& file) {
  add(tags, file.tag());
  const lib::String free_form = "----:com.apple.iTunes:";
  for (const auto& [name, item] : file.tag()->itemMap()) {
    if (!name.startsWith(free_form)) continue;
    add(tags, field_named(name.substr(free_form.size()).to8Bit(true)), item.toStringList());
  }
}

void add_all(Tags& tags, lib::ASF::File& file) {
  for (const auto& [name, attributes] : file.tag()->attributeListMap()) {
    lib::StringList list;
    for (const auto& attribute : attributes) list.append(attribute.toString());
    add(tags, field_named(name.to8Bit(true), &NativeNames::asf), list);
    if (name == "WM/IsCompilation" && !attributes.isEmpty()) tags.compilation = attributes.front().toBool();
  }
  add(tags, file.tag());
}

void add_all(Tags& tags, lib::Ogg::File& file) { add(tags, &file); }

template <class File>
void read_as(Tags& tags, const Source& source) {
  static const Silence silence;
  const int descriptor = fcntl(source.descriptor(), F_DUPFD_CLOEXEC, 0);  // the stream closes it
  if (descriptor < 0) throw_errno();
  lib::FileStream stream(descriptor, true);
  stream.seek(0);
  const auto open = [&] {
    if constexpr (std::is_constructible_v<File, lib::IOStream*, bool>) {
      return File(&stream, false);
    } else {  // TagLib 1
      return File(&stream, lib::ID3v2::FrameFactory::instance(), false);
    }
  };
  if (auto file = open(); file.isValid() && file.tag()) add_all(tags, file);
}

/// Turns "17" and "(17)" into "Rock", wherever a converter has copied them to.
std::string genre_name(const std::string& genre) {
  const bool bracketed = genre.starts_with('(') && genre.ends_with(')');
  const auto* end = genre.data() + genre.size() - bracketed;
  std::uint8_t number = 0;
  const auto parsed = std::from_chars(genre.data() + bracketed, end, number);
  if (parsed.ptr != end || parsed.ec != std::errc()) return genre;
  const auto name = lib::ID3v1::genre(number).to8Bit(true);
  return name.empty() && number != 255 ? genre : name;  // 255 means none, and "212" is someone's own
}

}  // namespace

Values Tags::values(std::string_view field) const {
  const auto found = fields.find(field);
  if (found == fields.end()) return {};
  auto values = split_values(found->second);
  if (field == "GENRE") std::ranges::transform(values, values.begin(), genre_name);
  return split_values(values);
}

Values Tags::given_values(std::string_view field) const {
  auto given = without_placeholders(field, values(field));
  for (const auto& own : values(provenance_of(field))) {
    std::erase_if(given, [&](const auto& value) { return folded(value) == folded(own); });
  }
  return given;
}

Tags read(const Source& file) {
  Tags tags;
  switch (container_of(file)) {
    // clang-format off
    case Container::unknown: break;
    case Container::mpeg: read_as<lib::MPEG::File>(tags, file); break;
    case Container::ape: read_as<lib::APE::File>(tags, file); break;
    case Container::flac: read_as<lib::FLAC::File>(tags, file); break;
    case Container::vorbis: read_as<lib::Ogg::Vorbis::File>(tags, file); break;
    case Container::opus: read_as<lib::Ogg::Opus::File>(tags, file); break;
    case Container::speex: read_as<lib::Ogg::Speex::File>(tags, file); break;
    case Container::ogg_flac: read_as<lib::Ogg::FLAC::File>(tags, file); break;
    case Container::mp4: read_as<lib::MP4::File>(tags, file); break;
    case Container::wav: read_as<lib::RIFF::WAV::File>(tags, file); break;
    case Container::aiff: read_as<lib::RIFF::AIFF::File>(tags, file); break;
    case Container::asf: read_as<lib::ASF::File>(tags, file); break;
      // clang-format on
  }
  const auto text = [&](std::string_view field) { return joined(tags.values(field)); };
  tags.artist = text("ARTIST");
  tags.album_artist = text(tags.fields.contains("ALBUMARTIST") ? "ALBUMARTIST" : "ALBUM ARTIST");
  tags.album = text("ALBUM");
  tags.compilation |= text("COMPILATION") == "1";
  return tags;
}

Tags read(const std::filesystem::path& path) { return read(Source(path)); }

}  // namespace earmark::tagfile
