#include "values/units.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <utility>

#include "values/word_table.h"

namespace rowsort::values {
namespace {

constexpr WordTable kScaleWords(std::to_array<WordEntry<int>>({
    {"thousand thousands tsd tys rb тыс 千", 3},
    {"万 萬 만", 4},
    {"lakh lakhs lac lacs", 5},
    {"million millions millionen millón millones milhão milhões milione milioni miljoen mn mln mio "
     "jt "
     "млн 百万",
     6},
    {"crore crores", 7},
    {"亿 億 억", 8},
    {"billion billions milliard milliards milliarde milliarden miliardi miljard bn bln mrd mld "
     "млрд",
     9},
    {"trillion trillions tn trn трлн 兆 万亿", 12},
}));

constexpr WordTable kMoneyScales(std::to_array<WordEntry<int>>(
    {{"k", 3}, {"m mm mil", 6}, {"cr", 7}, {"b bil md", 9}, {"t", 12}}));

// A prefix that a unit does not take is tried in the other case, which reads "MG" and "mhz".
struct MetricUnit {
  std::string_view kind;
  std::string_view prefixes;
  int exponent = 0;
};

constexpr WordTable kMetricUnits(std::to_array<WordEntry<MetricUnit>>({
    {"g gr gram grams gramme grammes г", {"g", "pnumk"}},
    {"t tonne tonnes т", {"g", "kMG", 6}},
    {"m meter meters metre metres м", {"m", "numcdk"}},
    {"l liter liters litre litres л", {"L", "numcdhk"}},
    {"hz hertz", {"Hz", "kMGT"}},
    {"w watt watts", {"W", "numkMGT"}},
    {"wh", {"Wh", "mkMGT"}},
    {"wp", {"Wp", "kMG"}},
    {"va", {"VA", "kM"}},
    {"v volt volts", {"V", "numkM"}},
    {"a amp amps", {"A", "pnumk"}},
    {"ah", {"Ah", "mk"}},
    {"j joule joules", {"J", "umkMGTP"}},
    {"cal", {"cal", "k"}},
    {"ev", {"eV", "mkMGT"}},
    {"pa", {"Pa", "hkMG"}},
    {"bar", {"bar", "mk"}},
    {"n", {"N", "mkM"}},
    {"\u03A9 \u2126 ohm ohms", {"\u03A9", "mkMG"}},
    {"f", {"F", "pnum"}},
    {"h", {"H", "numkMGTPE"}},
    {"mol", {"mol", "pnumk"}},
    {"sv", {"Sv", "num"}},
    {"gy", {"Gy", "umck"}},
    {"bq", {"Bq", "kMGT"}},
    {"bp", {"bp", "kMG"}},
    {"flops flop", {"FLOPS", "kMGTPE"}},
    {"bps", {"bit/s", "kMGT"}},
    {"b bit bits", {"bit", "kMGT"}},
    {"byte bytes", {"B", "kMGTP"}},
}));

struct Prefix {
  char symbol;
  int exponent;
  std::string_view word;
};

constexpr auto kPrefixes = std::to_array<Prefix>({{'k', 3, "kilo"},
                                                  {'m', -3, "milli"},
                                                  {'M', 6, "mega"},
                                                  {'G', 9, "giga"},
                                                  {'u', -6, "micro"},
                                                  {'c', -2, "centi"},
                                                  {'n', -9, "nano"},
                                                  {'p', -12, "pico"},
                                                  {'d', -1, "deci"},
                                                  {'h', 2, "hecto"},
                                                  {'T', 12, "tera"},
                                                  {'P', 15, "peta"},
                                                  {'E', 18, "exa"}});

constexpr WordTable kTimeUnits(std::to_array<WordEntry<TimeUnit>>({
    {"ns nsec nanosecond nanoseconds", {1, 9}},
    {"us \u00B5s \u03BCs usec microsecond microseconds", {1, 6}},
    {"ms msec msecs millis millisecond milliseconds", {1, 3}},
    {"s sec secs second seconds sek sekunde sekunden seconde secondes segundo segundos 秒", {1}},
    {"m min mins minute minutes minuten minuto minutos 分 分钟", {kMinute}},
    {"h hr hrs hour hours std stunde stunden heure heures hora horas 時間 小时", {kHour}},
    {"d day days tag tage tagen jour jours día días dia dias 天 日", {kDay}},
    {"w wk wks week weeks woche wochen semaine semaines semana semanas 週間", {7 * kDay}},
    {"mo mos mon mons mth mths month months monat monate monaten mois mes mês meses か月 ヶ月 个月",
     {kMonth}},
    {"y yr yrs year years jahr jahre jahren an ans año años ano anos 年", {kYear}},
}));

constexpr WordTable kSizeUnits(std::to_array<WordEntry<std::uint64_t>>({
    {"b byte bytes o octet octets Б байт", 1},
    {"kb ko kilobyte kilobytes kbyte kbytes КБ Кб кБ", 1'000},
    {"mb megabyte megabytes mbyte mbytes МБ Мб", 1'000'000},
    {"gb go gigabyte gigabytes gbyte gbytes ГБ Гб", 1'000'000'000},
    {"tb to terabyte terabytes tbyte tbytes ТБ Тб", 1'000'000'000'000},
    {"pb petabyte petabytes", 1'000'000'000'000'000},
    {"eb exabyte exabytes", 1'000'000'000'000'000'000},
    {"k ki kib kio kibibyte kibibytes", 1ULL << 10},
    {"m mi mib mio mebibyte mebibytes", 1ULL << 20},
    {"g gi gib gio gibibyte gibibytes", 1ULL << 30},
    {"t ti tib tio tebibyte tebibytes", 1ULL << 40},
    {"p pi pib pebibyte pebibytes", 1ULL << 50},
    {"e ei eib exbibyte exbibytes", 1ULL << 60},
}));

constexpr WordTable kCurrencies(std::to_array<WordEntry<Currency>>({
    {"usd eur gbp jpy chf inr cny aud cad", {.is_code = true, .may_touch = true}},
    {"sek nok dkk pln brl mxn btc eth", {.is_code = true}},
    {"rs rp rm kr ksh", {.may_touch = true}},
    {"r fr sfr tk kz", {}},
}));

constexpr WordTable kOtherUnits(std::to_array<WordEntry<bool>>({
    {"lb lbs oz st ton tons pound pounds ounce ounces in inch inches ft foot feet yd yard yards mi "
     "mile miles mph kph knots kn gal gallon gallons qt pt cup cups tbsp tsp fl sq acre acres ha "
     "psi atm hp btu rpm °c °f ' \" % px em rem",
     true},
    {"s d k mil bil tril bi cr dr db", true},
}));

bool at_currency_symbol(Cursor at) { return take_currency_symbol(at); }

// Of what is above ASCII, spaces, currency symbols and the signs that start an annotation end a
// word.
bool take_word_byte(Cursor& at) {
  const char c = at.peek();
  const bool continues_character = (c & 0xC0) == 0x80;
  const bool fits =
      is_ascii(c) ? is_letter(c)
                  : continues_character || (!at_currency_symbol(at) && !Cursor(at).take_space() &&
                                            !Cursor(at).take_any({"±", "–", "—", "†", "‡", "～"}));
  if (fits) at.skip(1);
  return fits;
}

// The symbol of the prefix that a metric unit starts with.
char take_prefix_symbol(Cursor& at) {
  if (!is_ascii(at.peek())) {
    if (at.take_any({"\u00B5", "\u03BC"})) return 'u';
    if (at.take("к")) return 'k';
    return at.take("м") ? 'm' : '\0';
  }
  if (at.left() > 5) {
    for (const Prefix& prefix : kPrefixes) {
      if (at.take_without_case(prefix.word)) return prefix.symbol;
    }
  }
  if (at.take_without_case("mc")) return 'u';
  const char symbol = at.peek();
  at.skip(1);
  return symbol;
}

// Squares and cubes, and whatever else follows the symbol.
void add_power(std::string_view rest, Unit& unit) {
  Cursor power(rest);
  for (const int times : {2, 3}) {
    if (!power.take(static_cast<char>('0' + times)) && !power.take(times == 2 ? "²" : "³"))
      continue;
    unit.exponent *= times;
    unit.kind += static_cast<char>('0' + times);
  }
  unit.kind += power.rest();
}

// `rest` is what follows the unit's symbol: a power, or a slash and another unit.
bool read_metric(std::string_view symbol, std::string_view rest, Unit& unit) {
  const MetricUnit* metric = kMetricUnits.find(symbol);
  Cursor at(symbol);
  if (metric == nullptr) {
    char prefix = take_prefix_symbol(at);
    const bool binary = at.take('i');
    metric = kMetricUnits.find(at.rest());
    if (metric == nullptr) return false;
    if (metric->prefixes.find(prefix) == std::string_view::npos) prefix ^= 0x20;
    if (metric->prefixes.find(prefix) == std::string_view::npos) return false;
    const int exponent = std::ranges::find(kPrefixes, prefix, &Prefix::symbol)->exponent;
    if (binary && (exponent < 3 || to_lower(at.peek()) != 'b')) return false;
    if (binary) unit.factor <<= exponent / 3 * 10;
    unit.exponent = binary ? 0 : exponent;
  }
  const bool bytes = at.rest() == "B" || metric->kind == "B";
  // A plain count of bytes is a size, "mt" is seldom a megatonne, and "h" is more often an hour.
  const bool is_size = rest.empty() && (bytes || at.rest() == "b");
  if (is_size || equal_without_case(symbol, "mt") || symbol == "h") return false;
  unit.kind = bytes ? "B" : metric->kind;
  unit.exponent += metric->exponent;
  add_power(rest, unit);
  unit.is_metric = true;
  return true;
}

// The same for the singular and the plural of an English word.
void append_stem(std::string& kind, std::string_view word) {
  constexpr std::size_t kShortestWord = 3;
  static constexpr WordTable kSingulars(std::to_array<WordEntry<std::string_view>>(
      {{"people", "person"}, {"children", "child"}, {"feet", "foot"}}));
  if (const std::string_view* singular = kSingulars.find(word)) word = *singular;
  if (word.size() < kShortestWord) {
    kind += word;
    return;
  }
  for (const std::string_view endings : {"s", "e", "iy"}) {
    if (word.size() > 2 && endings.find(to_lower(word.back())) != std::string_view::npos) {
      word.remove_suffix(1);
    }
  }
  // In a symbol such as MiB or dBm, the case counts.
  const bool is_symbol = std::any_of(word.begin() + 1, word.end(), is_capital);
  for (const char c : word) kind += is_symbol ? c : to_lower(c);
}

Unit read_unit(std::string_view written) {
  if (written.size() > 1 && written.back() == '.') written.remove_suffix(1);
  Cursor at(written);
  while (at.peek() != '/' && at.peek() != ' ' && !is_digit(at.peek()) && !at.done() &&
         (is_ascii(at.peek()) || !Cursor(at).take_any({"²", "³"}))) {
    at.skip(1);
  }
  const std::string_view first = written.substr(0, written.size() - at.left());
  Unit unit;
  if (!first.empty() && read_metric(first, at.rest(), unit)) return unit;
  unit = {};
  append_stem(unit.kind, first);
  append_stem(unit.kind, at.rest());
  return unit;
}

}  // namespace

bool take_currency_symbol(Cursor& at) {
  if (is_ascii(at.peek())) return at.take('$');
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(at.rest().data());
  std::int32_t size = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, size, static_cast<std::int32_t>(std::min<std::size_t>(at.left(), 4)), code);
  if (code < 0 || u_charType(code) != U_CURRENCY_SYMBOL) return false;
  at.skip(static_cast<std::size_t>(size));
  return true;
}

const Currency* currency_named(std::string_view word) { return kCurrencies.find(word); }

const TimeUnit* time_unit_named(std::string_view word) { return kTimeUnits.find(word); }

std::uint64_t bytes_in(std::string_view unit) {
  if (unit == "Mo") return 1'000'000;  // but "mo" is months
  const std::uint64_t* bytes = kSizeUnits.find(unit);
  if (bytes == nullptr) return 0;
  // In small letters, m, g and mi are more likely minutes, metres, grams or miles.
  const bool needs_capital = unit.size() <= 2 && to_lower(unit.back()) != 'b' && *bytes > 1024;
  return needs_capital && !is_capital(unit.front()) ? 0 : *bytes;
}

int take_scale_word(Cursor& at, bool is_money) {
  Cursor after = at;
  while (take_word_byte(after)) {
  }
  std::string_view word = after.since(at);
  if (word.ends_with("円") || word.ends_with("元") || word.ends_with("원") ||
      word.ends_with("人")) {
    word.remove_suffix(3);
    after = at;
    after.skip(word.size());
  }
  if (word.empty() || is_digit(after.peek())) return 0;
  const int* exponent = word.size() > 1 ? kScaleWords.find(word) : nullptr;
  after.take('.');
  Cursor next = after;
  if (exponent == nullptr && (is_money || (next.take_spaces(), at_currency_symbol(next)))) {
    exponent = kMoneyScales.find(word);
  }
  if (exponent == nullptr) return 0;
  at = after;
  return *exponent;
}

bool is_scale_word(std::string_view word) { return kScaleWords.find(word) != nullptr; }

std::string_view take_unit(Cursor& at) {
  constexpr std::size_t kLongest = 32;
  const Cursor start = at;
  if (at.take('"') || at.take('\'')) return at.since(start);
  const auto take_word = [&] {
    while (at.since(start).size() <= kLongest && (take_word_byte(at) || at.take('/'))) {
    }
  };
  take_word();
  if (at.since(start).empty()) return {};
  if (at.peek() == ' ' && is_letter(at.peek(1)) &&
      !Cursor(at).take_any({" to ", " and ", " or "})) {
    at.skip(1);
    take_word();
  }
  // Digits belong to a unit only in m2 and m3.
  const bool powered = at.since(start).ends_with('m') && (at.take('2') || at.take('3'));
  if (!powered) at.take('.');
  if (at.since(start).size() > kLongest) at = start;
  return at.since(start);
}

// A column has few units, so the last ones are remembered.
const Unit& unit_named(std::string_view written) {
  thread_local std::array<std::pair<std::string, Unit>, 32> remembered;
  std::size_t hash = 0;
  for (const char c : written) hash = hash * 5 + static_cast<std::uint8_t>(c);
  auto& [name, unit] = remembered[hash % remembered.size()];
  if (!std::ranges::equal(name, written)) {
    name = written;
    unit = read_unit(written);
  }
  return unit;
}

bool is_known_unit(std::string_view written) {
  if (written.starts_with('/')) return true;
  const std::string_view first = written.substr(0, written.find_first_of(" /."));
  // A lone capital is as likely the letter of a seat or a flat.
  if (first.size() == 1 && is_capital(first.front())) return false;
  if (unit_named(written).is_metric || kOtherUnits.find(first) != nullptr) return true;
  const Currency* const currency = currency_named(first);
  return (currency != nullptr && currency->is_code) ||
         (first.size() > 1 && (time_unit_named(first) != nullptr || bytes_in(first) != 0));
}

}  // namespace rowsort::values
