// Checks the options, and spells out their defaults.
#pragma once

#include "io/input/loader.h"
#include "pipeline/request.h"
#include "rowsort/options.h"

namespace rowsort::api {

// Throws for a wrong value, and for options that cannot work together.
pipeline::Request make_request(const Options& options, const AdjustTuning& adjust = nullptr);

// Throws for options that only change what is written, since `mode` writes nothing.
void refuse_results(const Options& options, std::string_view mode);

// The first that is given of the options that apply only to text, or nothing.
std::string_view option_for_text(const Options& options);

io::Decoding decoding_for(const Options& options, const Budget& budget);

// Whether an input with the shape of a job is to run as one, though --job is not given.
bool may_find_job(const Options& options);

}  // namespace rowsort::api
