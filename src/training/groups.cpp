#include "training/groups.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "base/parallel.hpp"
#include "earmark/text.hpp"
#include "features/signature.hpp"
#include "neighbours/duplicates.hpp"
#include "training/sound_groups.hpp"

namespace earmark::training {
namespace {

using neighbours::Partition;
using Pairs = std::vector<std::pair<Index, Index>>;
using Keys = std::vector<std::string>;

/// The examples that have each key, apart from the empty one.
std::map<std::string, Indices> sets_by(const Keys& keys) {
  std::map<std::string, Indices> sets;
  for (Index i = 0; i < std::ssize(keys); ++i) {
    if (!keys[i].empty()) sets[keys[i]].push_back(i);
  }
  return sets;
}

void join_all(const Indices& members, Partition& partition) {
  for (const Index member : members) partition.join(members[0], member);
}

/// Returns the number of keys.
Index join_by(const Keys& keys, Partition& partition) {
  const auto sets = sets_by(keys);
  for (const auto& [key, members] : sets) join_all(members, partition);
  return std::ssize(sets);
}

/// Whether these examples are nearly all that each of their labels has.
bool stands_for_labels(const Indices& members, const Matrix& targets, const Vector& label_sizes) {
  Vector counts = Vector::Zero(targets.cols());
  for (const Index member : members) counts += targets.row(member);
  for (Index label = 0; label < counts.size(); ++label) {
    const auto count = static_cast<std::size_t>(counts[label]);
    if (count > 0 && !is_nearly_all(count, static_cast<std::size_t>(label_sizes[label]))) return false;
  }
  return true;
}

/// Returns the number of albums that joined something. A compilation does not join its named artists, since a
/// few would chain a whole collection into one group.
Index join_albums(Keys albums, const Keys& artists, const Matrix& targets, Partition& partition) {
  for (auto& album : albums) {
    album = folded(album);
    if (album == "unknown" || album == "unknownalbum") album.clear();
  }
  const Vector label_sizes = targets.colwise().sum();
  Index count = 0;
  for (auto& entry : sets_by(albums)) {
    Indices& members = entry.second;
    if (stands_for_labels(members, targets, label_sizes)) continue;
    std::set<std::string> named;
    for (const Index member : members) named.insert(artists[member]);
    named.erase("");
    if (named.size() > 1) std::erase_if(members, [&](Index member) { return !artists[member].empty(); });
    bool joined = false;
    for (const Index member : members) joined |= partition.join(members[0], member);
    count += joined;
  }
  return count;
}

/// Returns the number of examples that are a copy of another.
Index join_duplicates(const Pairs& pairs, Index examples, Partition& partition) {
  Partition copies(examples);
  Index count = 0;
  for (const auto& [a, b] : pairs) {
    count += copies.join(a, b);
    partition.join(a, b);
  }
  return count;
}

Indices numbers_in(Partition& partition, Index examples) {
  Indices numbers(examples);
  for (Index i = 0; i < examples; ++i) numbers[i] = partition.first_of(i);
  return numbers;
}

bool is_one_group(Partition& partition, Index examples) {
  return std::ranges::count(numbers_in(partition, examples), 0) == examples;
}

Grouping group(const std::vector<Example>& examples, const Matrix& targets, const std::string& grouped_by,
               const Clues& clues) {
  const Index count = std::ssize(examples);
  Keys names;
  Keys albums;
  Indices for_training;
  for (const auto& example : examples) {
    if (example.split != "test") for_training.push_back(std::ssize(names));
    names.push_back(grouped_by == "artist" ? artist_key(example.group) : label_key(example.group));
    albums.push_back(example.album);
  }

  Partition partition(count);
  std::vector<std::string> kinds;
  if (const Index found = join_by(names, partition); found > 0)
    kinds.push_back(fmt::format("{} ({})", grouped_by.empty() ? "group" : grouped_by, found));
  Index album_count = join_by(clues.images, partition);
  Partition with_albums = partition;
  Index tagged_albums = join_albums(albums, names, targets, with_albums);
  tagged_albums += join_albums(clues.album_tags, names, targets, with_albums);
  const auto signatures = Matrix::Map(clues.signatures.data(), count, features::signature_size);
  const Pairs pairs = neighbours::near_pairs(signatures, features::duplicate_distance(clues.medium));
  const Index duplicates = join_duplicates(pairs, count, partition);
  join_duplicates(pairs, count, with_albums);

  // Albums that share near-duplicates can chain all the examples together, which leaves nothing to test.
  const bool albums_chain_all = is_one_group(with_albums, count) && !is_one_group(partition, count);
  if (!albums_chain_all) {
    partition = std::move(with_albums);
    album_count += tagged_albums;
  }
  if (album_count > 0) kinds.push_back(fmt::format("album or folder ({})", album_count));
  kinds.push_back(fmt::format("near-duplicates ({})", duplicates));

  Grouping grouping{.known = numbers_in(partition, count)};
  const auto unnamed = std::ranges::count(names, "");
  if (unnamed > 0 && !clues.sounds.empty()) {
    std::vector<bool> is_named;
    for (const auto& name : names) is_named.push_back(!name.empty());
    join_by_sound(clues.sounds, targets, for_training, is_named, partition);
    kinds.push_back(fmt::format("sound (for {} with no artist)", unnamed));
  }
  grouping.presumed = numbers_in(partition, count);

  const auto groups = std::set(grouping.presumed.begin(), grouping.presumed.end()).size();
  grouping.words =
      fmt::format("grouped by {} into {} group{}", fmt::join(kinds, " and "), groups, groups == 1 ? "" : "s");
  if (albums_chain_all)
    grouping.words += "; not by album, which would leave one group, so the figures may flatter";
  if (unnamed == count && clues.sounds.empty()) grouping.words += "; no artist or work is known";
  return grouping;
}

}  // namespace

Grouping group_examples(const std::vector<Example>& examples, const Matrix& targets,
                        const std::string& grouped_by, const Clues& clues, const Settings& settings) {
  const Indices each_alone = first_indices(std::ssize(examples));
  Grouping grouping{.known = each_alone,
                    .presumed = each_alone,
                    .words = "not grouped, so an artist or a duplicate may be on both sides"};
  if (grouped_by == "none") return grouping;
  run_in_parallel(
      settings, [] { return Progress{"Finding related examples"}; },
      [&] { grouping = group(examples, targets, grouped_by, clues); });
  return grouping;
}

}  // namespace earmark::training
