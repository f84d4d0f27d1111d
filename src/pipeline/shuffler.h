// --shuffle: each row's key gains eight random bytes. They depend only on the seed and on how many
// rows come before it, so one seed moves the rows of any two tables of one length alike.
#pragma once

#include <cstdint>

#include "base/buffer.h"
#include "keys/encode/row_encoder.h"
#include "sort/sorter.h"

namespace rowsort::pipeline {

class Shuffler {
 public:
  // `plan` must outlive it.
  explicit Shuffler(const keys::KeyPlan& plan) : plan_(plan) {}

  // The same rows, whose keys last until the next call. They are unchanged if the plan has no seed.
  sorting::KeyedBatch extend_keys(const sorting::KeyedBatch& rows, std::uint64_t rows_before);

 private:
  const keys::KeyPlan& plan_;
  Bytes keys_;
  Buffer<std::uint32_t> bounds_;
};

// For one scan: consumers that extend the keys and pass the rows on to `next`.
sorting::Consumers shuffled(const keys::KeyPlan& plan, std::uint64_t rows_before,
                            const sorting::Consumers& next);

}  // namespace rowsort::pipeline
