// The job formats hold their own count and keys. Each is checked and rewritten as a plain table,
// line for line, which the engine then sorts as it does any other.
#pragma once

#include <memory>
#include <string_view>

#include "engine/request.h"
#include "io/input.h"
#include "io/monitor.h"
#include "io/spool.h"

namespace rowsort::jobs {

// "auto", or the name of a format.
bool is_job_name(std::string_view name);

// Returns the plain table, which lies in `spool`, and sets the request's keys and dialect.
std::unique_ptr<io::Input> translate(std::string_view name, const io::Input& input,
                                     io::Spool& spool, io::Monitor& monitor,
                                     engine::Request& request);

}  // namespace rowsort::jobs
