#include "stimforge/behavior/consistency.hpp"

#include <algorithm>

#include "stimforge/behavior/accuracy.hpp"
#include "stimforge/core/error.hpp"
#include "stimforge/stats/parallel.hpp"

namespace stimforge::analysis {
namespace {

struct ScoredAnswer {
  int stimulus;
  int condition;
  double share;
};
/// One observer's, ordered by condition.
using ScoredAnswers = std::vector<ScoredAnswer>;

std::vector<ScoredAnswers> answers_of(const Trials& trials) {
  std::vector<std::vector<std::pair<int, Tally>>> seen(trials.observers.size());
  for (const Trial& trial : trials.all) {
    auto& own = seen[trial.observer];
    if (own.empty() || own.back().first != trial.stimulus) own.emplace_back(trial.stimulus, Tally());
    own.back().second.add(trial);
  }
  return map_in_parallel(seen.size(), [&](int observer) {
    ScoredAnswers answers;
    for (const auto& [stimulus, tally] : seen[observer]) {
      answers.push_back({stimulus, trials.stimuli.condition.codes[stimulus], tally.share()});
    }
    std::ranges::stable_sort(answers, {}, &ScoredAnswer::condition);
    return answers;
  });
}

/// Sums over pairs, for each condition: κ, the stimuli shared, and the pairs themselves.
enum Sum { kappa_sum, shared_sum, pair_count, sum_kinds };

/// One observer's answers, laid out so that any number of partners can be compared with them quickly.
class Comparer {
 public:
  Comparer(const ScoredAnswers& answers, const Labels& stimuli)
      : sums(Matrix::Zero(sum_kinds, stimuli.condition.levels())),
        seen_(stimuli.size()),
        share_(stimuli.size()) {
    for (const ScoredAnswer& answer : answers) {
      seen_[answer.stimulus] = 1;
      share_[answer.stimulus] = answer.share;
    }
  }

  void compare(const ScoredAnswers& partner) {
    for (auto answer = partner.begin(); answer != partner.end();) {
      const int condition = answer->condition;
      double n = 0;
      double own = 0;
      double other = 0;
      double both = 0;
      for (; answer != partner.end() && answer->condition == condition; ++answer) {
        n += seen_[answer->stimulus];
        own += share_[answer->stimulus];
        other += seen_[answer->stimulus] * answer->share;
        both += share_[answer->stimulus] * answer->share;
      }
      // (c - e) / (1 - e), with n² multiplied through so that e = 1 is recognised exactly.
      const double room = own * (n - other) + other * (n - own);
      if (room <= 0 || n < 2) continue;
      sums(kappa_sum, condition) += 2 * (n * both - own * other) / room;
      sums(shared_sum, condition) += n;
      sums(pair_count, condition) += 1;
    }
  }

  Matrix sums;

 private:
  Values seen_;
  Values share_;
};

/// Compares each of `first` with the partners that `visit` gives it.
ErrorConsistency over_pairs(const std::vector<ScoredAnswers>& first, const Labels& stimuli,
                            const std::function<void(int observer, Comparer&)>& visit) {
  Matrix sums = Matrix::Zero(sum_kinds, stimuli.condition.levels());
  for (const Matrix& part : map_in_parallel(first.size(), [&](int observer) {
         Comparer comparer(first[observer], stimuli);
         visit(observer, comparer);
         return comparer.sums;
       })) {
    sums += part;
  }
  ErrorConsistency result;
  for (int condition = 0; condition < sums.cols(); ++condition) {
    const double pairs = sums(pair_count, condition);
    result.by_condition.push_back(pairs > 0 ? sums(kappa_sum, condition) / pairs : undefined);
  }
  result.kappa = mean(result.by_condition);
  if (defined(result.kappa)) result.shared_stimuli = sums.row(shared_sum).sum() / sums.row(pair_count).sum();
  return result;
}

ErrorConsistency across(const std::vector<ScoredAnswers>& first, const std::vector<ScoredAnswers>& second,
                        const Labels& stimuli) {
  const std::size_t partners = std::min<std::size_t>(second.size(), 2 * most_partners);
  return over_pairs(first, stimuli, [&](int observer, Comparer& comparer) {
    for (std::size_t i = 0; i < partners; ++i)
      comparer.compare(second[(observer * partners + i) % second.size()]);
  });
}

}  // namespace

ErrorConsistency error_consistency(const Trials& trials) {
  std::vector<ScoredAnswers> answers = answers_of(trials);
  const int count = answers.size();
  const bool every_pair = count <= 2 * most_partners;
  // Neighbours by name often share a session, so they are no fair sample of the pairs.
  if (!every_pair) Random(0).shuffle(answers);
  return over_pairs(answers, trials.stimuli, [&](int observer, Comparer& comparer) {
    const int end = every_pair ? count : observer + 1 + most_partners;
    for (int partner = observer + 1; partner < end; ++partner) comparer.compare(answers[partner % count]);
  });
}

ErrorConsistency error_consistency(const Trials& first, const Trials& second) {
  if (first.stimuli.ids != second.stimuli.ids)
    fail("the two groups of observers are not on the same stimuli");
  return across(answers_of(first), answers_of(second), first.stimuli);
}

ErrorConsistency error_consistency(const Trials& trials, ValueView model_accuracy) {
  const Labels& stimuli = trials.stimuli;
  if (model_accuracy.size() != stimuli.size())
    fail("{} accuracies for {} stimuli", model_accuracy.size(), stimuli.size());
  ScoredAnswers model;
  for (const Indices& members : stimuli.condition.members()) {
    for (const int i : members) {
      if (defined(model_accuracy[i])) model.push_back({i, stimuli.condition.codes[i], model_accuracy[i]});
    }
  }
  return across(answers_of(trials), {model}, stimuli);
}

double normalise_consistency(double kappa, double ceiling) {
  return defined(kappa) && ceiling > 0 ? std::min(std::abs(kappa) / ceiling, 1.0) : undefined;
}

}  // namespace stimforge::analysis
