// The C library's memory functions, which LLVM's code calls.

#include "compiler/runtime/HaltCode.h"
#include "compiler/runtime/Heap.h"

/// From the linker.
extern "C" char hilt_heap_begin[], hilt_heap_end[];

namespace {

using Word [[gnu::may_alias]] = uint32_t;

/// Only tile (0, 0) allocates.
constinit hilt::runtime::Heap heap(hilt_heap_begin, hilt_heap_end);

bool isWordAligned(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer) % sizeof(Word) == 0;
}

} // namespace

extern "C" {

void *malloc(size_t bytes) {
  void *pointer = heap.allocate(bytes);
  if (!pointer)
    hilt_halt(hilt::runtime::HaltOutOfHeap);
  return pointer;
}

void free(void *pointer) { heap.release(pointer); }

/// Copies upwards, on which memmove relies. A misaligned word would trap.
void *memcpy(void *destination, const void *source, size_t bytes) {
  auto *to = static_cast<char *>(destination);
  const auto *from = static_cast<const char *>(source);
  while (bytes > 0) {
    size_t step = 1;
    if (bytes >= sizeof(Word) && isWordAligned(to) && isWordAligned(from)) {
      *reinterpret_cast<Word *>(to) = *reinterpret_cast<const Word *>(from);
      step = sizeof(Word);
    } else {
      *to = *from;
    }
    to += step;
    from += step;
    bytes -= step;
  }
  return destination;
}

void *memmove(void *destination, const void *source, size_t bytes) {
  auto *to = static_cast<char *>(destination);
  const auto *from = static_cast<const char *>(source);
  if (to <= from || to >= from + bytes)
    return memcpy(to, from, bytes);
  while (bytes-- > 0)
    to[bytes] = from[bytes];
  return destination;
}

void *memset(void *destination, int value, size_t bytes) {
  auto *to = static_cast<char *>(destination);
  for (; bytes > 0 && !isWordAligned(to); --bytes)
    *to++ = static_cast<char>(value);
  const Word word = static_cast<uint8_t>(value) * 0x01010101U;
  for (; bytes >= sizeof(Word); bytes -= sizeof(Word), to += sizeof(Word))
    *reinterpret_cast<Word *>(to) = word;
  for (; bytes > 0; --bytes)
    *to++ = static_cast<char>(value);
  return destination;
}
}
