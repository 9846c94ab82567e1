#include "stimforge/behavior/one_back.hpp"

#include "stimforge/stats/distributions.hpp"
#include "stimforge/stats/values.hpp"

namespace stimforge::analysis {

void Detections::add(bool is_repeat, bool is_reported) {
  ++(is_repeat ? repeats : others);
  if (is_reported) ++(is_repeat ? hits : false_alarms);
}

Detections& Detections::operator+=(const Detections& more) {
  repeats += more.repeats;
  hits += more.hits;
  others += more.others;
  false_alarms += more.false_alarms;
  return *this;
}

double Detections::hit_rate() const { return repeats > 0 ? static_cast<double>(hits) / repeats : undefined; }

double Detections::false_alarm_rate() const {
  return others > 0 ? static_cast<double>(false_alarms) / others : undefined;
}

double Detections::dprime() const {
  if (repeats == 0 || others == 0) return undefined;
  return normal_quantile((hits + 0.5) / (repeats + 1)) - normal_quantile((false_alarms + 0.5) / (others + 1));
}

Detections pooled(const std::map<std::string, Detections>& by_condition) {
  Detections all;
  for (const auto& [condition, counts] : by_condition) all += counts;
  return all;
}

Detections pooled(const OneBack& answers) {
  Detections all;
  for (const auto& [observer, by_condition] : answers) all += pooled(by_condition);
  return all;
}

}  // namespace stimforge::analysis
