"""Write the package's cffi module from the public headers: OUTPUT LIBRARY_NAME HEADER..."""

import re
import sys
from pathlib import Path

import cffi


def declarations(header: Path) -> str:
    """The header without what cffi cannot parse."""
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", header.read_text("utf-8"), flags=re.DOTALL)
    return re.sub(r"^#.*$|\bN4M_API\b", "", text, flags=re.MULTILINE)


def main(output: str, library_name: str, *headers: str) -> None:
    ffi = cffi.FFI()
    for header in headers:
        ffi.cdef(declarations(Path(header)))
    ffi.set_source("n4m_metrics._ffi", None)
    ffi.emit_python_code(output)
    with Path(output).open("a", encoding="utf-8") as module:
        module.write(f"LIBRARY_NAME = {library_name!r}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
