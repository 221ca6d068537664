#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// A field goes by its Vorbis name in capitals, such as GENRE, in every kind of file.
namespace earmark::tagfile {

using Values = std::vector<std::string>;

/// What the other kinds of tag call a field that has a place of its own in them.
struct NativeNames {
  std::string_view field, id3v22, id3, mp4, ape, asf;
};

/// An empty name means that the kind of tag keeps the field among its free-form ones.
inline constexpr NativeNames native_names[] = {
    {"GENRE", "TCO", "TCON", "\251gen", "Genre", "WM/Genre"},
    {"MOOD", "", "TMOO", "", "Mood", "WM/Mood"},
    {"GROUPING", "TT1", "TIT1", "\251grp", "Grouping", "WM/ContentGroupDescription"},
    {"COMPOSER", "TCM", "TCOM", "\251wrt", "Composer", "WM/Composer"},
    {"COMMENT", "COM", "COMM", "\251cmt", "Comment", "WM/Comments"},
    // These are written only to start a new tag that would hide an older one.
    {"TITLE", "", "TIT2", "", "Title", ""},
    {"ARTIST", "", "TPE1", "", "Artist", ""},
    {"ALBUMARTIST", "", "TPE2", "", "Album Artist", ""},
    {"ALBUM", "", "TALB", "", "Album", ""},
    {"DATE", "", "TYER", "", "Year", ""},
    {"TRACKNUMBER", "", "TRCK", "", "Track", ""},
    {"DISCNUMBER", "", "TPOS", "", "Disc", ""},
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

std::string joined(const Values& values, std::string_view separator = "; ");

}  // namespace earmark::tagfile
