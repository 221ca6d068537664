#include "mix/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mix/bandwidth.hpp"
#include "mix/usual.hpp"
#include "mix/words.hpp"

namespace earmark::mix {
namespace {

// In dB or LU, but for the correlation. bench/mix.py measures what they find.
constexpr Tolerance loudness_tolerance{.version = 1, .other = 1.5f, .spread = 2.5f};
constexpr Tolerance crest_tolerance{.version = 1, .other = 2, .spread = 2};
constexpr Tolerance range_tolerance{.version = 1.5f, .other = 4, .spread = 4};
constexpr Tolerance pan_tolerance{.version = 1, .other = 4, .spread = 2.5f};
constexpr Tolerance correlation_tolerance{.version = 0.15f, .other = 0.3f, .spread = 0.1f};
constexpr Tolerance width_tolerance{.version = 2, .other = 6, .spread = 4};
constexpr float balance_version_tolerance = 1.5f;
constexpr ByBand<float> balance_spreads = {7, 4, 3, 2.5f, 2.5f, 2.5f, 3, 4.5f, 6};

constexpr float faintest_band = -55;   // dB from the loudness; less is not heard beside the rest
constexpr float faintest_side = -25;   // dB from the mid; less sounds like mono
constexpr float highest_heard = 18e3;  // Hz; codecs at their best settings cut off above it

/// The same difference in neighbouring bands.
struct Region {
  Bands bands;
  Difference difference;
};

/// Joins the bands that differ in one direction and over the same time. A region has the mean of their
/// numbers, and the place of the one that differs most.
std::vector<Region> regions_of(const ByBand<std::optional<Difference>>& differences) {
  const auto is_local = [](const Difference& one) { return one.place.kind == Place::Kind::only; };
  std::vector<Region> regions;
  for (std::size_t band = 0; band < band_count;) {
    std::vector<Difference> run;
    const auto first = band;
    for (; band < band_count; ++band) {
      const auto& next = differences[band];
      if (!next || (!run.empty() && next->contrast * run[0].contrast < 0)) break;
      run.push_back(*next);
    }
    if (run.empty()) {
      ++band;
      continue;
    }
    const auto strongest =
        std::ranges::max(run, {}, [](const Difference& one) { return std::abs(one.contrast); });
    std::erase_if(run, [&](const Difference& one) { return is_local(one) != is_local(strongest); });
    Difference mean{.place = strongest.place};
    for (const auto count = static_cast<float>(run.size()); const auto& one : run) {
      mean.value += one.value / count;
      mean.reference += one.reference / count;
      mean.contrast += one.contrast / count;
    }
    regions.push_back({.bands = {first, band}, .difference = mean});
  }
  return regions;
}

Finding finding_of(const char* measure, const Difference& difference, const char* unit) {
  return {.measure = measure, .value = difference.value, .reference = difference.reference, .unit = unit};
}

Finding finding_of(const char* measure, const Region& region) {
  auto finding = finding_of(measure, region.difference, "dB");
  if (range_of(region.bands).empty()) return finding;
  finding.low = region.bands.low();
  finding.high = region.bands.high();
  return finding;
}

class Finder {
 public:
  explicit Finder(const Comparison& comparison)
      : comparison_(comparison),
        track_(comparison.track()),
        references_(comparison.references()),
        whole_(track_.whole()),
        typical_(references_[0].whole()) {}

  std::vector<Finding> find() && {
    clipping();
    const bool is_out_of_phase = phase();
    bandwidth();
    const bool is_off_centre = pan();
    // Each of those changes the side signal too.
    if (!is_out_of_phase && !is_off_centre) width();
    balance();
    crest();
    // A passage at another level explains another range.
    if (loudness() != Place::Kind::only) loudness_range();
    return std::move(findings_);
  }

 private:
  void add(Finding finding, std::string_view what, Place place, std::string_view remedy) {
    findings_.push_back(worded(std::move(finding), what, track_, place, remedy));
  }

  /// Whether both sides have all that matters of a band.
  bool is_comparable(std::size_t band) const {
    constexpr float enough = 14e3;  // Hz; there is little power above it
    return std::min(band_edges[band + 1], enough) <= shared_bandwidth_;
  }

  void clipping() {
    constexpr float none = 0.002f;  // percent
    constexpr float usual_in_masters = 0.05f;
    constexpr float times = 3;
    const auto clipped = [](const Hearing& one) { return sum_of(one.moments).clipped_percentage(); };
    const auto usual = usual_of(references_, clipped);
    const float least = comparison_.is_version() ? none : usual_in_masters;
    if (clipped(track_) <= least + times * usual.high) return;
    const auto beside = usual.middle < none ? " and none of the reference's"
                                            : fmt::format(" and {:.2g}% of the reference's", usual.middle);
    findings_.push_back(clipping_finding(track_, usual.middle, beside));
  }

  /// Whether the mid and the side have changed places. It shows even in a mix so wide that the correlation
  /// hardly moves.
  bool is_inverted_version() const {
    constexpr float times = 4;
    float if_same = 0;
    float if_inverted = 0;
    for (std::size_t band = 0; band < band_count; ++band) {
      const float ours = whole_.correlation({band, band + 1});
      const float theirs = typical_.correlation({band, band + 1});
      if_same += std::abs(ours - theirs);
      if_inverted += std::abs(ours + theirs);
    }
    return comparison_.is_version() && if_same > times * if_inverted;
  }

  bool phase() {
    constexpr float lowest = -0.1f;
    const auto read = [](const Moment& moment) { return moment.correlation(); };
    auto found = comparison_.difference({.read = read, .tolerance = correlation_tolerance});
    if (is_inverted_version() && whole_.correlation() > typical_.correlation()) {
      add({.measure = "phase", .value = whole_.correlation(), .reference = typical_.correlation()},
          "One channel has the opposite polarity to the reference's", {},
          "keep it so unless the reference sounds better, as this one loses less in mono");
      return true;
    }
    if (is_inverted_version()) {
      found = {.value = whole_.correlation(), .reference = typical_.correlation()};
    } else if (!found || found->contrast > 0 || found->value > lowest) {
      return false;
    }
    add_phase({.difference = *found}, found->reference);
    return true;
  }

  void add_phase(const Region& region, float reference) {
    const auto beside = fmt::format(", against the reference's {:+.2f}", reference);
    findings_.push_back(phase_finding(track_, region.bands, region.difference.place, reference, beside));
  }

  void bandwidth() {
    constexpr float least_share = 0.93f;
    const auto usual = usual_of(references_, bandwidth_of);
    float value = bandwidth_of(track_);
    bool is_cut = value < least_share * std::min(usual.low, highest_heard);
    if (const auto corner = comparison_.is_version() ? roll_off(track_, references_[0]) : std::nullopt) {
      // A gentle filter may lie far below a cliff that both have.
      if (!is_cut || *corner < least_share * value) value = *corner;
      is_cut = true;
    }
    shared_bandwidth_ = std::min(value, usual.middle);
    if (!is_cut) return;
    add({.measure = "bandwidth",
         .value = value,
         .reference = usual.middle,
         .unit = "Hz",
         .low = value,
         .high = band_edges.back()},
        fmt::format("The top is cut off at {} where the reference reaches {}", frequency(value),
                    frequency(usual.middle)),
        {}, "open the low-pass filter, or look for a lossy source or a low sample rate");
  }

  bool pan() {
    const auto found = comparison_.difference({.read = &Moment::pan, .tolerance = pan_tolerance});
    if (!found || std::abs(found->value) < std::abs(found->reference) / 2) return false;
    if (whole_.is_mono()) return false;
    add(finding_of("pan", *found, "dB"),
        fmt::format("It leans {} dB further {} than the reference", amount(found->contrast),
                    found->contrast > 0 ? "right" : "left"),
        found->place, "check the master's pan, and centre the bass, the kick and the voice");
    return true;
  }

  void width() {
    const auto side_levels =
        usual_of(references_, [](const Hearing& one) { return one.whole().side_level(); });
    if (whole_.is_mono() && side_levels.low > faintest_side) {
      add({.measure = "width", .value = whole_.side_level(), .reference = side_levels.middle, .unit = "dB"},
          fmt::format("It is mono where the reference has a side signal of {:.0f} dB", side_levels.middle),
          {}, "export in stereo, and pan the parts apart or add stereo reverb");
      return;
    }
    ByBand<std::optional<Difference>> differences;
    for (std::size_t band = 0; band < band_count; ++band) {
      if (is_comparable(band)) differences[band] = width_in({band, band + 1});
    }
    for (const auto& region : regions_of(differences)) add_width(region);
  }

  std::optional<Difference> width_in(Bands bands) const {
    constexpr float faintest = -35;  // dB from the loudness; the width of less is not heard
    const auto read = [=](const Moment& moment) { return std::max(moment.side_level(bands), faintest_side); };
    const auto contrast = [=](const Moment& ours, const Moment& theirs) {
      return std::min(ours.balance(bands), theirs.balance(bands)) < faintest ? 0 : read(ours) - read(theirs);
    };
    return comparison_.difference({.read = read, .tolerance = width_tolerance, .contrast = contrast});
  }

  void add_width(const Region& region) {
    constexpr float out_of_phase = 4;  // dB of side over mid
    const auto& [bands, difference] = region;
    const bool has_more = difference.contrast > 0;
    if (has_more && difference.value > out_of_phase && difference.reference < 0) {
      return add_phase(region, typical_.correlation(bands));
    }
    add(finding_of("width", region),
        fmt::format("{}{} than the reference, with {} dB {} side signal", has_more ? "Wider" : "Narrower",
                    range_of(bands), amount(difference.contrast), has_more ? "more" : "less"),
        difference.place, width_remedy(bands, has_more));
  }

  /// A band's level at matched loudness. Beside a mono track, only the mid signal is a fair match.
  float level_of(const Moment& moment, std::size_t band) const {
    constexpr float leakage = -15;  // dB; the lowest band is so narrow that less may come from the next
    const auto level = [&](Bands bands) {
      return has_mono_ ? moment.mid_balance(bands) : moment.balance(bands);
    };
    const float floor = band == 0 ? std::max(faintest_band, level({1, 2}) + leakage) : faintest_band;
    return std::max(level({band, band + 1}), floor);
  }

  /// A boost makes a track louder, and so lowers all other bands at matched loudness. This is that shift.
  float common_shift(const Moment& ours, const Moment& theirs) const {
    std::vector<float> shifts;
    for (std::size_t band = 0; band < band_count; ++band) {
      if (is_comparable(band)) shifts.push_back(level_of(ours, band) - level_of(theirs, band));
    }
    return median_of(shifts);
  }

  std::optional<Difference> balance_in(std::size_t band) const {
    constexpr float least_from_other = 3;  // dB
    const auto read = [=, this](const Moment& moment) { return level_of(moment, band); };
    const auto contrast = [=, this](const Moment& ours, const Moment& theirs) {
      if (std::max(read(ours), read(theirs)) <= faintest_band) return 0.0f;
      const float matched = read(ours) - read(theirs);
      const float own = matched - common_shift(ours, theirs);
      return own * matched > 0 ? own : 0;
    };
    const float spread = balance_spreads[band];
    const Tolerance tolerance{
        .version = balance_version_tolerance, .other = std::max(least_from_other, spread), .spread = spread};
    return comparison_.difference({.read = read, .tolerance = tolerance, .contrast = contrast});
  }

  void balance() {
    constexpr float least_remark = 1.5f;  // dB
    ByBand<std::optional<Difference>> differences;
    for (std::size_t band = 0; band < band_count; ++band) {
      if (is_comparable(band)) differences[band] = balance_in(band);
    }
    for (const auto& region : regions_of(differences)) {
      const auto& [bands, difference] = region;
      const float matched = difference.value - difference.reference;
      auto what = fmt::format("{} dB {}{} than the reference", amount(matched), matched > 0 ? "more" : "less",
                              range_of(bands));
      if (std::abs(difference.contrast - matched) > least_remark) {
        what += fmt::format(" ({} dB against the other bands)", amount(difference.contrast));
      }
      add(finding_of("balance", region), what, difference.place, balance_remedy(bands, matched > 0));
    }
  }

  void crest() {
    if (const auto found = comparison_.difference({.read = &Moment::crest, .tolerance = crest_tolerance})) {
      const bool has_more = found->contrast > 0;
      add(finding_of("dynamics", *found, "dB"),
          fmt::format("Its peaks stand out {} dB {} than the reference's", amount(found->contrast),
                      has_more ? "more" : "less"),
          found->place,
          has_more ? "compress or limit the drums and the master more"
                   : "ease off the limiter, or give the compressor a slower attack");
    }
  }

  void loudness_range() {
    if (const auto found = comparison_.difference(&Hearing::loudness_range, range_tolerance)) {
      const bool has_more = found->contrast > 0;
      add(finding_of("dynamics", *found, "LU"),
          fmt::format("Its loud and quiet passages lie {} LU {} than the reference's",
                      amount(found->contrast), has_more ? "further apart" : "closer"),
          found->place,
          has_more ? "ride the quiet passages up, or compress the mix bus gently"
                   : "compress the mix bus less, or pull the quiet passages back");
    }
  }

  std::optional<Place::Kind> loudness() {
    auto found = comparison_.difference({.read = &Moment::loudness, .tolerance = loudness_tolerance});
    if (!found) return {};
    found->value -= track_.playing_gain();
    found->reference -= track_.playing_gain();
    const bool is_louder = found->contrast > 0;
    const auto change = amount(found->contrast);
    auto remedy = fmt::format("turn it {} by {} dB", is_louder ? "down" : "up", change);
    const bool would_clip = !is_louder && track_.true_peak - found->contrast > 0;
    if (would_clip && found->place.kind != Place::Kind::only) remedy += ", into a limiter";
    // Beside other music, the quiet passages of a quiet track are no news.
    const auto place = comparison_.is_version() ? found->place : Place{};
    add(finding_of("loudness", *found, "LUFS"),
        fmt::format("{} LU {} than the reference", change, is_louder ? "louder" : "quieter"), place, remedy);
    return place.kind;
  }

  const Comparison& comparison_;
  const Hearing& track_;
  std::span<const Hearing> references_;
  Moment whole_;
  Moment typical_;
  bool has_mono_ = whole_.is_mono() || typical_.is_mono();
  float shared_bandwidth_ = 0;  ///< Hz
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> findings_of(const Comparison& comparison) { return Finder(comparison).find(); }

}  // namespace earmark::mix
