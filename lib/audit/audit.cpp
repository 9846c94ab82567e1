#include "stimforge/audit/audit.hpp"

#include "stimforge/audit/checks/checks.hpp"
#include "stimforge/audit/page/page.hpp"
#include "stimforge/audit/tables.hpp"
#include "stimforge/report/results_folder.hpp"
#include "stimforge/study/finished_report.hpp"
#include "stimforge/study/set_features.hpp"
#include "stimforge/study/verified_set.hpp"

namespace stimforge::analysis {
namespace {

using namespace audit;

ReportSummary summary_of(const Findings& findings) {
  const Labels& labels = findings.survey.labels;
  Sheet checks;
  for (const Verdict& verdict : findings.verdicts)
    checks.add({{"check", verdict.check}, {"verdict", name_of(verdict.grade)}, {"text", verdict.text}});
  return {{{"confounded", findings.confounded()},
           {"stimuli", labels.size()},
           {"sources", labels.source.levels()},
           {"categories", labels.category.levels()},
           {"conditions", labels.condition.levels()},
           {"baseline", labels.condition.names[findings.survey.baseline]},
           {"level", findings.confounds.level}},
          {{"checks", checks}}};
}

Results tabulate(const Findings& findings, const Imageset& set, std::uint64_t seed) {
  const Report tables{.title = "", .sections = {{.title = "", .tables = check_tables(findings)}}};
  Results results = report_results(tables, summary_of(findings), seed);
  results.tables["stimuli"] = feature_sheet(set, findings.survey.values);
  return results;
}

}  // namespace

Findings audit_set(const Imageset& set, const AuditOptions& options, const Progress& progress) {
  const Random random(options.seed);
  Findings found{survey_set(set, options.baseline, progress)};
  const Survey& survey = found.survey;
  progress.advance(0, 2);
  found.confounds = test_confounds(survey, random);
  progress.advance(1, 2);
  found.shifts = test_conditions(survey, random);
  progress.advance(2, 2);
  found.clipping = find_clipping(survey);
  found.edges = find_vanishing_edges(survey);
  found.duplicates = find_duplicates(set, survey, progress);
  found.verdicts = judge(survey, found.confounds);
  found.verdicts.insert(found.verdicts.end(), {judge(survey, found.shifts), judge(survey, found.clipping),
                                               judge(survey, found.edges), judge(survey, found.duplicates)});
  return found;
}

Tabulated<Findings> run_audit(const Path& set, const std::optional<Path>& folder, const AuditOptions& options,
                              const Progress& progress) {
  if (folder) check_report_folder(*folder, "audit", {set});
  const Imageset images = set_or_images(set, options.images, progress);
  Findings found = audit_set(images, options, progress);
  Results results = tabulate(found, images, options.seed);
  if (folder)
    write_results(*folder, "audit", finished_report(audit_report(found, images), &images, results), {set},
                  progress);
  return {std::move(found), std::move(results)};
}

Results analyze_set(const Path& set, const std::optional<Path>& folder, const AuditOptions& options,
                    const Progress& progress) {
  return run_audit(set, folder, options, progress).named;
}

}  // namespace stimforge::analysis
