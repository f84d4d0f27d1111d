#pragma once

#include <cstdint>
#include <span>

#include "engine/chunk_reader.h"
#include "engine/findings.h"
#include "engine/key_sample.h"
#include "engine/layout.h"
#include "io/buffer.h"

namespace rowsort::engine {

// Short runs of rows from all over a table. Their starts are guesses, so a sample may steer the
// work but never decides the output.
struct RowSample {
  io::Bytes text;
  std::uint64_t table_bytes = 0;  // that it stands for
};

// Takes enough for choosing about `buckets` buckets.
RowSample sample_rows(const Plan& plan, std::span<const Stretch> stretches, std::size_t buckets,
                      const Tuning& tuning);

// The buckets that a table is likely to need, from its size alone.
std::size_t likely_buckets(const Plan& plan, std::uint64_t table_bytes, const Tuning& tuning);

// Sets the plan's readings to those that the sample speaks for.
void guess_readings(const RowSample& sample, const Tuning& tuning, Plan& plan);

// A sample's keys, and what it foretells of the table.
struct Forecast {
  KeySample keys;
  double scale = 0;  // the table's size over the sample's
  std::uint64_t stored_bytes = 0;
  double keyed_bytes_per_byte = 0;  // what a ChunkReader holds besides the text
};

Forecast forecast(const RowSample& sample, const Plan& plan, const Tuning& tuning);

}  // namespace rowsort::engine
