#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <string>
#include <vector>

#include "cli/console.hpp"
#include "earmark/examples.hpp"
#include "earmark/model.hpp"

namespace earmark::cli {

/// What the verbs share. Each adds itself to `app` with a callback that does its work, and throws if it
/// cannot.
struct Context {
  CLI::App app{"Earmark sorts music by ear", "earmark"};
  Console console;
  Settings settings;

  /// A verb with --config, --library and --jobs. `example` is what follows its name in a typical command.
  CLI::App& add_verb(const std::string& name, const std::string& description, const std::string& example);

  /// A verb that analyses files: also --whole, --rescan and --exclude.
  CLI::App& add_listening_verb(const std::string& name, const std::string& description,
                               const std::string& example);
};

/// An option that may be repeated, with one value each time, so that it swallows no path that follows.
template <class Values>
CLI::Option* add_repeatable(CLI::App& verb, const std::string& name, Values& values,
                            const std::string& help) {
  return verb.add_option(name, values, help)->allow_extra_args(false);
}

/// Checks that an option is a number in a range.
auto within(auto least, auto most) {
  return [=](std::string text) {
    const bool fits = CLI::Range(least, most)(text).empty();
    const auto* kind = std::integral<decltype(least)> ? "a whole number" : "a number";
    return fits ? "" : fmt::format("\"{}\" is not {} from {} to {}", text, kind, least, most);
  };
}

/// --format, with the first choice as its default.
void add_format(CLI::App& verb, std::string& format, const std::vector<std::string>& choices);

/// --model, which may be repeated. It opens them.
CLI::Option* add_models(CLI::App& verb, std::vector<Model>& models);

/// -o, for a verb that prints nothing else on stdout. A dash stands for that.
CLI::Option* add_output(CLI::App& verb, std::filesystem::path& path, const std::string& what);

void add_excludes(CLI::App& verb, Settings& settings);

/// EXAMPLES, with the options that say how to read them.
void add_examples(CLI::App& verb, std::filesystem::path& source, ExampleOptions& options);

void add_scan(Context& context);
void add_train(Context& context);
void add_evaluate(Context& context);
void add_features(Context& context);
void add_tag(Context& context);
void add_undo(Context& context);
void add_similar(Context& context);
void add_playlist(Context& context);
void add_explain(Context& context);
void add_report(Context& context);
void add_forget(Context& context);
void add_correct(Context& context);
void add_genres(Context& context);
void add_review(Context& context);
void add_app(Context& context);
void add_manual(Context& context);  ///< the man page and shell completions, from the other verbs

}  // namespace earmark::cli
