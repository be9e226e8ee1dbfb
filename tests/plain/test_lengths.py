import math
import sys
from decimal import Decimal

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from setout.model.errors import Reason, SetoutError
from setout.model.lengths import MAX_TEXT_LENGTH, SYMBOLS, Units, format_length, parse_length, parse_number

quick = settings(derandomize=True, database=None, deadline=None, max_examples=400)

READINGS = {
    1.5: [
        *("1.5", " 1.5 m ", "1,5", "150cm", "1500 MM", "3/2", "1m 50cm", "1+0.5", "1.500", "1.5\r\n", "\ufeff1.5"),
        *("1.5 Metres", "150 centimeters", "1 500 mm", "1½", "1 ½ m", "1 1/2", "1 1\u20442", "3/2 m", "(1+2)/2"),
        *("3m/2", "2 * 75cm", "3\u00d70.5", "1 + 50cm", "(100+50) cm", "2 - 1/2", "1--.5", "\uff11\uff0e\uff15"),
        *("1500000 \u03bcm", "1500000 µm".upper(), "6m/2m*50cm", "9/2/3"),
        *(
            "1m50",
            "1 m 50",
            "3x0.5",
            "3m X .5",
            "=1.2+0.3",
            "1,5 м",
            "150 см".upper(),
            "1500㎜",
            "1.5米",
            "1.500 m",
            "1m,50cm",
        ),
    ],
    1.016: [
        *("3ft 4in", "3'4\"", "3'-4\"", "3' 4''", "3'4", "3 feet 4 inches", "3 ft. 4 in.", "1yd 4in", "40000 thou"),
        *("3\u2032 4\u2033", "3\u20194\u201d", "4ft - 8in", "4' - (8\")", "6'8\"/2", "5' - 20\""),
    ],
    1.7018: ["5' - 7\"", "5'-7", "5 ft, 7 in", "5ft,7in", "5\u2032 \u2013 7\u2033"],
    1.7145: ["5' - 7 1/2\"", "5'-7 1/2"],
    1.05: ["1m05"],
    -1.016: ["-3ft 4in", "\u22123'-4\""],
    1.0287: ["3' 4 1/2\"", "3'-4 1/2\"", "3'-4-1/2\"", "3'4½\""],
    0.9271: ["3' 1/2\"", "3'-0 1/2\"", "3ft½in"],
    0.9144: ["3'-0\"", "3' - 0\"", "4'-1'"],
    0.0381: ["1 1/2 in", '1-1/2"', "1-½ in", "2*3/4in", "1.500 in"],
    6601234.567: [
        *("6 601 234,567", "6,601,234.567", "6.601.234,567", "6'601'234.567", "6\u00a0601\u202f234,567"),
        "6\u2009601\u2009234.567 m",
    ],
    1234.5: ["1'234.5", "1\u2019234,5 m", "1.234,50", "1234,500"],
    1234567.0: ["1,234,567", "1.234.567"],
    0.5: [".5", ",5", "0,500", "½", "3/4-1/4"],
    5.0: ["5.", "5. m", "+5", "1+2*2"],
    0.001: ["1e-3", "1E\u22123 m"],
    0.3: ["0.1+0.2"],
    500.0: ["1 000/2", "1 500/3"],
}


def refusal(function, *arguments):
    with pytest.raises(SetoutError) as caught:
        function(*arguments)
    return caught.value


@pytest.mark.parametrize(("text", "metres"), [(text, metres) for metres, texts in READINGS.items() for text in texts])
def test_typed_lengths_are_read_exactly(text, metres):
    assert parse_length(text) == metres


@pytest.mark.parametrize(
    ("text", "units", "value"),
    [
        ("150", Units(1.0, "cm"), 1.5),
        ("1m + 5", Units(1.0, "cm"), 1.05),
        ("1.016 m", Units(0.001, "mm"), 1016.0),
        ("18in", Units(0.3048, "ft"), 1.5),
        ("3 ft-1", Units(0.3048, "ft"), 2.0),
        ("7", Units(0.01, ""), 7.0),
        ("1m + 7", Units(0.01, ""), 107.0),
    ],
)
def test_bare_numbers_are_in_the_shown_unit_and_results_in_scene_units(text, units, value):
    assert parse_length(text, units) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,500", "1.5 or 1500"),
        ("2 * 12,345 mm", "12.345 or 12345"),
        ("2.400 mm", "2.4 or 2400"),
        ("1.250cm", "1.25 or 1250"),
        ("3' - 4\"*2", "3' 4\" or 3' - (4\")"),
        ("3ft-4in", "subtraction"),
        ("3'-14\"", "subtraction"),
        ("3' - 4", "subtraction"),
        ("3'-4*2", "subtraction"),
        ("1m 500", "needs a unit"),
        ("1-1/2", "1 1/2 or 1 - 1/2"),
        ("1 200/300", "(1 + 200/300) or 1200/300"),
        ("1'234\"", "1 ft 234 in or 1234 in"),
        ("3/4 1/2", "two fractions"),
        ("1m 5", "needs a unit"),
        ("5'1/2", "needs a unit"),
        ("3ft.4in", "full stop"),
        ("5 mil", "thou or mm"),
    ],
)
def test_text_with_two_readings_is_not_guessed(text, cause):
    error = refusal(parse_length, text)
    assert error.reason is Reason.AMBIGUOUS
    assert cause in str(error)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("nan", "'nan'"),
        ("len([1])", "'len'"),
        ("1e999", "too large"),
        ("1e" + "9" * 200, "too large"),
        ("1e-" + "9" * 200, "too small"),
        ("*".join(["9e999"] * 42), "too large"),
        ("1/0", "zero"),
        ("1/0 in", "zero"),
        ("2**3", "a number"),
        ("1 +", "ends"),
        ("(1", "parenthesis"),
        ("1 2", "operator"),
        ("1\t500", "cells"),
        ("1\n500", "lines"),
        ("1.2.3", "not one number"),
        ("1, 5", "not one number"),
        ("10²", "²"),
        ("5 kg", "'kg' is not a unit"),
        ("2m 3m", "operator"),
        ("2m * 3m", "units"),
        ("6m / 2m", "ratio"),
        (None, "must be text"),
        (1.5, "must be text"),
        (b"1", "must be text"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    error = refusal(parse_length, text)
    assert error.reason is Reason.BAD_VALUE
    assert cause in str(error)


def test_a_bare_number_of_millimetres_may_have_a_thousands_point():
    assert "2.4 or 2400" in str(refusal(parse_length, "2.400", Units(1.0, "mm")))


def test_limits():
    assert parse_length("-" * (MAX_TEXT_LENGTH - 1) + "1") == -1
    assert refusal(parse_length, "1" * (MAX_TEXT_LENGTH + 1)).reason is Reason.OVER_LIMIT
    assert refusal(parse_length, "(" * 120 + "1" + ")" * 120).reason is Reason.OVER_LIMIT


@pytest.mark.parametrize("text", ["22.5", "22,5°", "22.5 DEG", "45°/2", "90 - 67.5 degrees", "22 1/2"])
def test_angles(text):
    assert parse_number(text) == 22.5


@pytest.mark.parametrize("text", ["1 m", "45°30'", "1,500", "", None])
def test_angles_take_no_lengths_and_no_guesses(text):
    refusal(parse_number, text)


@pytest.mark.parametrize(
    ("value", "units", "decimals", "text"),
    [
        (6601234.567, Units(), None, "6601234.567 m"),
        (2, Units(), None, "2 m"),
        (-0.0, Units(), None, "0 m"),
        (1e-7, Units(), None, "0.0000001 m"),
        (1e300, Units(), None, "1e300 m"),
        (1.5, Units(1.0, "cm"), None, "150 cm"),
        (-1.016, Units(1.0, "in"), None, "-40 in"),
        (1.5, Units(0.01, ""), None, "1.5"),
        (1.23456, Units(), 3, "1.235 m"),
        (1.0, Units(1.0, "ft"), 2, "3.28 ft"),
        (99.9999, Units(), 2, "100 m"),
        (100.0, Units(), 0, "100 m"),
        (-0.0001, Units(), 3, "0 m"),
        (1e300, Units(), 3, "1e300 m"),
    ],
)
def test_formatting(value, units, decimals, text):
    assert format_length(value, units, decimals) == text


def test_bad_arguments_are_refused():
    refusal(format_length, math.nan)
    refusal(format_length, 1.0, Units(), -1)
    refusal(Units, 0.0)
    refusal(Units, math.inf)
    refusal(Units, 1.0, "kg")


scales = st.sampled_from([1.0, 0.001, 0.3048]) | st.floats(0, exclude_min=True, allow_infinity=False)
any_units = st.builds(Units, scales, st.sampled_from(SYMBOLS))
pieces = st.sampled_from([*"0123 .,'\"+-*/()e½°²\u2044\n", "500", "999", "1/2", "m", "cm", "ft", "in"])


@quick
@given(st.text() | st.lists(pieces, max_size=12).map("".join), any_units)
def test_any_text_gives_a_finite_float_or_a_refusal(text, units):
    for parse in (lambda: parse_length(text, units), lambda: parse_number(text)):
        try:
            value = parse()
        except SetoutError:
            continue
        assert type(value) is float
        assert math.isfinite(value)


@quick
@given(st.floats(allow_nan=False, allow_infinity=False) | st.floats(-1e7, 1e7), any_units)
@example(sys.float_info.max, Units(sys.float_info.max, "µm"))
@example(5e-324, Units(5e-324, "mi"))
def test_formatted_lengths_read_back_bit_for_bit(value, units):
    assert parse_length(format_length(value, units), units).hex() == (value or 0.0).hex()


@quick
@given(st.integers(-(10**12), 10**12), st.integers(0, 6), st.sampled_from(SYMBOLS))
def test_a_typed_length_is_shown_as_typed(count, places, symbol):
    units = Units(0.01, symbol)
    text = f"{Decimal(count).scaleb(-places).normalize():f} {symbol}".strip()
    assert format_length(parse_length(text, units), units) == text
