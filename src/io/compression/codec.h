// One shape for the four compression libraries, in both directions.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace rowsort::io {

// The input that a codec has yet to take, and the room that it has yet to fill. A decoder's are far
// below 4 GiB, as some of the libraries need.
struct Flow {
  std::string_view in;
  std::span<char> out;
  bool last = false;  // no input follows `in`

  void keep(std::size_t in_left, std::size_t out_left) {
    in.remove_prefix(in.size() - in_left);
    out = out.last(out_left);
  }
};

class Codec {
 public:
  enum class Status {
    kMore,     // call again
    kEnd,      // a whole stream has come out; a decoder is now ready for the next
    kCorrupt,  // decoders only
  };

  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  virtual Status run(Flow& flow) = 0;
};

// Throws Error (kLimit) unless `obtained`. With fixed settings, a library fails to start or to
// compress only for want of memory or threads.
void require_resources(bool obtained);

// An encoder's output does not depend on `threads`, unless the system allows it none at all.
std::unique_ptr<Codec> gzip_decoder(unsigned threads);
std::unique_ptr<Codec> gzip_encoder(unsigned threads);
std::unique_ptr<Codec> zstd_decoder(unsigned threads);
std::unique_ptr<Codec> zstd_encoder(unsigned threads);
std::unique_ptr<Codec> xz_decoder(unsigned threads);
std::unique_ptr<Codec> xz_encoder(unsigned threads);
std::unique_ptr<Codec> bzip2_decoder(unsigned threads);
std::unique_ptr<Codec> bzip2_encoder(unsigned threads);

// What it takes to read an archive, as far as its first bytes show. The defaults are for one that
// does not say.
struct DecoderNeeds {
  std::uint64_t memory = UINT64_MAX;  // on one thread
  // Of the archive, to keep a decoder's own threads busy.
  std::uint64_t bytes_per_thread = UINT64_MAX;
};

DecoderNeeds gzip_needs(std::string_view head);
DecoderNeeds zstd_needs(std::string_view head);
DecoderNeeds xz_needs(std::string_view head);
DecoderNeeds bzip2_needs(std::string_view head);

}  // namespace rowsort::io
