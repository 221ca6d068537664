#include "library/kinds.hpp"

#include <algorithm>

#include "base/extension.hpp"
#include "base/path_text.hpp"
#include "earmark/text.hpp"
#include "os/files.hpp"
#include "tagfile/source.hpp"

namespace earmark::library {
namespace {

using features::Medium;
using namespace std::literals;

constexpr auto audio_extensions =
    ".mp3 .flac .m4a .ogg .opus .wav .aac .aiff .aif .wma .ape .wv .dsf .dff .oga .m4b .m4r .m4p .aifc "
    ".afc .alac .au .snd .caf .mp2 .mp1 .mpa .mpc .mp+ .mka .spx .tak .tta .shn .ofr .w64 .rf64 .bwf .ac3 "
    ".eac3 .ec3 .dts .thd .mlp .amr .oma .ra .rm .voc .weba .oggflac .mp4 .m4v .mkv .webm .mov .avi .wmv "
    ".asf .flv .ogv .mpg .mpeg .vob .m2ts .mts .3gp .3g2 "sv;
constexpr auto midi_extensions = ".mid .midi .kar .rmi .smf "sv;
/// Never opened: the usual companions of music, unfinished downloads, and pictures in MP4's container.
constexpr auto other_extensions =
    ".jpg .jpeg .png .gif .bmp .webp .heic .avif .txt .log .nfo .lrc .pdf .m3u .m3u8 .pls .xspf .cue .xml "
    ".json .csv .db .ini .sfv .md5 .accurip .asd .part .crdownload .tmp .bak "sv;

bool is_in(std::string_view list, const std::string& extension) {
  return !extension.empty() && list.find(extension + ' ') != std::string_view::npos;
}

std::optional<Medium> medium_by_content(const std::string& path) try {
  constexpr int head_size = 12;
  const auto head = tagfile::Source(path).peek(0, head_size);
  if (head.size() < head_size) return {};
  const auto form = head.substr(8);
  if (head.starts_with("MThd") || form == "RMID") return Medium::midi;

  const auto byte = [&](int i) { return static_cast<unsigned char>(head[i]); };
  const bool utf16_text = byte(1) == 0xfe;
  const bool mpeg_frame =
      byte(0) == 0xff && byte(1) >= 0xe2 && !utf16_text && byte(2) >= 0x10 && byte(2) < 0xf0;
  constexpr std::string_view starts[] = {
      "ID3", "fLaC", "OggS", "MAC ", "wvpk", "DSD ", "FRM8", ".snd", "\x30\x26\xb2\x75"};
  const bool known_start = std::ranges::any_of(starts, [&](auto start) { return head.starts_with(start); });
  const bool known_form = form == "WAVE" || form == "AIFF" || form == "AIFC" || form == "M4A ";
  if (mpeg_frame || known_start || known_form) return Medium::audio;
  return {};
} catch (const Error&) {
  return {};
}

}  // namespace

bool is_clutter(std::string_view name) {
  constexpr std::string_view names[] = {"#recycle",          "#snapshot",  "$RECYCLE.BIN",
                                        "$Recycle.Bin",      "RECYCLER",   ".recycle",
                                        "@Recycle",          "@eaDir",     ".@__thumb",
                                        ".snapshot",         ".snapshots", ".zfs",
                                        ".stversions",       ".git",       ".AppleDouble",
                                        "__MACOSX",          "lost+found", "System Volume Information",
                                        "@Recently-Snapshot"};
  return name.starts_with("._") || name.starts_with(".Trash") || name.starts_with(".earmark") ||
         std::ranges::count(names, name) > 0;
}

std::optional<Medium> medium_of(const std::string& path) {
  const auto extension = extension_of(name_in(path));
  if (is_in(audio_extensions, extension)) return Medium::audio;
  if (is_in(midi_extensions, extension)) return Medium::midi;
  if (is_in(other_extensions, extension)) return {};
  return medium_by_content(path);
}

bool is_never_music(std::string_view name) { return is_in(other_extensions, extension_of(name_in(name))); }

bool is_cue_sheet(std::string_view name) { return extension_of(name_in(name)) == ".cue"; }

bool is_disc_folder(std::string_view folder) {
  auto name = folded(name_in(folder));
  name.erase(std::min(name.find_first_of("0123456789"), name.size()));
  return name == "cd" || name == "disc" || name == "disk";
}

}  // namespace earmark::library
