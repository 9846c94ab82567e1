#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stimforge {

/// Without surrounding white space, no-break spaces included.
std::string_view trim(std::string_view text);
/// ASCII letters only; other bytes are kept.
std::string lower_case(std::string_view text);
/// Only the ASCII letters and digits.
std::string letters_and_digits(std::string_view text);
/// Trimmed pieces; empty ones are dropped.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// The whole of `text` as a finite number, whatever the locale.
std::optional<double> parse_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);
/// true, yes, 1 or false, no, 0, in any letter case.
std::optional<bool> parse_truth(std::string_view text);

/// The place of `text` among `choices`, in any letter case. An error calls it a `kind`.
std::size_t parse_choice(std::string_view text, const std::vector<std::string>& choices,
                         std::string_view kind = "value");

/// "unknown parameter 'sgima'; did you mean 'sigma'?", with the choices when they are few. Only a name that
/// is close is offered as what was meant.
std::string unknown_name(std::string_view kind, std::string_view name, const std::vector<std::string>& valid);

/// Safe as text or as a quoted attribute in HTML and SVG.
std::string escape_markup(std::string_view text);

}  // namespace stimforge
