"""Random Arrow tables, and the order that pyarrow gives them."""

import decimal
import math
import uuid
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

WORDS = ["", " ", "a", "A", "a ", "10", "9", "N/A", "é", "a\0", "\0", "\x01", "x" * 13, "y" * 300]
FLOATS = [0.0, -0.0, 1.5, -1.5, math.inf, -math.inf, math.nan, 2.0**-14, 65504.0]
INTEGERS = [getattr(pa, f"{sign}int{bits}")() for sign in ("", "u") for bits in (8, 16, 32, 64)]
EXACT = [
    *INTEGERS,
    pa.bool_(),
    pa.date32(),
    pa.time32("ms"),
    pa.time64("ns"),
    pa.timestamp("us"),
    pa.timestamp("ns", "Europe/Paris"),
    pa.duration("ms"),
    pa.decimal32(7, 2),
    pa.decimal128(15, 2),
    pa.decimal128(38, 10),
    pa.decimal256(60, 5),
]
VIEWS = [pa.string_view(), pa.binary_view()]
STRINGS = [pa.string(), pa.large_string(), pa.binary(), *VIEWS]
ORDERED = [*EXACT, *STRINGS, pa.float16(), pa.float32(), pa.float64(), pa.binary(3), pa.binary(16)]
CATEGORY = pa.dictionary(pa.int8(), pa.string())


def random_type(random, for_parquet, depth=2):
    def field(name):
        kind = random_type(random, for_parquet, depth - 1)
        return pa.field(name, kind, must_be_nullable(kind) or random.random() < 0.7)

    flat = [*ORDERED, CATEGORY, pa.null(), pa.uuid(), pa.json_()]
    nested = [
        lambda: pa.struct([field("a"), field("b")]),
        lambda: random.choice([pa.list_, pa.large_list])(field("element")),
        lambda: pa.map_(pa.string(), field("value")),
    ]
    if depth == 2 or not for_parquet:
        nested.append(lambda: pa.list_(field("element"), random.randint(1, 3)))
    else:
        flat = [kind for kind in flat if kind not in VIEWS]  # pyarrow fails on both if nested
    if not for_parquet:
        flat += [pa.month_day_nano_interval(), pa.date64(), pa.binary(0)]
        nested += [
            lambda: random.choice([pa.list_view, pa.large_list_view])(field("item")),
            lambda: pa.union([field("x"), field("y")], random.choice(["dense", "sparse"]), [5, 2]),
            lambda: pa.run_end_encoded(pa.int32(), random.choice([pa.int64(), pa.string()])),
            lambda: pa.dictionary(pa.uint16(), random_type(random, for_parquet, depth - 1)),
        ]
    return random.choice(nested)() if depth > 0 and random.random() < 0.5 else random.choice(flat)


def must_be_nullable(kind):
    return pa.types.is_null(kind) or pa.types.is_run_end_encoded(kind) or pa.types.is_union(kind)


def random_array(random, field, rows):
    """It is cut from a longer one, so that every offset counts."""
    skipped = random.choice([0, 3, 9])
    return _array(random, field, skipped + rows)[skipped:]


def _array(random, field, rows):
    kind = field.type
    share = random.choice([0, 0.2, 0.9]) if field.nullable else 0
    nulls = [random.random() < share for _ in range(rows)]
    mask = pa.array(nulls, pa.bool_())
    if isinstance(kind, pa.BaseExtensionType):
        return kind.wrap_array(_array(random, field.with_type(kind.storage_type), rows))
    if pa.types.is_struct(kind):
        children = [random_array(random, child, rows) for child in kind]
        return pa.StructArray.from_arrays(children, fields=list(kind), mask=mask)
    if pa.types.is_dictionary(kind):
        values = pa.array(random.sample(WORDS, 6))
        if kind != CATEGORY:
            values = random_array(random, pa.field("", kind.value_type), 6)
        places = pa.array(
            [None if null else random.randrange(6) for null in nulls], kind.index_type
        )
        return pa.DictionaryArray.from_arrays(places, values)
    if pa.types.is_run_end_encoded(kind):
        return pc.run_end_encode(_array(random, pa.field("", kind.value_type), rows))
    if pa.types.is_union(kind):
        codes = [random.choice(kind.type_codes) for _ in range(rows)]
        places = [pa.array(range(rows), pa.int32()).buffers()[1]] * (kind.mode == "dense")
        buffers = [None, pa.array(codes, pa.int8()).buffers()[1], *places]
        children = [random_array(random, child, rows) for child in kind]
        return pa.Array.from_buffers(kind, rows, buffers, children=children)
    if kind.num_fields:
        return _list_array(random, kind, nulls)
    if pa.types.is_null(kind):
        return pa.nulls(rows)
    values = [_value(random, kind) for _ in range(random.choice([2, 30]))]
    return pa.array([None if null else random.choice(values) for null in nulls], kind)


def _list_array(random, kind, nulls):
    mask = pa.array(nulls, pa.bool_())
    if pa.types.is_fixed_size_list(kind):
        items = random_array(random, kind.value_field, len(nulls) * kind.list_size)
        return pa.FixedSizeListArray.from_arrays(items, type=kind, mask=mask)
    sizes = [0 if null else random.choice([0, 1, 3]) for null in nulls]
    offsets = [0, *pc.cumulative_sum(pa.array(sizes, pa.int64())).to_pylist()]
    if pa.types.is_map(kind):
        keys, items = (
            _array(random, each, offsets[-1]) for each in (kind.key_field, kind.item_field)
        )
        return pa.MapArray.from_arrays(offsets, keys, items, kind, mask=mask)
    items = random_array(random, kind.value_field, offsets[-1] + 3)
    if pa.types.is_list_view(kind) or pa.types.is_large_list_view(kind):
        make = pa.ListViewArray if pa.types.is_list_view(kind) else pa.LargeListViewArray
        return make.from_arrays(offsets[:0:-1], sizes, items, kind, mask=mask)
    make = pa.ListArray if pa.types.is_list(kind) else pa.LargeListArray
    return make.from_arrays(offsets, items, kind, mask=mask)


def _value(random, kind):
    if pa.types.is_integer(kind):
        least = -(2 ** (kind.bit_width - 1)) * pa.types.is_signed_integer(kind)
        edge = random.choice([-1, 1]) * 2 ** random.randrange(kind.bit_width + 1)
        return min(max(edge - random.randrange(2), least), least + 2**kind.bit_width - 1)
    if pa.types.is_decimal(kind):
        digits = random.randrange(10 ** random.randint(1, kind.precision))
        return decimal.Decimal(f"{random.choice('+-')}{digits}e-{kind.scale}")
    if pa.types.is_floating(kind):
        return random.choice(FLOATS)
    if pa.types.is_boolean(kind):
        return random.random() < 0.5
    if pa.types.is_fixed_size_binary(kind):
        return random.choice([uuid.UUID(int=7).bytes, random.randbytes(16)])[: kind.byte_width]
    if kind == pa.month_day_nano_interval():
        return (random.randint(-9, 9), random.randint(-9, 9), random.randint(-9, 9))
    if pa.types.is_temporal(kind):
        unit = (
            86_400_000 if kind == pa.date64() else 1000 if getattr(kind, "unit", "") == "ns" else 1
        )
        return unit * random.randint(0 if pa.types.is_time(kind) else -99_999, 99_999)
    return random.choice(WORDS + [b"\xff\xfe"] * ("binary" in str(kind)))


def random_table(random, key_types, rows, for_parquet, row_bytes=0):
    """The table, and its keys, each as a name, a direction and a place for nulls."""
    names = [f"k{i}" for i in range(random.randint(1, 3))]
    fields = [pa.field(name, random.choice(key_types), random.random() < 0.8) for name in names]
    if random.random() < 0.4 and fields[0].type not in VIEWS:
        fields[0], names[0] = (
            pa.field("outer", pa.struct([("n", pa.int8()), fields[0]])),
            "outer.k0",
        )
    fields += [pa.field(f"c{i}", random_type(random, for_parquet)) for i in range(4)]
    random.shuffle(fields)
    cuts = sorted([0, rows, random.randint(0, rows), random.randint(0, rows)])
    schema = pa.schema(fields, {"note": "kept"})
    batches = [
        pa.record_batch(
            [random_array(random, field, end - begin) for field in fields], schema=schema
        )
        for begin, end in zip(cuts, cuts[1:], strict=False)
    ]
    table = pa.Table.from_batches(batches).append_column("id", pa.arange(0, rows))
    if row_bytes:
        table = table.append_column("filler", pa.repeat(b"z" * row_bytes, rows))
    directions, places = ["ascending", "descending"], ["at_start", "at_end"]
    return table, [(name, random.choice(directions), random.choice(places)) for name in names]


def spelt(keys):
    return [
        name + "-" * (direction == "descending") + " nulls first" * (place == "at_start")
        for name, direction, place in keys
    ]


def pyarrow_order(table, keys):
    def comparable(name):
        outer, _, inner = name.partition(".")
        column = pc.struct_field(table[outer], inner) if inner else table[outer]
        if column.type in (*STRINGS, CATEGORY):
            return column.cast(pa.large_binary())
        if pa.types.is_decimal(column.type):
            return column.cast(pa.decimal256(70, 10))
        return column.cast(pa.float64()) if column.type == pa.float16() else column

    columns = pa.table({str(i): comparable(key[0]) for i, key in enumerate(keys)})
    return pc.sort_indices(columns, [(str(i), *key[1:]) for i, key in enumerate(keys)]).to_pylist()


def printed_rows(table):
    """As text, in which NaN equals itself and -0 is not 0."""
    if "filler" in table.column_names:
        assert pc.count_distinct(table["filler"]).as_py() == 1
        table = table.drop_columns("filler")
    return list(map(repr, table.to_pylist()))


def bytes_written():
    return int(Path("/proc/self/io").read_text().partition("wchar: ")[2].split()[0])
