"""Works out again, with mpmath and none of clcforge's code, each failure in the output of `clcforge test --json`.

It reads that from standard input, and prints as JSON how many failures it confirmed and those that it could not. With
--passes it also measures again the largest error of each math function that passed.
"""
import itertools
import json
import math
import re
import struct
import sys

import mpmath
from mpmath import mpf

mpmath.mp.prec = 2400
INF, NAN = math.inf, math.nan
FORMATS = {"half": (10, 15, "e", "H"), "float": (23, 127, "f", "I"), "double": (52, 1023, "d", "Q")}
WIDTHS = {"char": 8, "short": 16, "int": 32, "long": 64}


def parse(text):
    text = re.sub(r"^\(\w+\)", "", text.strip())
    if cast := re.fullmatch(r"as_(\w+)\((\w+)\)", text):
        return struct.unpack(FORMATS[cast[1]][2], struct.pack(FORMATS[cast[1]][3], int(cast[2], 16)))[0]
    if re.fullmatch(r"-?\d+", text):
        return -0.0 if text == "-0" else int(text)
    if re.search("inf|nan", text, re.I):
        return float(text)
    return float.fromhex(text.rstrip("fh")) if "x" in text else float(text.rstrip("fh"))


def arguments_of(call):
    """Each as a list of lanes."""
    parts = re.findall(r"\(\w+\d\)\((?:[^()]|\([^()]*\))*\)|[^, ]+", call[call.index("(") + 1 : -1])
    return [[parse(lane) for lane in (re.sub(r"^\(\w+\)\(|\)$", "", part).split(", ") if ", " in part else [part])] for part in parts]


def rounded(value, name, mode="rte"):
    """A Python float stands for itself, with the sign of its zero."""
    if isinstance(value, float) and (value == 0 or not math.isfinite(value)):
        return value
    if value == 0:
        return 0.0
    fraction, top = FORMATS[name][:2]
    sign, size = (-1.0 if value < 0 else 1.0), abs(mpf(value))
    step = mpmath.ldexp(1, max(mpmath.frexp(size)[1] - 1, 1 - top) - fraction)
    away = mode == ("rtn" if sign < 0 else "rtp")
    size = (mpmath.nint if mode == "rte" else mpmath.ceil if away else mpmath.floor)(size / step) * step
    if size < mpmath.ldexp(1, top + 1):
        return sign * float(size)
    return sign * (INF if mode == "rte" or away else math.ldexp(2 - 2.0**-fraction, top))


def limits(name):
    bits = WIDTHS[name.lstrip("u")]
    return (0, 2**bits - 1) if name[0] == "u" else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def limited(value, name):
    return min(max(value, limits(name)[0]), limits(name)[1])


def odd(function):
    return lambda x: x if x == 0 else function(x)


def finite(function):
    return lambda x: function(x) if math.isfinite(x) else NAN


def is_whole(x):
    return math.isfinite(x) and x == math.floor(x)


def tanpi(x):
    if is_whole(x):
        return math.copysign(0, -x if x % 2 else x)
    return (-INF if math.floor(x) % 2 else INF) if is_whole(2 * x) else mpmath.sinpi(x) / mpmath.cospi(x)


def tgamma(x):
    if x == 0 or x == INF:
        return math.copysign(INF, x)
    return NAN if not math.isfinite(x) or (x < 0 and is_whole(x)) else mpmath.gamma(x)


def lgamma(x):
    return NAN if x != x else INF if math.isinf(x) or (x <= 0 and is_whole(x)) else mpmath.loggamma(x).real


def power(x, y):
    if x == 0 or not math.isfinite(x) or not math.isfinite(y):
        return math.pow(x, y) if x != 0 or y >= 0 else math.copysign(INF, x if y % 2 == 1 else 1) if y < 0 else NAN
    if x < 0 and not is_whole(y):
        return NAN
    return (-1 if x < 0 and y % 2 else 1) * mpmath.exp(max(-9999, min(9999, mpmath.log(abs(x)) * y)))


def remainder(function):
    return lambda x, y: function(x, y) if math.isfinite(x) and y != 0 else NAN


def fma(x, y, z):
    return x * y + z if x == 0 or y == 0 or not all(map(math.isfinite, (x, y, z))) else mpf(x) * y + z


def next_after(x, y, name):
    if x != x or y != y or x == y:
        return x + y if x != y else y
    code, whole = FORMATS[name][2:]
    start = x or math.copysign(0, y)
    bits = struct.unpack(whole, struct.pack(code, start))[0]
    return struct.unpack(code, struct.pack(whole, bits + (1 if x == 0 or (y > x) == (x > 0) else -1)))[0]


def fract(x, name):
    return math.copysign(0, x) if x == 0 or math.isinf(x) else min(mpf(x) - math.floor(x), 1 - mpf(2) ** (-1 - FORMATS[name][0]))


def length(lanes):
    return mpmath.sqrt(mpmath.fsum(mpf(lane) ** 2 for lane in lanes))


def normalize(lanes, lane):
    if any(x != x for x in lanes):
        return NAN
    if any(map(math.isinf, lanes)):
        lanes = [math.copysign(math.isinf(x), x) for x in lanes]
    return lanes[lane] if lanes[lane] == 0 else lanes[lane] / length(lanes)


def ignoring_nan(choose):
    return lambda x, y: y if x != x else x if y != y else choose(x, y)


def within(low, high, function):
    return lambda x: function(x) if low <= x <= high else NAN


def logarithm(base):
    return within(0, INF, lambda x: mpmath.log(x) / mpmath.log(base))


def atan2(y, x):
    is_special = y == 0 or not math.isfinite(x) or not math.isfinite(y)
    return math.atan2(y, x) if is_special else mpmath.atan2(y, x)


LANEWISE = {
    "acos": within(-1, 1, mpmath.acos),
    "acosh": within(1, INF, mpmath.acosh),
    "asin": within(-1, 1, odd(mpmath.asin)),
    "atan2": atan2,
    "atan2pi": lambda y, x: odd(lambda angle: angle / mpmath.pi)(atan2(y, x)),
    "atanh": within(-1, 1, odd(mpmath.atanh)),
    "cbrt": odd(lambda x: math.copysign(1, x) * mpmath.cbrt(abs(x))),
    "degrees": odd(mpmath.degrees),
    "exp10": lambda x: power(10.0, x),
    "exp2": lambda x: power(2.0, x),
    "hypot": lambda x, y: INF if math.isinf(x) or math.isinf(y) else length([x, y]),
    "log": logarithm(mpmath.e),
    "log10": logarithm(10),
    "log2": logarithm(2),
    "radians": odd(mpmath.radians),
    "sign": odd(lambda x: math.copysign(1, x)),
    "sqrt": within(0, INF, odd(mpmath.sqrt)),
    **{name: odd(getattr(mpmath, name)) for name in ["asinh", "atan", "erf", "expm1", "sinh", "tanh"]},
    **{name: finite(odd(getattr(mpmath, name))) for name in ["sin", "tan"]},
    **{name: getattr(mpmath, name) for name in ["cosh", "erfc", "exp"]},
    "acospi": lambda x: mpmath.acos(x) / mpmath.pi if abs(x) <= 1 else NAN,
    "asinpi": odd(lambda x: mpmath.asin(x) / mpmath.pi if abs(x) <= 1 else NAN),
    "atanpi": odd(lambda x: mpmath.atan(x) / mpmath.pi),
    "clamp": lambda x, y, z: ignoring_nan(min)(ignoring_nan(max)(x, y), z),
    "copysign": math.copysign,
    "cos": finite(mpmath.cos),
    "cospi": finite(mpmath.cospi),
    "fma": fma,
    "fmod": remainder(math.fmod),
    "ldexp": lambda x, n: mpmath.ldexp(x, n) if x and math.isfinite(x) else x,
    "lgamma": lgamma,
    "lgamma_r": lgamma,
    "log1p": odd(lambda x: mpmath.log1p(x) if x >= -1 else NAN),
    "modf": lambda x: math.modf(x)[0],
    "nan": lambda x: NAN,
    "pow": power,
    "pown": power,
    "powr": lambda x, y: NAN if x < 0 else power(abs(x), y),
    "remainder": remainder(math.remainder),
    "remquo": remainder(math.remainder),
    "rootn": lambda x, n: math.copysign(1, x) * mpmath.root(abs(x), n) if x else math.copysign(0 if n > 0 else INF, x if n % 2 else 1),
    "rsqrt": lambda x: math.copysign(INF, x) if x == 0 else 1 / mpmath.sqrt(x) if x > 0 else NAN,
    "sincos": finite(odd(mpmath.sin)),
    "sinpi": finite(lambda x: math.copysign(0, x) if is_whole(x) else mpmath.sinpi(x)),
    "tanpi": finite(tanpi),
    "tgamma": tgamma,
}


def quotient(x, y):
    whole = int(mpmath.nint(mpf(x) / y)) if math.isfinite(x) and y else 0
    return abs(whole) % 128 * (-1 if whole < 0 else 1)


STORED = {
    "fract": lambda x: float(math.floor(x)) if x and math.isfinite(x) else x,
    "lgamma_r": lambda x: 0 if x <= 0 and is_whole(x) else -1 if x < 0 and math.floor(x) % 2 else 1,
    "modf": lambda x: math.modf(x)[1],
    "remquo": quotient,
    "sincos": finite(mpmath.cos),
}


def reference(family, name, arguments, lane, is_stored):
    """The exact value, the name of its type, and how it is rounded."""
    own = [lanes[lane % len(lanes)] for lanes in arguments]
    mode = (re.search("rt[ezpn]$", family) or [None])[0]
    if family.startswith("vload"):
        return own[-1], "float", "rte"
    if family.startswith("vstore"):
        return own[0], "half", mode or "rte"
    if target := re.match("convert_([a-z]+)", family):
        if target[1] in FORMATS:
            return own[0], target[1], mode or "rte"
        whole = {"rte": round, "rtp": math.ceil, "rtn": math.floor}.get(mode, math.trunc)
        return limited(0 if own[0] != own[0] else own[0] if math.isinf(own[0]) else whole(own[0]), target[1]), target[1], None
    if family in ("mad_sat", "sub_sat"):
        return limited(own[0] * own[1] + own[2] if family == "mad_sat" else own[0] - own[1], name), name, None
    if family in ("mul24", "mad24", "mul_hi", "mad_hi"):
        least, most = limits(name)
        product = own[0] * own[1] // (most - least + 1 if family.endswith("hi") else 1)
        return (product + sum(own[2:]) - least) % (most - least + 1) + least, name, None
    if is_stored:
        return STORED[family](*own), "int" if family in ("lgamma_r", "remquo") else name, "rte"
    if own[0] != own[0] and len(own) == 1:
        return NAN, name, "rte"
    whole_vectors = {
        "fract": lambda: fract(own[0], name),
        "nextafter": lambda: next_after(*own, name),
        "length": lambda: length(arguments[0]),
        "distance": lambda: length([mpf(x) - y for x, y in zip(*arguments)]),
        "normalize": lambda: normalize(arguments[0], lane),
    }
    value = whole_vectors[family]() if family in whole_vectors else LANEWISE[family.removeprefix("half_")](*own)
    return value, {"ushort": "half", "uint": "float", "ulong": "double"}.get(name, name), "rte"


def same(a, b):
    return (a != a and b != b) or (a == b and math.copysign(1, a) == math.copysign(1, b))


LEAST_NORMAL = {"half": 2.0**-14, "float": 2.0**-126}


def ulp_between(got, value, name):
    fraction, top = FORMATS[name][:2]
    return abs(got - value) / mpmath.ldexp(1, max(mpmath.frexp(value)[1] - 1, 1 - top) - fraction)


def is_right(got, value, name, mode, bound, may_flush):
    if name not in FORMATS:
        return got == value
    wanted = rounded(value, name, mode)
    if same(got, wanted) or (may_flush and got == 0 and 0 < abs(value) < LEAST_NORMAL.get(name, 0)):
        return True
    if not bound or not math.isfinite(got) or not math.isfinite(wanted) or value == 0 or got == wanted:
        return False
    return ulp_between(got, value, name) <= bound


def doubt(signature, fault, may_flush):
    family, name = signature["family"], re.search(r"\(([a-z]+)", signature["signature"])[1]
    arguments, lane, is_stored = arguments_of(fault["call"]), fault.get("lane", 0), fault.get("stored")
    normal = LEAST_NORMAL.get(name, 0) if may_flush else 0
    flushed = [[math.copysign(0, x) if isinstance(x, float) and abs(x) < normal else x for x in lanes] for lanes in arguments]
    references = [reference(family, name, variant, lane, is_stored) for variant in itertools.product(*zip(arguments, flushed))]
    wanted = [rounded(value, result, mode) if result in FORMATS else value for value, result, mode in references]
    # A wrong sign of zero may be that of the flushed arguments' result.
    if not any(same(each, parse(fault["wanted"])) for each in (wanted if fault["kind"] == "zero" else wanted[:1])):
        return f"the right value is {wanted[0]}"
    got, bound = parse(fault["got"]), INF if fault["bound"] is None else fault["bound"]
    flushes_result = may_flush and not family.startswith("vstore")
    return "it is right" if any(is_right(got, *each, bound, flushes_result) for each in references) else None


def doubt_of_pass(signature):
    family, name, worst = signature["family"], re.search(r"\(([a-z]+)", signature["signature"])[1], signature["worst"]
    value, result, _ = reference(family, name, arguments_of(worst["call"]), worst.get("lane", 0), worst.get("stored"))
    error = ulp_between(parse(worst["got"]), value, result)
    return None if abs(error - worst["error"]) <= 1e-3 * error else f"its error is {mpmath.nstr(error, 4)}"


def main():
    results = json.load(sys.stdin)
    outcome = {"confirmed": 0, "notMathematical": 0, "doubts": []}
    for signature in (each for library in results["libraries"] for each in library["signatures"]):
        is_measured = signature.get("worst", {}).get("unit") == "ulp" and signature["family"] in LANEWISE
        if "--passes" in sys.argv and is_measured and signature["worst"]["bound"]:
            if problem := doubt_of_pass(signature):
                outcome["doubts"].append(f"{signature['signature']} at {signature['worst']['input']}: {problem}")
            else:
                outcome["confirmed"] += 1
        for fault in signature["faults"]:
            is_of_no_value = fault["kind"] in ("crash", "hang", "link", "type", "overwrite", "overread")
            if is_of_no_value or re.match("atom|async_|get_", signature["family"]):
                outcome["notMathematical"] += 1
                continue
            try:
                problem = doubt(signature, fault, results["settings"]["subnormals"] == "flush")
            except (KeyError, ValueError, ArithmeticError) as error:
                problem = f"it cannot be worked out here ({error!r})"
            if problem:
                outcome["doubts"].append(f"{signature['signature']} {fault['text']}: {problem}")
            else:
                outcome["confirmed"] += 1
    json.dump(outcome, sys.stdout, indent=1)


main()
