"""What the usual headings mean, in the languages of the main publishers."""

import re
from functools import lru_cache


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


UNITS = {
    "year": _set("year yr yyyy jahr année annee año ano anno jaar år rok год 年 年份 年度"),
    "quarter": _set("quarter qtr quartal trimestre kwartaal 季度"),
    "month": _set("month mo mon mm monat mois mes mês mese maand 月 月份"),
    "week": _set("week wk woche kw semaine semana settimana 周"),
    "day": _set("day dy dd doy tag jour día dia giorno dag 日"),
    "hour": _set("hour hr hh stunde heure hora ora uur"),
    "minute": _set("minute"),
}
DATE = _set("date datetime datum fecha data dt ds дата 日期")
_TIME = DATE.union(
    *UNITS.values(),
    _set("time timestamp t ts period periodo período période periode perioden zeit temps tiempo 时间"),
    _set("step timestep timepoint epoch frame tick seconds sec ms minutes hours days weeks months years"),
    _set("visit wave wavelength"),
)
_TIME_QUALIFIERS = _set(
    "s h min utc local unix elapsed fiscal calendar observation obs ref reference trade report "
    "of the in idx index id no num number code decimal stamp point start end ending key"
)
CLASS = _set("class classes label target group category cluster species type klasse classe clase 类别")
_ID = _set("id ids uid uuid code key no nr index idx fips iso zip zipcode sku 代码 股票代码 编号")
_THING = _set(
    "name series symbol ticker entity country region state province county city geo location site "
    "station store shop item product customer client user subject patient participant sensor device meter "
    "gene sample unit case dept department variable indicator room machine trial run rank record obs"
    " individual identifier firm company 名称 地区"
)
_PLACE = _set("lat latitude lon long lng longitude")
_REMARK = _set("flag flags status note notes comment comments footnote footnotes remark remarks quality")
_CLOSE = (
    "close",
    "close last",
    "closing price",
    "收盘价",
    "收盘",
    "終値",
    "schluss",
    "schlusskurs",
    "cierre",
)
_LAST = ("adj close", "adjusted close", "last", "price", "último", "dernier", "zuletzt")
_RANGE = _set("open high low 开盘价 开盘 最高价 最高 始値 eröffnung eröffn hoch apertura máximo ouv")


@lru_cache(maxsize=1 << 15)
def words(heading: str) -> tuple[str, ...]:
    """The words of a heading in lower case, without a unit in brackets: "storeID (new)" has store, id."""
    bare = re.sub(r"(?<=.)(\(.*\)|\[.*\])", " ", heading[:200])
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).lower()))


def says_time(heading: str) -> bool:
    found = set(words(heading))
    return bool(found & _TIME) and found <= _TIME | _TIME_QUALIFIERS


def time_unit(heading: str) -> str | None:
    found = [word for word in words(heading) if word not in _TIME_QUALIFIERS]
    return next((unit for unit, names in UNITS.items() if found and found[0] in names), None)


def says_position(heading: str) -> bool:
    """Whether the column could stand in for time along a curve."""
    return heading.lower() in ("x", "age", "depth", "distance", "position", "lag", "cycle", "iteration")


def says_class(heading: str) -> bool:
    found = set(words(heading))
    return bool(found & CLASS) and found <= CLASS | {"true", "known", "id", "name", "val", "value"}


@lru_cache(maxsize=1 << 15)
def says_name(heading: str) -> bool:
    """Whether the column tells one thing from another."""
    found = words(heading)
    if not found or says_time(heading):
        return False
    return found[-1] in _ID - {"index", "no"} or set(found) <= _ID | _THING | {"number", "nbr", "num", "row"}


def says_id(heading: str) -> bool:
    return says_name(heading) and words(heading)[-1] in _ID


def says_place(heading: str) -> bool:
    return bool(words(heading)) and set(words(heading)) <= _PLACE


def says_label(heading: str) -> bool:
    return says_name(heading) or says_class(heading) or says_place(heading)


def says_remark(heading: str) -> bool:
    return bool(set(words(heading)) & _REMARK) and "marital" not in words(heading)


def says_value(heading: str) -> bool:
    return " ".join(words(heading)) in ("value", "obs value", "observation value", "valor", "valeur", "wert")


def is_index(heading: str) -> bool:
    """Whether this is what R and pandas put above their row numbers."""
    return heading.lower() in ("", "unnamed: 0", "index", "rownames", "#")


def closing_price(headings: list[str]) -> str | None:
    """The heading of the closing price, where these are the headings of market quotes."""
    known = {" ".join(words(heading)): heading for heading in headings}
    wanted = _CLOSE + _LAST if _RANGE & known.keys() else _CLOSE
    return next((known[name] for name in wanted if name in known), None)


def is_total(text: str) -> bool:
    return bool(
        re.fullmatch(r"(?i)(grand )?(totals?|totale|totaal|summe?|gesamt|average|mean|合计|总计):?", text)
    )


def is_footnote(text: str) -> bool:
    return bool(
        re.match(r"(?i)(sources?|notes?|last updated?|quelle|fuente)(:|$)|©|copyright|.*[:：]$", text)
    )
