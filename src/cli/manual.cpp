#include <fmt/format.h>

#include "cli/help.hpp"
#include "cli/verbs.hpp"

namespace earmark::cli {
namespace {

std::string escaped(std::string_view text, std::string_view special) {
  std::string out;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) out += '\\';
    out += c;
  }
  return out;
}

std::string man_page(const CLI::App& app) {
  const auto roff = [](const std::string& text) { return "\\&" + escaped(text, "-\\"); };
  std::string page = R"(.TH EARMARK 1 "" "Earmark )" EARMARK_VERSION R"(" "User Commands"
.SH NAME
earmark \- sort music by ear
.SH SYNOPSIS
.B earmark
.I COMMAND
.RI [ OPTION ]...
.SH DESCRIPTION
Earmark names the genre, mood, tempo and key of audio files and the composer of MIDI files, learns your own categories from a
few examples, measures how often it is right, and turns its answers into tags and playlists.
Results go to standard output, and progress and messages to standard error.
.SH COMMANDS
)";
  for (const auto* verb : verbs_of(app)) {
    page += fmt::format(".SS earmark {}\n{}. For example:\n.IP\n{}\n", verb->get_name(),
                        roff(verb->get_description()), roff(verb->get_footer()));
    for (const auto* option : verb->get_options()) {
      if (option == verb->get_help_ptr()) continue;
      page += fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff(spelling(*option)), roff(option->get_description()));
    }
  }
  return page + R"(.SH EXIT STATUS
0 when done; 1 when some file could not be read or written, and the others are done; 2 when the command could not run.
.SH ENVIRONMENT
.TP
.B EARMARK_LIBRARY
The library, if not \fIearmark/library.db\fR in the XDG data folder.
.SH FILES
.TP
.I ~/.config/earmark/config.toml
Defaults for options, in TOML; below \fB$XDG_CONFIG_HOME\fR if that is set.
A key is an option's long name, such as \fBjobs = 2\fR.
The options that commands share stand at the top, and a command's own in its section, such as \fB[scan]\fR.
The command line wins, and \fB\-\-whole=false\fR turns a flag off.
\fB\-\-write\fR cannot be a default.
.TP
.I .earmarkignore
A folder that holds a file of this name is left out, with all below it.
)";
}

/// "VERB) flags='...' ;;" for each verb, which bash and zsh both read.
std::string flag_cases(const CLI::App& app) {
  std::string cases;
  for (const auto* verb : verbs_of(app)) {
    std::string flags;
    for (const auto* option : verb->get_options()) {
      for (const auto& name : option->get_lnames()) flags += " --" + name;
    }
    cases += fmt::format("    {}) flags='{}' ;;\n", verb->get_name(), flags);
  }
  return cases;
}

std::string bash_completion(const CLI::App& app) {
  return fmt::format(R"(_earmark() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} flags=
  case ${{COMP_WORDS[1]}} in
{}  esac
  if ((COMP_CWORD == 1)); then flags='{}'; elif [[ $word != -* ]]; then flags=; fi
  mapfile -t COMPREPLY < <(compgen -W "$flags" -- "$word")
}}
complete -o default -F _earmark earmark
)",
                     flag_cases(app), verb_names(app, " "));
}

std::string zsh_completion(const CLI::App& app) {
  return fmt::format(R"(#compdef earmark
local flags
case $words[2] in
{}esac
if ((CURRENT == 2)); then compadd {}; elif [[ $PREFIX == -* ]]; then compadd -- ${{=flags}}; else _files; fi
)",
                     flag_cases(app), verb_names(app, " "));
}

std::string fish_completion(const CLI::App& app) {
  std::string lines;
  for (const auto* verb : verbs_of(app)) {
    const auto& name = verb->get_name();
    lines += fmt::format("complete -c earmark -f -n __fish_use_subcommand -a {} -d '{}'\n", name,
                         escaped(verb->get_description(), "'\\"));
    for (const auto* option : verb->get_options()) {
      for (const auto& flag : option->get_lnames()) {
        lines += fmt::format("complete -c earmark -n '__fish_seen_subcommand_from {}' -l {} -d '{}'\n", name,
                             flag, escaped(option->get_description(), "'\\"));
      }
    }
  }
  return lines;
}

}  // namespace

void add_manual(Context& context) {
  static const std::map<std::string, std::string (*)(const CLI::App&)> makers = {
      {"man", man_page}, {"bash", bash_completion}, {"zsh", zsh_completion}, {"fish", fish_completion}};
  auto& verb =
      *context.app.add_subcommand("manual", "Print the man page, or completions for a shell")->group("");
  verb.footer("earmark manual man | man -l -");
  const auto* kind =
      verb.add_option("KIND", "man, bash, zsh or fish")->required()->check(CLI::IsMember(makers));
  verb.callback([kind, &context] { context.console.print(makers.at(kind->as<std::string>())(context.app)); });
}

}  // namespace earmark::cli
