"""Loading ezdxf, and opening a file with it."""

from pathlib import Path
from typing import Any

from ....model.errors import Reason, SetoutError
from ..limits import unreadable

DWG_ADVICE = "It is a DWG, which Setout cannot read. Save it as DXF from the CAD program"


def ezdxf() -> Any:
    try:
        import ezdxf
    except ImportError as error:
        advice = "Install Setout's zip again, or for the bpy module run 'pip install ezdxf'"
        raise SetoutError(Reason.BAD_VALUE, f"The ezdxf library cannot be loaded ({error}). {advice}") from None
    return ezdxf


def opened(path: Path) -> Any:
    with path.open("rb") as file:
        start = file.read(64)
    if start.startswith(b"AC"):
        raise unreadable(DWG_ADVICE)
    if start.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
        raise unreadable("It begins with a byte order mark, as a text editor leaves. Save it as UTF-8 without one")
    library = ezdxf()
    try:
        return library.readfile(path)
    except OSError as error:
        raise unreadable(error.strerror or "It is not a DXF file, or not as a CAD program saved it") from None
    except Exception as error:  # ezdxf lets a damaged file fail in any way.
        raise damaged(error) from None


def damaged(error: Exception) -> SetoutError:
    cause = " ".join(str(error).split()).removeprefix("DXFStructureError: ").rstrip(".")[:200]
    return unreadable(f"It is damaged or cut short{f' ({cause})' if cause else ''}. Save it again from the CAD program")
