"""Parsers of word links. Each gives the numbers as they are written, and checks only the syntax.

Lines count from 0. A fault raises InputError with the `file` and the line.
"""

cimport cython
from libc.stdint cimport int32_t
from libcpp.string cimport string
from libcpp.vector cimport vector

from scfg_sampler.base._sequences cimport copy_array
from scfg_sampler.text._bytes cimport (
    Bytes, as_number, equals, take_line, take_number, take_token, whole
)

import numpy as np

from scfg_sampler.text.columns import line_error


@cython.final
cdef class _Links:
    cdef vector[int32_t] lines, sources, targets
    cdef vector[char] is_possible

    cdef inline int add(self, int line, int source, int target, bint is_possible) except -1:
        self.lines.push_back(line)
        self.sources.push_back(source)
        self.targets.push_back(target)
        self.is_possible.push_back(is_possible)
        return 0

    cdef tuple arrays(self):
        return (
            _release(self.lines), _release(self.sources), _release(self.targets),
            copy_array(self.is_possible.data(), self.is_possible.size(), np.bool_),
        )


cdef object _release(vector[int32_t]& values):
    array = copy_array(values.data(), values.size(), np.int32)
    values.clear()
    values.shrink_to_fit()
    return array


cdef str _quoted(Bytes text):
    return repr(text.at[:min(text.end - text.at, 160)].decode(errors="ignore").strip()[:40])


def parse_pharaoh(bytes text not None, file):
    """Links `i-j`, and possible ones `i?j` or `ipj`: (lines, sources, targets, is_possible)."""
    cdef Bytes rest = whole(text), line, token, unread
    cdef _Links links = _Links()
    cdef int number = 0, source, target
    cdef char mark = 0
    while take_line(&rest, &line):
        while take_token(&line, &token):
            unread = token
            source, target = take_number(&unread), -1
            if unread.at != unread.end:
                mark = unread.at[0]
                target = as_number(Bytes(unread.at + 1, unread.end))
            if source < 0 or target < 0 or mark not in b"-?pP":
                raise line_error(
                    file, number,
                    f"malformed link {_quoted(token)}. Write each link as i-j, or a possible one "
                    "as i?j or ipj, with spaces between links, and no header or comment.",
                )
            links.add(number, source, target, mark != c"-")
        number += 1
    return links.arrays()


def parse_naacl(bytes text not None, file):
    """Lines `sentence source target [S|P] [confidence]`: as above, and each link's sentence."""
    cdef Bytes rest = whole(text), line, token, unread
    cdef _Links links = _Links()
    cdef vector[int32_t] sentences
    cdef int[3] numbers
    cdef int number = -1, field
    cdef bint is_possible
    while take_line(&rest, &line):
        number += 1
        unread = line
        if not take_token(&unread, &token):
            continue
        for field in range(3):
            numbers[field] = as_number(token)
            take_token(&unread, &token)
        is_possible = equals(token, b"P") or equals(token, b"p")
        if is_possible or equals(token, b"S") or equals(token, b"s"):
            take_token(&unread, &token)
        if (min(numbers[0], numbers[1], numbers[2]) < 0 or not _is_confidence(token)
                or take_token(&unread, &token)):
            raise line_error(
                file, number,
                f"malformed link {_quoted(line)}. The file begins as NAACL links, so write each "
                "line as 'sentence source target', which S or P and a confidence may follow.",
            )
        sentences.push_back(numbers[0])
        links.add(number, numbers[1], numbers[2], is_possible)
    return links.arrays(), _release(sentences)


cdef bint _is_confidence(Bytes token) noexcept:
    # It may be absent. Its value is not used.
    while token.at != token.end and token.at[0] in b"0123456789.eE+-":
        token.at += 1
    return token.at == token.end


def parse_giza(bytes text not None, file):
    """The third lines of an A3 file, `NULL ({ }) word ({ 1 2 }) ...`, with blanks for the others.

    Gives the links as above, both positions from 1 and without NULL's, and a text of the words.
    """
    cdef Bytes rest = whole(text), line, word, token
    cdef _Links links = _Links()
    cdef string words
    cdef int number = 0, source, target
    while take_line(&rest, &line):
        source = 0
        # A word is known by its place, so it may itself be `({`, `})` or NULL.
        while take_token(&line, &word):
            take_token(&line, &token)
            if not equals(token, b"({") or (source == 0 and not equals(word, b"NULL")):
                raise _giza_fault(file, number, Bytes(word.at, line.end))
            while take_token(&line, &token):
                target = as_number(token)
                if target < 0:
                    break
                if source:
                    links.add(number, source, target, False)
            if not equals(token, b"})"):
                raise _giza_fault(file, number, Bytes(word.at, line.end))
            if source:
                words.append(word.at, <size_t>(word.end - word.at))
                words.push_back(c" ")
            source += 1
        words.push_back(c"\n")
        number += 1
    return links.arrays(), <bytes>words


cdef object _giza_fault(file, int number, Bytes text):
    return line_error(
        file, number,
        f"malformed GIZA++ links at {_quoted(text)}. Each pair's third line must read "
        "'NULL ({ }) word ({ 1 2 }) ...'. Copy the file again.",
    )
