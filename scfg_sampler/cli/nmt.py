"""`scfg nmt`."""

import argparse
from contextlib import closing
from typing import TYPE_CHECKING

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import read_text
from scfg_sampler.cli.common import (
    Actions,
    add_action,
    add_encoding_argument,
    input_path,
    notice,
    print_lines,
)
from scfg_sampler.cli.corpus import add_file_arguments, add_step_arguments
from scfg_sampler.cli.options import add_options, given_options
from scfg_sampler.cli.progress import TrainingBar
from scfg_sampler.corpus.formats.reader import read_joined
from scfg_sampler.neural.settings import BEAM, LENGTH_PENALTY, SIZES, NeuralSettings
from scfg_sampler.pipeline.nmt import load_nmt, train_nmt
from scfg_sampler.text.columns import Column
from scfg_sampler.trees.splitting import SPLITS

if TYPE_CHECKING:
    from scfg_sampler.neural.model import NeuralModel


def add_arguments(parser: argparse.ArgumentParser) -> Actions:
    parser.epilog = "These need PyTorch: pip install 'scfg-sampler[neural]'"
    actions = parser.add_subparsers(title="actions", required=True, metavar="ACTION")
    train = add_action(actions, "train", _train, "Train a translation model or a language model.")
    _add_training_arguments(train)
    translate = add_action(actions, "translate", _translate, "Translate by beam search.")
    parse = add_action(actions, "parse", _parse, "Print the tree of each target sentence.")
    perplexity = add_action(actions, "perplexity", _perplexity, "Print a text's perplexity.")
    for each in (translate, parse, perplexity):
        each.add_argument("folder", metavar="DIR", help="the --out folder of scfg nmt train")
        each.add_argument(
            "--source" if each is translate else "--target",
            default="-",
            metavar="FILE",
            help="a sentence a line (default: standard input)",
        )
        if each is not translate:
            each.add_argument(
                "--source", metavar="FILE", help="(default: the end-of-sentence token alone)"
            )
        each.add_argument(
            "--tokenized", action="store_true", help="skip the --tokenize that DIR was trained with"
        )
    add = translate.add_argument
    add("--beam", type=int, default=BEAM, metavar="K", help="(default: %(default)s)")
    add(
        "--length-penalty",
        type=float,
        default=LENGTH_PENALTY,
        metavar="X",
        help="a score is divided by the length to this power (default: %(default)s)",
    )
    add = parse.add_argument
    add("--layer", type=int, metavar="N", help="of an ON-LSTM, from 1 (default: the middle one)")
    add(
        "--split",
        choices=SPLITS,
        default=SPLITS[0],
        help="biased is the papers' (left, (peak word, right)) (default: %(default)s)",
    )
    add("--pieces", action="store_true", help="trees over BPE pieces, not over words")
    for each in (train, translate, parse, perplexity):
        add_encoding_argument(each)
        each.add_argument("--device", default="auto", help="cpu, cuda or cuda:N (default: auto)")
        each.add_argument("--threads", type=int, metavar="N", help="(default: PyTorch's choice)")
    return actions.choices


def _add_training_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_file_arguments(parser, with_links=False)
    add("--dev", nargs="+", metavar="FILE", help="source and target to stop by (default: held out)")
    add("--language-model", action="store_true", help="train the decoder alone, on the target")
    add_step_arguments(parser)
    add("--out", metavar="DIR", help="the model's folder (default: a new one in models/)")
    add("--resume", action="store_true", help="go on from the checkpoint in --out")
    add("--overwrite", action="store_true", help="replace a model in --out")
    add("--size", choices=SIZES, help="sets the options below (default: small, as they show)")
    add_options(parser.add_argument_group("model and training"), NeuralSettings.keywords())


def _train(arguments: argparse.Namespace) -> None:
    sources, targets = _training_sides(arguments)
    dev = arguments.dev and [_read(path, arguments) for path in arguments.dev]
    with closing(TrainingBar()) as bar:
        model = train_nmt(
            sources,
            targets,
            arguments.out,
            dev=dev,
            size=arguments.size,
            tokenize=arguments.tokenize,
            lowercase=arguments.lowercase,
            raw=arguments.raw,
            device=arguments.device,
            threads=arguments.threads,
            resume=arguments.resume,
            overwrite=arguments.overwrite,
            on_notice=notice,
            on_step=bar.show,
            on_epoch=bar.show_epoch,
            **given_options(arguments, NeuralSettings.keywords()),
        )
    notice(f"Kept the {model} of the epoch that was best on dev.")


def _training_sides(arguments: argparse.Namespace) -> tuple[Column | None, Column]:
    if arguments.bitext is not None:
        if arguments.source or arguments.target:
            raise InputError("give either --bitext, or --source and --target")
        text = read_joined(input_path(arguments.bitext), arguments.encoding)
        return None if arguments.language_model else text.source, text.target
    if arguments.target is None or not (arguments.source or arguments.language_model):
        raise InputError("give --source and --target, --bitext, or --language-model and --target")
    source = None if arguments.language_model else _read(arguments.source, arguments)
    return source, _read(arguments.target, arguments)


def _translate(arguments: argparse.Namespace) -> None:
    model, sources = _open(arguments), _read(arguments.source, arguments)
    options = arguments.beam, arguments.length_penalty, arguments.tokenized
    print_lines(model.translate(sources, *options))


def _parse(arguments: argparse.Namespace) -> None:
    options = arguments.layer, arguments.split, arguments.pieces, arguments.tokenized
    print_lines(map(str, _open(arguments).parse(*_texts(arguments), *options)))


def _perplexity(arguments: argparse.Namespace) -> None:
    print(f"{_open(arguments).perplexity(*_texts(arguments), arguments.tokenized):.3f}")


def _texts(arguments: argparse.Namespace) -> tuple[Column, Column | None]:
    sources = None if arguments.source is None else _read(arguments.source, arguments)
    return _read(arguments.target, arguments), sources


def _read(path: str, arguments: argparse.Namespace) -> Column:
    return Column.of(read_text(input_path(path), arguments.encoding))


def _open(arguments: argparse.Namespace) -> NeuralModel:
    return load_nmt(arguments.folder, arguments.device, arguments.threads)
