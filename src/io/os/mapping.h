// A file's pages in the address space, for reading many short ranges with no call for each.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace rowsort::io {

// Small, since a sort may hold one for each row.
struct [[gnu::packed]] Range {
  std::uint64_t offset;
  std::uint32_t size;
};

// Reading a page that a file has lost raises SIGBUS, so nothing is mapped until this has installed
// a handler for it. That is for a program to decide, and never for the library.
void allow_mappings();

// Bytes are only ever copied out, so a file that changes cannot mislead a parser. Threads may read
// at once. The pages that have been read count as resident.
class Mapping {
 public:
  // Of the bytes from `begin` to `end`, which offsets then count from. Null if it is not allowed,
  // or the system refuses. `threads` share the work of undoing it.
  static std::unique_ptr<Mapping> of(int descriptor, std::uint64_t begin, std::uint64_t end,
                                     unsigned threads);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  // These return false if a page could not be read.
  [[nodiscard]] bool read_at(std::uint64_t offset, std::span<char> into) const;
  // Copies the ranges end to end. `to` is padded.
  [[nodiscard]] bool gather(std::span<const Range> ranges, char* to) const;

 private:
  Mapping(std::span<char> pages, std::uint64_t begin, unsigned threads)
      : pages_(pages), begin_(begin), threads_(threads) {}

  std::span<char> pages_;
  std::uint64_t begin_;
  unsigned threads_;
};

}  // namespace rowsort::io
