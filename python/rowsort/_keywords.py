"""The public functions' keyword arguments: their signatures, and advice on other libraries'."""

import functools
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_COLUMNS = ("by", "key", "column", "columns", "sort_by", "order_by", "sort_keys", "on")
# Each keyword, with the values by which it means descending, or nulls first.
_DESCENDING: dict[str, tuple[object, ...]] = {
    "ascending": (False,),
    "asc": (False,),
    "descending": (True,),
    "desc": (True,),
    "order": ("descending", "desc"),
}
_NULLS_FIRST: dict[str, tuple[object, ...]] = {
    "na_position": ("first",),
    "nulls_last": (False,),
    "nulls_first": (True,),
    "null_placement": ("at_start",),
}
_OTHERS = {
    "inplace": "For a file, use rowsort.sort(path, in_place=True). For a table in memory, keep "
    "what rowsort.sorted() returns.",
    **dict.fromkeys(("sep", "separator"), "Use delimiter=."),
    **dict.fromkeys(("header", "has_header"), "Use no_header=True, or header_rows=N."),
    **dict.fromkeys(("top", "head", "n", "nrows"), "Use limit=."),
    **dict.fromkeys(("distinct", "dedup"), "Use unique=True."),
    **dict.fromkeys(("tz", "timezone"), "Use zone=."),
    **dict.fromkeys(("kind", "stable", "maintain_order"), "Leave it out: every sort is stable."),
}
_FOREIGN = {*_COLUMNS, *_DESCENDING, *_NULLS_FIRST, *_OTHERS}
_GENERAL_ADVICE = 'Each key holds its own order, as in keys="Score-, Name+ nulls first".'


def takes(options: type) -> Callable[[Function], Function]:
    """For a function whose last parameter is `**options`, as that TypedDict lists them.

    help() then shows each, and another library's way to give keys is refused before any other
    fault. It adds one frame to the stack.
    """

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        place_of_keys = list(signature.parameters).index("keys")

        @functools.wraps(function)
        def checked(*arguments: object, **keywords: object) -> object:
            given = arguments[place_of_keys : place_of_keys + 1]
            _refuse_foreign(
                function.__name__, given[0] if given else keywords.get("keys"), keywords
            )
            return function(*arguments, **keywords)

        checked.__dict__["__signature__"] = _spelled_out(signature, options)
        return cast(Function, checked)

    return decorate


def _spelled_out(signature: inspect.Signature, options: type) -> inspect.Signature:
    *own, _ = signature.parameters.values()
    named = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=False if annotation is bool else None,
            annotation=annotation,
        )
        for name, annotation in options.__annotations__.items()
    ]
    return signature.replace(parameters=[*own, *named])


def _refuse_foreign(function: str, keys: object, keywords: Mapping[str, object]) -> None:
    if foreign := next((name for name in keywords if name in _FOREIGN), None):
        advice = _OTHERS.get(foreign) or _advice_on_keys(keys, keywords)
        raise TypeError(f"{function}() got an unexpected keyword argument '{foreign}'. {advice}")
    if _pairs(keys):
        advice = _advice_on_keys(keys, keywords)
        raise TypeError(f"keys cannot be pairs of a name and a direction. {advice}")


def _pairs(keys: object) -> list[tuple[object, object]]:
    """Those of pyarrow's [("price", "descending")], or of a dict. Empty for anything else."""
    items = list(keys.items()) if isinstance(keys, Mapping) else keys
    if not isinstance(items, (list, tuple)):
        return []
    is_pair = [isinstance(item, (list, tuple)) and len(item) == 2 for item in items]
    if not any(is_pair):
        return []
    return [
        tuple(item) if pair else (item, "ascending")
        for item, pair in zip(items, is_pair, strict=True)
    ]


def _advice_on_keys(keys: object, keywords: Mapping[str, object]) -> str:
    given = [keywords[name] for name in _COLUMNS if name in keywords]
    if any(map(callable, given)):
        return 'Name columns in keys=, or compute one, as in let="n=length(name)", keys="n".'
    columns = given[0] if given else keys
    pairs = _pairs(columns)
    names = [name for name, _ in pairs] or _listed(columns)
    if not names or not all(isinstance(name, str) for name in names):
        return _GENERAL_ADVICE
    spelled = [_quoted(str(name)) for name in names]
    if not given and not pairs and spelled != names:  # they may already hold types and directions
        return _GENERAL_ADVICE
    ways = [str(way).lower() in ("descending", "desc", "-1") for _, way in pairs]
    if any(isinstance(way, bool) for _, way in pairs):  # which libraries read both ways
        return _GENERAL_ADVICE
    descending = ways or _for_each_key(_DESCENDING, keywords, len(names))
    nulls_first = _for_each_key(_NULLS_FIRST, keywords, len(names))
    if not len(names) == len(descending) == len(nulls_first):
        return _GENERAL_ADVICE
    text = ", ".join(
        name + "-" * down + " nulls first" * first
        for name, down, first in zip(spelled, descending, nulls_first, strict=True)
    )
    return f"Write keys={text!r}."


def _listed(value: object) -> list[object]:
    return list(value) if isinstance(value, Sequence) and not isinstance(value, str) else [value]


def _quoted(name: str) -> str:
    return name if re.fullmatch(r"[^\W\d][\w.]*", name) else '"' + name.replace('"', '""') + '"'


def _for_each_key(
    meanings: Mapping[str, tuple[object, ...]], keywords: Mapping[str, object], count: int
) -> list[bool]:
    for name, values in meanings.items():
        if name in keywords:
            each = [value in values for value in _listed(keywords[name])]
            return each * count if len(each) == 1 else each
    return [False] * count
