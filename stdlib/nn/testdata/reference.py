#!/usr/bin/env python3
"""Prints reference.json: what PyTorch and scikit-learn compute on small, fixed cases.

Weights and data come from a formula that reference_test.go repeats, so only results are stored.
"""

import json
import math

import sklearn
import torch
from sklearn.linear_model import LogisticRegression
from torch import nn

PLAYERS = [[10, 4, 7], [3, 10], [1], [9, 2, 5]]  # the length of each game
ROWS = sum(map(sum, PLAYERS))
CLASS_WEIGHTS = [1.7, 1.0]
RATE, EPOCHS = 0.002, 2


def noise(stream, n):
    """Numbers from -1 to 1."""
    i = torch.arange(n) + 1000 * stream
    return (i * i % 10007 * 7919 + i * 31) % 10007 / 10007 * 2 - 1


class Net(nn.Module):
    def __init__(self, inputs, kind, hidden, layers, heads=0, width=0):
        super().__init__()
        if kind == 0:
            self.embed = nn.Sequential(nn.Linear(inputs, 120), nn.ReLU(), nn.Linear(120, hidden), nn.ReLU())
            self.core = nn.LSTM(hidden, hidden, layers)
        else:
            self.embed = nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU())
            layer = nn.TransformerEncoderLayer(hidden, heads, width, 0.0)
            self.core = nn.TransformerEncoder(layer, layers, enable_nested_tensor=False)
        self.head = nn.Sequential(nn.Linear(hidden, 32), nn.ReLU(), nn.Linear(32, 2))

    def forward(self, x, state):
        """Takes one game, and returns its logits for going and staying, and the state to carry."""
        if isinstance(self.core, nn.LSTM):
            y, state = self.core(self.embed(x), state)
            return self.head(y), tuple(s.detach() for s in state)
        mask = nn.Transformer.generate_square_subsequent_mask(len(x))
        return self.head(self.core(self.embed(x), mask=mask)), None


def data(inputs):
    return noise(1, ROWS * inputs).reshape(ROWS, inputs), (noise(2, ROWS) > -0.2).long()


def steps(net, x):
    """Yields the rows and logits of every player's first game, then of the second, and so on."""
    rows = iter(range(ROWS))
    players = [[[next(rows) for _ in range(n)] for n in games] for games in PLAYERS]
    states = [None] * len(players)
    for game in range(max(map(len, players))):
        step, logits = [], []
        for p, games in enumerate(players):
            if game < len(games):
                out, states[p] = net(x[games[game]], states[p])
                step += games[game]
                logits.append(out)
        yield step, torch.cat(logits)


def chances(net, x):
    result = torch.zeros(ROWS)
    for rows, logits in steps(net, x):
        result[rows] = logits.softmax(1)[:, 0]
    return result.tolist()


def network(inputs, **config):
    net, (x, y) = Net(inputs, **config), data(inputs)
    initial = [[p.min().item(), p.max().item()] for p in net.parameters()]
    with torch.no_grad():
        for k, p in enumerate(net.parameters()):
            p.copy_(noise(10 + k, p.numel()).reshape(p.shape) * (2 / math.sqrt(p.shape[1]) if p.dim() == 2 else 0.5))

    def losses():
        for rows, logits in steps(net, x):
            net.zero_grad()
            nn.functional.cross_entropy(logits.flip(1), y[rows], torch.tensor(CLASS_WEIGHTS)).backward()
            yield

    before = chances(net, x)
    second = losses()
    next(second), next(second)
    gradients = [[p.grad.norm().item(), p.grad.flatten().dot(noise(3, p.numel())).item()] for p in net.parameters()]
    adam = torch.optim.Adam(net.parameters(), RATE)
    for _ in range(EPOCHS):
        for _ in losses():
            adam.step()
    return {
        "config": config,
        "inputs": inputs,
        "initial": initial,
        "before": before,
        "gradients": gradients,
        "after": chances(net, x),
    }


def logistic(inputs):
    x, y = (t.numpy() for t in data(inputs))
    fit = LogisticRegression(class_weight=dict(enumerate(CLASS_WEIGHTS)), tol=1e-12, max_iter=1000).fit(x, y)
    return {"config": {"kind": 2}, "inputs": inputs, "after": fit.predict_proba(x)[:, 1].tolist()}


def main():
    torch.manual_seed(1)
    torch.set_default_dtype(torch.float64)
    cases = [
        network(60, kind=0, hidden=64, layers=2),
        network(7, kind=0, hidden=21, layers=3),
        network(60, kind=1, hidden=64, layers=2, heads=4, width=256),
        network(13, kind=1, hidden=15, layers=1, heads=3, width=37),
        logistic(9),
    ]
    lines = [json.dumps(json.loads(json.dumps(c), parse_float=lambda s: float(f"{float(s):.7g}"))) for c in cases]
    source = f"PyTorch {torch.__version__}, scikit-learn {sklearn.__version__}"
    print(f'{{"source": "{source}", "cases": [\n' + ",\n".join(lines) + "\n]}")


if __name__ == "__main__":
    main()
