"""Write the C source of cffi's wrappers for some headers: OUTPUT HEADER..."""

import re
import sys
from pathlib import Path

import cffi


def declarations(header: Path) -> str:
    """The header without what cffi cannot parse."""
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", header.read_text("utf-8"), flags=re.DOTALL)
    return re.sub(r"^#.*$|\bN4M_API\b", "", text, flags=re.MULTILINE)


def main(output: str, *headers: str) -> None:
    ffi = cffi.FFI()
    for header in headers:
        ffi.cdef(declarations(Path(header)))
    preamble = [f'#include "{header}"' for header in headers]
    # python/module.c has the real entry point, which adds the helpers to cffi's module.
    preamble.append("#define PyInit__extension nm_init_cffi")
    ffi.set_source("n4m_metrics._native._extension", "\n".join(preamble))
    ffi.emit_c_code(output)
    Path(output).touch()  # cffi leaves an unchanged file alone, so the build would ask again


if __name__ == "__main__":
    main(*sys.argv[1:])
