// A float with a fixed number of decimals, for %f and number_format.
#pragma once

#include <array>
#include <string_view>

namespace minphp {

// The digits of a finite float without its sign, correctly rounded.
class FixedPointText {
 public:
  static constexpr int most_decimals = 318;

  FixedPointText(double number, int decimals);

  [[nodiscard]] std::string_view view() const { return view_; }

 private:
  static constexpr int most_whole_digits = 309;

  std::array<char, most_whole_digits + 1 + most_decimals> text_;
  std::string_view view_;
};

}  // namespace minphp
