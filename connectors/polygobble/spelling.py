"""The JSON text that a stored double or time was sent as."""

from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

MAX_SCALE = 18
EXACT = Context(prec=40, rounding=ROUND_HALF_UP)

DATETIME, EPOCH_NUMBER, EPOCH_STRING = range(3)
NO_ZONE, ZONE_NAME, ZONE_HOURS, ZONE_COMPACT, ZONE_COLON = range(5)
NANOSECONDS_BIT = 24
DAYS_BEFORE_1970 = date(1970, 1, 1).toordinal() - 1
DAYS_IN_400_YEARS = 146097

# Minutes east of UTC, in the order in which styles number them.
ZONES = (
    *(("Z", 0), ("UTC", 0), ("GMT", 0), ("UT", 0), ("WET", 0), ("WEST", 60), ("BST", 60)),
    *(("CET", 60), ("CEST", 120), ("MET", 60), ("MEST", 120), ("EET", 120), ("EEST", 180)),
    *(("MSK", 180), ("WAT", 60), ("SAST", 120), ("EAT", 180), ("IDT", 180), ("PKT", 300)),
    *(("HKT", 480), ("SGT", 480), ("JST", 540), ("KST", 540), ("AWST", 480), ("ACST", 570)),
    *(("ACDT", 630), ("AEST", 600), ("AEDT", 660), ("NZST", 720), ("NZDT", 780), ("HST", -600)),
    *(("AKST", -540), ("AKDT", -480), ("PST", -480), ("PDT", -420), ("MST", -420), ("MDT", -360)),
    *(("CST", -360), ("CDT", -300), ("EST", -300), ("EDT", -240), ("AST", -240), ("ADT", -180)),
    *(("NST", -210), ("NDT", -150), ("BRT", -180)),
)


def spell_double(real: float, scale: int | None, least_scale: int) -> str:
    if scale is not None:
        return f"{EXACT.quantize(Decimal(real), Decimal(1).scaleb(-scale)):f}"
    texts = (f"{real:.{digits}f}" for digits in range(least_scale, MAX_SCALE + 1))
    return next(text for text in texts if float(text) == real)


class Style(NamedTuple):
    kind: int
    fraction_digits: int
    has_space: int
    has_comma: int
    zone_form: int
    zone_follows_space: int
    zone_is_west: int
    number: int  # of the zone, or the digits by which an epoch is finer than seconds


@lru_cache(maxsize=256)
def _unpack(bits: int) -> Style:
    parts = []
    for width in (2, 4, 1, 1, 3, 1, 1, 11):
        bits, part = divmod(bits, 1 << width)
        parts.append(part)
    return Style(*parts)


def _zone(style: Style) -> tuple[str, int]:
    if style.zone_form == NO_ZONE:
        return "", 0
    if style.zone_form == ZONE_NAME:
        return ZONES[style.number]

    hours, minutes = divmod(style.number, 60)
    ending = {ZONE_HOURS: "", ZONE_COMPACT: f"{minutes:02}", ZONE_COLON: f":{minutes:02}"}
    text = f"{'+-'[style.zone_is_west]}{hours:02}{ending[style.zone_form]}"
    return text, -style.number if style.zone_is_west else style.number


def _spell_datetime(nanoseconds: int, style: Style) -> str:
    zone, minutes_east = _zone(style)
    seconds, fraction = divmod(nanoseconds, 10**9)
    days, seconds = divmod(seconds + minutes_east * 60, 86400)

    # A zone can take the date into the year 0, which Python lacks.
    cycles, days = divmod(days + DAYS_BEFORE_1970, DAYS_IN_400_YEARS)
    day = date.fromordinal(days + 1)

    text = f"{day.year + 400 * cycles:04}-{day.month:02}-{day.day:02}{'T '[style.has_space]}"
    text += f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    if style.fraction_digits:
        text += ".,"[style.has_comma] + f"{fraction:09}"[: style.fraction_digits]
    return f'"{text}{" " * style.zone_follows_space}{zone}"'


def spell_time(microseconds: int, bits: int) -> str:
    extra_nanoseconds, bits = divmod(bits, 1 << NANOSECONDS_BIT)
    nanoseconds = microseconds * 1000 + extra_nanoseconds
    style = _unpack(bits)
    if style.kind == DATETIME:
        return _spell_datetime(nanoseconds, style)

    epoch = f"{EXACT.scaleb(nanoseconds, style.number - 9):.{style.fraction_digits}f}"
    return f'"{epoch}"' if style.kind == EPOCH_STRING else epoch
