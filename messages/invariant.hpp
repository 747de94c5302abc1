#pragma once

#include <cstdio>
#include <cstdlib>

namespace dibs {

[[noreturn]] inline void invariant_failed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "dibs: broken invariant at %s:%d: %s\n", file, line, condition);
  std::abort();
}

}  // namespace dibs

/// Catches our own bugs, in release builds too. Bad input gets a refusal instead.
#define INVARIANT(condition) \
  ((condition) ? void() : ::dibs::invariant_failed(#condition, __FILE__, __LINE__))
