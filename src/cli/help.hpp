#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

/// What the command says of itself.
namespace earmark::cli {

/// The heading of the options that several verbs have. It comes last.
inline constexpr const char* shared_group = "Shared options";

/// Those that are listed for users.
std::vector<const CLI::App*> verbs_of(const CLI::App& app);

std::string verb_names(const CLI::App& app, std::string_view separator);

/// "-o, --output FILE", or "PATH...".
std::string spelling(const CLI::Option& option);

/// The text of --help for the command or a verb, in 80 columns.
std::string help(const CLI::App& app);

/// A mistake on the command line, with where to read more.
std::string mistake(const CLI::App& app, const CLI::ParseError& error);

}  // namespace earmark::cli
