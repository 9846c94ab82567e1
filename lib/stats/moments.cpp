#include "stimforge/stats/moments.hpp"

#include <algorithm>

#include "stimforge/stats/distributions.hpp"
#include "stimforge/stats/photo_bootstrap.hpp"

namespace stimforge::analysis {
namespace {

/// A value for each signature.
using Triple = Eigen::Matrix<double, most_compared, 1>;
/// A row for each group of stimuli: how many it has, and then their sum in each signature.
using GroupSums = Eigen::Matrix<double, Eigen::Dynamic, most_compared + 1, Eigen::RowMajor>;
using GroupMeans = Eigen::Matrix<double, Eigen::Dynamic, most_compared>;
constexpr int product_count = most_compared * most_compared;

/// The halves of a recording's trials decode worse than the whole, so they give the noise's share of the
/// variance and how it is spread over the stimuli, but not its scale.
Noise noise_of_halves(const Signature& signature, const Indices& stimuli, Correlation method) {
  const std::size_t count = signature.accuracy.size();
  Noise noise{Values(count), Values(count, 1), Values(count, 1)};
  for (const int i : stimuli) {
    RunningMean squares;
    for (const auto& [first, second] : signature.halves) squares.add(std::pow(first[i] - second[i], 2));
    noise.variance[i] = squares.value();
  }
  const double usual = mean(pick(noise.variance, stimuli));
  const double wanted = (1 - reliability(signature, {.method = method}, stimuli)) *
                        std::pow(standard_deviation(pick(signature.accuracy, stimuli)), 2);
  for (double& variance : noise.variance)
    variance = wanted * (usual > 0 && defined(variance) ? variance / usual : 1);
  return noise;
}

/// Conditions × draws: what other observers might add to each condition's mean.
Matrix observer_shifts(const Noise& noise, int draws, Random random) {
  // What moves all conditions alike changes no covariance.
  const Eigensystem system = symmetric_eigensystem(centred(centred(noise.of_observers).transpose()));
  // An estimate of a covariance can have negative directions. Dropping them must not add to the whole.
  const Eigen::ArrayXd variances = Eigen::ArrayXd::Map(system.values.data(), system.values.size());
  const double kept = variances.sum() > 0 ? variances.sum() / variances.max(0).sum() : 0;
  const Eigen::ArrayXd spreads = (kept * variances.max(0)).sqrt();
  Matrix normal(spreads.size(), draws);
  for (int draw = 0; draw < draws; ++draw) {
    for (Eigen::Index k = 0; k < normal.rows(); ++k) normal(k, draw) = spreads[k] * random.normal();
  }
  return transposed_times(system.vectors, normal) *
         (interval_reach(noise.observer_freedom) / normal_quantile(0.975));
}

double f_test_p(double observed, double noise, double freedom, double noise_freedom) {
  if (!defined(noise)) return undefined;
  if (!(observed > 0 && freedom > 0)) return 1;
  if (noise <= 0) return 0;
  return explained_share_p(observed * freedom / (observed * freedom + noise * noise_freedom), freedom,
                           noise_freedom);
}

class MomentSampler {
 public:
  MomentSampler(const std::vector<const Signature*>& signatures, const Design& design, const Indices& stimuli,
                Points points, Correlation method, const Resampling& resampling)
      : signatures_(signatures),
        stimuli_(stimuli),
        points_(points),
        groups_(points == Points::categories ? design.category : design.condition),
        ranks_means_(method == Correlation::spearman && points == Points::conditions),
        bootstrap_(design.source, resampling.draws, resampling.random),
        noises_(signatures.size()),
        shifts_(signatures.size()) {
    GroupMeans values = GroupMeans::Zero(stimuli.size(), most_compared);
    for (int k = 0; k < count(); ++k) {
      const Signature& signature = *signatures[k];
      Values own = pick(signature.accuracy, stimuli);
      if (method == Correlation::spearman && !ranks_means_) own = as_ranks(own);
      scales_[k] = std::abs(mean(own)) + standard_deviation(own);
      values.col(k) = Eigen::VectorXd::Map(own.data(), own.size()).array() - mean(own);
      const bool from_halves = signature.noise.variance.empty() && !signature.halves.empty();
      noises_[k] = from_halves && points == Points::stimuli ? noise_of_halves(signature, stimuli, method)
                                                            : signature.noise;
      if (points == Points::categories) noises_[k].of_observers = {};
      if (noises_[k].of_observers.size() > 0 && resampling.draws > 0)
        shifts_[k] =
            observer_shifts(noises_[k], resampling.draws, resampling.random.stream("observers").stream(k));
    }
    sum_by_block(values);
  }

  SampledMoments run() {
    const Matrix totals = bootstrap_.totals(by_block_);
    const Eigen::VectorXd weights = weights_of(group_sums(totals, 0));
    const int groups = (weights.array() > 0).count();
    const Covariances from_photos =
        points_ == Points::stimuli ? Covariances::Zero() : photo_noise(totals, weights);
    const Triple from_observers = observer_noise(weights);

    SampledMoments result{.points = points_ == Points::stimuli ? static_cast<int>(stimuli_.size()) : groups};
    const auto moments_of = [&](int row) {
      Moments moments = observe(totals, row);
      moments.signal -= from_photos + Covariances(from_observers.asDiagonal());
      return moments;
    };
    result.estimate = moments_of(0);
    for (int row = 1; row < totals.rows(); ++row) result.draws.push_back(moments_of(row));
    centre_and_widen(result);
    for (int k = 0; k < count(); ++k) {
      const double observed = result.estimate.observed(k, k);
      const double noise = observed - result.estimate.signal(k, k);
      if (!is_real_spread(std::sqrt(observed), 1e3 * scales_[k])) {
        result.estimate.observed(k, k) = result.estimate.signal(k, k) = 0;
        result.signal_p[k] = 1;
      } else if (points_ == Points::stimuli) {
        result.signal_p[k] = stimulus_signal_p(k, observed, noise);
      } else {
        double inverse_freedom = std::pow(from_photos(k, k) / noise, 2) / photo_freedom_;
        if (from_observers[k] != 0) inverse_freedom += 1 / ((groups - 1) * noises_[k].observer_freedom);
        result.signal_p[k] = f_test_p(observed, noise, groups - 1, 1 / inverse_freedom);
      }
    }
    return result;
  }

 private:
  [[nodiscard]] int count() const { return static_cast<int>(signatures_.size()); }
  [[nodiscard]] int group_columns() const { return groups_.levels() * (most_compared + 1); }
  [[nodiscard]] Eigen::Map<const GroupSums> group_sums(const Matrix& sums, int row) const {
    return {&sums(row, 0), groups_.levels(), most_compared + 1};
  }

  /// Each block's row has its group sums, its sums of products, and its sums of the noise variances.
  void sum_by_block(const GroupMeans& values) {
    by_block_ = Matrix::Zero(bootstrap_.blocks(), group_columns() + product_count + most_compared);
    for (std::size_t i = 0; i < stimuli_.size(); ++i) {
      auto row = by_block_.row(bootstrap_.block_of(stimuli_[i]));
      const int group = groups_.codes[stimuli_[i]] * (most_compared + 1);
      row[group] += 1;
      row.segment<most_compared>(group + 1) += values.row(i);
      Covariances::Map(&row[group_columns()]) += values.row(i).transpose() * values.row(i);
      for (int k = 0; k < count(); ++k) {
        if (!noises_[k].variance.empty())
          row[group_columns() + product_count + k] += noises_[k].variance[stimuli_[i]];
      }
    }
  }

  /// Conditions count alike. Otherwise a group counts by its stimuli.
  [[nodiscard]] Eigen::VectorXd weights_of(const Eigen::Map<const GroupSums>& sums) const {
    Eigen::VectorXd weights = sums.col(0);
    if (points_ == Points::conditions) weights = (weights.array() > 0).cast<double>();
    return weights / weights.sum();
  }

  static GroupMeans means_of(const Eigen::Map<const GroupSums>& sums) {
    return sums.rightCols<most_compared>().array().colwise() / sums.col(0).array().max(1);
  }

  static Covariances between(const GroupMeans& means, const Eigen::VectorXd& weights) {
    const Triple centre = means.transpose() * weights;
    Covariances result = Covariances::Zero();
    for (Eigen::Index group = 0; group < means.rows(); ++group) {
      const Triple offset = means.row(group).transpose() - centre;
      result += weights[group] * offset * offset.transpose();
    }
    return result;
  }

  /// Row 0 is the sample itself. The signal still lacks the noise that is the same in every draw.
  [[nodiscard]] Moments observe(const Matrix& totals, int row) const {
    const auto sums = group_sums(totals, row);
    const Eigen::VectorXd weights = weights_of(sums);
    const GroupMeans means = means_of(sums);
    GroupMeans shifted = means;
    for (int k = 0; k < count(); ++k) {
      if (row > 0 && shifts_[k].size() > 0) shifted.col(k) += shifts_[k].col(row - 1);
      if (!ranks_means_) continue;
      const Indices present = indices_where(weights.size(), [&](int group) { return weights[group] > 0; });
      const Values ranks = as_ranks(pick(ValueView(&shifted(0, k), shifted.rows()), present));
      for (std::size_t i = 0; i < present.size(); ++i) shifted(present[i], k) = ranks[i];
    }
    Covariances observed = between(shifted, weights);
    if (points_ != Points::stimuli) return {observed, observed};

    const double stimuli = sums.col(0).sum();
    observed += Covariances::Map(&totals(row, group_columns())) / stimuli -
                means.transpose().lazyProduct(weights.asDiagonal() * means);
    const Triple noise =
        Triple::Map(&totals(row, group_columns() + product_count)) / stimuli * (1 - 1 / stimuli);
    return {observed, observed - Covariances(noise.asDiagonal())};
  }

  /// What sampling photos, with their trials, adds to the covariances among the groups' means.
  Covariances photo_noise(const Matrix& totals, const Eigen::VectorXd& weights) {
    const auto whole = group_sums(totals, 0);
    const GroupMeans means = means_of(whole);
    const Eigen::ArrayXd sizes = whole.col(0).array().max(1);
    Eigen::ArrayXd kept = Eigen::ArrayXd::Ones(sizes.size());
    for (int block = 0; block < bootstrap_.blocks(); ++block)
      kept -= (group_sums(by_block_, block).col(0).array() / sizes).square();
    const Eigen::ArrayXd scale = (kept > 0).select(1 / (sizes * kept.sqrt()), 0);

    Covariances noise = Covariances::Zero();
    int filled = 0;
    for (int block = 0; block < bootstrap_.blocks(); ++block) {
      const auto sums = group_sums(by_block_, block);
      const GroupMeans deviations = sums.rightCols<most_compared>() - sums.col(0).asDiagonal() * means;
      noise += between(scale.matrix().asDiagonal() * deviations, weights);
      filled += (sums.col(0).array() > 0).count();
    }
    const double groups = (weights.array() > 0).count();
    photo_freedom_ = std::max((filled - groups) * (1 - 1 / groups), 1.0);
    return noise;
  }

  /// Among stimuli, their noise already counts observers, even what moves all alike and so adds no variance.
  [[nodiscard]] Triple observer_noise(const Eigen::VectorXd& weights) const {
    Triple noise = Triple::Zero();
    for (int k = 0; k < count(); ++k) {
      const Matrix& covariance = noises_[k].of_observers;
      if (covariance.size() == 0) continue;
      noise[k] = (points_ == Points::stimuli ? 0 : covariance.diagonal().dot(weights)) -
                 weights.dot(covariance * weights);
    }
    return noise;
  }

  /// A draw has the sampling noise of the sample and its own, so the draws are moved to average the estimate.
  void centre_and_widen(SampledMoments& result) const {
    std::erase_if(result.draws, [](const Moments& draw) { return draw.observed.hasNaN(); });
    const double widening = bootstrap_widening(bootstrap_.blocks_among(stimuli_));
    for (const auto part : {&Moments::observed, &Moments::signal}) {
      Covariances centre = Covariances::Zero();
      for (const Moments& draw : result.draws) centre += draw.*part / result.draws.size();
      for (Moments& draw : result.draws)
        draw.*part = result.estimate.*part + widening * (draw.*part - centre);
    }
  }

  [[nodiscard]] double stimulus_signal_p(int k, double observed, double noise) const {
    const Noise& own = noises_[k];
    if (own.variance.empty()) return 0;
    double thinness = 0;
    double squares = 0;
    double uncertainty = 0;
    for (const int i : stimuli_) {
      thinness += own.thinness[i];
      squares += std::pow(own.thinness[i], 2);
      uncertainty += std::pow(own.thinness[i], 2) / std::max(own.freedom[i], 1.0);
    }
    return f_test_p(observed, noise, thinness * thinness / squares - 1, thinness * thinness / uncertainty);
  }

  const std::vector<const Signature*>& signatures_;
  const Indices& stimuli_;
  Points points_;
  const Factor& groups_;
  bool ranks_means_;
  PhotoBootstrap bootstrap_;
  std::vector<Noise> noises_;
  std::vector<Matrix> shifts_;
  /// The size of each signature's values, which tells rounding error from variance.
  Triple scales_ = Triple::Zero();
  Matrix by_block_;
  double photo_freedom_ = undefined;
};

}  // namespace

double Moments::sampling_correlation(int a, int b) const {
  const Covariances noise = observed - signal;
  const auto variance = [&](int k) { return std::fmax(observed(k, k), noise(k, k)); };
  return noise(a, b) / std::sqrt(variance(a) * variance(b));
}

double correlation_in(const Covariances& covariances, int a, int b) {
  return correct_for_noise(covariances(a, b), covariances(a, a), covariances(b, b));
}

SampledMoments sample_moments(const std::vector<const Signature*>& signatures, const Design& design,
                              const Indices& stimuli, Points points, Correlation method,
                              const Resampling& resampling) {
  if (stimuli.empty()) return {};
  return MomentSampler(signatures, design, stimuli, points, method, resampling).run();
}

Indices common_stimuli(const std::vector<const Signature*>& signatures) {
  const Values& first = signatures.front()->accuracy;
  for (const Signature* signature : signatures) check_paired(first, signature->accuracy);
  return indices_where(first.size(), [&](int i) {
    return std::ranges::all_of(signatures, [&](const Signature* one) { return defined(one->accuracy[i]); });
  });
}

Values as_ranks(ValueView values) {
  Values ranks = mid_ranks(values).ranks;
  const double spread = standard_deviation(ranks);
  const double scale = spread > 0 ? standard_deviation(values) / spread : 0;
  const double shift = mean(values) - scale * mean(ranks);
  for (double& rank : ranks) rank = scale * rank + shift;
  return ranks;
}

}  // namespace stimforge::analysis
