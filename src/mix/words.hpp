#pragma once

#include <string>
#include <string_view>

#include "mix/passage.hpp"

/// How faults and findings are put.
namespace earmark::mix {

/// A size without its sign: "6", or "1.5" where the tenths matter.
std::string amount(float number);

/// "120 Hz" or "16.5 kHz".
std::string frequency(float hertz);

/// " below 120 Hz" or " from 2 kHz to 4 kHz", and nothing for all bands.
std::string range_of(Bands bands);

/// What to try for too little, or too much, in these bands.
std::string_view balance_remedy(Bands bands, bool has_more);
std::string_view width_remedy(Bands bands, bool has_more);

/// Gives a finding its times and its advice: "<what>, <where>: <remedy>."
Finding worded(Finding finding, std::string_view what, const Hearing& track, Place place,
               std::string_view remedy);

// These are both faults and findings. `beside` ends the first clause, and may be empty.
Finding clipping_finding(const Hearing& track, float reference, std::string_view beside);
Finding phase_finding(const Hearing& track, Bands bands, Place place, float reference,
                      std::string_view beside);

}  // namespace earmark::mix
