#pragma once

#include <cstdint>
#include <span>

#include "engine/chunk_reader.h"
#include "engine/findings.h"
#include "engine/layout.h"
#include "engine/stage.h"
#include "io/monitor.h"

namespace rowsort::engine {

struct PassResult {
  Findings findings;
  std::uint64_t end = 0;  // the offset after the last stretch's last row
};

// Reads every row of the stretches once, in chunks and in parallel, and gives them to one stage for
// each thread. `stages` may be empty. It advances the monitor by the bytes read.
//
// A thread guesses where its chunk's first row starts, and reads on from there. In its turn, the
// chunk before confirms the guess, or the chunk is read again. So of several faults, the one that
// is thrown is the first in the table.
PassResult run_pass(const Plan& plan, std::span<const Stretch> stretches, const Errand& errand,
                    const Tuning& tuning, io::Monitor& monitor, const StageFactory& stages);

}  // namespace rowsort::engine
