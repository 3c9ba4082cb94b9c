#!/usr/bin/env python3
"""Trains a masked policy from nothing, by self-play with PPO, and rates it against the ladder.

It then lets the engine search with that network, and plays that against the policy alone.

python examples/train_policy.py     # needs PyTorch, which the `train` extra installs
"""

import argparse
import random

import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical

import solver
from solver.env import VectorEnv

GAMES, HORIZON, MINIBATCH = 512, 32, 512
RATE, DISCOUNT, LAMBDA, CLIP, ENTROPY = 1e-3, 0.99, 0.85, 0.2, 0.01


class Policy(nn.Module):
    def __init__(self, encoding, samples):
        super().__init__()
        self.register_buffer("mean", samples.mean(0))
        self.register_buffer("scale", 1 / (samples.std(0) + 0.5))
        self.layers = nn.Sequential(
            *(nn.Linear(encoding.size, 192), nn.ReLU(), nn.Linear(192, 128), nn.ReLU()),
            nn.Linear(128, len(encoding.actions) + 1),
        )

    def forward(self, observation, mask):
        """The odds of the legal actions, and the value for the seat to act, from -1 to 1."""
        out = self.layers((torch.as_tensor(observation) - self.mean) * self.scale)
        logits = out[..., 1:].masked_fill(~torch.as_tensor(mask), -1e9)
        return Categorical(logits=logits, validate_args=False), out[..., 0]


@torch.no_grad()
def play(env, policy):
    """Goes on with every game. Gives each decision, with how much better it went than expected."""
    step, decisions, results = env.observe(), [], []
    odds, value = policy(step.observation, step.mask)
    for _ in range(HORIZON):
        action = odds.sample()
        decisions.append((step.observation, step.mask, action, odds.log_prob(action), value))
        seat, step = step.seat, env.step(action.numpy())
        ended = step.terminated | step.truncated
        reward = ended * (2 * step.reward[range(GAMES), seat - 1] - 1)
        # A seat may act twice running. The next value is the rival's only if the seat changed.
        carry = ~ended * DISCOUNT * (2 * (step.seat == seat) - 1)
        results.append((torch.tensor(reward).float(), torch.tensor(carry).float()))
        odds, value = policy(step.observation, step.mask)
    rows, advantage = [], 0
    for decision, (reward, carry) in zip(decisions[::-1], results[::-1], strict=True):
        advantage = reward + carry * (value + LAMBDA * advantage) - decision[-1]
        value = decision[-1]
        rows.append([*map(torch.as_tensor, decision), advantage])
    return [torch.cat(column) for column in zip(*rows, strict=True)]


def learn(policy, optimiser, columns):
    for rows in torch.randperm(GAMES * HORIZON).split(MINIBATCH):
        observation, mask, action, log_odds, expected, advantage = (c[rows] for c in columns)
        odds, value = policy(observation, mask)
        ratio = (odds.log_prob(action) - log_odds).exp()
        scaled = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
        gain = torch.minimum(ratio * scaled, ratio.clamp(1 - CLIP, 1 + CLIP) * scaled)
        loss = (value - expected - advantage).square() - gain - ENTROPY * odds.entropy()
        optimiser.zero_grad()
        loss.mean().backward()
        optimiser.step()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=solver.GAMES, default="splendor")
    parser.add_argument("--updates", type=int, default=250)
    parser.add_argument("--games", type=int, default=200, help="of each match")
    parser.add_argument("--nodes", type=int, default=400, help="of each search")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    torch.manual_seed(args.seed)
    torch.set_num_threads(1)
    env = VectorEnv(args.game, GAMES, players=2, seed=args.seed)
    rng = np.random.default_rng(args.seed)
    samples = [env.step(env.random_actions(rng)).observation for _ in range(100)][::10]
    policy = Policy(env.encoding, torch.tensor(np.concatenate(samples)).float())
    optimiser = torch.optim.Adam(policy.parameters(), fused=torch.__version__ >= "2.4")
    for update in range(args.updates):
        optimiser.param_groups[0]["lr"] = RATE * (1 - update / args.updates)
        learn(policy, optimiser, play(env, policy))
        if (update + 1) % 50 == 0:
            print(f"{(update + 1) * GAMES * HORIZON:,} steps", flush=True)

    @torch.no_grad()
    def bot(position):
        return env.encoding.choose(position, lambda *seen: policy(*seen)[0].mode)

    @torch.no_grad()
    def evaluator(observations, masks):
        odds, value = policy(observations, masks)
        win = (value.clamp(-1, 1) + 1) / 2
        return torch.stack([win, 1 - win], dim=1), odds.probs

    engine, search_rng = solver.Engine(evaluator=evaluator), random.Random(args.seed)

    def searching_bot(position):
        return engine.choose(position, nodes=args.nodes, rng=search_rng)

    def rate(title, player, rival):
        score = solver.match(player, rival, game=args.game, games=args.games, seed=args.seed).score
        print(f"{title}: {score.value:.1%} ({score.low:.1%} to {score.high:.1%})")

    for rival in "random", "level1", "greedy", "level2", "level3":
        rate(f"against {rival}", bot, rival)
    rate("with search, against itself without", searching_bot, bot)


if __name__ == "__main__":
    main()
