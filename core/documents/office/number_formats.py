"""A number as Excel displays it."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from operator import eq, ge, gt, le, lt, ne

BUILT_IN = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: '"$"#,##0', 6: '"$"#,##0',
    7: '"$"#,##0.00', 8: '"$"#,##0.00', 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?",
    13: "# ??/??", 14: "m/d/yyyy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "m/d/yyyy h:mm", 37: "#,##0", 38: "#,##0",
    39: "#,##0.00", 40: "#,##0.00", 41: "#,##0", 42: '"$"#,##0', 43: "#,##0.00",
    44: '"$"#,##0.00', 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss", 48: "##0.0E+0",
}  # fmt: skip
_TOKEN = re.compile(
    r'(?i)"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|e[+-]0+|y+|m+|d+|h+|s+|.', re.DOTALL
)
_COMPARISONS = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "<>": ne}
_DIGITS = ("0", "#", "?")
_MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
_DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_LAST_DAY = 2_900_000

Tokens = tuple[str, ...]


@lru_cache(maxsize=512)
def _sections(code: str) -> list[Tokens]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [tuple(section) for section in sections]


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return {'"': token[1:-1], "\\": token[1:], "_": " ", "*": ""}.get(token[0], token)


def _date_parts(tokens: Tokens) -> set[str]:
    return {
        match[1].lower()
        for token in tokens
        if (match := re.match(r"(?i)\[?([ydhs]|m)\1*\]?$", token))
    }


def general(number: float) -> str:
    """Excel shows ten digits, which also hides the noise of binary fractions."""
    if number == int(number) and abs(number) < 1e15:
        return str(int(number))
    return format(Decimal(f"{number:.10g}"), "f")


def typed_fraction(number: float, code: str, epoch: datetime) -> str | None:
    """`1/2` for the 2 January that Excel makes of it; None for anything that may be a date."""
    if _date_parts(_sections(code)[0]) != {"d", "m"} or not 0 < number < _LAST_DAY:
        return None
    day = epoch + timedelta(days=number)
    reading = Fraction(*sorted((day.month, day.day)))
    simple = reading.denominator == max(day.month, day.day)
    return str(reading) if simple and reading.denominator in (2, 3, 4, 6, 8, 12, 16) else None


def displayed(number: float, code: str, epoch: datetime) -> str:
    if code in ("General", "@", ""):
        return general(number)
    tokens, signed = _section_for(number, _sections(code))
    if _date_parts(tokens):
        return _date(number, tokens, epoch) if 0 <= number < _LAST_DAY else general(number)
    with localcontext(prec=400):
        text = _number(abs(number), tokens).strip()
    return f"-{text}" if signed and number < 0 and re.search("[1-9]", text) else text


def _section_for(number: float, sections: list[Tokens]) -> tuple[Tokens, bool]:
    """The section that applies, and whether it leaves the minus sign to us."""
    tests = [re.search(r"\[([<>=]+)(-?\d+\.?\d*)\]", "".join(part)) for part in sections]
    if any(tests):
        for section, test in zip(sections, tests, strict=True):
            if not test or _COMPARISONS.get(test[1], eq)(number, float(test[2])):
                return section, True
    if number < 0 and len(sections) > 1:
        # Red is all that marks some negative numbers, and colour is lost here.
        return sections[1], not {"-", "("} & set("".join(map(_literal, sections[1])))
    return sections[2] if number == 0 and len(sections) > 2 else sections[0], True


def _number(number: float, tokens: Tokens) -> str:
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return "".join(
            general(number) if token.lower() in ("general", "@") else _literal(token)
            for token in tokens
        )
    first, last = places[0], places[-1] + 1
    first -= tokens[first - 1 : first] == (".",)
    while last < len(tokens) and re.fullmatch(r"(?i)[,./\d]|e[+-]0+", tokens[last]):
        last += 1
    amount = Decimal(f"{number:.15g}") * 100 ** tokens.count("%")
    pattern = "".join(map(_literal, tokens[first:last]))
    body = _fraction(amount, pattern) if "/" in tokens[first:last] else _decimal(amount, pattern)
    return "".join([*map(_literal, tokens[:first]), body, *map(_literal, tokens[last:])])


def _decimal(amount: Decimal, pattern: str) -> str:
    pattern, _, exponent = pattern.upper().partition("E")
    amount /= 1000 ** (len(pattern) - len(pattern.rstrip(",")))
    whole, _, decimals = pattern.rstrip(",").partition(".")
    count = sum(map(decimals.count, _DIGITS))
    if exponent:
        return f"{float(amount):.{count}E}"
    rounded = amount.quantize(Decimal(1).scaleb(-count), ROUND_HALF_UP)
    units, _, rest = format(rounded, ",f" if "," in whole else "f").partition(".")
    rest = rest.rstrip("0").ljust(decimals.count("0"), "0")
    units = units.zfill(whole.count("0"))
    if re.search(r"[^0#?,]", whole):  # digits set into a mask, as in 00-000
        digits = list(units)
        masked = [(digits.pop() if digits else "") if c in _DIGITS else c for c in whole[::-1]]
        units = "".join(digits + masked[::-1])
    return f"{units}.{rest}" if rest else units


def _fraction(amount: Decimal, pattern: str) -> str:
    above, _, below = pattern.partition("/")
    mixed = re.search(r"[0#?]([^0#?]+)[0#?]", above)
    whole = int(amount) if mixed else 0
    if below.isdigit() and int(below):
        denominator = int(below)
        numerator = int(((amount - whole) * denominator).to_integral(ROUND_HALF_UP))
    else:
        nearest = Fraction(amount - whole).limit_denominator(10 ** max(1, len(below)) - 1)
        numerator, denominator = nearest.as_integer_ratio()
    if mixed and numerator in (0, denominator):
        return str(whole + numerator // denominator)
    return f"{f'{whole}{mixed[1]}' if mixed and whole else ''}{numerator}/{denominator}"


def _date(number: float, tokens: Tokens, epoch: datetime) -> str:
    moment = epoch + timedelta(seconds=round(number * 86400))
    lowered = [token.lower() for token in tokens]
    hour = (moment.hour - 1) % 12 + 1 if "am/pm" in lowered else moment.hour
    month, weekday = _MONTHS[moment.month - 1], _DAYS[moment.weekday()]
    shown = {
        "yy": f"{moment.year % 100:02}", "yyyy": str(moment.year), "mmm": month[:3], "mmmm": month,
        "mmmmm": month[0], "ddd": weekday[:3], "dddd": weekday, "[h]": str(int(number * 24)),
        "[hh]": f"{int(number * 24):02}", "am/pm": "AM" if moment.hour < 12 else "PM",
    }  # fmt: skip
    counts = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    parts = []
    for index, token in enumerate(lowered):
        if token in shown or token[0] not in counts:
            parts.append(shown.get(token) or _literal(tokens[index]))
            continue
        minutes = token[0] == "m" and ":" in lowered[max(0, index - 1) : index + 2]
        parts.append(str(moment.minute if minutes else counts[token[0]]).zfill(min(2, len(token))))
    return "".join(parts)
