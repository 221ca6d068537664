#include "cli/tag.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/config.hpp"
#include "earmark/error.hpp"
#include "earmark/plan_editing.hpp"
#include "earmark/text.hpp"
#include "os/interrupt.hpp"

namespace earmark::cli {
namespace {

struct Options {
  std::vector<std::filesystem::path> paths;
  std::vector<std::string> fields;
  std::filesystem::path plan;
  bool write = false;
  bool append = false;
  bool replace = false;
  TagOptions choice;
  WriteOptions writing;
};

TagOptions choice_of(const Options& options) {
  auto choice = options.choice;
  if (options.append) choice.mode = TagMode::append;
  if (options.replace) choice.mode = TagMode::replace;
  for (const auto& text : options.fields) {
    const auto equals = text.rfind('=');
    const bool names_model = equals != std::string::npos;
    if (!names_model && choice.models.size() != 1) {
      throw Error(fmt::format("say which model writes to that field, as in --field MODEL={}", text));
    }
    const auto model = names_model ? text.substr(0, equals) : choice.models[0].name();
    const auto field = names_model ? text.substr(equals + 1) : text;
    if (!choice.fields.emplace(model, field).second) {
      throw Error(fmt::format("--field is given twice for the model \"{}\", which writes one field", model));
    }
  }
  return choice;
}

/// Writing with a plan that exists means that plan: it may have been edited.
bool follows_saved_plan(const Options& options) {
  return options.paths.empty() || (options.write && std::filesystem::is_regular_file(options.plan));
}

/// An option that can have no effect is an error. A default from the config file just gives way.
void drop_idle_defaults(const CLI::App& verb, Options& options, Settings& settings) {
  const auto drop = [&]<class Value>(const char* name, Value& value) {
    if (is_from_config(*verb.get_option(name))) value = Value();
  };
  auto& choice = options.choice;
  const auto is_chosen = [&](const char* field) {
    const bool is_wanted = choice.only.empty() || std::ranges::count(choice.only, field, folded) > 0;
    return is_wanted && !follows_saved_plan(options);
  };
  if (!is_chosen("genre")) drop("--by-album", choice.by_album);
  if (!is_chosen("genre")) drop("--clean", choice.clean);
  if (!is_chosen("mood")) drop("--all-moods", choice.all_moods);
  if (follows_saved_plan(options)) drop("--also", choice.also);
  if (!choice.writes_also("key")) drop("--key-style", choice.key_style);
  if (!choice.writes_also("tempo")) drop("--bpm-range", choice.bpm_range);
  if (!follows_saved_plan(options)) return;
  drop("--append", options.append);
  drop("--replace", options.replace);
  drop("--refresh", choice.refresh);
  drop("--min-score", choice.min_score);
  drop("--model", choice.models);
  drop("--field", options.fields);
  drop("--map", choice.mapping);
  drop("--whole", settings.whole);
  drop("--rescan", settings.rescan);
}

Plan plan_of(const Options& options, Context& context) {
  const auto choice = choice_of(options);
  if (follows_saved_plan(options)) {
    auto plan = load_plan(options.plan, options.paths, choice, context.settings);
    context.console.say(fmt::format("Following the plan in {}.", options.plan.native()));
    return plan;
  }
  if (options.plan.empty()) return plan_tags(options.paths, choice, context.settings);

  check_plan_file(options.plan);
  auto plan = plan_tags(options.paths, choice, context.settings);
  const auto earlier = save_plan(plan, options.plan, choice, context.settings);
  context.console.say(fmt::format("Saved the plan in {}.", options.plan.native()));
  if (!earlier.empty())
    context.console.say(fmt::format("The one that was there is now {}.", earlier.native()));
  return plan;
}

void run(const Options& options, Context& context) {
  auto& console = context.console;
  if (options.paths.empty() && options.plan.empty()) {
    throw Error("name files or folders, or a --plan to apply");
  }
  const bool fills = !follows_saved_plan(options) && !options.append && !options.replace &&
                     !options.choice.clean && !options.choice.refresh;
  auto plan = plan_of(options, context);
  const auto total = counted(plan.size(), "file");
  const auto why_none = [&](const Plan& files) {
    const bool has_other_cause = std::ranges::any_of(files, [](auto& file) { return !file.message.empty(); });
    const bool applies = fills && !files.empty() && !has_other_cause;
    return applies ? " Only empty fields are filled, and only with sure labels." : "";
  };
  if (!options.write) {
    plan = preview_tags(std::move(plan), options.writing, context.settings);
    show_changes(plan, console);
    const auto count = std::ranges::count_if(plan, would_change);
    const auto* advice = count > 0 ? " Add --write to do so." : why_none(plan);
    console.say(fmt::format("Would change {} of {}.{}", count, total, advice));
    return;
  }
  const auto typed = std::ranges::count_if(plan, [](auto& file) { return !file.typed.empty(); });
  const auto [number, files] = write_tags(std::move(plan), options.writing, interruptible(context.settings));
  const auto count = show_changes(files, console);
  const auto advice =
      number > 0 ? fmt::format(" This is run {}; earmark undo takes it back.", number) : why_none(files);
  if (typed > 0)
    console.say(fmt::format("Noted what you typed for {} as corrections.", counted(typed, "file")));
  console.say(fmt::format("Changed {} of {}.{}", count, total, advice));
}

void add_extras(CLI::App& verb, TagOptions& choice) {
  add_repeatable(verb, "--also", choice.also, "Also write any of bpm, key, energy and style")
      ->delimiter(',')
      ->option_text("WHAT,...");
  const auto set_style = [&choice](const std::string& name) { choice.key_style = parse_key_style(name); };
  verb.add_option_function<std::string>("--key-style", set_style, "Write a key as Am (default), 8A or 1m")
      ->check(CLI::IsMember({"standard", "camelot", "open"}))
      ->option_text("standard|camelot|open");
  const auto set_range = [&choice](const std::string& text) { choice.bpm_range = parse_bpm_range(text); };
  verb.add_option_function<std::string>("--bpm-range", set_range,
                                        "Double or halve a tempo into this range, such as 90-180")
      ->option_text("A-B");
}

}  // namespace

std::vector<CLI::Option*> add_write_options(CLI::App& verb, WriteOptions& options) {
  return {verb.add_flag("--keep-time", options.keep_time, "Keep each file's modification time"),
          verb.add_flag("--split-links", options.split_links,
                        "Write hard-linked files; their other names keep the old tags")};
}

Settings interruptible(Settings settings) {
  const auto& interrupted = os::catch_first_interrupt();
  settings.progress = [&interrupted, show = settings.progress](const Progress& progress) {
    if (interrupted != 0) throw Error("interrupted; each file is wholly old or wholly new");
    show(progress);
  };
  return settings;
}

std::size_t show_changes(const Plan& plan, Console& console) {
  const auto spelt = [](const auto& values) {
    return values.empty() ? "(none)" : fmt::to_string(fmt::join(values, "; "));
  };
  std::size_t count = 0;
  for (const auto& file : plan) {
    if (!file.fields.empty()) {
      console.print(printable(file.path.native()) + '\n');
      ++count;
    }
    for (const auto& [field, before, after] : file.fields) {
      console.print(printable(fmt::format("  {}: {} -> {}", field, spelt(before), spelt(after))) + '\n');
    }
    if (file.failed) {
      console.report_failure(file.path.native() + ": " + file.message);
    } else if (!file.message.empty()) {
      console.say(file.path.native() + ": " + file.message);
    }
  }
  return count;
}

void add_tag(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb("tag", "Show, or write, the genre and mood tags that files lack",
                                          "~/Music --by-album --write");
  verb.add_option("PATH", options->paths, "Files and folders");
  verb.add_flag("--write", options->write, "Make the changes; without this, no music file is touched")
      ->configurable(false);
  auto* append = verb.add_flag("--append", options->append, "Add labels to fields that have values");
  verb.add_flag("--replace", options->replace, "Put labels in place of the values that fields have")
      ->excludes(append);
  verb.add_flag("--clean", options->choice.clean, "Also rewrite the genres that files have, by your list");
  verb.add_flag("--refresh", options->choice.refresh, "Also bring the tags that Earmark wrote up to date")
      ->excludes("--replace");
  verb.add_option("--min-score", options->choice.min_score,
                  "Write a label from this probability on, in place of when it is sure")
      ->check(within(0.01, 1.0))
      ->option_text("P");
  verb.add_flag("--by-album", options->choice.by_album, "Give each album the genre that its tracks agree on");
  verb.add_flag("--all-moods", options->choice.all_moods, "Also write the moods Positive and Negative");
  verb.add_option("--plan", options->plan,
                  "Save the changes as a CSV to edit; with --write or no PATH, follow that CSV")
      ->option_text("FILE");
  add_models(verb, options->choice.models);
  add_repeatable(verb, "--field", options->fields,
                 "Where a model writes (default: the field of its own name)")
      ->option_text("[MODEL=]FIELD");
  add_repeatable(verb, "--only", options->choice.only, "Write only these fields")
      ->delimiter(',')
      ->option_text("FIELD,...");
  verb.add_option("--map", options->choice.mapping,
                  "Rename or drop labels, by a CSV with the columns from and to")
      ->option_text("FILE");
  add_extras(verb, options->choice);
  add_write_options(verb, options->writing);
  verb.callback([options, &verb, &context] {
    drop_idle_defaults(verb, *options, context.settings);
    run(*options, context);
  });
}

}  // namespace earmark::cli
