// Two ways not to hold the rows of sources that can be read again.
#pragma once

#include <memory>
#include <span>

#include "base/monitor.h"
#include "pipeline/source.h"
#include "sort/sink.h"
#include "sort/strays.h"

namespace rowsort::pipeline {

// Wide rows cost less to read again than to hold or spill, so the Sorter gets only where they lie.
// The first passes each batch on with references as its payloads. The second takes references, and
// passes on their rows; its arguments must outlive it. The sorting threads read those, for blocks
// that fit `memory` between them, and the writing thread reads the rest.
sorting::Consumers by_reference(const sorting::Consumers& next);
std::unique_ptr<sorting::Sink> dereference(const RowSet& rows, bool marks_sources,
                                           std::uint64_t memory, sorting::Sink& next);

// Writes nearly sorted rows by reading them again and moving only the strays. The patches are those
// of the last scan. The sink gets no boundaries.
void write_patched(const RowSet& rows, std::span<const sorting::Patch> patches, Monitor& monitor,
                   sorting::Sink& sink);

}  // namespace rowsort::pipeline
