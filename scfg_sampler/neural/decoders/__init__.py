"""The decoders, by the names in `settings.DECODERS`."""

from collections.abc import Callable

from scfg_sampler.neural.decoders.decoder import Decoder
from scfg_sampler.neural.decoders.lstm import Lstm
from scfg_sampler.neural.decoders.on_lstm import OnLstm
from scfg_sampler.neural.decoders.prpn import Prpn
from scfg_sampler.neural.settings import NeuralSettings

DECODER_CLASSES: dict[str, Callable[[NeuralSettings, bool], Decoder]] = {
    "lstm": Lstm,
    "prpn": Prpn,
    "on-lstm": OnLstm,
}
