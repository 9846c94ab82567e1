// The shells of Windows leave data/*.csv to the program. This asks the C library to expand it.
extern "C" {
int _dowildcard = -1;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
}
