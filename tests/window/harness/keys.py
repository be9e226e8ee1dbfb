"""Blender's event types on a US keyboard: the characters they type, and their names in X."""

from string import ascii_uppercase

DIGITS = ["ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE"]
MODIFIERS = {"shift": "LEFT_SHIFT", "ctrl": "LEFT_CTRL", "alt": "LEFT_ALT"}
X_BUTTONS = {"LEFTMOUSE": 1, "MIDDLEMOUSE": 2, "RIGHTMOUSE": 3, "WHEELUPMOUSE": 4, "WHEELDOWNMOUSE": 5}

# Event type: (X name, its characters without and with Shift).
KEYS = {
    **{letter: (letter.lower(), letter.lower() + letter) for letter in ascii_uppercase},
    **{name: (str(digit), str(digit) + ")!@#$%^&*("[digit]) for digit, name in enumerate(DIGITS)},
    "SPACE": ("space", " "),
    "PERIOD": ("period", ".>"),
    "COMMA": ("comma", ",<"),
    "MINUS": ("minus", "-_"),
    "EQUAL": ("equal", "=+"),
    "SLASH": ("slash", "/?"),
    "BACK_SLASH": ("backslash", "\\|"),
    "QUOTE": ("apostrophe", "'\""),
    "SEMI_COLON": ("semicolon", ";:"),
    "ACCENT_GRAVE": ("grave", "`~"),
    "LEFT_BRACKET": ("bracketleft", "[{"),
    "RIGHT_BRACKET": ("bracketright", "]}"),
    **{f"NUMPAD_{digit}": (f"KP_{digit}", str(digit)) for digit in range(10)},
    "NUMPAD_PERIOD": ("KP_Decimal", "."),
    "NUMPAD_MINUS": ("KP_Subtract", "-"),
    "NUMPAD_PLUS": ("KP_Add", "+"),
    "NUMPAD_ENTER": ("KP_Enter", ""),
    "ESC": ("Escape", ""),
    "RET": ("Return", ""),
    "BACK_SPACE": ("BackSpace", ""),
    "DEL": ("Delete", ""),
    "PAGE_UP": ("Prior", ""),
    "PAGE_DOWN": ("Next", ""),
    **{name: (name.title(), "") for name in ("TAB", "HOME", "END", *(f"F{n}" for n in range(1, 13)))},
    **{f"{way}_ARROW": (way.title(), "") for way in ("LEFT", "RIGHT", "UP", "DOWN")},
    "LEFT_SHIFT": ("Shift_L", ""),
    "LEFT_CTRL": ("Control_L", ""),
    "LEFT_ALT": ("Alt_L", ""),
}


def character_of(key, shift):
    characters = KEYS[key][1] if key in KEYS else ""
    return characters[-1:] if shift else characters[:1]


def key_for(character):
    """The key that types `character`, and whether it needs Shift."""
    for key, (_, characters) in KEYS.items():
        if character in characters:
            return key, characters.index(character) == 1
    raise ValueError(f"No key types {character!r}")
