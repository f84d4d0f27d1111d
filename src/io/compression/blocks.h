// For the formats whose blocks can be packed or unpacked apart, on several threads.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/thread_pool.h"
#include "io/compression/codec.h"
#include "io/input/reader.h"
#include "io/os/machine.h"

namespace rowsort::io {

// Jobs that come back in the order in which they went in. One thread feeds and drains it, and works
// too while it waits. The others start one by one, from the second job. A Job has run(), and is
// used again with the buffers that it has.
template <class Job>
class JobRing {
 public:
  // `threads` includes the caller's.
  explicit JobRing(unsigned threads)
      : other_threads_(affordable_threads(std::max(threads, 1U) - 1)),
        slots_(2 * other_threads_ + 1) {}

  [[nodiscard]] bool empty() const { return pushed_ == popped_; }
  [[nodiscard]] bool full() const { return pushed_ - popped_ == slots_.size(); }

  // The job to fill, unless it is full; then call push().
  Job& back() { return slots_[pushed_ % slots_.size()].job; }
  void push() {
    assert(!full());
    Slot& slot = slots_[pushed_ % slots_.size()];
    slot.task = pool_.submit([&slot](unsigned /*thread*/) { slot.job.run(); });
    pool_.grow(static_cast<unsigned>(std::min<std::size_t>(pushed_++, other_threads_)));
  }
  // Waits for the oldest job, and passes on what it threw. It lasts until back() is next filled.
  const Job& pop() {
    assert(!empty());
    Slot& slot = slots_[popped_++ % slots_.size()];
    slot.task.wait();
    return slot.job;
  }

 private:
  struct Slot {
    Job job;
    Task task;
  };

  unsigned other_threads_;
  ThreadPool pool_;
  std::vector<Slot> slots_;
  std::size_t pushed_ = 0;
  std::size_t popped_ = 0;
};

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
