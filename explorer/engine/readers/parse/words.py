"""What the usual headings mean, in the languages of the main publishers."""

import re
from collections.abc import Callable
from functools import lru_cache


@lru_cache(maxsize=1 << 15)
def words(heading: str) -> tuple[str, ...]:
    """The words of a heading in lower case, without a unit in brackets: "storeID (new)" has store, id."""
    bare = re.sub(r"(?<=.)(\(.*\)|\[.*\])", " ", heading[:200])
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).lower()))


def _topic(telling: str, beside: str | None = None) -> Callable[[str], bool]:
    """A test for headings with one of the `telling` words. If `beside` is given, no others may stand there."""
    wanted = frozenset(telling.split())
    allowed = wanted.union((beside or "").split())

    def says(heading: str) -> bool:
        found = words(heading)
        return not wanted.isdisjoint(found) and (beside is None or allowed.issuperset(found))

    return says


def _spelling(pattern: str) -> Callable[[str], bool]:
    compiled = re.compile(pattern, re.IGNORECASE)
    return lambda text: bool(compiled.fullmatch(text))


_UNITS = {
    "year": "year yr yy yyyy fy jahr année annee año ano anno jaar år rok год 年 年份 年度 西暦 연도",
    "quarter": "quarter qtr quartal trimestre kwartaal 季度",
    "month": "month mo mon mm monat mois mes mês mese maand 月 月份 месяц",
    "week": "week wk woche kw semaine semana settimana неделя 周",
    "day": "day dy dd doy dom mday mdate tag jour día dia giorno dag день 天 日 weekday dow",
    "hour": "hour hr hh hhmm he stunde heure hora ora uur час 小时",
    "minute": "minute minuto minuut mn минута 分钟",
    "interval": "period interval step time",
}
_UNIT_OF = {word: unit for unit, names in _UNITS.items() for word in names.split()}
_DATE = "date datetime datum fecha data dt ds дата 日期 日付 날짜 yyyymmdd"
_TIME = (
    "timestamp clock t ts periodo período période periode perioden zeit temps tiempo 时间 timestep timepoint epoch "
    "frame tick seconds sec ms minutes hours days weeks months years visit wave wavelength uhrzeit tijd "
    "время elapsed zeitstempel unix hpi dpi hpf dpf zt tempo tijdstip schritt paso étape шаг round"
)
_TIME_QUALIFIERS = (
    "s h min utc local fiscal calendar observation obs ref reference trade report "
    "of the in idx index id no num number code decimal stamp point start end ending key nu "
    "settlement kinetic nth sub"
)
_ID = "id ids uid uuid code cd key nr idx fips iso zip zipcode sku stn kod код codigo código"
_ID_FIRST = ("code", "cod", "codigo", "código", "codice", "id", "код")
_THING = (
    "name series symbol ticker entity country region state province county city geo location site "
    "station store shop item product customer client user subject patient participant sensor device meter "
    "gene sample unit case dept department variable indicator room machine trial run rank record obs "
    "individual identifier firm company 名称 地区 member transaction order invoice ticket receipt account well "
    "no index number nbr num district postcode mouse animal branch outlet "
    "filiale stadt kunde artikel messstelle pays ville magasin produit "
    "tienda ciudad país producto estación loja município gemeente winkel город 城市 门店 产品"
)
_AMOUNTS = (
    "total sales revenue amount money paid umsatz betrag gesamtpreis importe ventas montant ventes importo "
    "totale omzet bedrag wartość kwota сумма 金额 金額 売上 debit spend spent payment quantity qty menge "
    "anzahl cantidad quantité quantità quantidade aantal antal ilość adet количество 数量 units"
)
_CLOSE = "close|close last|close price|closing price|收盘价|收盘|終値|schluss|schlusskurs|cierre"
_LAST = "adj close|adjusted close|last|price|último|dernier|zuletzt"

says_date = _topic(_DATE)
says_year = _topic(_UNITS["year"])
says_week = _topic(_UNITS["week"])
_says_time = _topic(" ".join([*_UNIT_OF, _DATE, _TIME]), beside=_TIME_QUALIFIERS)
mentions_time = _topic("time date zeit temps tiempo seconds minutes hours days")
says_position = _topic(
    "x age depth distance position lag cycle trial session iteration dose conc concentration log wavenumber",
    beside="years yr months mo weeks days in at visit sed gait m",
)
"""Whether the column could stand in for time along a curve."""
says_class = _topic(
    "class classes label target group category cluster species type klasse classe clase 类别",
    beside="true known id name val value",
)
says_place = _topic(
    "lat latitude lon long lng longitude elevation altitude",
    beside="start end pickup dropoff site station decimal deg",
)
says_remark = _topic(
    "flag flags status note notes comment comments footnote footnotes remark remarks quality qual qn qc holiday"
)
says_spread = _topic("conf ci sd se sem std stdev stderr pval pvalue")
says_value = _topic("value valor valeur wert", beside="obs observation")
says_goods = _topic(
    "product products lineitem item items article sku category description artikel produkt produit producto"
)
says_genes = _topic(
    "gene genes geneid probe probeid probeset transcript protein orf ensembl entrez otu padj fdr"
)
describes_gene = _topic(
    "chr chromosome start end strand length gweight stat fc lfc change padj pvalue pval qvalue fdr base"
)
"""Whether the column says where a gene lies, how long it is, or how it fared in a test."""
says_activity = _topic("tpm fpkm rpkm cpm", beside="")
"""Whether the column gives how active a gene is, allowing for the depth of the sample."""
says_usage = _topic("usage consumption kwh verbrauch consumo consommation verbruik")
says_cost = _topic("cost costs price kosten coste coût")
mentions_total = _topic("total totals sum summe gesamt")
says_birth = _topic("dob birth birthdate birthday born geburtsdatum naissance nacimiento")
says_age = _topic("age", beside="years yr months mo weeks days in at visit")
says_locality = _topic("coordinate community ward beat precinct tract", beside="x y area")
says_baseline = _topic(
    "baseline screening randomisation randomization fasting base pre before untreated control ctrl"
)
says_last_visit = _topic("end endpoint eos eot final last exit follow followup post after discharge recovery")
says_replicate = _topic("rep replicate repl")
may_be_measure = _topic("state number num rank unit obs index", beside="")
"""These name things in one table, and head the values in another."""
_says_amount = _topic(_AMOUNTS)
_says_thing = _topic(_THING, beside=_ID)
_says_range = _topic(
    "open high low 开盘价 开盘 最高价 最高 始値 eröffnung eröffn hoch apertura máximo ouv", ""
)

says_condition = _spelling(r"(temp|t\W+\d|t ?°|c?o2|humid).*")
"""Whether this is what a plate reader records beside the wells."""
mentions_spread = _spelling(r".+[\W_](sd|se|sem|std|stdev|stddev|stderr)([\W\d_].*)?")
is_index = _spelling(r"|unnamed: 0|index|rownames|#")
"""Whether this is what R and pandas put above their row numbers."""
is_gene = _spelling(r"ENS[A-Z]*\d{9,}(\.\d+)?|.+_[as]t|(FBgn|WBGene|ILMN_|NM_)\d+|AT\dG\d{5}")
is_well = _spelling(r"(?-i:[A-P])\d\d?")
is_total = _spelling(
    r"((.+ |sub-?)?totals?|totale|totaal|summe?|gesamt|(.+ )?(average|mean)|avg|合计|总计|(max|min)(imum)?):?"
)
is_full_marks = _spelling(r"(out of|points possible|(max(imum)?|total|full) (marks?|points|score)):?")
is_footnote = _spelling(r"(sources?|notes?|last updated?|quelle|fuente)(:.*)?|(©|copyright).*|.*[:：]")
_ends_as_id = _spelling(rf"{_ID.replace(' ', '|')}|.*(代码|编号|コード|番号|코드)")


@lru_cache(maxsize=1 << 15)
def says_time(heading: str) -> bool:
    """Not the first or last year that a figure covers, nor HR, which may be a heart rate or a department."""
    bound = says_year(heading) and {"start", "end"}.intersection(words(heading))
    return _says_time(heading) and not bound and heading != "HR"


def time_unit(heading: str) -> str | None:
    """Such as "month" for Monat."""
    found = [word for word in words(heading) if word not in _TIME_QUALIFIERS.split()]
    return _UNIT_OF.get(found[0]) if found else None


@lru_cache(maxsize=1 << 15)
def says_id(heading: str) -> bool:
    found = words(heading)
    return bool(found and (_ends_as_id(found[-1]) or found[0] in _ID_FIRST)) and not says_time(heading)


def says_name(heading: str) -> bool:
    """Whether the column tells one thing from another."""
    *first, last = words(heading) or [""]
    named = last == "name" and not {"day", "weekday", "month", "quarter", "period"}.intersection(first)
    return named or says_id(heading) or _says_thing(heading)


@lru_cache(maxsize=1 << 15)
def says_label(heading: str) -> bool:
    return says_name(heading) or says_class(heading) or says_place(heading)


def are_wells(names: list[str]) -> bool:
    """Whether these are the wells of a plate, such as A1 to H12."""
    return len(names) > 2 and all(map(is_well, names))


def says_amount(heading: str) -> bool:
    """Whether a log of sales would add the column up."""
    return _says_amount(heading) and not says_name(heading)


def amount_rank(heading: str) -> int:
    """Lower for the amount that tells more: money before quantities."""
    return next(rank for rank, amount in enumerate(_AMOUNTS.split()) if amount in words(heading))


def closing_price(headings: list[str]) -> str | None:
    """The heading of the closing price, where these are the headings of market quotes."""
    known = {" ".join(words(heading)): heading for heading in headings}
    wanted = f"{_CLOSE}|{_LAST}" if any(map(_says_range, headings)) else _CLOSE
    return next((known[name] for name in wanted.split("|") if name in known), None)
