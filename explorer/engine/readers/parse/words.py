"""What the usual headings mean, in the languages of the main publishers."""

import re
from functools import lru_cache
from itertools import pairwise


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


UNITS = {
    "year": _set("year yr yy yyyy jahr année annee año ano anno jaar år rok год 年 年份 年度 西暦 연도"),
    "quarter": _set("quarter qtr quartal trimestre kwartaal 季度"),
    "month": _set("month mo mon mm monat mois mes mês mese maand 月 月份 месяц"),
    "week": _set("week wk woche kw semaine semana settimana 周"),
    "day": _set("day dy dd doy tag jour día dia giorno dag 日 weekday dow"),
    "hour": _set("hour hr hh he stunde heure hora ora uur час"),
    "minute": _set("minute minuto mn"),
}
DATE = _set("date datetime datum fecha data dt ds дата 日期 日付 날짜 yyyymmdd")
_TIME = DATE.union(
    *UNITS.values(),
    _set("time timestamp t ts period periodo período période periode perioden zeit temps tiempo 时间"),
    _set("step timestep timepoint epoch frame tick seconds sec ms minutes hours days weeks months years"),
    _set("visit wave wavelength interval uhrzeit tijd время elapsed zeitstempel"),
)
_TIME_QUALIFIERS = _set(
    "s h min utc local unix elapsed fiscal calendar observation obs ref reference trade report "
    "of the in idx index id no num number code decimal stamp point start end ending key nu "
    "settlement kinetic"
)
CLASS = _set("class classes label target group category cluster species type klasse classe clase 类别")
_ID = _set("id ids uid uuid code cd key no nr index idx fips iso zip zipcode sku stn kod код codigo código")
_ID_ENDINGS = ("代码", "编号", "コード", "番号", "코드")
_THING = _set(
    "name series symbol ticker entity country region state province county city geo location site "
    "station store shop item product customer client user subject patient participant sensor device meter "
    "gene sample unit case dept department variable indicator room machine trial run rank record obs"
    " individual identifier firm company 名称 地区 member transaction order invoice ticket receipt account well"
)
_GOODS = _set("product item article sku category description artikel produkt produit producto")
_AMOUNTS = ("total", "sales", "revenue", "amount", "umsatz", "quantity", "qty", "menge", "units")
_GENE = _set("gene genes geneid probe probeid probeset transcript protein orf ensembl entrez otu")
_REPLICATE = _set("rep replicate repl")
_PLACE = _set("lat latitude lon long lng longitude elevation altitude")
_REMARK = _set(
    "flag flags status note notes comment comments footnote footnotes remark remarks quality qn qc holiday"
)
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
    if found & {"start", "end"} and found & UNITS["year"]:  # The years that a figure covers.
        return False
    return bool(found & _TIME) and found <= _TIME | _TIME_QUALIFIERS


def time_unit(heading: str) -> str | None:
    found = [word for word in words(heading) if word not in _TIME_QUALIFIERS]
    return next((unit for unit, names in UNITS.items() if found and found[0] in names), None)


def time_units(headings: list[str]) -> list[str | None]:
    """Of columns side by side: mm is the minute where it follows the hour."""
    units = [time_unit(heading) for heading in headings]
    return [
        "minute" if pair == ("hour", "month") and words(heading) == ("mm",) else pair[1]
        for heading, pair in zip(headings, pairwise([None, *units]), strict=True)
    ]


def says_interval(heading: str) -> bool:
    return says_time(heading) and bool({"period", "interval", "step", "time"} & set(words(heading)))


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
    if found[-1] in _ID - {"index", "no"} or found[-1].endswith(_ID_ENDINGS):
        return True
    return set(found) <= _ID | _THING | {"number", "nbr", "num", "row"}


def says_no_measure(heading: str) -> bool:
    """As `says_label`, without the words that may also head a measure."""
    return says_label(heading) and not set(words(heading)) <= {
        "state",
        "number",
        "num",
        "rank",
        "unit",
        "obs",
    }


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


def says_goods(heading: str) -> bool:
    return any(word.startswith(tuple(_GOODS)) for word in words(heading))


def says_genes(heading: str) -> bool:
    return bool(set(words(heading)) & _GENE) or words(heading) == ("id", "ref")


def is_gene(name: str) -> bool:
    return bool(re.fullmatch(r"ENS[A-Z]*\d{9,}(\.\d+)?|\w+_at|(FBgn|WBGene|ILMN_|NM_)\d+|AT\dG\d{5}", name))


def says_locus(heading: str) -> bool:
    """Whether the column says where a gene lies or how long it is."""
    return bool(set(words(heading)) & {"chr", "chromosome", "start", "end", "strand", "length", "gweight"})


def says_replicate(heading: str) -> bool:
    return bool(set(words(heading)) & _REPLICATE)


def says_temperature(heading: str) -> bool:
    return bool(re.match(r"(?i)temp|t ?°", heading))


def are_wells(names: list[str]) -> bool:
    """Whether these are the wells of a plate, such as A1 to H12."""
    return len(names) > 2 and all(re.fullmatch(r"[A-P]\d\d?", name) for name in names)


def amount_among(headings: list[str]) -> str | None:
    """The heading of what a log of sales adds up."""
    found = (heading for amount in _AMOUNTS for heading in headings if amount in words(heading))
    return next((heading for heading in found if not says_name(heading) or heading.lower() == "units"), None)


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
