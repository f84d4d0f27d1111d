// Turns a target of any kind into one stream to write.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/monitor.h"
#include "io/encoding.h"
#include "io/os/descriptor.h"
#include "rowsort/streams.h"

namespace rowsort::io {

// Bytes in order, from one thread at a time. A file that is destroyed before commit() leaves no
// trace, and the file that it would have replaced stays whole.
class Output {
 public:
  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  // A hint, before the first write, that about this many bytes will come.
  virtual void expect(std::uint64_t /*bytes*/) {}
  virtual void write(std::string_view bytes) = 0;
  // Passes on what it has gathered, where a reader may be waiting for it.
  virtual void flush() {}
  virtual void commit() = 0;
};

// Throws at once if the target cannot be written. If it is one of `sources`, commit() syncs it
// before it replaces that file. A `monitor` must outlive it, and is polled while it waits.
std::unique_ptr<Output> open_output(const Target& target, std::span<const Source> sources,
                                    unsigned threads, Monitor* monitor = nullptr);

// Writes straight to a file, a device or a FIFO: what has been written cannot be taken back.
std::unique_ptr<Output> descriptor_output(Descriptor file, FileLabel label, Monitor* monitor);

// Gathers small writes, and passes large ones on without a copy. open_output() includes it.
std::unique_ptr<Output> gather_writes(std::unique_ptr<Output> output);

// Undoes what open_inputs() did to inputs of this encoding. A write may end inside a character.
std::unique_ptr<Output> encode_output(std::unique_ptr<Output> output, const Encoding& encoding);

}  // namespace rowsort::io
