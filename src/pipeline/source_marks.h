// Tells a writer which source each row came from, by a mark at the start of its payload.
#pragma once

#include <cstdint>

#include "ops/sinks.h"
#include "pipeline/source.h"

namespace rowsort::pipeline {

// The last `trailer` bytes of the payload are no part of the row.
inline void append_marked(std::uint32_t source, std::string_view payload, Bytes& to,
                          std::uint32_t trailer = 0) {
  store(to.room(sizeof(ops::SourceMark)),
        ops::SourceMark{source, static_cast<std::uint32_t>(payload.size()) - trailer});
  to.end_at(to.end() + sizeof(ops::SourceMark));
  to.append(payload);
}

// Passes each batch on with marks. `rows` must outlive it.
sorting::Consumers marking_sources(const RowSet& rows, bool counts_subtrees,
                                   const sorting::Consumers& next);

}  // namespace rowsort::pipeline
