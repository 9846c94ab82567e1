#pragma once

#include <set>

#include "stimforge/behavior/reading/columns.hpp"
#include "stimforge/core/progress.hpp"
#include "stimforge/io/table.hpp"

namespace stimforge::analysis {

enum class Answer : std::uint8_t {
  right,
  wrong,
  /// A response that names no category of its table.
  foreign,
  /// A cell of the `correct` column that says neither yes nor no, though there was a response.
  unclear,
  none
};

/// The answer in each row. The choices become the categories that they stand for, spelled as the targets are.
std::vector<Answer> score_rows(const Table& table, TrialColumns& columns, const ResponseMap& responses,
                               bool none_is_category);

/// What to do about a response that should have been a category.
std::string response_remedy(const std::string& response, const std::string& category);

/// Responses in other words than the targets' would score as errors. This collects the signs of that.
class ResponseCheck {
 public:
  explicit ResponseCheck(const TrialOptions& options);
  /// These rows of the table are trials.
  void add(const Table& table, const TrialColumns& columns, const std::vector<Answer>& answers,
           const Indices& rows);
  /// Throws, or notes the responses that are none of the `categories` of all the tables.
  void finish(const std::string& origin, const Texts& categories, const Progress& progress) const;

 private:
  /// An observer of one table, who never named a category of that table.
  struct Stranger {
    std::string origin;
    std::set<std::string> choices;
  };

  void check_synonyms(const std::function<bool(const std::string&)>& is_foreign) const;

  bool skips_missed_;
  /// The keys of responses that the user has said stand for themselves.
  std::set<std::string> confirmed_;
  std::vector<Stranger> strangers_;
  /// Foreign responses of the other observers. Whoever gave mostly those was simply always wrong.
  std::set<std::string> foils_;
  /// How often each target met each choice, in n-way trials.
  std::map<std::string, std::map<std::string, int>> confusions_;
};

}  // namespace stimforge::analysis
