// The kinds of cell that decide how a column is read, or that a message may quote. Each has a place
// in a column's stats. Each struct numbers on from the one above it, and kStatCount ends the last,
// so a new type may have as many as it needs.
#pragma once

namespace rowsort::keys {

using Stat = unsigned;

struct CommonStat {
  enum : Stat {
    kMisfit,
    kAnyCell,          // a sample, in a profile
    kValueLike,        // text that looks like an amount or a date
    kValueLikeWidths,  // a second sample of those, with one of each size of number
    kLabelled,         // those such as N1,200, beside which N950 is an amount too
    kPassedOver,       // unexamined cells that are not labelled, and could be in neither sample
    kEnd
  };
};

// A kind of value takes three stats: for the cells that fit either mark, and those that fit one.
inline constexpr Stat kMarkStats = 3;

constexpr Stat only_under(Stat kind, char mark) { return kind + (mark == '.' ? 1 : 2); }

struct NumberStat {
  enum : Stat {
    // Three kinds of number, each counted by the marks that it fits.
    kBare = CommonStat::kEnd,
    kLettered = kBare + kMarkStats,  // 950K, which may be a size
    kWithUnit = kLettered + kMarkStats,
    kUnitUnderPoint = kWithUnit + kMarkStats,  // labelled with the unit's kind
    kUnitUnderComma,                           // likewise
    kAmbiguousBare,
    kAmbiguousWithUnit,
    kBareRange,
    kRangeWithUnit,
    kBackwardRange,
    kBillions,      // 2B
    kSmallScale,    // 2m or 2b, counted with the units
    kCurrency,      // labelled with the symbol
    kDoubtfulMark,  // a value that the other mark would change
    kHugeExponent,

    // Of these, only whether there is any is known.
    kSurelyBillions,  // 1.2B
    kSurelyScaled,    // 1.2m, 2b or 2 million
    kNoSize,
    kNoMonth,     // unlike 03.2024
    kNoVersion,   // 3.05 or 3.125
    kShortMinor,  // 3.9
    kLongMinor,   // 3.11
    kRoundMinor,  // 3.10

    // These are complete only in a profile.
    kZero,
    kMinors,          // the set of 100 * major + minor
    kLargestWhole,    // a sample
    kSmallestDotted,  // likewise, of those such as 1.004
    kEnd
  };
};

struct DateStat {
  enum : Stat {
    // Dates with a year, by the order of day and month under which they are dates.
    kEither = NumberStat::kEnd,
    kOnlyDayFirst,
    kOnlyMonthFirst,
    // Of all those, the ones that the two orders read differently, by how they are written.
    kDotted,
    kUndotted,
    kSwappable,  // undotted, and a date under both
    kDottedOnlyDayFirst,
    kDottedOnlyMonthFirst,

    kNoYear,
    kDayOrYear,   // Jan 20, with a set of their days and months
    kSurelyYear,  // of those, Jan 99
    // 22/12/30, with sets of the first numbers and of the last.
    kThreeShortParts,
    kLastParts,

    kDoubtfulCentury,  // a year from 50 to 68
    kUnknownZone,      // labelled with its name
    kOutsideUtc,       // with an offset, its own or that of --zone
    kDays,             // the set of the examined cells' days
    kEnd
  };

  static constexpr Stat only(bool day_first) { return day_first ? kOnlyDayFirst : kOnlyMonthFirst; }
};

struct TimeStat {
  enum : Stat {
    kTwoParts = DateStat::kEnd,
    kThreeParts,
    kMinutesAndSeconds,  // two parts, with a fraction or past 23
    kTimeOfDay,          // with AM or PM
    // Samples of the ends of each kind's range, in a profile.
    kFirstOfTwo,
    kLastOfTwo,
    kFirstOfThree,
    kLastOfThree,
    kEnd
  };
};

struct DurationStat {
  enum : Stat { kMarks = TimeStat::kEnd, kPast = kMarks + kMarkStats, kFuture, kEnd };
};

struct SizeStat {
  enum : Stat {
    kMarks = DurationStat::kEnd,
    kNoUnit = kMarks + kMarkStats,  // these four are in the order of values::SizeUnit
    kLoneB,
    kLoneLetter,
    kSurelyBytes,
    kEnd
  };
};

struct VersionStat {
  enum : Stat {
    kLoose = SizeStat::kEnd,  // the evidence that each scheme reads
    kDebian,
    kOnlyDebian,  // with an epoch or a tilde
    kEnd
  };
};

struct NameStat {
  enum : Stat {
    kEnglishMonth = VersionStat::kEnd,
    kForeignMonth,  // a sample ranked by the name's languages, with an example of each number
    kEnglishWeekday,
    kForeignWeekday,  // likewise
    kEnd
  };
};

inline constexpr Stat kStatCount = NameStat::kEnd;

}  // namespace rowsort::keys
