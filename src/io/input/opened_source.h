// Opens one source, whatever its kind. check_sources(), of io/input/input.h, is defined here too.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "io/input/file_pool.h"
#include "io/input/input.h"
#include "io/input/reader.h"
#include "io/os/descriptor.h"
#include "rowsort/streams.h"

namespace rowsort::io {

// The raw bytes of one source, before it is known whether they need decoding.
class OpenedSource {
 public:
  // Both must outlive it.
  OpenedSource(const Source& source, Monitor& monitor);

  // Set for a buffer or a regular file, which can be read where it lies.
  [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }
  // The first kHeadSize bytes, or all that there are. Only if size() is set.
  [[nodiscard]] std::string_view head() const { return head_; }

  // Set if it can be read where it lies, with no decoding. `stated` is the user's, or empty.
  [[nodiscard]] std::optional<Encoding> plain_encoding(const std::string& stated) const;

  // Call at most one of these, once. The first is only if size() is set. The second counts its
  // bytes in the monitor, and must not outlive this.
  std::unique_ptr<Input> in_place(const std::shared_ptr<FilePool>& pool, Encoding encoding);
  Reader reader();

 private:
  void measure_file();
  std::size_t read(std::span<char> into);

  const Source& source_;
  Monitor& monitor_;
  FileLabel label_;
  Descriptor owned_;
  int descriptor_;
  std::uint64_t begin_ = 0;  // in a regular file
  std::optional<std::uint64_t> size_;
  FileVersion version_;
  std::string head_;
  std::uint64_t done_ = 0;
};

// The first of `sources` that reads the regular file that `file` describes, or null.
const Source* source_reading(const struct stat& file, std::span<const Source> sources);

}  // namespace rowsort::io
