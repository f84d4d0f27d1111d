// The job formats hold their own count and keys. Each is checked and rewritten as a plain table,
// line for line, which is then sorted as any other is.
#pragma once

#include <memory>
#include <string_view>

#include "base/monitor.h"
#include "io/input/input.h"
#include "io/input/spool.h"
#include "pipeline/request.h"

namespace rowsort::jobs {

// "auto", or the name of a format.
bool is_job_name(std::string_view name);

// Returns the plain table, which lies in `spool`, and sets the request's keys and dialect.
std::unique_ptr<io::Input> translate(std::string_view name, const io::Input& input,
                                     io::Spool& spool, Monitor& monitor,
                                     pipeline::Request& request);

// As translate(), but null, with the request as it was, unless the input is a job in every line.
std::unique_ptr<io::Input> translate_if_job(const io::Input& input, io::Spool& spool,
                                            Monitor& monitor, pipeline::Request& request);

}  // namespace rowsort::jobs
