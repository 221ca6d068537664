#pragma once

#include <CLI/CLI.hpp>
#include <memory>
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

/// Lays out --help for the command and its verbs, in 80 columns.
std::shared_ptr<CLI::Formatter> help_formatter();

/// A mistake on the command line, with where to read more.
std::string mistake(const CLI::App& app, const CLI::ParseError& error);

}  // namespace earmark::cli
