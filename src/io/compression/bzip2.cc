#include <bzlib.h>

#include <bit>
#include <cstdint>

#include "io/compression/blocks.h"

namespace rowsort::io {
namespace {

class Bzip2Decoder final : public Codec {
 public:
  Bzip2Decoder() { start_stream(); }
  ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&stream_); }

  Status run(Flow& flow) override {
    stream_.next_in = const_cast<char*>(flow.in.data());
    stream_.avail_in = static_cast<unsigned>(flow.in.size());
    stream_.next_out = flow.out.data();
    stream_.avail_out = static_cast<unsigned>(flow.out.size());
    const int result = BZ2_bzDecompress(&stream_);
    flow.keep(stream_.avail_in, stream_.avail_out);
    require_resources(result != BZ_MEM_ERROR);
    if (result != BZ_STREAM_END) return result < 0 ? Status::kCorrupt : Status::kMore;
    BZ2_bzDecompressEnd(&stream_);
    start_stream();
    return Status::kEnd;
  }

 private:
  void start_stream() { require_resources(BZ2_bzDecompressInit(&stream_, 0, 0) == BZ_OK); }

  bz_stream stream_{};
};

// Packs each block as a stream of its own, and joins their bits into one: some readers stop at the
// end of a file's first stream.
class Bzip2Stream {
 public:
  // Its first step can make a text a quarter longer, and a block holds just under 900,000 bytes.
  static constexpr std::size_t kTextPerJob = 719'000;

  struct Packer {
    static void pack(std::span<char> text, Bytes& packed) {
      packed.resize(kTextPerJob + kTextPerJob / 100 + 600);
      auto size = static_cast<unsigned>(packed.size());
      require_resources(BZ2_bzBuffToBuffCompress(packed.data(), &size, text.data(),
                                                 static_cast<unsigned>(text.size()), 9, 0,
                                                 0) == BZ_OK);
      packed.resize(size);
    }
  };

  Bzip2Stream() { unsent_.append(kHeader); }

  // A stream is its header, its block, the end mark, the block's checksum, and up to 7 zero bits.
  std::string_view take(std::string_view packed) {
    const char* const bits = packed.data();
    const auto checksum = static_cast<std::uint32_t>(bits_at(bits, 8 * kHeader.size() + 48, 32));
    std::size_t end = 8 * packed.size() - 80;
    while (bits_at(bits, end, 48) != kEndMark) --end;
    for (std::size_t at = 8 * kHeader.size(); at < end; at += 48) {
      const auto count = static_cast<unsigned>(std::min<std::size_t>(48, end - at));
      put(bits_at(bits, at, count), count);
    }
    checksum_ = std::rotl(checksum_, 1) ^ checksum;
    return send();
  }

  std::string_view end() {
    put(kEndMark, 48);
    put(checksum_, 32);
    put(0, 7);
    return send();
  }

 private:
  static constexpr std::string_view kHeader = "BZh9";
  static constexpr std::uint64_t kEndMark = 0x177245385090;

  static std::uint64_t bits_at(const char* padded, std::size_t at, unsigned count) {
    return load_ordered(padded + at / 8) << (at % 8) >> (64 - count);
  }

  void put(std::uint64_t bits, unsigned count) {
    held_ = held_ << count | bits;
    for (held_count_ += count; held_count_ >= 8; held_count_ -= 8) {
      unsent_.push_back(static_cast<char>(held_ >> (held_count_ - 8)));
    }
  }

  std::string_view send() {
    sent_.swap(unsent_);
    unsent_.clear();
    return sent_.view();
  }

  Bytes unsent_;
  Bytes sent_;
  std::uint64_t held_ = 0;
  unsigned held_count_ = 0;
  std::uint32_t checksum_ = 0;
};

}  // namespace

std::unique_ptr<Codec> bzip2_decoder(unsigned /*threads*/) {
  return std::make_unique<Bzip2Decoder>();
}
std::unique_ptr<Codec> bzip2_encoder(unsigned threads) {
  return std::make_unique<BlockEncoder<Bzip2Stream>>(threads);
}

// Four bytes for each in a block of the largest size, and the tables.
DecoderNeeds bzip2_needs(std::string_view /*head*/) { return {.memory = 3'700'000}; }

}  // namespace rowsort::io
