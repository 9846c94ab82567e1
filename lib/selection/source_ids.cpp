#include "stimforge/selection/source_ids.hpp"

#include <algorithm>
#include <locale>
#include <map>

#include "stimforge/core/text.hpp"
#include "stimforge/dataset/dataset.hpp"

namespace stimforge {
namespace {

bool is_digit(char letter) { return std::isdigit(letter, std::locale::classic()); }

/// Letters and digits. A capital, or between numbers an x, shows where other characters were.
std::string in_camel_case(const std::string& words) {
  const std::locale& ascii = std::locale::classic();
  std::string joined;
  bool follows_gap = false;
  for (const char letter : words) {
    if (!std::isalnum(letter, ascii)) {
      follows_gap = !joined.empty();
      continue;
    }
    if (follows_gap && is_digit(letter) && is_digit(joined.back())) joined += 'x';
    joined += std::exchange(follows_gap, false) ? std::toupper(letter, ascii) : letter;
  }
  return joined;
}

/// Whether the id of a source, and the same with `rest` added, could name one file. All is in lower case.
bool could_clash(const std::string& rest, const std::set<std::string>& codes) {
  if (rest.size() > 1 && rest.front() == 'v' && is_digit(rest[1])) return true;
  for (auto code = codes.lower_bound(rest); code != codes.end() && code->starts_with(rest); ++code) {
    if (*code == rest || codes.contains(code->substr(rest.size()))) return true;
  }
  return false;
}

/// Empty for a source that is not from a folder, and where letters and digits cannot spell its name.
std::string readable_id(const Source& source) {
  constexpr std::size_t longest = 80;
  if (source.dataset->kind != Dataset::Kind::images) return {};
  std::string name = Path(source.photo().id).replace_extension().generic_string();
  if (name.starts_with(source.category + '/')) name.erase(0, source.category.size() + 1);
  const bool names_category =
      lower_case(in_camel_case(name)).starts_with(lower_case(in_camel_case(source.category)));
  const std::string words = source.condition + ' ' + (names_category ? "" : source.category) + ' ' + name;
  std::string id = in_camel_case(words);
  // A spreadsheet would read an id that starts with a digit, such as 1e5, as a number.
  const bool is_spelt =
      std::ranges::all_of(words + source.category, [](unsigned char byte) { return byte < 128; });
  return is_spelt && !id.empty() && id.size() <= longest && !is_digit(id.front()) ? id : "";
}

}  // namespace

bool may_have_id(const Source& source, const std::string& id) {
  return !id.empty() && (id == source.id || id == readable_id(source));
}

void give_readable_ids(std::vector<Source>& sources, const std::vector<std::string>& codes,
                       const std::set<std::string>& listed) {
  // Without regard to case, as some file systems have none.
  std::set<std::string> endings;
  for (const std::string& code : codes) endings.insert(lower_case(code));
  std::vector<std::string> wanted;
  std::map<std::string, int> uses;
  for (const Source& source : sources) {
    const std::string& id = wanted.emplace_back(listed.contains(source.id) ? "" : readable_id(source));
    ++uses[lower_case(id.empty() ? source.id : id)];
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const std::string id = lower_case(wanted[i]);
    bool is_free = !id.empty() && uses.at(id) == 1;
    for (std::size_t length = 1; is_free && length < id.size(); ++length)
      is_free = !uses.contains(id.substr(0, length)) || !could_clash(id.substr(length), endings);
    if (is_free) sources[i].id = wanted[i];
  }
}

}  // namespace stimforge
