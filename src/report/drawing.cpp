#include "report/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/xml.hpp"
#include "earmark/text.hpp"
#include "report/markup.hpp"

namespace earmark::report {
namespace {

constexpr std::size_t longest_text = 90;  // bytes

std::string shortened(std::string_view text) {
  auto shown = printable(text);
  if (shown.size() <= longest_text) return shown;
  shown.resize(longest_text);
  while (!is_utf8(shown)) shown.pop_back();
  return shown + "…";
}

std::string paint(const Drawing::Fill& fill) {
  const auto opacity = fill.opacity < 1 ? fmt::format(R"( fill-opacity="{:.2f}")", fill.opacity) : "";
  return fmt::format(R"(fill="{}"{})", fill.colour, opacity);
}

struct Polygon {
  int corners;
  double turn;  ///< of its first corner, from the top, as a share of a circle
  double size;  ///< by which it looks as large as a circle
};

std::string corners_of(const Polygon& polygon, Spot centre, double radius) {
  std::string corners;
  for (int i = 0; i < polygon.corners; ++i) {
    const double angle = 2 * std::numbers::pi * (polygon.turn + static_cast<double>(i) / polygon.corners);
    const double reach = radius * polygon.size;
    corners +=
        fmt::format("{:.1f},{:.1f} ", centre.x + reach * std::sin(angle), centre.y - reach * std::cos(angle));
  }
  corners.pop_back();
  return corners;
}

}  // namespace

double width_in_print(std::string_view text) {
  constexpr double letter = 0.56;   // of the font's size
  constexpr double capital = 0.18;  // more than a letter
  const auto shown = shortened(text);
  const auto is_broad = [](char c) { return (c >= '@' && c <= 'Z') || c == 'm' || c == 'w' || c == '%'; };
  return font_size * (letter * static_cast<double>(letters_in(shown)) +
                      capital * static_cast<double>(std::ranges::count_if(shown, is_broad)));
}

void Drawing::line(Spot from, Spot to, const Stroke& stroke) {
  body_ +=
      fmt::format(R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}" stroke="{}" stroke-width="{}")",
                  from.x, from.y, to.x, to.y, stroke.colour, stroke.width);
  if (stroke.opacity < 1) body_ += fmt::format(R"( stroke-opacity="{}")", stroke.opacity);
  if (stroke.is_dashed) body_ += R"( stroke-dasharray="4 3")";
  body_ += "/>\n";
}

void Drawing::box(Spot corner, Spot opposite, const Fill& fill) {
  body_ += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" {}/>)",
                       std::min(corner.x, opposite.x), std::min(corner.y, opposite.y),
                       std::abs(opposite.x - corner.x), std::abs(opposite.y - corner.y), paint(fill));
  body_ += '\n';
}

void Drawing::marker(Spot centre, double radius, std::size_t shape, const Fill& fill, std::string_view tip) {
  constexpr Polygon polygons[] = {{.corners = 4, .turn = 0.125, .size = 1.25},
                                  {.corners = 3, .turn = 0, .size = 1.4},
                                  {.corners = 4, .turn = 0, .size = 1.3},
                                  {.corners = 3, .turn = 0.5, .size = 1.4}};
  shape %= std::size(polygons) + 1;
  if (!tip.empty()) begin_part("point", tip);
  if (shape == 0) {
    body_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" {}/>)", centre.x, centre.y, radius,
                         paint(fill));
  } else {
    body_ += fmt::format(R"(<polygon points="{}" {}/>)", corners_of(polygons[shape - 1], centre, radius),
                         paint(fill));
  }
  body_ += '\n';
  if (!tip.empty()) end_part();
}

void Drawing::text(Spot at, std::string_view words, const Setting& setting) {
  constexpr double half_height = 0.35 * font_size;  // of a digit
  body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}")", at.x, at.y + half_height,
                       setting.anchor, setting.colour);
  if (setting.degrees != 0)
    body_ += fmt::format(R"svg( transform="rotate({} {:.1f} {:.1f})")svg", -setting.degrees, at.x, at.y);
  body_ += fmt::format(">{}</text>\n", xml_text(shortened(words)));
}

void Drawing::begin_part(std::string_view key, std::string_view tip) {
  body_ += fmt::format(R"(<g data-part="{}"><title>{}</title>)", xml_text(key), xml_text(tip));
}

void Drawing::end_part() { body_ += "</g>\n"; }

std::string Drawing::finish(Spot size, std::string_view title) const {
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}pt" height="{1}pt" viewBox="0 0 {0} {1}" color="#000" font-family="Helvetica, Arial, sans-serif" font-size="{2}">
<title>{3}</title>
<rect class="paper" width="{0}" height="{1}" fill="#fff"/>
{4}</svg>
)",
                     std::ceil(size.x), std::ceil(size.y), font_size, xml_text(title), body_);
}

}  // namespace earmark::report
