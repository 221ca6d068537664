#pragma once

#include <string>
#include <string_view>

namespace earmark::report {

/// In points, from the top left.
struct Spot {
  double x = 0, y = 0;
};

inline constexpr double font_size = 9;  ///< points

/// Black in a file. On a page it is the colour of the text around.
inline constexpr std::string_view ink = "currentColor";

/// About how wide the text is drawn, in points, erring on the wide side.
double width_in_print(std::string_view text);

/// An SVG file. It has only plain shapes, text and attributes, which every editor and converter reads.
class Drawing {
 public:
  struct Stroke {
    std::string_view colour = ink;
    double width = 0.7;
    double opacity = 1;
    bool is_dashed = false;
  };

  struct Fill {
    std::string_view colour = ink;
    double opacity = 1;
  };

  struct Setting {
    std::string_view anchor = "middle";  ///< or "start" or "end"
    double degrees = 0;                  ///< anticlockwise
    std::string_view colour = ink;
  };

  void line(Spot from, Spot to, const Stroke& stroke);
  void box(Spot corner, Spot opposite, const Fill& fill);

  /// `shape` counts round a circle, a square, a triangle and so on, so that series differ in grey too.
  void marker(Spot centre, double radius, std::size_t shape, const Fill& fill, std::string_view tip = "");

  /// `at` is halfway up the letters. A very long text is cut short.
  void text(Spot at, std::string_view words, const Setting& setting);

  /// What is drawn until end_part shows `tip` under the pointer, and a page can find it by its `key`.
  void begin_part(std::string_view key, std::string_view tip);
  void end_part();

  std::string finish(Spot size, std::string_view title) const;

 private:
  std::string body_;
};

}  // namespace earmark::report
