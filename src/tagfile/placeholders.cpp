#include "tagfile/placeholders.hpp"

#include <set>

#include "earmark/text.hpp"
#include "tagfile/tempo_key.hpp"

namespace earmark::tagfile {
namespace {

std::set<std::string> folded_words(std::string_view list) {
  std::set<std::string> keys;
  for (const auto& word : split(list, ',')) keys.insert(folded(word));
  return keys;
}

/// Programs write "0", "0.00" or "0 Bpm" for a track that they have not analysed.
bool is_zero(const std::string& key) {
  const auto end_of_zeros = key.find_first_not_of("0.,");
  return end_of_zeros == std::string::npos || key.substr(end_of_zeros) == "bpm";
}

bool is_placeholder(std::string_view field, const std::string& value) {
  static const auto in_any_field = folded_words(
      "Unknown, Undefined, Unspecified, Not set, N/A, Null, Unbekannt, Inconnu, Desconocido, Desconhecido, "
      "Sconosciuto, Onbekend, Nieznany, Okänd, Неизвестно, Неизвестный, 不明, 未知");
  // In a field of one's own, such as VOCALS, "None" or "Other" may be an answer.
  static const auto in_genre_or_mood = folded_words(
      "Other, Others, None, Default, Empty, Misc, Miscellaneous, Various, General, Unclassified, "
      "Uncategorized, Music, Audio, Genre, Mood, No genre, No mood, Unknown genre, Unknown mood, "
      "Genre unknown, People & Blogs, Entertainment, Andere, Sonstige, Sonstiges, Autre, Autres, Otro, "
      "Otros, "
      "Outro, Outros, Altro, Другое, その他, 其他, Musik, Musique, Música, Muziek, Музыка, 音楽, 音乐, "
      "Unbekanntes Genre, Genre inconnu, Género desconocido, Genere sconosciuto, Неизвестный жанр, "
      "ジャンル情報なし, 未知流派");

  const auto key = folded(value);
  if (in_any_field.contains(key)) return true;
  if (is_measure(field)) return is_zero(key);
  if (field != "GENRE" && field != "MOOD") return false;
  const bool only_marks = value.find_first_not_of("-?._/()<>[] ") == std::string::npos;
  return only_marks || in_genre_or_mood.contains(key);
}

}  // namespace

Values without_placeholders(std::string_view field, Values values) {
  std::erase_if(values, [&](const std::string& value) { return is_placeholder(field, value); });
  return values;
}

}  // namespace earmark::tagfile
