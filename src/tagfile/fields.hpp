#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// A field goes by its Vorbis name in capitals, such as GENRE, in every kind of file.
namespace earmark::tagfile {

using Values = std::vector<std::string>;

/// The texts of each field, not split.
using Fields = std::map<std::string, Values, std::less<>>;

/// What the other kinds of tag call a field that has a place of its own in them.
struct NativeNames {
  std::string_view field, id3v22, id3, mp4, ape, asf;
};

/// An empty name means that the kind of tag keeps the field among its free-form ones.
inline constexpr NativeNames native_names[] = {
    {"GENRE", "TCO", "TCON", "\251gen", "Genre", "WM/Genre"},
    {"MOOD", "", "TMOO", "", "Mood", "WM/Mood"},
    {"GROUPING", "GP1", "GRP1", "\251grp", "Grouping", "WM/ContentGroupDescription"},
    {"COMPOSER", "TCM", "TCOM", "\251wrt", "Composer", "WM/Composer"},
    {"COMMENT", "COM", "COMM", "\251cmt", "Comment", "WM/Comments"},
    {"BPM", "TBP", "TBPM", "tmpo", "", "WM/BeatsPerMinute"},
    {"INITIALKEY", "TKE", "TKEY", "", "", "WM/InitialKey"},
    // These are written only as copies from a tag that is about to be hidden.
    {"TITLE", "TT2", "TIT2", "\251nam", "Title", ""},
    {"ARTIST", "TP1", "TPE1", "\251ART", "Artist", ""},
    {"ALBUMARTIST", "TP2", "TPE2", "aART", "Album Artist", "WM/AlbumArtist"},
    {"ALBUM", "TAL", "TALB", "\251alb", "Album", "WM/AlbumTitle"},
    {"DATE", "TYE", "TDRC", "\251day", "Year", "WM/Year"},
    {"TRACKNUMBER", "TRK", "TRCK", "trkn", "Track", "WM/TrackNumber"},
    {"DISCNUMBER", "TPA", "TPOS", "disk", "Disc", "WM/PartOfSet"},
    {"LYRICS", "ULT", "USLT", "\251lyr", "Lyrics", "WM/Lyrics"},
    {"ENCODING", "TSS", "TSSE", "", "", ""},
};

using Naming = std::string_view NativeNames::*;

/// The field's name in one kind of tag, or `otherwise`.
std::string_view native_name(std::string_view field, Naming naming, std::string_view otherwise = {});

/// The field that one kind of tag means by `name`: else `name` itself, in capitals.
std::string field_named(std::string_view name, Naming naming = &NativeNames::field);

/// The field that a user's spelling stands for. Throws if labels cannot or must not go there.
std::string label_field(std::string_view spelling);

/// The field that lists which values of `field` Earmark wrote.
inline std::string provenance_of(std::string_view field) { return "EARMARK_" + std::string(field); }

/// Splits at semicolons, trims, and drops blanks and repeats. Commas and slashes belong to the value.
Values split_values(std::span<const std::string> texts);

/// The split values of a field, with genres by name and not by number.
Values values_of(const Fields& fields, std::string_view field);

/// Adds a text to a field, unless it is blank.
void add_text(Fields& fields, const std::string& field, std::string text);

std::string joined(const Values& values, std::string_view separator = "; ");

}  // namespace earmark::tagfile
