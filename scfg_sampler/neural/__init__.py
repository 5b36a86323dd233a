"""Translation decoders with latent trees (Htut, Cho and Bowman 2019). The `neural` extra.

Shapes are written with T target steps, S source steps and B sentences, and E and H for the sizes
of an embedding and of a hidden state. Only `settings` can be imported without PyTorch.
"""
