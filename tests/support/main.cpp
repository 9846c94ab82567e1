#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "stimforge/io/system/system.hpp"

int main(int argc, char** argv) { stimforge::os::end_program(doctest::Context(argc, argv).run()); }
