// Spools only those rows of a pipe that --check or --limit may need. The usual pipeline then runs
// on them, and gives the answer that it would give for them all.
//
// Types depend on the whole column, so a row is left out only if it is needed neither under the
// types of the first rows nor if one of those turns out to be text, and only if its cells are like
// some that are kept. At any doubt, the rest is spooled whole.
#pragma once

#include <functional>
#include <memory>

#include "io/input/stream_input.h"
#include "plan/omitted.h"
#include "plan/request.h"

namespace rowsort::ops {

struct Pruned {
  std::unique_ptr<io::Input> input;  // whose lines have the numbers that they had in the pipe
  std::shared_ptr<const plan::Omitted> omitted;  // null if no row is
};

// Whether the answer may do without some rows. With no limit, it is that of --check.
bool may_prune(const plan::Request& request);

// Whether a pipe that starts so must be kept whole.
using NeedsAll = std::function<bool(const io::Input& start)>;

// Reads `pipe` to its end. `spool` is empty, and must outlive the result.
Pruned prune(const plan::Request& request, io::StreamInput& pipe, io::Spool& spool,
             Monitor& monitor, const NeedsAll& needs_all);

}  // namespace rowsort::ops
