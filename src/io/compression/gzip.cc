#include <isa-l/igzip_lib.h>

#include <cstdint>

#include "base/buffer.h"
#include "base/text.h"
#include "io/compression/codec.h"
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

}  // namespace rowsort::io
