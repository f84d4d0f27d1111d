#pragma once

#include "engine/bucket_store.h"
#include "engine/piece.h"
#include "engine/redeal.h"

namespace rowsort::engine {

// Sorts a finished store's buckets in parallel and writes them in order. It advances the monitor by
// their stored bytes.
void emit(BucketStore& store, PieceWriter& writer, const Workshop& workshop);

}  // namespace rowsort::engine
