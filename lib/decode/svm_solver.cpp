#include "stimforge/decode/svm_solver.hpp"

#include "stimforge/core/simd.hpp"
#include "stimforge/decode/svm_line.hpp"

namespace stimforge::analysis {
namespace {

/// Of all rows, those that a typical machine is trained on and that lie within its margin.
constexpr double typical_active_share = 0.3;
/// Newton's method finishes a machine that needs more steps, or whose cost is this many times the default.
constexpr int most_steps = 150;
constexpr double stiff_cost = 4;

/// 2 / d for d independent features, and at most 1. It takes the geometric mean of the variances along their
/// directions. The plain mean would follow a few strong directions, and hide any signal in the weak ones.
double default_cost(const Matrix& gram, int rows) {
  const Values squares = added_squares(gram, 1e-9);
  RunningMean logarithm;
  for (const double square : squares) logarithm.add(std::log(square / rows));
  return std::fmin(1, 2 / (squares.size() * std::exp(logarithm.value())));
}

STIMFORGE_VECTORISED Bend float_bend(const float* stakes, const float* decisions, const float* change,
                                     int count, float length) {
  return loss_bend(stakes, decisions, change, count, length);
}

/// Fills `pulls` with the loss's derivative by each decision value, and returns the loss.
STIMFORGE_VECTORISED float find_pulls(const float* stakes, const float* decisions, int count,
                                      float* __restrict pulls) {
  float loss = 0;
#pragma omp simd reduction(+ : loss)
  for (int i = 0; i < count; ++i) {
    const float slack = 1 - std::copysign(1.0F, stakes[i]) * decisions[i];
    const float violation = slack > 0 ? slack : 0;
    pulls[i] = -stakes[i] * violation;
    loss += std::abs(stakes[i]) * violation * violation;
  }
  return loss / 2;
}

STIMFORGE_VECTORISED void add_scaled(const float* change, float length, int count, float* __restrict values) {
  for (int i = 0; i < count; ++i) values[i] += length * change[i];
}

/// One machine's descent by conjugate gradients. The products that it needs are made for it.
class Descent {
 public:
  using Row = Eigen::Ref<Eigen::RowVectorXf>;

  /// It starts from the best bias without weights.
  Descent(const float* stakes, Row decisions, int columns)
      : stakes_(stakes),
        decisions_(decisions.data()),
        rows_(decisions.size()),
        columns_(columns),
        weights_(Eigen::RowVectorXf::Zero(columns + 1)),
        direction_(weights_),
        last_gradient_(weights_) {
    const auto signed_stakes = Eigen::RowVectorXf::Map(stakes, rows_);
    weights_[columns] = signed_stakes.sum() / signed_stakes.cwiseAbs().sum();
    decisions.setConstant(weights_[columns]);
  }

  void find_pulls(Row pulls) {
    objective_ = analysis::find_pulls(stakes_, decisions_, rows_, pulls.data()) +
                 weights_.head(columns_).squaredNorm() / 2;
  }

  void add_penalty(Row gradient) const { gradient.head(columns_) += weights_.head(columns_); }

  /// Replaces the preconditioned gradient by the next direction, which is Polak and Ribière's.
  void turn(const Row& gradient, Row shaped) {
    const float size = gradient.dot(shaped);
    const float kept = last_size_ > 0 ? std::max(0.0F, (size - last_gradient_.dot(shaped)) / last_size_) : 0;
    direction_ = kept * direction_ - shaped;
    if (!(gradient.dot(direction_) < 0)) direction_ = -shaped;
    slope_ = gradient.dot(direction_);
    last_gradient_ = gradient;
    last_size_ = size;
    shaped = direction_;
  }

  /// `change` is what the direction does to the decision values.
  void advance(const Row& change, double tolerance) {
    double gain = 0;
    if (slope_ < 0) {
      const double along = weights_.head(columns_).dot(direction_.head(columns_));
      const double squared = direction_.head(columns_).squaredNorm();
      const auto bend_at = [&](double length) {
        const Bend loss = float_bend(stakes_, decisions_, change.data(), rows_, length);
        return Bend{loss.slope + along + length * squared, loss.curvature + squared};
      };
      length_ = line_minimum(bend_at, slope_, length_, 0.01);
      weights_ += length_ * direction_;
      add_scaled(change.data(), length_, rows_, decisions_);
      gain = -slope_ * length_ / 2;
    }
    gained_ += gain;
    // Useless features leave little to gain, and separating ones little to lose. Either sets the scale.
    const double scale = std::clamp(gained_, 1e-4 * objective_, objective_);
    quiet_steps_ = gain <= tolerance * scale ? quiet_steps_ + 1 : 0;
  }

  [[nodiscard]] bool settled() const { return quiet_steps_ >= 2; }

  void finish_exactly(const Matrix& features) {
    const Values exact = exact_decisions(features, Values(stakes_, stakes_ + rows_), weights_.cast<double>());
    std::ranges::copy(exact, decisions_);
  }

 private:
  const float* stakes_;
  float* decisions_;
  int rows_;
  int columns_;
  /// The last is the bias.
  Eigen::RowVectorXf weights_;
  Eigen::RowVectorXf direction_;
  Eigen::RowVectorXf last_gradient_;
  float last_size_ = 0;
  float length_ = 1;
  double slope_ = 0;
  double objective_ = 0;
  double gained_ = 0;
  int quiet_steps_ = 0;
};

}  // namespace

SvmSolver::SvmSolver(const Matrix& features, std::optional<double> cost)
    : design_(features.rows(), features.cols() + 1) {
  const int columns = features.cols();
  design_.leftCols(columns) = features.cast<float>();
  design_.col(columns).setOnes();
  transposed_ = design_.transpose();

  const Matrix gram = column_gram(features);
  const double usual = default_cost(gram, features.rows());
  cost_ = cost.value_or(usual);
  stiff_ = cost_ > stiff_cost * usual;

  const double stake = 2 * cost_ * typical_active_share;
  Matrix hessian = Matrix::Zero(columns + 1, columns + 1);
  hessian.topLeftCorner(columns, columns) = stake * gram;
  // The floor keeps the inverse positive definite once it is rounded.
  hessian.diagonal().array() += std::max(1.0, 1e-6 * hessian.trace());
  hessian(columns, columns) = stake * features.rows();
  preconditioner_ = inverse_positive_definite(std::move(hessian)).cast<float>();
}

FloatMatrix SvmSolver::decisions(const FloatMatrix& stakes, double tolerance) const {
  const int columns = design_.cols() - 1;
  FloatMatrix decisions(stakes.rows(), stakes.cols());
  std::vector<Descent> moving;
  moving.reserve(stakes.rows());
  for (int i = 0; i < stakes.rows(); ++i)
    moving.emplace_back(stakes.row(i).data(), decisions.row(i), columns);

  std::vector<Descent> unfinished;
  FloatMatrix by_row(stakes.rows(), stakes.cols());
  FloatMatrix gradients(stakes.rows(), columns + 1);
  FloatMatrix directions(stakes.rows(), columns + 1);
  for (int step = 0; step < most_steps && !moving.empty(); ++step) {
    const int count = moving.size();
    for (int i = 0; i < count; ++i) moving[i].find_pulls(by_row.row(i));
    multiply(by_row.topRows(count), design_, gradients.topRows(count));
    for (int i = 0; i < count; ++i) moving[i].add_penalty(gradients.row(i));
    multiply(gradients.topRows(count), preconditioner_, directions.topRows(count));
    for (int i = 0; i < count; ++i) moving[i].turn(gradients.row(i), directions.row(i));
    multiply(directions.topRows(count), transposed_, by_row.topRows(count));
    for (int i = 0; i < count; ++i) moving[i].advance(by_row.row(i), stiff_ ? scoring_tolerance : tolerance);
    for (const Descent& descent : moving) {
      if (stiff_ && descent.settled()) unfinished.push_back(descent);
    }
    std::erase_if(moving, std::mem_fn(&Descent::settled));
  }
  unfinished.insert(unfinished.end(), moving.begin(), moving.end());
  if (unfinished.empty()) return decisions;
  const Matrix features = design_.leftCols(columns).cast<double>();
  for (Descent& descent : unfinished) descent.finish_exactly(features);
  return decisions;
}

}  // namespace stimforge::analysis
