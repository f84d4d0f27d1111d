// An encoder for a format whose blocks can be packed apart, on several threads.
#pragma once

#include <string_view>

#include "base/buffer.h"
#include "io/compression/codec.h"
#include "io/compression/job_ring.h"
#include "io/input/reader.h"

namespace rowsort::io {

// A Stream has kTextPerJob, and a type Packer whose pack(text, packed) runs on any thread. Its own
// take(packed) and end() are called in order, and return the next bytes to write.
template <class Stream>
class BlockEncoder final : public Codec {
 public:
  explicit BlockEncoder(unsigned threads) : ring_(threads) {}

  Status run(Flow& flow) override {
    if (unsent_.empty() && !ended_) advance(flow);
    flow.out = flow.out.subspan(take_front(unsent_, flow.out));
    return ended_ && unsent_.empty() ? Status::kEnd : Status::kMore;
  }

 private:
  struct Job {
    Bytes text;
    Bytes packed;
    typename Stream::Packer packer;

    void run() {
      packer.pack(text, packed);
      text.clear();
    }
  };

  void advance(Flow& flow) {
    if (!ring_.full()) {
      Bytes& text = ring_.back().text;
      const std::string_view part = flow.in.substr(0, Stream::kTextPerJob - text.size());
      text.reserve(Stream::kTextPerJob);
      text.append(part);
      flow.in.remove_prefix(part.size());
      if (text.size() == Stream::kTextPerJob || (flow.last && !text.empty())) return ring_.push();
      if (!flow.last) return;
    }
    if (ring_.empty()) {
      unsent_ = stream_.end();
      ended_ = true;
      return;
    }
    // Its job is not filled again until this has been sent.
    unsent_ = stream_.take(ring_.pop().packed.view());
  }

  Stream stream_;
  JobRing<Job> ring_;
  std::string_view unsent_;
  bool ended_ = false;
};

}  // namespace rowsort::io
