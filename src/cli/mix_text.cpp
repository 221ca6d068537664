#include "cli/mix_text.hpp"

#include <fmt/format.h>

#include "cli/columns.hpp"
#include "cli/console.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

constexpr std::size_t line_width = 80;

struct Meter {
  std::string_view name, unit;
  float Mix::*own;
  Usual Reference::*usual;
  int digits = 1;
  float scale = 1;
};

constexpr Meter meters[] = {
    {.name = "loudness", .unit = "LUFS", .own = &Mix::loudness, .usual = &Reference::loudness},
    {.name = "loudness range",
     .unit = "LU",
     .own = &Mix::loudness_range,
     .usual = &Reference::loudness_range},
    {.name = "true peak", .unit = "dBTP", .own = &Mix::true_peak, .usual = &Reference::true_peak},
    {.name = "crest factor", .unit = "dB", .own = &Mix::crest, .usual = &Reference::crest},
    {.name = "correlation", .own = &Mix::correlation, .usual = &Reference::correlation, .digits = 2},
    {.name = "lost in mono", .unit = "dB", .own = &Mix::mono_loss, .usual = &Reference::mono_loss},
    {.name = "bandwidth",
     .unit = "kHz",
     .own = &Mix::bandwidth,
     .usual = &Reference::bandwidth,
     .scale = 1e-3f},
};

std::string meter_row(std::string_view name, std::string_view value, std::string_view unit,
                      std::string_view theirs) {
  const auto row = fmt::format("{:<16}{:>7} {:<7}{}", name, value, unit, theirs);
  return fmt::format("  {}\n", trimmed(row));
}

std::string tempo_of(const Mix& mix) { return mix.tempo ? decimal(*mix.tempo, 1) : "none"; }

std::string key_of(const Mix& mix) { return mix.key ? mix.key->name() : "none"; }

std::string meter_table(const Mix& mix, const std::optional<Reference>& reference) {
  const bool is_single = reference && reference->members.size() == 1;
  auto text = reference ? fmt::format("\n{:<33}reference\n", "The mix") : "\nThe mix\n";
  for (const auto& meter : meters) {
    const auto shown = [&](float value) { return decimal(meter.scale * value, meter.digits); };
    std::string theirs;
    if (reference) {
      const auto& usual = *reference.*meter.usual;
      theirs = is_single ? shown(usual.middle) : shown(usual.low) + " to " + shown(usual.high);
    }
    text += meter_row(meter.name, shown(mix.*meter.own), meter.unit, theirs);
  }
  text += meter_row("tempo", tempo_of(mix), mix.tempo ? "BPM" : "",
                    is_single ? tempo_of(reference->members[0].mix) : "");
  return text + meter_row("key", key_of(mix), "", is_single ? key_of(reference->members[0].mix) : "");
}

std::string band_row(std::string_view name, const auto& cell_of) {
  auto row = fmt::format("  {:<14}", name);
  for (std::size_t band = 0; band < band_count; ++band) row += fmt::format("{:>7}", cell_of(band));
  return row + '\n';
}

std::string band_table(const Mix& mix, const std::optional<Reference>& reference) {
  auto text = '\n' + band_row("from Hz", [](std::size_t band) { return decimal(band_edges[band], 0); });
  const auto add = [&](std::string_view name, ByBand<float> Mix::*own, ByBand<Usual> Reference::*usual,
                       int digits) {
    text += band_row(name, [&](std::size_t band) { return decimal((mix.*own)[band], digits); });
    if (!reference) return;
    text += band_row("  reference",
                     [&](std::size_t band) { return decimal((*reference.*usual)[band].middle, digits); });
  };
  add("balance, dB", &Mix::balance, &Reference::balance, 1);
  add("width, %", &Mix::width, &Reference::width, 0);
  return text;
}

std::string list_of(const std::vector<Finding>& findings) {
  std::string text;
  for (const auto& finding : findings) {
    const std::string indent(13, ' ');
    const auto label = "  " + finding.measure;
    text += wrapped(finding.advice, line_width, indent).replace(0, label.size(), label);
  }
  return text;
}

std::string name_of(const Reference& reference, const std::string& like) {
  const auto heard = reference.members.size();
  if (reference.is_version) return printable(like) + ", another version of it";
  if (reference.kind == Reference::Kind::file) return printable(like);
  const auto share = heard < reference.candidates ? fmt::format("{} of the ", heard) : "the ";
  return fmt::format("{}{} of {}", share, counted(reference.candidates, "other track"), printable(like));
}

}  // namespace

std::string mix_text(const Explanation& e) {
  auto text = meter_table(e.mix, e.reference) + band_table(e.mix, e.reference);
  text += e.faults.empty() ? "\nNo faults.\n" : "\nFaults\n" + list_of(e.faults);
  if (!e.reference) return text;
  const auto name = name_of(*e.reference, e.like);
  if (e.findings.empty()) return text + "\nNothing differs from " + name + ".\n";
  return text + "\nDifferences from " + name + '\n' + list_of(e.findings);
}

}  // namespace earmark::cli
