#include <isa-l/igzip_lib.h>

#include <cstdint>

#include "io/buffer.h"
#include "io/compression/codec.h"

namespace rowsort::io {
namespace {

// ISA-L's two kinds of state name these fields alike. It never writes to the input.
template <class State, class Call>
int run_on(State& state, Flow& flow, Call call) {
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

class GzipEncoder final : public Codec {
 public:
  GzipEncoder() {
    tables_.assign(ISAL_DEF_LVL2_DEFAULT, 0);
    isal_deflate_init(&stream_);
    stream_.gzip_flag = IGZIP_GZIP;
    stream_.level = 2;
    stream_.level_buf = tables_.data();
    stream_.level_buf_size = ISAL_DEF_LVL2_DEFAULT;
  }

  Status run(Flow& flow) override {
    stream_.end_of_stream = flow.last ? 1 : 0;
    require_resources(run_on(stream_, flow, isal_deflate) == COMP_OK);
    return stream_.internal_state.state == ZSTATE_END ? Status::kEnd : Status::kMore;
  }

 private:
  isal_zstream stream_{};
  Buffer<std::uint8_t> tables_;
};

}  // namespace

std::unique_ptr<Codec> gzip_decoder(unsigned /*threads*/) {
  return std::make_unique<GzipDecoder>();
}
std::unique_ptr<Codec> gzip_encoder(unsigned /*threads*/) {
  return std::make_unique<GzipEncoder>();
}

}  // namespace rowsort::io
