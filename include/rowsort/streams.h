#pragma once

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

#define ROWSORT_API __attribute__((visibility("default")))

namespace rowsort {

namespace io {
struct Access;
}

// Where a table comes from. Compression and encoding are found from the content.
// Whatever a Source refers to must outlive the call that reads it; `name` appears in messages.
class ROWSORT_API Source {
 public:
  // Fills up to `size` bytes and returns how many; 0 means the end.
  using Read = std::function<std::size_t(char* data, std::size_t size)>;

  // A folder stands for its files, at any depth and in `alpha` order, but for names that start with
  // `.` or `_`.
  static Source file(std::string path);
  static Source buffer(std::string_view bytes, std::string name = "buffer");
  static Source stream(std::istream& stream, std::string name = "stream");
  // Reads from the descriptor's position, and does not close it.
  static Source descriptor(int descriptor, std::string name);
  // `read` is called only on the thread that called the library. What it throws is passed on.
  static Source reader(Read read, std::string name = "stream");

 private:
  friend io::Access;
  enum class Kind { kFile, kBuffer, kDescriptor, kReader };
  Source(Kind kind, std::string name) : kind_(kind), name_(std::move(name)) {}

  Kind kind_;
  std::string name_;
  std::string_view bytes_;
  int descriptor_ = -1;
  Read read_;
};

// Where the sorted table goes. Nothing is written until the whole input has been read and accepted.
class ROWSORT_API Target {
 public:
  // Takes all of `bytes`, or throws.
  using Write = std::function<void(std::string_view bytes)>;

  // All or nothing, and compressed if the name ends in .gz, .bgz, .zst, .xz or .bz2. It may be a
  // source.
  static Target file(std::string path);
  // Appends to `bytes`, which must not be a source.
  static Target buffer(std::string& bytes);
  static Target stream(std::ostream& stream, std::string name = "stream");
  // Does not close the descriptor.
  static Target descriptor(int descriptor, std::string name);
  // `write` is called only on the thread that called the library. What it throws is passed on.
  static Target writer(Write write, std::string name = "stream");

 private:
  friend io::Access;
  enum class Kind { kFile, kDescriptor, kWriter };
  Target(Kind kind, std::string name) : kind_(kind), name_(std::move(name)) {}

  Kind kind_;
  std::string name_;
  int descriptor_ = -1;
  Write write_;
};

}  // namespace rowsort
