#include "midi/drums.hpp"

#include <algorithm>

namespace earmark::midi {
namespace {

using namespace std::string_view_literals;

constexpr int usual_drum_channel = 9;  // which musicians call 10

/// The part of a synthesizer's state that says where the drums are.
class Synthesizer {
 public:
  std::bitset<channel_count> drums() const { return drums_; }

  void select_bank(int channel, int bank) {
    constexpr int gm2_drums = 120;
    constexpr int gm2_melody = 121;
    constexpr int first_xg_kit = 126;  // sound effects; 127 is drums
    if (bank == gm2_drums) {
      drums_[channel] = true;
    } else if (is_xg_) {
      drums_[channel] = bank >= first_xg_kit;
    } else if (bank == gm2_melody) {
      drums_[channel] = false;
    }
  }

  /// A message is the maker, the device, and then what is particular to the maker.
  void take_exclusive(std::string_view message) {
    constexpr char universal = 0x7e;
    constexpr char roland = 0x41;
    constexpr char yamaha = 0x43;
    if (message.size() < 2) return;
    const auto command = message.substr(2);
    if (message[0] == universal) take_gm(command);
    if (message[0] == roland) take_gs(command);
    if (message[0] == yamaha) take_xg(command);
  }

 private:
  void reset() { *this = {}; }

  void take_gm(std::string_view command) {
    constexpr auto gm_on = "\x09\x01"sv;
    constexpr auto gm2_on = "\x09\x03"sv;
    if (command.starts_with(gm_on) || command.starts_with(gm2_on)) reset();
  }

  /// The model and "data set", then an address of three bytes and a value.
  void take_gs(std::string_view command) {
    constexpr auto gs_reset = "\x42\x12\x40\x00\x7f"sv;
    constexpr auto system_mode_set = "\x42\x12\x00\x00\x7f"sv;
    constexpr auto patch_parameter = "\x42\x12\x40"sv;
    constexpr char use_for_rhythm = 0x15;
    // GS counts the usual drum channel first.
    constexpr int channel_of_part[] = {9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15};
    if (command.starts_with(gs_reset) || command.starts_with(system_mode_set)) reset();
    if (command.size() < 6 || !command.starts_with(patch_parameter)) return;
    const bool is_part = command[3] >> 4 == 1;
    if (is_part && command[4] == use_for_rhythm) drums_[channel_of_part[command[3] & 0xf]] = command[5] != 0;
  }

  /// The model, then an address of three bytes and a value.
  void take_xg(std::string_view command) {
    constexpr auto xg_on = "\x4c\x00\x00\x7e"sv;
    constexpr auto reset_all = "\x4c\x00\x00\x7f"sv;
    constexpr auto part_parameter = "\x4c\x08"sv;
    constexpr char bank_select = 0x01;
    constexpr char part_mode = 0x07;
    if (command.starts_with(xg_on) || command.starts_with(reset_all)) {
      reset();
      is_xg_ = true;
    }
    if (command.size() < 5 || !command.starts_with(part_parameter)) return;
    const std::uint8_t part = command[2];
    const std::uint8_t value = command[4];
    if (part >= channel_count) return;
    if (command[3] == bank_select) select_bank(part, value);
    if (command[3] == part_mode) drums_[part] = value != 0;
  }

  std::bitset<channel_count> drums_ = 1U << usual_drum_channel;
  bool is_xg_ = false;
};

}  // namespace

DrumChannels::DrumChannels(std::vector<Setting> settings) {
  std::ranges::stable_sort(settings, {}, &Setting::tick);
  Synthesizer synthesizer;
  spans_.push_back({.tick = 0, .drums = synthesizer.drums()});
  for (const Setting& setting : settings) {
    if (setting.exclusive.empty()) {
      synthesizer.select_bank(setting.channel, setting.bank);
    } else {
      synthesizer.take_exclusive(setting.exclusive);
    }
    if (synthesizer.drums() == spans_.back().drums) continue;
    spans_.push_back({.tick = setting.tick, .drums = synthesizer.drums()});
  }
}

bool DrumChannels::plays_drums(int channel, double tick) const {
  if (spans_.size() == 1) return spans_[0].drums[channel];  // as in most files
  return std::prev(std::ranges::upper_bound(spans_, tick, {}, &Span::tick))->drums[channel];
}

}  // namespace earmark::midi
