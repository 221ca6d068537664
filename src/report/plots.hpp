#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

/// Three kinds of plot, as SVG. They know nothing of what they show.
namespace earmark::report {

using Range = std::array<double, 2>;

struct Axis {
  struct Tick {
    double value;
    std::string text;
  };

  std::string title;
  Range range;
  std::vector<Tick> ticks;
};

/// An axis that holds the finite values, with round ticks at least `least_step` apart, and one at each end.
Axis axis_over(std::string title, const std::vector<double>& values, double least_step = 0);

/// An axis with the names at 0, 1, 2 and so on.
Axis axis_of_names(std::string title, const std::vector<std::string>& names);

/// Lines, or points alone.
struct LinePlot {
  struct Point {
    double x, y;
    std::optional<Range> error;  ///< along y
    double radius = 2.5;
    std::string tip;
  };

  struct Series {
    std::string name;  ///< for the legend, which there is if there are several
    std::vector<Point> points;
    bool is_dashed = false;
  };

  Axis x, y;
  std::vector<Series> series;
  bool has_lines = true;
  bool has_diagonal = false;
};

/// Named rows along one axis. Each is a part, whose key is its place.
struct RowPlot {
  struct Row {
    std::string name;
    double value;  ///< a dot, the end of a bar, or the line in a box
    std::optional<Range> whisker;
    std::optional<Range> box;
    std::vector<double> pale_dots;
  };

  Axis axis;
  std::vector<Row> rows;
  bool has_bars = false;
};

/// Counts, shaded by their share of their row. Each that is not 0 is a part, whose key is "row,column".
struct HeatMap {
  std::string row_title, column_title;
  std::vector<std::string> names;  ///< of the rows, and of the columns
  std::vector<std::vector<int>> counts;
  std::string relation;  ///< between a row's name and a column's, in a tip
};

std::string to_svg(const LinePlot& plot, std::string_view title);
std::string to_svg(const RowPlot& plot, std::string_view title);
std::string to_svg(const HeatMap& map, std::string_view title);

}  // namespace earmark::report
