#include "keys/types/alpha_ties.h"

#include "base/text.h"
#include "keys/cursor.h"
#include "keys/encode/sortable.h"

namespace rowsort::keys::alpha {

void append_tie_break(std::string_view text, Bytes& out) {
  std::size_t run = 0;
  const auto note = [&](Surprise surprise) {
    out.end_at(put_surprise(out.room(run / 32 + 1), run, surprise));
    run = 0;
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<std::uint8_t>(text[at]);
    if (byte < ' ' || byte >= 0x7F || (byte == '0' && (at == 0 || !is_digit(text[at - 1])))) {
      note(surprise_of(text[at]));
      return append_string(out, text.substr(at));
    }
    if (is_capital(text[at])) {
      note(Surprise::kCapital);
    } else {
      ++run;
    }
  }
  note(Surprise::kEnd);
}

}  // namespace rowsort::keys::alpha
