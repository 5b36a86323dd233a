"""Programs for the tests to start under mpirun: python -m support.on_ranks NAME [ARGUMENT]."""

import os
import random
import signal
import sys
from collections import Counter
from pathlib import Path

import pytest

from scfg_sampler import (
    Chain,
    Settings,
    demo_corpus,
    launched_ranks,
    load_grammar,
    run_grammar,
    sample,
)
from scfg_sampler.grammar import small
from scfg_sampler.sampling.models import MODELS
from scfg_sampler.sampling.moves import SCHEDULES
from scfg_sampler.sampling.prior import BaseMeasure
from scfg_sampler.sampling.shares import work_bounds

from support.naive_model import NaiveModel, chain_rules, length
from support.pairs import corpus_of, random_corpus

CORPUS = random_corpus(random.Random(0), 60, 8, "abc")


class RecountingChain(Chain):
    n_recounts = 0

    def exchange(self):
        super().exchange()
        rules = [rule for own in self.ranks.all_gather(chain_rules(self)) for rule in own]
        stored = self.state.stored_rules().values()
        assert sorted((count, size) for count, size, _ in stored) == sorted(
            (count, length(rule)) for rule, count in Counter(rules).items()
        )
        assert (self.rule_tokens, self.rule_types) == (len(rules), len(set(rules)))
        self.rules = rules
        RecountingChain.n_recounts += 1


def recount():
    from scfg_sampler.sampling import mpi

    mpi.MAX_PIECE_BYTES = 1000  # so that most exchanges go in several pieces
    ranks = mpi.MpiRanks(mpi.MPI.COMM_WORLD)
    share = CORPUS.part(*work_bounds(CORPUS, ranks.size)[ranks.rank :][:2])
    for schedule in SCHEDULES:
        for model in MODELS:
            settings = Settings(schedule=schedule, model=model, exchanges=3)
            chain = RecountingChain(share, settings, None, ranks, BaseMeasure.of(CORPUS, settings))
            chain.iteration = 52 * (schedule == "mixed")  # on to its rule and block moves
            for _ in range(3):
                chain.sweep()
            expected = NaiveModel(CORPUS, settings).log_likelihood(chain.rules)
            assert chain.log_likelihood() == pytest.approx(expected, abs=1e-6)
    if ranks.rank == 0:
        print(RecountingChain.n_recounts)


def shared_grammar():
    small.LEAST_SIZE, small.MOST_SPARE = 1, 20  # so that both limits bite, among many ties
    # In the second corpus, most ranks are left with no rule.
    corpora, n_compared = [demo_corpus(300), corpus_of(*["a ||| A ||| 0-0"] * 6)], 0
    with launched_ranks() as ranks:
        for corpus in corpora:
            options = {"iters": 12, "chains": 2, "out": "run", "overwrite": True}
            shared = sample(corpus, ranks=ranks, **options).grammar
            Path("run/grammar.npz").unlink()
            assert list(shared) == list(run_grammar("run"))
            assert list(map(str, load_grammar("run/grammar.gz"))) == list(map(str, shared))
            n_compared += 1
        print(n_compared)


def two_runs():
    with launched_ranks() as ranks:
        for n_pairs in (1, 50):
            print(sample(demo_corpus(n_pairs), iters=2, ranks=ranks).trace[0].rule_tokens)


def signal_between_runs():
    with launched_ranks() as ranks:
        with ranks.team(ranks.size, tell_process_id) as team:
            others = team.all_gather(None)[1:]
        for process_id in others:
            os.kill(process_id, signal.SIGUSR1)
        print(len(others), len(sample(demo_corpus(9), iters=2, ranks=ranks).trace))


def tell_process_id(ranks):
    ranks.all_gather(os.getpid())


def fail(how, victim):
    sweep = Chain.sweep

    def failing_sweep(chain, *arguments):
        if chain.iteration == 3 and chain.ranks.rank == int(victim):
            if how == "death":
                os.kill(os.getpid(), signal.SIGKILL)
            raise MemoryError("no room left")
        return sweep(chain, *arguments)

    Chain.sweep = failing_sweep
    from scfg_sampler.cli.main import main

    sys.exit(main(["sample"]))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
