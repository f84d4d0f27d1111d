// A folder as input: which files it brings, and in what order.
//
// They are its regular files at any depth, but for files and subfolders whose names start with `.`
// or `_`. Their paths are compared part by part, as keys of the type `alpha`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/monitor.h"
#include "rowsort/error.h"

namespace rowsort::api {

// The paths, each starting with `folder`. Links are followed, and what has several names is taken
// once, by its own if it has one there. Throws if a subfolder or a link cannot be followed, if
// there is no file, or if listing them takes more than `memory`.
std::vector<std::string> files_in(const std::string& folder, Monitor& monitor,
                                  std::uint64_t memory = UINT64_MAX);

// The same, for files that are taken one by one. Every name of a file is listed, and where
// files_in() would throw for a path, this tells `take_fault` and goes on.
using TakeFault = std::function<void(const std::string& path, const Error& error)>;
std::vector<std::string> every_file_in(const std::string& folder, Monitor& monitor,
                                       std::uint64_t memory, const TakeFault& take_fault);

// The same choice and order, for a folder that another has listed. The paths are relative to it.
std::vector<std::string> files_among(const std::vector<std::string>& paths);

}  // namespace rowsort::api
