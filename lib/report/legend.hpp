#pragma once

#include "stimforge/report/plot_area.hpp"

namespace stimforge::analysis {

/// Flows under the panels, which take `size`, where it can hide no data. Returns its height.
double draw_legend(Canvas& canvas, const Figure& figure, Spot size);

}  // namespace stimforge::analysis
