// A second sort, beside the main one: rows come one at a time, and are put in order at the end.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "base/monitor.h"
#include "base/tuning.h"
#include "io/input/spool.h"
#include "sort/record_stream.h"
#include "sort/sink.h"

namespace rowsort::ops {

class DeferredSort {
 public:
  // The rows wait in memory while they take at most `spool_bytes` of the budget.
  DeferredSort(Budget budget, std::uint64_t spool_bytes);

  // Both are padded. No key is a proper prefix of another, and no payload is empty.
  void add(std::string_view key, std::string_view payload);
  // Only once. Gives the payloads in the stable order of their keys, with boundaries.
  void drain(Monitor& monitor, sorting::Sink& sink);

 private:
  void flush();

  Budget budget_;
  io::Spool spool_;
  sorting::RecordSource records_;
  Bytes unwritten_;
};

}  // namespace rowsort::ops
