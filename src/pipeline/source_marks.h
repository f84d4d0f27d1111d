// Tells a writer which source each row came from, by a mark at the start of its payload.
#pragma once

#include <cstdint>

#include "ops/sinks.h"
#include "pipeline/source.h"

namespace rowsort::pipeline {

inline void append_mark(ops::SourceMark mark, Bytes& to) {
  store(to.room(sizeof mark), mark);
  to.end_at(to.end() + sizeof mark);
}

// Passes each batch on with marks. `rows` must outlive it.
sorting::Consumers marking_sources(const RowSet& rows, bool counts_subtrees,
                                   const sorting::Consumers& next);

}  // namespace rowsort::pipeline
