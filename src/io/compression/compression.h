// The compressed formats: how each is recognised, read and written.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/monitor.h"
#include "io/compression/codec.h"
#include "io/input/reader.h"
#include "io/output/output.h"

namespace rowsort::io {

struct Compression {
  std::string_view name;
  std::string_view extension;
  bool (*starts)(std::string_view head);
  std::unique_ptr<Codec> (*decoder)(unsigned threads);
  std::unique_ptr<Codec> (*encoder)(unsigned threads);
  DecoderNeeds (*needs)(std::string_view head);
};

// Each returns null for plain bytes. `head` is the start of a file; 16 bytes are enough.
const Compression* compression_of_content(std::string_view head);
const Compression* compression_of_name(std::string_view path);
// The extension that says what the content is, beneath any compression; in lower case, with its
// dot.
std::string inner_extension(std::string_view path);
// Also null if `path` is no regular file, or cannot be read.
const Compression* compression_of_file(const std::string& path);

// The bytes of all the streams in `packed`. Reading throws Error (kInput) if they are cut short or
// corrupt. `name` is fit for messages.
Reader decompress(Reader packed, const Compression& compression, std::string name,
                  unsigned threads);

// The bytes that reach `output` depend neither on `threads` nor on the sizes of the writes.
// `monitor` may be null.
std::unique_ptr<Output> compress(std::unique_ptr<Output> output, const Compression& compression,
                                 unsigned threads, Monitor* monitor);

// Whether `head` starts a zlib stream, which is not read.
bool starts_zlib(std::string_view head);

}  // namespace rowsort::io
