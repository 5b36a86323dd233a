"""One site of the rule move: a binary node, and the fragments that meet at it."""

from scfg_sampler.forest._decomposition cimport PRIME
from scfg_sampler.forest._span cimport Span, source_width
from scfg_sampler.sampling._node cimport (
    Node, first_child, first_hole, next_hole, next_sibling, parent, root_above,
)
from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.moves.rule._row cimport Row, read_row, rebracket, span_of


cdef inline Node* _top(Node* node, bint is_opened) noexcept nogil:
    while node.parent and parent(node).kind == node.kind and (is_opened or not node.cut):
        node, is_opened = parent(node), False
    return node


cdef inline int _unit_at(Row* row, int position) noexcept nogil:
    cdef int i = 0
    while row.units[i].span.source_start != position:
        i += 1
    return i


cdef inline bint _may_join(Node* child, Growth growth, int side) noexcept nogil:
    return (side == growth.pivot or growth.cuts >> side & 1
            or (child.is_site and not child.first_child))


cdef bint read_short(Junction* junction, Node* node, Growth growth) noexcept nogil:
    if node.kind == PRIME:
        return False
    cdef Node** nodes = junction.nodes
    cdef Row* row = &junction.row
    nodes[ABOVE], nodes[LEFT] = node, first_child(node)
    nodes[RIGHT] = next_sibling(nodes[LEFT])
    if not (nodes[growth.pivot].cut and nodes[growth.pivot].parent
            and _may_join(nodes[LEFT], growth, LEFT) and _may_join(nodes[RIGHT], growth, RIGHT)):
        return False
    if growth.pivot == ABOVE:
        if not read_row(row, _top(node, True), node, nodes[LEFT], nodes[RIGHT]):
            return False
    elif not read_row(row, node, nodes[growth.pivot], nodes[LEFT + RIGHT - growth.pivot], NULL):
        return False
    _mark_part(row, growth.pivot, _unit_at(row, nodes[RIGHT].span.source_start))
    return _complete(junction, growth)


cdef bint read_long(Junction* junction, Node* node, Growth growth) noexcept nogil:
    cdef Node** nodes = junction.nodes
    cdef Row* row = &junction.row
    cdef Node* top = _top(node, False)
    if not ((top.cut or growth.pivot == ABOVE) and read_row(row, top, NULL, NULL, NULL)):
        return False
    cdef int side, at = _unit_at(row, next_sibling(first_child(node)).span.source_start)
    nodes[ABOVE], nodes[LEFT], nodes[RIGHT] = top, row.units[at - 1], row.units[at]
    if (growth.pivot == LEFT and at != row.n_units - 1) or (growth.pivot == RIGHT and at != 1):
        return False
    if row.n_units == 2 and nodes[growth.pivot].cut:
        return False
    for side in range(LEFT, RIGHT + 1):
        if side != growth.pivot and not (
            nodes[side].cut == growth.cuts >> side & 1 and _may_join(nodes[side], growth, side)
        ):
            return False
    nodes[growth.pivot] = NULL
    _mark_part(row, growth.pivot, at)
    return _complete(junction, growth)


cdef inline void _mark_part(Row* row, int pivot, int right_unit) noexcept nogil:
    row.first = right_unit - 1 if pivot == ABOVE else 0 if pivot == LEFT else right_unit
    row.last = right_unit + 1 if pivot == ABOVE else right_unit if pivot == LEFT else row.n_units


cdef bint _complete(Junction* junction, Growth growth) noexcept nogil:
    cdef Node* top = junction.row.top
    cdef Node* node
    cdef int side, i
    junction.cuts = junction.fixed = junction.n_holes = 0
    for side in range(3):
        node = junction.nodes[side]
        if side == growth.pivot:
            junction.spans[side] = span_of(&junction.row, junction.row.first, junction.row.last)
            junction.cuts |= (node != NULL) << side
        else:
            junction.spans[side] = node.span
            junction.cuts |= node.cut << side
            junction.fixed |= (not node.is_site) << side
    if growth.pivot == ABOVE:
        junction.root = top if top.cut and top != junction.nodes[ABOVE] else root_above(top)
    else:
        junction.root = root_above(top) if top.is_site else top
    if not _list_holes(junction, junction.root):
        return False
    junction.bounds[0] = junction.bounds[1] = junction.bounds[2] = 0
    for i in range(junction.n_holes):
        junction.bounds[0] += junction.holes[i].source_start < junction.spans[LEFT].source_start
        junction.bounds[1] += junction.holes[i].source_start < junction.spans[RIGHT].source_start
        junction.bounds[2] += junction.holes[i].source_start < junction.spans[RIGHT].source_end
    return True


cdef bint _list_holes(Junction* junction, Node* root) noexcept nogil:
    cdef Node* hole = first_hole(root)
    cdef int side, sides
    while hole != root:
        sides = 0
        for side in range(3):
            sides |= (hole == junction.nodes[side]) << side
        if sides & ~junction.fixed:
            if not _list_holes(junction, hole):
                return False
        elif junction.n_holes == MAX_HOLES:
            return False
        else:
            junction.holes[junction.n_holes] = hole.span
            junction.n_holes += 1
        hole = next_hole(hole)
    return True


cdef inline int _append(Span* out, int n, Junction* junction, int first, int last) noexcept nogil:
    cdef int i
    for i in range(first, last):
        out[n + i - first] = junction.holes[i]
    return n + last - first


cdef inline void _describe(State state, Span span, const Span* holes, int n_holes, Rule* rule,
                           bint measures) noexcept nogil:
    rule.key = state.hasher.key(span, holes, n_holes)
    if measures:
        state.hasher.measure(span, holes, n_holes, rule)


cdef void describe_side(Junction* junction, State state, int side, Rule* rule, bint measures
                        ) noexcept nogil:
    cdef Span holes[MAX_HOLES + 1]
    cdef int n
    if side == ABOVE:
        n = _append(holes, 0, junction, 0, junction.bounds[0])
        holes[n] = junction.spans[ABOVE]
        n = _append(holes, n + 1, junction, junction.bounds[2], junction.n_holes)
        _describe(state, junction.root.span, holes, n, rule, measures)
    else:
        n = _append(holes, 0, junction, junction.bounds[side - 1], junction.bounds[side])
        _describe(state, junction.spans[side], holes, n, rule, measures)


cdef int _middle_holes(Junction* junction, int cuts, Span* holes) noexcept nogil:
    cdef int side, n = _append(holes, 0, junction, 0, junction.bounds[0] * (~cuts >> ABOVE & 1))
    for side in range(LEFT, RIGHT + 1):
        if cuts >> side & 1:
            holes[n] = junction.spans[side]
            n += 1
        else:
            n = _append(holes, n, junction, junction.bounds[side - 1], junction.bounds[side])
    if cuts & 1 << ABOVE:
        return n
    return _append(holes, n, junction, junction.bounds[2], junction.n_holes)


cdef inline Span _middle_span(Junction* junction, int cuts) noexcept nogil:
    return junction.spans[ABOVE] if cuts & 1 << ABOVE else junction.root.span


cdef void describe_middle(Junction* junction, State state, int cuts, Rule* rule, bint measures
                          ) noexcept nogil:
    cdef Span holes[MAX_HOLES + 2]
    cdef int n_holes = _middle_holes(junction, cuts, holes)
    _describe(state, _middle_span(junction, cuts), holes, n_holes, rule, measures)


cdef int place_in_rule(Junction* junction, Growth growth) noexcept nogil:
    cdef Span holes[MAX_HOLES + 2]
    cdef int i, position = junction.spans[RIGHT].source_start
    cdef int place = position - _middle_span(junction, growth.cuts).source_start
    for i in range(_middle_holes(junction, growth.cuts, holes)):
        place -= (source_width(holes[i]) - 1) * (holes[i].source_start < position)
    return place


cdef int install(Junction* junction, State state, Growth growth, int cuts, Rule** rules
                 ) except -1 nogil:
    cdef Node** nodes = junction.nodes
    cdef bint is_short = cuts >> growth.pivot & 1
    cdef int side
    if is_short != (nodes[growth.pivot] != NULL):
        if not is_short:
            state.assign(nodes[growth.pivot], NULL)
            nodes[growth.pivot].cut = False
        nodes[growth.pivot] = rebracket(&junction.row, state.derivations, is_short, state.rng)
        if not is_short:
            nodes[growth.pivot] = NULL
    cdef Node* middle = nodes[ABOVE] if cuts & 1 << ABOVE else junction.root
    for side in range(3):
        if nodes[side] != NULL and not junction.fixed >> side & 1:
            nodes[side].cut = cuts >> side & 1
            state.assign(nodes[side], rules[3] if nodes[side] == middle else
                         <Rule*>NULL if side == ABOVE else rules[side])
    state.assign(junction.root, rules[3] if junction.root == middle else rules[ABOVE])
    state.derivations.relink(junction.root)
    for side in range(3):
        if (cuts & ~junction.fixed) >> side & 1:
            state.derivations.relink(nodes[side])
    return 0
