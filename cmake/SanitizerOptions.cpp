// Linked into every sanitized program, which so needs no environment variables.

// NOLINTBEGIN(readability-identifier-naming): the runtimes require the names.

extern "C" const char *__asan_default_options() {
  return
      // LLVM's inline allocator poisons a slab where hilt's code starts it, and
      // the same allocator in the uninstrumented libraries unpoisons nothing.
      "allow_user_poisoning=0:"
      // LLVM gives a thread a signal stack of its own, which ASan would try to
      // unmap when the thread ends.
      "use_sigaltstack=0";
}

extern "C" const char *__ubsan_default_options() {
  return "print_stacktrace=1";
}

// NOLINTEND(readability-identifier-naming)
