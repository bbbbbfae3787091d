// The allocator behind malloc and free.
#pragma once

#include <stddef.h>

namespace hilt::runtime {

/// First fit from a list of free blocks. The list is sorted by address, and
/// neighbours merge, so a loop that frees what it allocates runs for ever.
class Heap {
public:
  static constexpr size_t Alignment = 16;

  /// Both ends are aligned. Memory is not touched before it is handed out.
  constexpr Heap(char *begin, char *end) : top(begin), end(end) {}

  /// Null if there is no room.
  void *allocate(size_t bytes);
  void release(void *pointer);

private:
  /// Precedes the bytes of each allocation.
  struct alignas(Alignment) Block {
    /// Includes this header.
    size_t size;
    Block *nextFree;

    char *begin() { return reinterpret_cast<char *>(this); }
    char *end() { return begin() + size; }
  };

  Block *takeFreeBlock(size_t size);

  Block *firstFree = nullptr;
  /// Everything from here on is free, and no free block ends here.
  char *top;
  char *end;
};

} // namespace hilt::runtime
