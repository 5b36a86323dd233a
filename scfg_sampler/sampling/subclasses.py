"""Refuses a model or a move that is written in Python, whose methods a sweep would never call."""


def require_compiled(kind: type, folder: str) -> None:
    # Cython gives each class that it compiles its own table of methods.
    if "__pyx_vtable__" not in vars(kind):
        raise TypeError(
            f"{kind.__name__} is a Python class, and a sweep calls only compiled methods. "
            f"Write it as a cdef class, in a file under cython_src/sampling/{folder}."
        )
