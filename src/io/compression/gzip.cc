#include "io/compression/gzip.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>

#include "base/buffer.h"
#include "base/text.h"
#include "io/compression/compression.h"

namespace rowsort::io {
namespace {

// ISA-L never writes to the input.
template <class Call>
int run_on(inflate_state& state, Flow& flow, Call call) {
  state.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(flow.in.data()));
  state.avail_in = static_cast<std::uint32_t>(flow.in.size());
  state.next_out = reinterpret_cast<std::uint8_t*>(flow.out.data());
  state.avail_out = static_cast<std::uint32_t>(flow.out.size());
  const int result = call(&state);
  flow.keep(state.avail_in, state.avail_out);
  return result;
}

class GzipDecoder final : public Codec {
 public:
  GzipDecoder() { start_member(); }

  Status run(Flow& flow) override {
    if (in_header_) return read_header(flow);
    if (run_on(state_, flow, isal_inflate) != ISAL_DECOMP_OK) return Status::kCorrupt;
    if (state_.block_state != ISAL_BLOCK_FINISH) return Status::kMore;
    start_member();
    return Status::kEnd;
  }

 private:
  void start_member() {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    isal_gzip_header_init(&header_);
    in_header_ = true;
  }

  // isal_inflate() could do this, but it forgets a header's flags if the input ends inside one.
  Status read_header(Flow& flow) {
    const int result = run_on(
        state_, flow, [&](inflate_state* state) { return isal_read_gzip_header(state, &header_); });
    in_header_ = result != ISAL_DECOMP_OK;
    return result < 0 ? Status::kCorrupt : Status::kMore;
  }

  inflate_state state_{};
  isal_gzip_header header_{};
  bool in_header_ = true;
};

using namespace std::string_view_literals;

// A gzip header whose one extra field, "BC", goes on with the block's size less one.
constexpr std::string_view kBlockHeader = "\x1F\x8B\x08\x04\0\0\0\0\0\xFF\x06\0BC\x02\0"sv;
// The rest of the empty block that marks the end of a file.
constexpr std::string_view kEndBlockRest = "\x1B\0\x03\0\0\0\0\0\0\0\0\0"sv;

constexpr std::size_t kMaxBlockBytes = 64 * kKiB;
constexpr std::size_t kTextPerBlock = 0xFF00;  // fits a block even if it does not compress
constexpr std::size_t kTextPerJob = 4 * kTextPerBlock;

struct BgzfPacker {
  Buffer<isal_zstream> stream;
  Buffer<std::uint8_t> tables;

  void pack(std::span<char> text, Bytes& packed) {
    stream.resize(1);
    tables.resize(ISAL_DEF_LVL2_DEFAULT);
    packed.clear();
    packed.reserve(kTextPerJob / kTextPerBlock * kMaxBlockBytes);
    for (std::size_t at = 0; at < text.size(); at += kTextPerBlock) {
      pack_block(text.subspan(at, std::min(kTextPerBlock, text.size() - at)), packed);
    }
  }

  void pack_block(std::span<char> text, Bytes& packed) {
    isal_zstream& state = stream[0];
    char* const block = packed.end();
    isal_deflate_stateless_init(&state);
    state.gzip_flag = IGZIP_GZIP_NO_HDR;
    state.level = 2;
    state.level_buf = tables.data();
    state.level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    state.end_of_stream = 1;
    state.next_in = reinterpret_cast<std::uint8_t*>(text.data());
    state.avail_in = static_cast<std::uint32_t>(text.size());
    state.next_out = reinterpret_cast<std::uint8_t*>(block + kBgzfHeaderBytes);
    state.avail_out = kMaxBlockBytes - kBgzfHeaderBytes;
    require_resources(isal_deflate_stateless(&state) == COMP_OK);
    const std::size_t block_bytes = kMaxBlockBytes - state.avail_out;
    kBlockHeader.copy(block, kBlockHeader.size());
    store(block + kBlockHeader.size(), static_cast<std::uint16_t>(block_bytes - 1));
    packed.end_at(block + block_bytes);
  }
};

struct BgzfStream {
  using Packer = BgzfPacker;
  static constexpr std::size_t kTextPerJob = io::kTextPerJob;
  std::string end_block = std::string(kBlockHeader).append(kEndBlockRest);

  static std::string_view take(std::string_view packed) { return packed; }
  [[nodiscard]] std::string_view end() const { return end_block; }
};

std::size_t text_size(std::string_view block) {
  return load<std::uint32_t>(&block[block.size() - 4]);
}

// Empty unless a whole block comes next.
std::string_view next_block(Reader& packed) {
  const std::string_view head = packed.peek(kBgzfHeaderBytes);
  if (!starts_bgzf(head)) return {};
  const std::size_t size = load<std::uint16_t>(&head[kBlockHeader.size()]) + 1U;
  const std::string_view block = packed.peek(size).substr(0, size);
  const bool is_whole = block.size() == size && size > kBgzfHeaderBytes;
  return is_whole && text_size(block) <= kMaxBlockBytes ? block : "";
}

}  // namespace

// Its two bytes of header may be text, as in x^2, so what follows them must inflate too.
bool starts_zlib(std::string_view head) {
  if (head.size() < 8 || (head[0] & 0x8F) != 0x08 ||
      __builtin_bswap16(load<std::uint16_t>(head.data())) % 31 != 0) {
    return false;
  }
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  Bytes text(64 * kKiB);
  Flow flow{.in = head, .out = text};
  return run_on(*state, flow, isal_inflate) == ISAL_DECOMP_OK &&
         (state->block_state == ISAL_BLOCK_FINISH || (head.size() > 512 && !is_utf8(head)));
}

std::unique_ptr<Codec> gzip_decoder(unsigned /*threads*/) {
  return std::make_unique<GzipDecoder>();
}

bool starts_bgzf(std::string_view head) {
  // The time and the system may be any.
  return head.size() >= kBgzfHeaderBytes && head.starts_with(kBlockHeader.substr(0, 4)) &&
         head.substr(10).starts_with(kBlockHeader.substr(10));
}

void BgzfDecoder::Job::run() {
  if (!codec) codec = gzip_decoder(1);
  // With a byte to spare, the codec can always reach the end of a valid block.
  Flow flow{.in = packed.view(), .out = {text.data(), text.size() + 1}};
  Codec::Status status = Codec::Status::kMore;
  while (!flow.in.empty() && !flow.out.empty() && status != Codec::Status::kCorrupt) {
    status = codec->run(flow);
  }
  is_valid = status == Codec::Status::kEnd && flow.in.empty() && flow.out.size() == 1;
}

std::size_t BgzfDecoder::read(std::span<char> into) {
  while (unread_.empty()) {
    while (!ring_.full() && fill(ring_.back())) ring_.push();
    if (ring_.empty()) return 0;
    const Job& job = ring_.pop();
    if (!job.is_valid) {
      Bytes rest;
      rest.append(job.packed);
      while (!ring_.empty()) rest.append(ring_.pop().packed);
      packed_.put_back(rest.view());
      return 0;
    }
    unread_ = job.text.view();
  }
  return take_front(unread_, into);
}

bool BgzfDecoder::fill(Job& job) {
  job.packed.clear();
  std::size_t size = 0;
  for (std::string_view block;
       std::max(size, job.packed.size()) < kTextPerJob && !(block = next_block(packed_)).empty();) {
    job.packed.append(block);
    size += text_size(block);
    last_has_text_ = text_size(block) > 0;
    packed_.skip(block.size());
  }
  job.text.clear();
  job.text.resize(size);
  return !job.packed.empty();
}

std::unique_ptr<Codec> gzip_encoder(unsigned threads) {
  return std::make_unique<BlockEncoder<BgzfStream>>(threads);
}

DecoderNeeds gzip_needs(std::string_view head) {
  return {sizeof(GzipDecoder), starts_bgzf(head) ? kMiB : UINT64_MAX};
}

}  // namespace rowsort::io
