"""The names that `scfg_sampler` offers."""

from scfg_sampler.base.errors import InputError
from scfg_sampler.corpus.alignment.align import align
from scfg_sampler.corpus.alignment.aligner import AlignerSettings
from scfg_sampler.corpus.corpus import Corpus, lowercase_corpus
from scfg_sampler.corpus.demo import demo_corpus
from scfg_sampler.corpus.formats.raw import raw_from_pairs, read_raw
from scfg_sampler.corpus.formats.reader import corpus_from_pairs, read_bitext, read_corpus
from scfg_sampler.corpus.formats.unaligned import read_unaligned, unaligned_from_pairs
from scfg_sampler.corpus.formats.writer import write_links
from scfg_sampler.corpus.options import CorpusOptions
from scfg_sampler.forest.derivation import Derivation
from scfg_sampler.forest.forest import Forest, Forests
from scfg_sampler.grammar.cdec import write_cdec
from scfg_sampler.grammar.decoding import fit_weights
from scfg_sampler.grammar.dictionary import add_dictionary
from scfg_sampler.grammar.formats import load_grammar, write_grammar
from scfg_sampler.grammar.grammar import Grammar, Rule
from scfg_sampler.grammar.hiero import HieroSettings, extract_hiero
from scfg_sampler.grammar.selection import filter_rules, limit_rules
from scfg_sampler.grammar.store import save_grammar
from scfg_sampler.grammar.uses import find_uses
from scfg_sampler.neural.settings import NeuralSettings
from scfg_sampler.pipeline.experiment.experiment import run_experiment
from scfg_sampler.pipeline.experiment.settings import ExperimentSettings
from scfg_sampler.pipeline.handover import export_model
from scfg_sampler.pipeline.nmt import load_nmt, train_nmt
from scfg_sampler.pipeline.reporting import write_report
from scfg_sampler.pipeline.run.sample import Run, sample
from scfg_sampler.pipeline.system import load_model
from scfg_sampler.pipeline.training import train
from scfg_sampler.pipeline.update.update import undo_update, update
from scfg_sampler.pipeline.viewing import run_derivations, run_grammar, run_posterior, run_trees
from scfg_sampler.posterior.posterior import Posterior
from scfg_sampler.report.convergence import plot_runs
from scfg_sampler.report.diagnosis import diagnose
from scfg_sampler.report.plot_settings import PlotSettings
from scfg_sampler.sampling.chain import Chain
from scfg_sampler.sampling.launcher import launched_ranks
from scfg_sampler.sampling.prior import Prior
from scfg_sampler.sampling.sampled import Sample
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.text.formats.drafts import fill_drafts
from scfg_sampler.text.held_out import EvaluationSet
from scfg_sampler.text.options import TextOptions
from scfg_sampler.text.raw.text import RawText
from scfg_sampler.text.sentences import read_sentences
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.text.unaligned import UnalignedText
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.search import SearchOptions
from scfg_sampler.translation.decoder.weights import read_weights, write_weights
from scfg_sampler.translation.lm.arpa import read_arpa, write_arpa
from scfg_sampler.translation.lm.kneser_ney import estimate_lm
from scfg_sampler.translation.metrics.scoring import bleu, compare, score
from scfg_sampler.translation.metrics.settings import BleuSettings, CompareSettings, ScoreSettings
from scfg_sampler.translation.tuning import TuningSettings, tune
from scfg_sampler.translator.explanation import Explanation
from scfg_sampler.translator.translator import Translator
from scfg_sampler.trees.bracketing import Bracketing
from scfg_sampler.trees.consensus import consensus_trees
from scfg_sampler.trees.penn import read_trees
from scfg_sampler.trees.protocol import Protocol
from scfg_sampler.trees.scoring import score_trees

__all__ = [
    "AlignerSettings",
    "BleuSettings",
    "Bracketing",
    "Chain",
    "CompareSettings",
    "Corpus",
    "CorpusOptions",
    "Decoder",
    "Derivation",
    "EvaluationSet",
    "ExperimentSettings",
    "Explanation",
    "Forest",
    "Forests",
    "Grammar",
    "HieroSettings",
    "InputError",
    "NeuralSettings",
    "PlotSettings",
    "Posterior",
    "Prior",
    "Protocol",
    "RawText",
    "Rule",
    "Run",
    "Sample",
    "ScoreSettings",
    "SearchOptions",
    "Settings",
    "TextOptions",
    "TextSteps",
    "Translator",
    "TuningSettings",
    "UnalignedText",
    "add_dictionary",
    "align",
    "bleu",
    "compare",
    "consensus_trees",
    "corpus_from_pairs",
    "demo_corpus",
    "diagnose",
    "estimate_lm",
    "export_model",
    "extract_hiero",
    "fill_drafts",
    "filter_rules",
    "find_uses",
    "fit_weights",
    "launched_ranks",
    "limit_rules",
    "load_grammar",
    "load_model",
    "load_nmt",
    "lowercase_corpus",
    "plot_runs",
    "raw_from_pairs",
    "read_arpa",
    "read_bitext",
    "read_corpus",
    "read_raw",
    "read_sentences",
    "read_trees",
    "read_unaligned",
    "read_weights",
    "run_derivations",
    "run_experiment",
    "run_grammar",
    "run_posterior",
    "run_trees",
    "sample",
    "save_grammar",
    "score",
    "score_trees",
    "train",
    "train_nmt",
    "tune",
    "unaligned_from_pairs",
    "undo_update",
    "update",
    "write_arpa",
    "write_cdec",
    "write_grammar",
    "write_links",
    "write_report",
    "write_weights",
]
