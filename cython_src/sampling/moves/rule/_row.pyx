"""Counts and draws the bracketings within a fragment, which are no part of its rule."""

from scfg_sampler.base._random cimport bitgen_t, uniform
from scfg_sampler.sampling._derivations cimport Derivations
from scfg_sampler.sampling._node cimport Node, first_child, next_sibling, set_children


cdef struct Table:
    double counts[MAX_UNITS][MAX_UNITS + 1]  # by first and last unit


cdef bint read_row(Row* row, Node* top, Node* opened, Node* closed, Node* also_closed
                   ) noexcept nogil:
    cdef Node* stack[MAX_UNITS]
    cdef Node* node
    cdef int depth = 2, n_inner = 0
    stack[0], stack[1] = next_sibling(first_child(top)), first_child(top)
    row.top, row.n_units = top, 0
    while depth:
        depth -= 1
        node = stack[depth]
        if (node.kind != top.kind or (node.cut and node != opened)
                or node == closed or node == also_closed):
            row.units[row.n_units] = node
            row.n_units += 1
        elif n_inner == MAX_UNITS - 2:
            return False
        else:
            row.inner[n_inner] = node
            stack[depth], stack[depth + 1] = next_sibling(first_child(node)), first_child(node)
            n_inner, depth = n_inner + 1, depth + 2
    return True


cdef void _fill(Table* table, Row* row, Derivations derivations, bint has_part) noexcept nogil:
    cdef int size, first, last, split
    cdef double total
    for first in range(row.n_units):
        table.counts[first][first + 1] = 1
    for size in range(2, row.n_units + 1):
        for first in range(row.n_units - size + 1):
            last, total = first + size, 0
            for split in range(first + 1, last):
                total += table.counts[first][split] * table.counts[split][last]
            if has_part and (first < row.first < last < row.last
                             or row.first < first < row.last < last):
                total = 0
            elif not (size == row.n_units or derivations.fits(span_of(row, first, last))):
                total *= has_part and first == row.first and last == row.last
            table.counts[first][last] = total


cdef double count_bracketings(Row* row, Derivations derivations, bint has_part) noexcept nogil:
    cdef Table table
    _fill(&table, row, derivations, has_part)
    return table.counts[0][row.n_units]


cdef struct Drawing:
    Table table
    Row* row
    bitgen_t* rng
    int n_inner
    Node* part


cdef Node* _draw(Drawing* drawing, Derivations derivations, int first, int last) noexcept nogil:
    cdef Row* row = drawing.row
    cdef Node* node = row.top if last - first == row.n_units else row.units[first]
    cdef Node* left
    cdef int split = first
    cdef double rest
    if 1 < last - first < row.n_units:
        node = row.inner[drawing.n_inner]
        drawing.n_inner += 1
        node.span, node.cut = span_of(row, first, last), False
        node.is_site = derivations.fits(node.span)
    if last - first > 1:
        rest = uniform(drawing.rng) * drawing.table.counts[first][last]
        while rest >= 0:
            split += 1
            rest -= drawing.table.counts[first][split] * drawing.table.counts[split][last]
        left = _draw(drawing, derivations, first, split)
        set_children(node, left, _draw(drawing, derivations, split, last))
    if first == row.first and last == row.last:
        drawing.part = node
    return node


cdef Node* rebracket(Row* row, Derivations derivations, bint has_part, bitgen_t* rng
                     ) noexcept nogil:
    cdef Drawing drawing
    drawing.row, drawing.rng, drawing.n_inner = row, rng, 0
    drawing.part = NULL
    _fill(&drawing.table, row, derivations, has_part)
    _draw(&drawing, derivations, 0, row.n_units)
    return drawing.part
