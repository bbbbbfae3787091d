#include "compiler/runtime/Heap.h"

namespace hilt::runtime {

Heap::Block *Heap::takeFreeBlock(size_t size) {
  Block **link = &firstFree;
  while (*link && (*link)->size < size)
    link = &(*link)->nextFree;
  Block *block = *link;
  if (!block)
    return nullptr;
  if (block->size == size) {
    *link = block->nextFree;
    return block;
  }
  auto *rest = reinterpret_cast<Block *>(block->begin() + size);
  *rest = {block->size - size, block->nextFree};
  *link = rest;
  return block;
}

void *Heap::allocate(size_t bytes) {
  size_t size = 0;
  if (__builtin_add_overflow(bytes, sizeof(Block) + Alignment - 1, &size))
    return nullptr;
  size &= ~(Alignment - 1);

  Block *block = takeFreeBlock(size);
  if (!block) {
    if (size > static_cast<size_t>(end - top))
      return nullptr;
    block = reinterpret_cast<Block *>(top);
    top += size;
  }
  block->size = size;
  return block + 1;
}

void Heap::release(void *pointer) {
  if (!pointer)
    return;
  Block *block = static_cast<Block *>(pointer) - 1;

  // Skip the free blocks below, and swallow those that touch this one.
  Block **link = &firstFree;
  while (*link && (*link)->end() < block->begin())
    link = &(*link)->nextFree;
  if (Block *below = *link; below && below->end() == block->begin()) {
    *link = below->nextFree;
    below->size += block->size;
    block = below;
  }
  if (Block *above = *link; above && above->begin() == block->end()) {
    *link = above->nextFree;
    block->size += above->size;
  }

  if (block->end() == top) {
    top = block->begin();
    return;
  }
  block->nextFree = *link;
  *link = block;
}

} // namespace hilt::runtime
