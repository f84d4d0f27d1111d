#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace rowsort {

// One key, for callers who would rather not build and quote a string.
struct Key {
  std::string column{};      // a header name, taken literally; or empty to use `position`
  std::size_t position = 0;  // from 1
  std::string type{};        // as in the key grammar: "number", "date(dmy)"; empty to infer
  bool descending = false;
  bool nulls_first = false;
};

struct Progress {
  const char* phase = "";   // a static string for display, such as "reading" or "writing"
  std::uint64_t done = 0;   // bytes of this phase
  std::uint64_t total = 0;  // 0 if unknown
};

// Each field is the command's option of that name. An empty string means "detect it".
// Later releases add fields at the end, so set them by name.
struct Options {
  std::string keys{};           // "Score-, Name+"
  std::vector<Key> key_list{};  // keys that follow those of `keys`; with neither, every column
  bool reverse = false;
  bool ignore_case = false;
  std::vector<std::string> missing{};
  std::string decimal{};    // "point" or "comma"
  std::string delimiter{};  // one ASCII character, "tab" or "space"
  std::string quote{};      // one ASCII character or "none"
  std::string escape{};     // one ASCII character
  std::string encoding{};
  std::string format{};                        // "table" or "jsonl"
  std::optional<std::uint64_t> header_rows{};  // 0: there is no header
  std::optional<std::uint64_t> footer_rows{};
  std::string tree{};  // "indent" or "ID,PARENT"
  bool unique = false;
  std::optional<std::uint64_t> limit{};
  std::size_t per = 0;
  std::string job{};         // "auto", "table", "comments" or "cars"; empty for a plain table
  std::uint64_t memory = 0;  // bytes, at least 32 MiB; 0: half of what the machine allows
  std::string temp_dir{};    // empty: TMPDIR, or /tmp
  unsigned threads = 0;      // 0: every core that the process may use
  bool strict = false;

  // Both are called often, only on the thread that called the library. What they throw ends the
  // work and is passed on.
  std::function<void(const Progress&)> progress{};
  std::function<bool()> cancelled{};

  bool zero_terminated = false;  // rows end with NUL
  std::string rank{};            // the name of the column to add, such as "rank"; empty for none
  std::string count{};           // likewise
  bool with_ties = false;
  bool shuffle = false;
  std::optional<std::uint64_t> seed{};  // of the shuffle; with none, each run differs
  std::string pattern{};                // a regular expression, whose groups are the columns
  bool presorted = false;
  std::vector<std::string> let{};  // each "NAME=EXPR"
  std::string collate{};           // the type of inferred text, such as "text" or "locale(sv)"
  // Of the keys that have none, or else of the first column: "number" for -n, "size" for -h.
  std::string key_type{};
  std::vector<std::string> zone{};  // each "ZONE" or "FILE=ZONE"
  std::string since{};              // a time, such as "2024-03-05 08:30"
  std::string until{};              // likewise
  bool with_filename = false;
  std::string at{};              // a path in a JSON document, such as "data.items"
  std::string per_key{};         // instead of `per`: the last key of a group, as `keys` names it
  std::string ties_on{};         // likewise, the last key that rows tie on
  std::string dense_rank{};      // as `rank`
  std::string split_by{};        // a column; the target is then a new folder
  std::uint64_t split_rows = 0;  // in each file; likewise
};

}  // namespace rowsort
