// The engine's entry points: plan, then deal, sort and write; or only read.
#pragma once

#include "engine/request.h"
#include "io/input.h"
#include "io/monitor.h"
#include "io/output.h"
#include "rowsort/report.h"

namespace rowsort::engine {

// Writes nothing until every row has been read and accepted, and does not commit the output.
Report sort(const Request& request, const io::Inputs& inputs, io::Output& output,
            io::Monitor& monitor);

Report check(const Request& request, const io::Inputs& inputs, io::Monitor& monitor);

Report explain(const Request& request, const io::Inputs& inputs, io::Monitor& monitor);

}  // namespace rowsort::engine
