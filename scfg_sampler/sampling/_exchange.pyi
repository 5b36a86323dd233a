from scfg_sampler.base.arrays import Bytes
from scfg_sampler.sampling._state import State

CHANGE_BYTES: int

def take_changes(state: State) -> Bytes: ...
def apply_changes(state: State, buffer: Bytes) -> None: ...
