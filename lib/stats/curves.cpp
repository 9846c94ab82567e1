#include "stimforge/stats/curves.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>
#include <unsupported/Eigen/NonLinearOptimization>

#include "stimforge/stats/distributions.hpp"
#include "stimforge/stats/matrix.hpp"

namespace stimforge::analysis {
namespace {

double evaluate(Form form, const Values& p, double x, double m) {
  switch (form) {
    case Form::logarithm:
      return p[0] + p[1] * std::log(x);
    case Form::hyperbola:
      return p[0] * x / (x + p[1]);
    case Form::logistic:
      return p[0] / (1 + std::exp(-p[1] * (x - p[2])));
    case Form::exponential:
      return p[0] * std::exp(p[1] * x);
    case Form::anchored:
      return 0.5 + p[0] * std::log1p(x / p[1]) * std::log1p(m / p[2]);
    case Form::product:
      return (p[0] + p[1] * std::log(x)) * (1 + p[2] * std::log(m));
    case Form::plain:
      return p[0] + p[1] * std::log(x) * std::log(m);
  }
  return undefined;
}

/// The solver is unconstrained, so it works on the logarithm of a parameter that must be positive.
Values parameters_from(Form form, ValueView free) {
  Values parameters(free.begin(), free.end());
  if (form == Form::hyperbola || form == Form::anchored) {
    for (double& value : std::span(parameters).subspan(1)) value = std::exp(std::clamp(value, -40.0, 40.0));
  }
  return parameters;
}

/// Several, since the nonlinear forms have local minima.
std::vector<Values> starts(Form form, double least_x, double largest_x, double y) {
  const double range = largest_x - least_x;
  switch (form) {
    case Form::logarithm:
    case Form::plain:
      return {{y, 0}};
    case Form::product:
      return {{y, 0.01, 0.1}};
    case Form::hyperbola:
      return {{y, std::log(least_x / 10)}, {y, std::log(least_x)}, {2 * y, std::log(largest_x)}};
    case Form::logistic:
      return {{y, 1 / range, least_x}, {y, 4 / range, least_x}, {y, 4 / range, least_x + range / 2}};
    case Form::exponential:
      return {{y, 0}};
    case Form::anchored:
      return {{0.02, 0, 0}, {0.02, std::log(largest_x), 0}, {0.1, 2, 4}, {0.002, -2, -2}};
  }
  return {};
}

/// A fit, as Eigen's port of MINPACK takes it.
struct Problem {
  using Scalar = double;
  using InputType = Eigen::VectorXd;
  using ValueType = Eigen::VectorXd;
  using JacobianType = Eigen::MatrixXd;
  // NOLINTNEXTLINE(readability-identifier-naming)
  static constexpr int InputsAtCompileTime = Eigen::Dynamic, ValuesAtCompileTime = Eigen::Dynamic;

  Form form;
  std::vector<CurvePoint> points;

  [[nodiscard]] int values() const { return points.size(); }

  int operator()(const InputType& free, ValueType& residuals) const {
    const Values parameters = parameters_from(form, {free.data(), free.data() + free.size()});
    for (int i = 0; i < values(); ++i)
      residuals[i] = points[i].y - evaluate(form, parameters, points[i].x, points[i].m);
    return 0;
  }
};

std::vector<CurvePoint> defined_points(std::vector<CurvePoint> points) {
  std::erase_if(points, [](const CurvePoint& point) { return !defined(point.x + point.y + point.m); });
  return points;
}

std::size_t distinct(const std::vector<CurvePoint>& points, double CurvePoint::* variable) {
  Values values;
  for (const CurvePoint& point : points) values.push_back(point.*variable);
  std::ranges::sort(values);
  return values.size() - std::ranges::unique(values).size();
}

bool can_fix(Form form, const std::vector<CurvePoint>& points) {
  const bool needs_m = form == Form::anchored || form == Form::product;
  return distinct(points, &CurvePoint::x) >= (form == Form::logistic ? 3 : 2) &&
         (!needs_m || (distinct(points, &CurvePoint::m) >= 2 && points.size() >= 3));
}

Curve judged(Form form, Values parameters, bool converged, const std::vector<CurvePoint>& points) {
  Curve curve{form, std::move(parameters), {}, 0, undefined, converged};
  Values measured;
  for (const CurvePoint& point : points) {
    curve.residuals.push_back(point.y - curve.at(point.x, point.m));
  }
  for (const CurvePoint& point : defined_points(points)) {
    measured.push_back(point.y);
    curve.sse += std::pow(point.y - curve.at(point.x, point.m), 2);
    curve.largest_x = std::fmax(curve.largest_x, point.x);
    curve.largest_m = std::fmax(curve.largest_m, point.m);
  }
  const double total = std::pow(standard_deviation(measured), 2) * (measured.size() - 1.0);
  if (total > 0) curve.r_squared = 1 - curve.sse / total;
  return curve;
}

Curve unfitted(Form form, std::size_t points) { return {form, {}, Values(points, undefined)}; }

}  // namespace

double Curve::at(double x, double m) const {
  return parameters.empty() ? undefined : evaluate(form, parameters, x, m);
}

Prediction Curve::predict_share(double x, double m) const {
  const double value = at(x, m);
  return {value > 1 ? 1 : value, x / largest_x, m / largest_m, value > 1};
}

double Curve::x_reaching(double y, double m) const {
  double low = -100;
  double high = 100;
  if (!(at(std::exp(low), m) < y && y < at(std::exp(high), m))) return undefined;
  for (int step = 0; step < 64; ++step) {
    const double middle = std::midpoint(low, high);
    (at(std::exp(middle), m) < y ? low : high) = middle;
  }
  return std::exp(high);
}

double Curve::limit() const {
  const bool levels_off = form == Form::hyperbola || form == Form::logistic;
  if (!levels_off || parameters.empty() || (form == Form::logistic && parameters[1] < 0)) return undefined;
  return std::abs(at(largest_x)) >= std::abs(parameters[0]) / 5 ? parameters[0] : undefined;
}

std::string Curve::describe() const {
  if (parameters.empty()) return "too few points to fit";
  const Values& p = parameters;
  switch (form) {
    case Form::logarithm:
      return fmt::format("{:.4g} {:+.4g} ln x", p[0], p[1]);
    case Form::hyperbola:
      return fmt::format("{:.4g} x / (x + {:.4g})", p[0], p[1]);
    case Form::logistic:
      return fmt::format("{:.4g} / (1 + exp({:.4g} (x {:+.4g})))", p[0], -p[1], -p[2]);
    case Form::exponential:
      return fmt::format("{:.4g} exp({:.4g} x)", p[0], p[1]);
    case Form::anchored:
      return fmt::format("0.5 {:+.4g} ln(1 + x / {:.4g}) ln(1 + m / {:.4g})", p[0], p[1], p[2]);
    case Form::product:
      return fmt::format("({:.4g} {:+.4g} ln x) (1 {:+.4g} ln m)", p[0], p[1], p[2]);
    case Form::plain:
      return fmt::format("{:.4g} {:+.4g} ln x ln m", p[0], p[1]);
  }
  return {};
}

Curve fit_curve(Form form, const std::vector<CurvePoint>& points) {
  Problem problem{form, defined_points(points)};
  Curve best = unfitted(form, points.size());
  if (!can_fix(form, problem.points)) return best;

  const auto [first, last] = std::ranges::minmax(problem.points, {}, &CurvePoint::x);
  for (const Values& start : starts(form, first.x, last.x, last.y)) {
    Eigen::VectorXd free = Eigen::VectorXd::Map(start.data(), std::ssize(start));
    constexpr double tolerance = 1e-14;
    Eigen::Index evaluations = 0;
    const bool settled = Eigen::LevenbergMarquardt<Problem>::lmdif1(problem, free, &evaluations, tolerance) !=
                         Eigen::LevenbergMarquardtSpace::TooManyFunctionEvaluation;
    Curve curve =
        judged(form, parameters_from(form, {free.data(), free.data() + free.size()}), settled, points);
    if (std::isfinite(curve.sse) && !(curve.sse >= best.sse)) best = std::move(curve);
  }
  return best;
}

double band_reach(const Curve& curve, const std::vector<CurvePoint>& points, double x) {
  const int size = curve.parameters.size();
  const std::vector<CurvePoint> used = defined_points(points);
  const double freedom = std::ssize(used) - size;
  if (size == 0 || freedom < 1) return undefined;
  const auto slopes = [&](const CurvePoint& point) {
    RowVector result(size);
    for (int k = 0; k < size; ++k) {
      Values moved = curve.parameters;
      const double step = 1e-6 * (1 + std::abs(moved[k]));
      moved[k] += step;
      result[k] = (evaluate(curve.form, moved, point.x, point.m) - curve.at(point.x, point.m)) / step;
    }
    return result;
  };
  Matrix information = Matrix::Zero(size, size);
  for (const CurvePoint& point : used) information += slopes(point).transpose() * slopes(point);
  const Eigensystem system = symmetric_eigensystem(information);
  double leverage = 0;
  for (int k = 0; k < size; ++k)
    leverage += std::pow(system.vectors.row(k).dot(slopes({x})), 2) / system.values[k];
  return interval_reach(freedom) * std::sqrt(leverage * curve.sse / freedom);
}

Curve fit_height(const Curve& shape, const std::vector<CurvePoint>& points) {
  double overlap = 0;
  double length = 0;
  for (const CurvePoint& point : defined_points(points)) {
    overlap += point.y * shape.at(point.x);
    length += std::pow(shape.at(point.x), 2);
  }
  if (!(length > 0)) return unfitted(shape.form, points.size());
  Values parameters = shape.parameters;
  parameters[0] *= overlap / length;
  return judged(shape.form, std::move(parameters), shape.converged, points);
}

}  // namespace stimforge::analysis
