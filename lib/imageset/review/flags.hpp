#pragma once

#include <map>
#include <string>

namespace stimforge {

/// What each flag of the selection and the built-in steps means, in a sentence for the experimenter.
const std::map<std::string, std::string>& flag_meanings();

}  // namespace stimforge
