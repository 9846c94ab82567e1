#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stimforge {

/// Measured points, in order of x. A step lists them as "0:0.4,128:21,255:98", or names a table of them.
struct CurvePoints {
  struct Point {
    double x;
    double y;
  };
  std::vector<Point> points;
};

CurvePoints parse_curve(std::string_view text);
std::string to_string(const CurvePoints& curve);

}  // namespace stimforge
