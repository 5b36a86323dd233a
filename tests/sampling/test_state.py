"""The chain's books against a recount."""

import random
from collections import Counter, defaultdict

import pytest

from scfg_sampler import Chain, InputError, Settings, corpus_from_pairs, demo_corpus
from scfg_sampler.sampling._derivations import MAX_ARITY
from scfg_sampler.sampling.models import MODELS
from scfg_sampler.sampling.moves import SCHEDULES, moves_of
from scfg_sampler.text.options import MAX_WORDS

from support.naive_forest import holds, hyperedges, maximal
from support.naive_model import NaiveModel, chain_rules, chain_state, fragment, length
from support.pairs import corpus_of, random_corpus


def check_against_recount(chain):
    heads = defaultdict(list)
    for sentence, pair in enumerate(chain.corpus):
        nodes = chain.state.derivations.bracketing(sentence)
        cuts = [span for _, span, cut in nodes if cut]
        for node, span, cut in nodes:
            if cut:
                heads[fragment(pair, span, cuts)[0]].append(node)
            else:
                assert max(span[1] - span[0], span[3] - span[2]) <= chain.settings.max_span
                assert chain.state.rule_of(node) == -1

    stored = chain.state.stored_rules()
    assert len(stored) == len(heads) == chain.rule_types
    first_moves = moves_of(chain.settings.schedule, chain.settings.model, 1)
    is_indexed = any(move.uses_root_index for move in first_moves)
    for rule, nodes in heads.items():
        [rule_id] = {chain.state.rule_of(node) for node in nodes}
        count, size, indexed = stored.pop(rule_id)
        assert (count, size) == (len(nodes), length(rule))
        assert sorted(indexed) == (sorted(nodes) if is_indexed else [])

    rules = list(Counter({rule: len(nodes) for rule, nodes in heads.items()}).elements())
    assert chain.rule_tokens == len(rules)
    expected = NaiveModel(chain.corpus, chain.settings).log_likelihood(rules)
    assert chain.log_likelihood() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("seed", range(3))
def test_counts_and_index_equal_a_recount_after_every_sweep(seed, schedule, model):
    corpus = random_corpus(random.Random(seed), 80, 10, "abc")
    settings = Settings(
        schedule=schedule, model=model, max_span=(3, 7, 99)[seed], gamma=seed / 2, seed=seed
    )
    chain = Chain(corpus, settings)
    for _ in range(10):
        check_against_recount(chain)
        chain.sweep()


@pytest.mark.parametrize("max_span", [3, 7, 99])
def test_recount_after_the_later_sweeps_of_mixed(max_span):
    for corpus in (demo_corpus(150), random_corpus(random.Random(max_span), 80, 10, "ab")):
        chain = Chain(corpus, schedule="mixed", max_span=max_span)
        for iteration in range(1, 60):
            chain.sweep()
            if iteration > 50:
                check_against_recount(chain)


def test_recount_on_the_demo():
    chain = Chain(demo_corpus(400))
    for _ in range(20):
        chain.sweep()
    check_against_recount(chain)


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_bracketings_stay_in_the_forest(schedule):
    chain = Chain(random_corpus(random.Random(0), 100, 10), Settings(schedule=schedule))
    edges = [hyperedges(pair.links) for pair in chain.corpus]
    for _ in range(5):
        chain.sweep()
        for allowed, nodes in zip(edges, chain_state(chain), strict=True):
            spans = [span for span, _ in nodes]
            for span in spans:
                assert maximal([other for other in spans if holds(span, other)]) in allowed[span]


def test_the_start_is_all_cut_with_uniform_splits():
    chain = Chain(corpus_of(*["a b c d ||| A B C D ||| 0-0 1-1 2-2 3-3"] * 3000))
    trees = [chain.state.derivations.bracketing(i) for i in range(3000)]
    assert all(cut for tree in trees for _, _, cut in tree)
    splits = Counter(tree[1][1][1] for tree in trees)
    assert [splits[end] for end in (1, 2, 3)] == pytest.approx([1000] * 3, abs=100)


@pytest.mark.parametrize("model", MODELS)
def test_rules_whose_probability_underflows(model):
    # All but the first words form one block, which is a rule of 598 terminals.
    words = [f"w{i}" for i in range(300)]
    links = [(0, 0), *((i, 1) for i in range(1, 300)), *((1, j) for j in range(2, 300))]
    chain = Chain(
        corpus_from_pairs([(words, words, links)] * 3), Settings(model=model, max_span=1000)
    )
    for _ in range(30):
        chain.sweep()
        check_against_recount(chain)
    assert chain.rule_tokens < 9


def test_rules_that_defeat_a_64_bit_polynomial_hash_stay_apart():
    thue_morse = [i.bit_count() % 2 for i in range(1024)]
    links = [(i, 0) for i in range(1024)]
    pairs = [([letters[bit] for bit in thue_morse], "A", links) for letters in ("ab", "ba")]
    assert Chain(corpus_from_pairs(pairs)).rule_types == 2


@pytest.mark.parametrize("direction", [1, -1])
def test_the_longest_sentence(direction):
    words = ["a"] * MAX_WORDS
    chain = Chain(corpus_from_pairs([(words, words, enumerate(range(MAX_WORDS)[::direction]))]))
    assert chain.rule_tokens == 2 * MAX_WORDS - 1
    for _ in range(5):
        chain.sweep()
    assert Chain(chain.corpus, snapshot=chain.snapshot()).log_likelihood() == pytest.approx(
        chain.log_likelihood()
    )


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_a_sweep_moves_at_a_bounded_number_of_a_prime_node_s_children(schedule):
    words, order = [f"w{i}" for i in range(1000)], [*range(1, 1000, 2), *range(0, 1000, 2)]
    chain = Chain(
        corpus_from_pairs([(words, words, enumerate(order))]), Settings(schedule=schedule)
    )
    chain.sweep()
    assert 0 < 1001 - chain.rule_tokens < 2 * MAX_ARITY
    check_against_recount(chain)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("schedule", SCHEDULES)
def test_a_snapshot_goes_on_like_the_chain_itself(schedule, model):
    corpus, settings = demo_corpus(300), Settings(schedule=schedule, model=model)
    chain, restored = Chain(corpus, settings), Chain(corpus, settings)
    for _ in range(8):
        chain.sweep()
        restored.sweep()
        restored = Chain(corpus, settings, restored.snapshot())
    assert chain_state(restored) == chain_state(chain)
    assert Counter(chain_rules(restored)) == Counter(chain_rules(chain))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"schedule": "gibbs"}, "^schedule .* one of type, token"),
        ({"model": "x"}, "^model .* one of lexical, dp, pyp"),
        ({"alpha": 0}, "^alpha"),
        ({"alpha": float("nan")}, "^alpha"),
        ({"discount": 1}, "^discount"),
        ({"iters": -1}, "^iters"),
        ({"max_span": 0}, "^max_span"),
        ({"seed": -1}, "^seed"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(InputError, match=message):
        Settings(**options)
