"""Count changes as flat buffers, for the ranks of a parallel run to pass to each other."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.string cimport memcpy

from scfg_sampler.base._machine cimport uint128_t
from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._state cimport State

import numpy as np

cdef enum:
    LOOKAHEAD = 16


# A rule's words never travel: this is all that a model needs of it.
cdef packed struct Change:
    uint8_t[16] key
    int64_t log_unigram
    int32_t amount
    uint16_t length


CHANGE_BYTES = sizeof(Change)


cdef inline uint128_t _key(const Change* change) noexcept nogil:
    cdef uint128_t key = 0
    memcpy(&key, change.key, sizeof(key))
    return key


def take_changes(State state not None):
    """The net change in each rule's count that this state's own nodes made since the last call."""
    buffer = np.empty((state.changed.size() + 1) * sizeof(Change), np.uint8)
    cdef uint8_t[::1] raw = buffer
    cdef Change* changes = <Change*>&raw[0]
    cdef size_t i, n_changes = 0
    cdef Rule* rule
    with nogil:
        for i in range(state.changed.size()):
            state.table.expect_rule(state.changed[min(i + LOOKAHEAD, state.changed.size() - 1)])
            rule = &state.table.rules[state.changed[i]]
            if rule.unsent:
                memcpy(changes[n_changes].key, &rule.key, sizeof(rule.key))
                changes[n_changes].log_unigram = rule.log_unigram
                changes[n_changes].amount, changes[n_changes].length = rule.unsent, rule.length
                n_changes += 1
                rule.unsent = 0
                state.table.settle(rule)
        state.changed.clear()
    return buffer[:n_changes * sizeof(Change)]


def apply_changes(State state not None, const uint8_t[::1] buffer not None):
    """Counts another state's changes. Call `take_changes` first."""
    cdef size_t i, n_changes = buffer.shape[0] // sizeof(Change)
    if n_changes == 0:
        return
    cdef const Change* changes = <const Change*>&buffer[0]
    cdef Rule* rule
    with nogil:
        for i in range(n_changes):
            state.table.reserve(1)
            state.table.expect(_key(changes + min(i + 2 * LOOKAHEAD, n_changes - 1)))
            state.table.expect_stored(_key(changes + min(i + LOOKAHEAD, n_changes - 1)))
            rule = state.table.fetch(_key(changes + i))
            rule.log_unigram, rule.length = changes[i].log_unigram, changes[i].length
            state.model.shift(rule, changes[i].amount)
            state.table.settle(rule)
