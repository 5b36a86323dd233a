"""Takes one sentence pair's forest apart, and shows which of its trees the sampler chose."""

from pathlib import Path

import networkx as nx

import scfg_sampler as scfg

corpus = scfg.demo_corpus()  # or scfg.read_corpus("train.es", "train.en", "train.align")
forests = scfg.Forests(corpus)
index = max(range(20), key=lambda i: forests[i].n_trees)
forest = forests[index]
print(" ".join(forest.pair.source), " ".join(forest.pair.target), sep="\n")
print(f"{forest.n_nodes} nodes and {forest.n_hyperedges} hyperedges make {forest.n_trees:,} trees.")

# A node's successors are its hyperedges, and a hyperedge's are its tails.
graph = forest.to_networkx()
n_levels = nx.dag_longest_path_length(graph) // 2 + 1
print(f"The tallest has {n_levels} levels.\n\nThe root splits in these ways:")
for hyperedge in graph.successors(forest.root):
    print("  " + " | ".join(graph.nodes[tail]["source"] for tail in graph.successors(hyperedge)))

chain = scfg.Chain(corpus)
for _ in range(60):
    chain.sweep()
derivation = chain.derivation(index)
print(f"\nAfter {chain.iteration} sweeps it is derived by {len(derivation)} rules:\n{derivation}\n")
for side in ("source", "target"):
    derivation.to_nltk(side, numbered=True).pretty_print()

Path("forest.dot").write_text(forest.to_dot(derivation), "utf-8")
print("To draw the forest: dot -Tsvg forest.dot > forest.svg")
