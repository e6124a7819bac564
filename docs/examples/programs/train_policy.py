"""Trains a policy for The Isle of Cats by PPO, and plays it in the arena. It needs PyTorch."""

import torch
from rich.progress import track
from torch import nn

import boardcore as bc
from boardcore import arena
from boardcore.adapters.gymnasium import vector_env
from boardcore.adapters.policy import policy_bot

ROUNDS, ENVS, STEPS, WORDS = 150, 64, 32, "relative compact"
torch.set_num_threads(1)
torch.manual_seed(0)
game = bc.load("isle_of_cats", players=2)
settings = {"reward": "score_change", "skip_forced": True, "autoreset_mode": "SameStep"}
envs = vector_env(game, ENVS, opponents="random", observation=WORDS, **settings)
traits = torch.tensor(envs.encoder.action_traits().values)  # so that like actions learn together
inputs, outputs = len(envs.encoder.feature_names), 1 + traits.shape[1]
net = nn.Sequential(nn.Linear(inputs, 64), nn.ReLU(), nn.Linear(64, outputs))
optimiser = torch.optim.Adam(net.parameters(), lr=2e-3)


def think(seen, mask):
    """Each action id's log-probability, and the tens of points that are still to come."""
    features = torch.as_tensor(envs.encoder.split(seen)[1])
    out = net(features.asinh())  # which tames the large counts
    logits = (out[..., 1:] @ traits.T).masked_fill(~torch.as_tensor(mask), -1e9)
    return logits.log_softmax(-1), out[..., 0]


@torch.no_grad()
def gather(seen, scores):
    """Play STEPS in each environment, and find how much better than expected each step went."""
    steps = []
    for _ in range(STEPS):
        odds, value = think(seen, mask := envs.action_masks())
        ids = odds.exp().multinomial(1)
        after, reward, ended, _, info = envs.step(ids[:, 0].numpy())
        scores.extend(info["final_info"]["score"][ended] if ended.any() else [])
        step = seen, mask, ids, odds.gather(1, ids), value, reward / 10, ~ended
        steps.append([torch.as_tensor(each) for each in step])
        seen = after
    *taken, values, rewards, going = map(torch.stack, zip(*steps, strict=True))
    gains, ahead = torch.empty_like(values), think(seen, mask)[1]
    for n in reversed(range(STEPS)):
        gains[n] = rewards[n] + 0.99 * going[n] * ahead - values[n]
        ahead = values[n] + 0.9 * gains[n]
    return seen, [each.flatten(0, 1) for each in (*taken, gains, values + gains)]


def learn(batch):
    for part in torch.randperm(ENVS * STEPS).split(256):
        seen, mask, ids, before, gains, targets = (each[part] for each in batch)
        odds, values = think(seen, mask)
        ratio = (odds.gather(1, ids) - before).exp()[:, 0]
        gains = (gains - gains.mean()) / gains.std()
        gained = torch.min(ratio * gains, ratio.clamp(0.8, 1.2) * gains)
        optimiser.zero_grad()
        ((values - targets).square() / 2 - gained).mean().backward()
        optimiser.step()


seen, scores = envs.reset(seed=0)[0], []
for done in track(range(1, ROUNDS + 1), "Training"):
    seen, batch = gather(seen, scores)
    learn(batch)
    if done % 10 == 0:
        mean = sum(scores) / len(scores)
        print(f"{done * ENVS * STEPS:7,} steps {mean:6.1f} points {'#' * round(mean / 2 + 20)}")
        scores.clear()

trained = policy_bot(lambda seen, mask: think(seen, mask)[0].detach(), observation=WORDS)
for bot, name, games in [(trained, "policy", 400), ("greedy", "greedy", 40)]:
    own = arena.simulate(game, [bot, "random"], games=games, workers=1).bots[name]
    print(f"{name} against random, {games} games: wins {own.win_rate.value:.1%},", end=" ")
    print(f"scores {own.score.value:.1f} ({own.score.low:.1f} to {own.score.high:.1f})")
