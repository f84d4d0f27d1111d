#include <bzlib.h>

#include "io/compression/codec.h"

namespace rowsort::io {
namespace {

template <class Call>
Codec::Status run_on(bz_stream& stream, Flow& flow, Call call) {
  stream.next_in = const_cast<char*>(flow.in.data());
  stream.avail_in = static_cast<unsigned>(flow.in.size());
  stream.next_out = flow.out.data();
  stream.avail_out = static_cast<unsigned>(flow.out.size());
  const int result = call(&stream);
  flow.keep(stream.avail_in, stream.avail_out);
  require_resources(result != BZ_MEM_ERROR);
  if (result == BZ_STREAM_END) return Codec::Status::kEnd;
  return result < 0 ? Codec::Status::kCorrupt : Codec::Status::kMore;
}

class Bzip2Decoder final : public Codec {
 public:
  Bzip2Decoder() { start_stream(); }
  ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&stream_); }

  Status run(Flow& flow) override {
    const Status status = run_on(stream_, flow, BZ2_bzDecompress);
    if (status == Status::kEnd) {
      BZ2_bzDecompressEnd(&stream_);
      start_stream();
    }
    return status;
  }

 private:
  void start_stream() { require_resources(BZ2_bzDecompressInit(&stream_, 0, 0) == BZ_OK); }

  bz_stream stream_{};
};

class Bzip2Encoder final : public Codec {
 public:
  Bzip2Encoder() { require_resources(BZ2_bzCompressInit(&stream_, 9, 0, 0) == BZ_OK); }
  ~Bzip2Encoder() override { BZ2_bzCompressEnd(&stream_); }

  Status run(Flow& flow) override {
    const int action = flow.last ? BZ_FINISH : BZ_RUN;
    return run_on(stream_, flow, [&](bz_stream* stream) { return BZ2_bzCompress(stream, action); });
  }

 private:
  bz_stream stream_{};
};

}  // namespace

std::unique_ptr<Codec> bzip2_decoder(unsigned /*threads*/) {
  return std::make_unique<Bzip2Decoder>();
}
std::unique_ptr<Codec> bzip2_encoder(unsigned /*threads*/) {
  return std::make_unique<Bzip2Encoder>();
}

}  // namespace rowsort::io
