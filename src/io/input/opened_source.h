// Opens one source, whatever its kind.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "io/input/file_pool.h"
#include "io/input/input.h"
#include "io/os/descriptor.h"
#include "rowsort/streams.h"

namespace rowsort::io {

// The raw bytes of one source, before it is known whether they need decoding.
class OpenedSource {
 public:
  // Both must outlive it.
  OpenedSource(const Source& source, Monitor& monitor);

  // Fit for messages.
  [[nodiscard]] std::string name() const;
  // Set for a buffer or a regular file, which can be read where it lies.
  [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }
  // The first kHeadSize bytes, or all that there are. Only if size() is set.
  [[nodiscard]] std::string_view head() const { return head_; }

  // Set if it can be read where it lies, with no decoding. `stated` is the user's, or empty.
  [[nodiscard]] std::optional<Encoding> plain_encoding(const std::string& stated) const;

  // Once, if size() is set.
  std::unique_ptr<Input> in_place(const std::shared_ptr<FilePool>& pool, Encoding encoding);
  // Instead, as Reader::Fill. It counts its bytes in the monitor.
  std::size_t read(std::span<char> into);

 private:
  void adopt(Descriptor file);

  const Source& source_;
  Monitor& monitor_;
  FileLabel label_;
  Descriptor file_;
  std::optional<FileVersion> version_;  // of a regular file
  std::optional<std::uint64_t> size_;
  std::string head_;
  std::uint64_t done_ = 0;
};

}  // namespace rowsort::io
