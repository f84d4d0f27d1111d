// The library's way into Source and Target.
#pragma once

#include <string>
#include <string_view>

#include "rowsort/streams.h"

namespace rowsort::io {

// The insides of Source and Target, which the public headers keep private.
struct Access {
  using SourceKind = Source::Kind;
  using TargetKind = Target::Kind;

  // These take either. A file's name is its path.
  static auto kind(const auto& stream) { return stream.kind_; }
  static bool is_file(const auto& stream) { return stream.kind_ == decltype(stream.kind_)::kFile; }
  static const std::string& name(const auto& stream) { return stream.name_; }
  static int descriptor(const auto& stream) { return stream.descriptor_; }
  // Tells which file a reader or a writer works on, so that one that is both is noticed. The
  // descriptor is only looked at.
  static void set_descriptor(auto& stream, int descriptor) { stream.descriptor_ = descriptor; }

  static std::string_view bytes(const Source& source) { return source.bytes_; }
  static const Source::Read& read(const Source& source) { return source.read_; }
  static const Target::Write& write(const Target& target) { return target.write_; }
};

}  // namespace rowsort::io
