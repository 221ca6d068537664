#include "tagfile/taglib.hpp"

#include <aifffile.h>
#include <apefile.h>
#include <apetag.h>
#include <asffile.h>
#include <flacfile.h>
#include <id3v1tag.h>
#include <id3v2framefactory.h>
#include <mp4file.h>
#include <mpegfile.h>
#include <oggflacfile.h>
#include <opusfile.h>
#include <speexfile.h>
#include <tdebuglistener.h>
#include <textidentificationframe.h>
#include <tiostream.h>
#include <tpropertymap.h>
#include <vorbisfile.h>
#include <wavfile.h>

#include <algorithm>

#include "tagfile/encoding.hpp"

namespace earmark::tagfile {
namespace {

namespace lib = TagLib;

class Silence : public lib::DebugListener {
 public:
  Silence() { lib::setDebugListener(this); }
  void printMessage(const lib::String&) override {}
};

/// Adds the field, unless it is blank or a better tag had it.
void add(Fields& fields, const std::string& field, const lib::StringList& list) {
  Values texts;
  for (const auto& text : list) texts.push_back(text.to8Bit(true));
  if (!split_values(texts).empty()) fields.emplace(field, std::move(texts));
}

template <class Tag>
void add(Fields& fields, const Tag* tag) {
  if (!tag) return;
  for (const auto& [name, list] : tag->properties()) add(fields, name.to8Bit(true), list);
}

void add_id3v2(Fields& fields, const lib::ID3v2::Tag* tag) {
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
  add(fields, "GENRE", texts("TCON").append(properties["GENRE"]));  // which lacks a genre such as "1980"
  add(fields, "WORK", texts("TIT1"));  // TagLib's versions differ on this frame's name
  for (const auto& [name, list] : properties) add(fields, name.to8Bit(true), list);
}

void add_all(Fields& fields, lib::MPEG::File& file) {
  add_id3v2(fields, file.ID3v2Tag());
  add(fields, file.APETag());
  add(fields, file.ID3v1Tag());
}

void add_all(Fields& fields, lib::APE::File& file) {
  add(fields, file.APETag());
  add(fields, file.ID3v1Tag());
}

void add_all(Fields& fields, lib::FLAC::File& file) {
  add(fields, file.xiphComment());
  add_id3v2(fields, file.ID3v2Tag());
  add(fields, file.ID3v1Tag());
}

void add_all(Fields& fields, lib::RIFF::WAV::File& file) {
  add_id3v2(fields, file.ID3v2Tag());
  add(fields, file.InfoTag());
}

void add_all(Fields& fields, lib::RIFF::AIFF::File& file) { add_id3v2(fields, file.tag()); }

void add_all(Fields& fields, lib::MP4::File& file) {
  add(fields, file.tag());
  const lib::String free_form = "----:com.apple.iTunes:";
  for (const auto& [name, item] : file.tag()->itemMap()) {
    if (!name.startsWith(free_form)) continue;
    add(fields, field_named(name.substr(free_form.size()).to8Bit(true)), item.toStringList());
  }
}

void add_all(Fields& fields, lib::ASF::File& file) {
  for (const auto& [name, attributes] : file.tag()->attributeListMap()) {
    lib::StringList list;
    for (const auto& attribute : attributes) list.append(attribute.toString());
    add(fields, field_named(name.to8Bit(true), &NativeNames::asf), list);
    if (name == "WM/IsCompilation" && !attributes.isEmpty() && attributes.front().toBool()) {
      fields["COMPILATION"] = {"1"};
    }
  }
  add(fields, file.tag());
}

void add_all(Fields& fields, lib::Ogg::File& file) { add(fields, &file); }

/// A Source as TagLib reads it, which is a few bytes at a time.
class Stream : public lib::IOStream {
 public:
#if TAGLIB_MAJOR_VERSION >= 2
  using Count = std::size_t;
  using Start = lib::offset_t;
  using Place = lib::offset_t;
#else
  using Count = unsigned long;
  using Start = unsigned long;
  using Place = long;
#endif

  explicit Stream(const Source& file) : file_(file) {}

  lib::ByteVector readBlock(Count count) override {
    const auto wanted = static_cast<Offset>(std::min<Count>(count, largest_tag));
    if (at_ < buffer_at_ || at_ + wanted > buffer_at_ + std::ssize(buffer_)) {
      buffer_ = file_.peek(at_, std::max(wanted, least_read));
      buffer_at_ = at_;
    }
    const auto bytes = std::string_view(buffer_).substr(at_ - buffer_at_, wanted);
    at_ += std::ssize(bytes);
    return byte_vector(bytes);
  }

  void seek(Place offset, Position from) override {
    if (from == Current) offset += at_;
    if (from == End) offset += file_.size();
    if (offset >= 0) at_ = offset;
  }

  Place tell() const override { return at_; }
  Place length() override { return file_.size(); }
  lib::FileName name() const override { return ""; }
  bool isOpen() const override { return true; }

  // TagLib changes nothing in a stream that is read-only.
  bool readOnly() const override { return true; }
  void writeBlock(const lib::ByteVector&) override {}
  void insert(const lib::ByteVector&, Start, Count) override {}
  void removeBlock(Start, Count) override {}
  void truncate(Place) override {}

 private:
  static constexpr Offset least_read = 4096;

  const Source& file_;
  Offset at_ = 0;
  std::string buffer_;
  Offset buffer_at_ = 0;
};

template <class File>
std::optional<Fields> read_as(const Source& source) {
  silence_taglib();
  Stream stream(source);
  const auto open = [&] {
    if constexpr (std::is_constructible_v<File, lib::IOStream*, bool>) {
      return File(&stream, false);
    } else {  // TagLib 1
      return File(&stream, lib::ID3v2::FrameFactory::instance(), false);
    }
  };
  auto file = open();
  if (!file.isValid() || !file.tag()) return {};
  Fields fields;
  add_all(fields, file);
  return fields;
}

}  // namespace

void silence_taglib() { static const Silence silence; }

Fields fields_of(const lib::ID3v2::Tag& tag) {
  Fields fields;
  add_id3v2(fields, &tag);
  return fields;
}

std::optional<Fields> taglib_fields(const Source& file, Container container) {
  switch (container) {
    // clang-format off
    case Container::mpeg: return read_as<lib::MPEG::File>(file);
    case Container::ape: return read_as<lib::APE::File>(file);
    case Container::flac: return read_as<lib::FLAC::File>(file);
    case Container::vorbis: return read_as<lib::Ogg::Vorbis::File>(file);
    case Container::opus: return read_as<lib::Ogg::Opus::File>(file);
    case Container::speex: return read_as<lib::Ogg::Speex::File>(file);
    case Container::ogg_flac: return read_as<lib::Ogg::FLAC::File>(file);
    case Container::mp4: return read_as<lib::MP4::File>(file);
    case Container::wav: return read_as<lib::RIFF::WAV::File>(file);
    case Container::aiff: return read_as<lib::RIFF::AIFF::File>(file);
    case Container::asf: return read_as<lib::ASF::File>(file);
    case Container::dsf:  // TagLib 1 does not know it
    case Container::unknown: break;
      // clang-format on
  }
  return {};
}

}  // namespace earmark::tagfile
