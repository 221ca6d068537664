#include "report/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "report/drawing.hpp"

namespace earmark::report {
namespace {

// Lengths are in points. A plot with its labels is about as wide as a page's text.
constexpr Spot plot_size{.x = 270, .y = 190};
constexpr double margin = 8;
constexpr double gap = 4;
constexpr double tick_length = 3;
constexpr double line_height = 13;
constexpr double row_height = 16;
constexpr double dot_radius = 2.8;
constexpr double cap = 2.5;  // half of the stroke that ends a whisker

/// Okabe and Ito's colours, which colour-blind readers can tell apart, with grey for their black and yellow.
constexpr std::string_view palette[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                        "#e69f00", "#56b4e9", "#777777"};
constexpr std::string_view blue = palette[0];
constexpr Drawing::Stroke grid_stroke{.width = 0.5, .opacity = 0.15};

std::string_view colour_of(std::size_t series) { return palette[series % std::size(palette)]; }

double widest(const auto& items, auto text_of) {
  double width = 0;
  for (const auto& item : items) width = std::max(width, width_in_print(std::invoke(text_of, item)));
  return width;
}

/// Where the values of an axis lie on the paper.
struct Ruler {
  const Axis& axis;
  double from, to;

  double operator()(double value) const {
    return std::lerp(from, to, (value - axis.range[0]) / (axis.range[1] - axis.range[0]));
  }
};

/// Draws the axis along the foot of a plot, and returns the corner of the room that its words need.
Spot draw_x_axis(Drawing& drawing, const Ruler& x, double top, double bottom) {
  drawing.line({x.from, bottom}, {x.to, bottom}, {});
  const double numbers = bottom + tick_length + line_height / 2 + 1;
  for (const auto& [value, text] : x.axis.ticks) {
    drawing.line({x(value), top}, {x(value), bottom}, grid_stroke);
    drawing.line({x(value), bottom}, {x(value), bottom + tick_length}, {});
    drawing.text({x(value), numbers}, text, {});
  }
  const double half_title = width_in_print(x.axis.title) / 2;
  const Spot title{.x = std::max(std::midpoint(x.from, x.to), half_title + margin),
                   .y = numbers + line_height + 1};
  drawing.text(title, x.axis.title, {});
  const double right = std::max(x.to + width_in_print(x.axis.ticks.back().text) / 2, title.x + half_title);
  return {.x = right + margin, .y = title.y + line_height / 2 + gap};
}

void draw_y_axis(Drawing& drawing, const Ruler& y, double left, double right) {
  drawing.line({left, y.from}, {left, y.to}, {});
  for (const auto& [value, text] : y.axis.ticks) {
    drawing.line({left, y(value)}, {right, y(value)}, grid_stroke);
    drawing.line({left - tick_length, y(value)}, {left, y(value)}, {});
    drawing.text({left - tick_length - gap, y(value)}, text, {.anchor = "end"});
  }
  drawing.text({margin + gap, std::midpoint(y.from, y.to)}, y.axis.title, {.degrees = 90});
}

void draw_series(Drawing& drawing, const LinePlot& plot, std::size_t place, const Ruler& x, const Ruler& y) {
  constexpr double crowd_opacity = 0.7;
  const auto& series = plot.series[place];
  const auto colour = colour_of(place);
  std::optional<Spot> last;
  for (const auto& point : series.points) {
    const Spot at{.x = x(point.x), .y = y(point.y)};
    if (last && plot.has_lines)
      drawing.line(*last, at, {.colour = colour, .width = 1.2, .is_dashed = series.is_dashed});
    if (point.error) {
      drawing.line({at.x, y((*point.error)[0])}, {at.x, y((*point.error)[1])}, {.colour = colour});
      for (const double end : *point.error)
        drawing.line({at.x - cap, y(end)}, {at.x + cap, y(end)}, {.colour = colour});
    }
    drawing.marker(at, point.radius, place, {.colour = colour, .opacity = plot.has_lines ? 1 : crowd_opacity},
                   point.tip);
    last = at;
  }
}

/// Returns the corner of the room that it needs.
Spot draw_legend(Drawing& drawing, const std::vector<LinePlot::Series>& all, Spot corner) {
  const double words = corner.x + 2 * dot_radius + gap;
  double y = corner.y + line_height / 2;
  for (std::size_t place = 0; place < all.size(); ++place, y += line_height) {
    drawing.marker({corner.x + dot_radius, y}, dot_radius, place, {.colour = colour_of(place)});
    drawing.text({words, y}, all[place].name, {.anchor = "start"});
  }
  return {.x = words + widest(all, &LinePlot::Series::name) + margin, .y = y};
}

void draw_row(Drawing& drawing, const RowPlot::Row& row, bool is_bar, const Ruler& x, double y) {
  constexpr double half = 0.3 * row_height;  // of a bar or a box
  constexpr double pale = 0.35;
  for (const double value : row.pale_dots)
    drawing.marker({x(value), y}, dot_radius / 1.5, 0, {.colour = blue, .opacity = pale});
  if (!std::isfinite(row.value)) return;
  if (row.whisker) {
    drawing.line({x((*row.whisker)[0]), y}, {x((*row.whisker)[1]), y}, {});
    for (const double end : *row.whisker) drawing.line({x(end), y - cap}, {x(end), y + cap}, {});
  }
  if (row.box) {
    constexpr std::string_view pale_blue = palette[5];
    drawing.box({x((*row.box)[0]), y - half}, {x((*row.box)[1]), y + half}, {.colour = pale_blue});
    drawing.line({x(row.value), y - half}, {x(row.value), y + half}, {.width = 1.5});
  } else if (is_bar) {
    drawing.box({x(0), y - half}, {x(row.value), y + half}, {.colour = blue});
  } else {
    drawing.marker({x(row.value), y}, dot_radius, 0, {});
  }
}

/// 1, 2 or 5 times a power of ten, which cuts the length into about six parts at most.
double round_step(double length) {
  constexpr double most_parts = 6;
  const double power = std::pow(10, std::floor(std::log10(length / most_parts)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power * most_parts >= length) return factor * power;
  }
  return 10 * power;
}

}  // namespace

Axis axis_over(std::string title, const std::vector<double>& values, double least_step) {
  constexpr double rounding = 1e-6;  // of a step
  double low = INFINITY;
  double high = -low;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low > high) low = high = 0;
  const bool is_flat = high - low <= rounding * std::abs(high);
  const double step = std::max(least_step, round_step(is_flat ? std::max(std::abs(high), 1.0) : high - low));
  const auto last = static_cast<std::int64_t>(std::ceil(high / step - rounding));
  const auto first = std::min(last - 1, static_cast<std::int64_t>(std::floor(low / step + rounding)));
  const int digits = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - rounding)));

  Axis axis{.title = std::move(title)};
  for (auto i = first; i <= last; ++i) {
    const double value = static_cast<double>(i) * step;
    const auto text = fmt::format("{}{:.{}f}", i < 0 ? "−" : "", std::abs(value), digits);
    axis.ticks.push_back({.value = value, .text = text});
  }
  axis.range = {axis.ticks.front().value, axis.ticks.back().value};
  return axis;
}

Axis axis_of_names(std::string title, const std::vector<std::string>& names) {
  Axis axis{.title = std::move(title), .range = {-0.5, static_cast<double>(names.size()) - 0.5}};
  const double needed = static_cast<double>(names.size()) * (widest(names, std::identity()) + gap);
  const auto stride = static_cast<std::size_t>(std::ceil(needed / plot_size.x));
  for (std::size_t i = 0; i < names.size(); i += stride)
    axis.ticks.push_back({.value = static_cast<double>(i), .text = names[i]});
  return axis;
}

std::string to_svg(const LinePlot& plot, std::string_view title) {
  const double left = margin + line_height + widest(plot.y.ticks, &Axis::Tick::text) + 2 * gap + tick_length;
  const Ruler x{.axis = plot.x, .from = left, .to = left + plot_size.x};
  const Ruler y{.axis = plot.y, .from = margin + plot_size.y, .to = margin};
  Drawing drawing;
  Spot size = draw_x_axis(drawing, x, y.to, y.from);
  draw_y_axis(drawing, y, x.from, x.to);
  if (plot.has_diagonal) drawing.line({x.from, y.from}, {x.to, y.to}, {.is_dashed = true});
  for (std::size_t place = 0; place < plot.series.size(); ++place) draw_series(drawing, plot, place, x, y);
  if (plot.series.size() > 1) {
    const Spot corner = draw_legend(drawing, plot.series, {x.to + line_height, y.to});
    size = {.x = std::max(size.x, corner.x), .y = std::max(size.y, corner.y)};
  }
  return drawing.finish(size, title);
}

std::string to_svg(const RowPlot& plot, std::string_view title) {
  const double left = margin + widest(plot.rows, &RowPlot::Row::name) + gap + tick_length;
  const double bottom = margin + row_height * static_cast<double>(plot.rows.size());
  const Ruler x{.axis = plot.axis, .from = left, .to = left + plot_size.x};
  Drawing drawing;
  const Spot size = draw_x_axis(drawing, x, margin, bottom);
  drawing.line({left, margin}, {left, bottom}, {});
  for (std::size_t place = 0; place < plot.rows.size(); ++place) {
    const auto& row = plot.rows[place];
    const double y = margin + row_height * (static_cast<double>(place) + 0.5);
    drawing.begin_part(std::to_string(place), fmt::format("{}: {:.3g}", row.name, row.value));
    drawing.box({0, y - row_height / 2}, {x.to, y + row_height / 2}, {.opacity = 0});  // for the pointer
    drawing.line({left - tick_length, y}, {left, y}, {});
    drawing.text({left - tick_length - gap, y}, row.name, {.anchor = "end"});
    draw_row(drawing, row, plot.has_bars, x, y);
    drawing.end_part();
  }
  return drawing.finish(size, title);
}

std::string to_svg(const HeatMap& map, std::string_view title) {
  constexpr double largest_cell = 44;
  constexpr double dark = 0.7;  // the shade from which a count is written in white
  const auto count = static_cast<double>(map.names.size());
  int most = 0;
  for (const auto& row : map.counts) most = std::max(most, std::ranges::max(row));
  const double smallest_cell = std::max(row_height, width_in_print(std::to_string(most)) + gap);
  const double cell = std::max(smallest_cell, std::min(plot_size.x / count, largest_cell));
  const double names = widest(map.names, std::identity());
  const Spot first{.x = margin + line_height + names + 2 * gap, .y = margin};
  const auto at = [&](double row, double column) {
    return Spot{.x = first.x + cell * column, .y = first.y + cell * row};
  };
  const Spot last = at(count, count);
  const bool names_fit = names + gap < cell;

  Drawing drawing;
  for (int i = 0; i <= std::ssize(map.names); ++i) {
    const auto stroke = i == 0 || i == std::ssize(map.names) ? Drawing::Stroke() : grid_stroke;
    drawing.line(at(i, 0), at(i, count), stroke);
    drawing.line(at(0, i), at(count, i), stroke);
  }
  for (int row = 0; row < std::ssize(map.names); ++row) {
    const auto& name = map.names[row];
    const Spot middle = at(row + 0.5, row + 0.5);
    drawing.text({first.x - gap, middle.y}, name, {.anchor = "end"});
    if (names_fit) drawing.text({middle.x, last.y + gap + line_height / 2}, name, {});
    if (!names_fit) drawing.text({middle.x, last.y + gap}, name, {.anchor = "end", .degrees = 90});
    const int total = std::reduce(map.counts[row].begin(), map.counts[row].end());
    for (int column = 0; column < std::ssize(map.names); ++column) {
      const int value = map.counts[row][column];
      if (value == 0) continue;
      const double shade = std::sqrt(static_cast<double>(value) / total);
      drawing.begin_part(
          fmt::format("{},{}", row, column),
          fmt::format("{} of {} {} {} {}", value, total, name, map.relation, map.names[column]));
      drawing.box(at(row, column), at(row + 1, column + 1),
                  {.colour = colour_of(row == column ? 0 : 1), .opacity = shade});
      drawing.text(at(row + 0.5, column + 0.5), std::to_string(value),
                   {.colour = shade > dark ? "#fff" : ink});
      drawing.end_part();
    }
  }
  const double foot = last.y + 2 * gap + (names_fit ? line_height : names) + line_height / 2;
  drawing.text({std::midpoint(first.x, last.x), foot}, map.column_title, {});
  drawing.text({margin + gap, std::midpoint(first.y, last.y)}, map.row_title, {.degrees = 90});
  return drawing.finish({.x = last.x + margin, .y = foot + line_height}, title);
}

}  // namespace earmark::report
