// Linked into every sanitized program, which so needs no environment variables.

// NOLINTBEGIN(readability-identifier-naming): the runtimes look for these
// names.

extern "C" const char *__asan_default_options() { return ""; }

extern "C" const char *__ubsan_default_options() {
  return "print_stacktrace=1";
}

// NOLINTEND(readability-identifier-naming)
