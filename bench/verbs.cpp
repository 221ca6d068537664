// Does one verb's job through the C++ library, with no printing: bench-verbs VERB LIBRARY PATH OUTPUT.

#include <map>

#include "earmark/collection.hpp"
#include "earmark/features.hpp"
#include "earmark/learn.hpp"
#include "earmark/output.hpp"
#include "earmark/playlist.hpp"
#include "earmark/report.hpp"
#include "earmark/review.hpp"
#include "earmark/scan.hpp"
#include "earmark/similar.hpp"
#include "earmark/tag.hpp"
#include "earmark/word.hpp"

int main(int argc, char** argv) {
  using namespace earmark;
  if (argc != 5) return 2;
  const Settings settings{.library = argv[2]};
  const std::string path = argv[3], output = argv[4];
  const auto plan = [&] { return plan_tags({path}, {}, settings); };
  const auto features = [&] {
    std::vector<std::string> paths;
    for (const auto& example : read_examples(path, {.need_labels = false}, settings).items)
      paths.push_back(example.path);
    extract_features(paths, "musicnn", settings, [](const FileFeatures&) {});
  };
  const auto playlist = [&](const PlaylistRequest& request) {
    write_playlist(make_playlist(request, settings).lists.at(0), output);
  };
  const std::map<std::string, std::function<void()>> jobs = {
      {"scan", [&] { Scan({path}, {}, settings).run([](const Track&) {}); }},
      {"features", features},
      {"train", [&] { train(read_examples(path, {}, settings), {}, 0, settings).model.save(output); }},
      {"evaluate", [&] { evaluate(read_examples(path, {}, settings), {Recipe{}}, {}, settings); }},
      {"similar", [&] { similar({path}, 10, settings); }},
      {"playlist --like", [&] { playlist({.like = {path}}); }},
      {"playlist --mix", [&] { playlist({.mix = true}); }},
      {"explain", [&] { explain(path, {}, {}, settings); }},
      {"report", [&] { write_output(output, to_html(overview(settings))); }},
      {"review", [&] { Review(settings).questions(); }},
      {"correct", [&] { Word(settings).correct({.paths = {path}}, {.genre = "Doom"}); }},
      {"genres", [&] { Word(settings).genre_tags(); }},
      {"forget", [&] { Collection(settings).forget(path); }},
      {"tag", [&] { preview_tags(plan(), {}, settings); }},
      {"tag --write", [&] { write_tags(plan(), {}, settings); }},
      {"undo", [&] { undo_tags({}, {}, settings); }}};
  jobs.at(argv[1])();
}
