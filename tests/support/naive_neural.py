"""The neural models' equations, for one sentence and a word at a time, with a network's weights."""

import math

import torch

END = 0


def cumax(x):
    return torch.cumsum(torch.softmax(x, 0), 0)


def lstm_step(lstm, x, h, c):
    """The order of the gates is that of PyTorch's documentation."""
    gates = lstm.weight_ih_l0 @ x + lstm.bias_ih_l0 + lstm.weight_hh_l0 @ h + lstm.bias_hh_l0
    i, f, g, o = gates.chunk(4)
    c = f.sigmoid() * c + i.sigmoid() * g.tanh()
    return o.sigmoid() * c.tanh(), c


def affine(layer, x):
    return layer.weight @ x + layer.bias


def normalise(norm, x):
    return (x - x.mean()) / (x.var(unbiased=False) + norm.eps).sqrt() * norm.weight + norm.bias


def encode(encoder, embedded):
    def read(lstm, words):
        h = c = torch.zeros(lstm.hidden_size, dtype=embedded[0].dtype)
        states = []
        for x in words:
            h, c = lstm_step(lstm, x, h, c)
            states.append(h)
        return states

    ahead, behind = read(encoder.forwards, embedded), read(encoder.backwards, embedded[::-1])[::-1]
    memory = []
    for x, a, b in zip(embedded, ahead, behind, strict=True):
        key, value = affine(encoder.projection, torch.cat([a, b])).chunk(2)
        memory.append((key, normalise(encoder.norm, value + x)))
    return memory, torch.cat([ahead[-1], behind[0]])


def attend(attention, query, memory):
    scores = torch.stack([attention.scorer @ torch.tanh(query + key) for key, _ in memory])
    return sum(w * value for w, (_, value) in zip(scores.softmax(0), memory, strict=True))


def on_lstm_step(layer, x, h, c):
    n_chunks, size = layer.n_chunks, layer.size
    gates = affine(layer.from_input, x) + layer.from_state.weight @ h
    forget_logits, input_logits, f, i, o, g = gates.split([n_chunks] * 2 + [size] * 4)
    chunk_of = torch.arange(size) % n_chunks
    master_forget, master_input = cumax(forget_logits)[chunk_of], 1 - cumax(input_logits)[chunk_of]
    overlap = master_forget * master_input
    f = f.sigmoid() * overlap + (master_forget - overlap)
    i = i.sigmoid() * overlap + (master_input - overlap)
    c = f * c + i * g.tanh()
    split_point = sum(k * p for k, p in enumerate(forget_logits.softmax(0)))
    return o.sigmoid() * c.tanh(), c, split_point


def stacked(decoder, embedded, cells, memory):
    states = [(c.tanh(), c) for c in cells]
    for x in embedded:
        distances = []
        for depth, layer in enumerate(decoder.layers):
            step = lstm_step if isinstance(layer, torch.nn.LSTM) else on_lstm_step
            x, c, *distance = step(layer, x, *states[depth])
            states[depth] = x, c
            distances += distance
        if memory:
            query = affine(decoder.attend.query, x)
            x = torch.cat([x, attend(decoder.attend.attention, query, memory)])
        yield x, distances


def prpn_distances(parser, embedded, look_back):
    padded = [torch.zeros_like(embedded[0])] * look_back + embedded
    kernels = parser.convolution.weight.chunk(look_back + 1, 1)
    distances = []
    for t in range(len(embedded)):
        hidden = parser.convolution.bias + sum(w @ padded[t + k] for k, w in enumerate(kernels))
        distances.append(affine(parser.distance, hidden.relu()).relu()[0])
    return distances


def prpn_gate(d, t, i, tau):
    alphas = [(((d[t] - d[j]) * tau).clamp(-1, 1) + 1) / 2 for j in range(i + 1, t)]
    return math.prod(alphas, start=torch.ones_like(d[t]))


def prpn(decoder, embedded, cells, memory):
    settings = decoder.settings
    d = prpn_distances(decoder.parser, embedded, settings.look_back)
    tapes = [{-1: (c.tanh(), c)} for c in cells]
    for t, x in enumerate(embedded):
        slots = range(max(-1, t - settings.slots), t)
        gates = torch.stack([prpn_gate(d, t, i, settings.tau) for i in slots])
        context = []
        for reader, tape in zip(decoder.readers, tapes, strict=True):
            both = affine(reader.key_from_input, x) + reader.key_from_state.weight @ tape[t - 1][0]
            key, query = both[: settings.hidden], both[settings.hidden :]
            scores = torch.stack([tape[i][0] @ key for i in slots]) / math.sqrt(settings.hidden)
            weights = scores.softmax(0) * gates
            weights = weights / weights.sum()
            h, c = (
                sum(w * tape[i][k] for w, i in zip(weights, slots, strict=True)) for k in (0, 1)
            )
            if memory and reader is decoder.readers[-1]:
                context = [attend(reader.attention, query, memory)]
            update = affine(reader.from_input, x) + reader.from_state.weight @ torch.cat(
                [h, *context]
            )
            f, i, o, g = update.chunk(4)
            c = f.sigmoid() * c + i.sigmoid() * g.tanh()
            x = o.sigmoid() * c.tanh()
            tape[t] = x, c
        yield torch.cat([x, *context]), [d[t]]


def predict(network, source, target):
    """Log-probabilities [len(target) + 1, vocabulary], and each step's distances."""

    def embed(embedding, tokens):
        return [embedding.weight[token] * math.sqrt(embedding.embedding_dim) for token in tokens]

    decoder, memory = network.decoder, None
    cells = torch.zeros(sum(decoder.sizes), dtype=network.bias.dtype)
    if source is not None:
        memory, summary = encode(network.encoder, embed(network.source_embedding, [*source, END]))
        cells = affine(network.bridge, summary)
    run = prpn if hasattr(decoder, "parser") else stacked
    embedded = embed(network.target_embedding, [END, *target])
    steps, distances = [], []
    for features, found in run(decoder, embedded, cells.split(decoder.sizes), memory):
        output = normalise(network.readout[2], affine(network.readout[0], features).tanh())
        steps.append((network.target_embedding.weight @ output + network.bias).log_softmax(0))
        distances.append([each.item() for each in found])
    return torch.stack(steps), distances
