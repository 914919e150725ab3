import copy

import torch
from torch.nn import functional


def bellman_targets(rewards, next_q, terminated, discounts):
    return torch.where(terminated, rewards, torch.addcmul(rewards, discounts, next_q.amax(-1)))


def taken(q, actions):
    return (q * functional.one_hot(actions, q.shape[1])).sum(1)


def bellman_error(q, actions, targets):
    return functional.mse_loss(taken(q, actions), targets)


def sync_target(online, target):
    target.load_state_dict(copy.deepcopy(online.state_dict()))
    target.eval()


def learn(online, target, optimizer, batch):
    optimizer.zero_grad(set_to_none=False)
    q = online(batch.observations.float())
    y = bellman_targets(batch.rewards, target(batch.next_observations), batch.terminated, batch.discounts).detach()
    bellman_error(q, batch.actions, y).backward()
    optimizer.step()
    return (y - taken(q, batch.actions)).detach()


def train(run, steps):
    for _ in range(0, steps, run.env.num_envs):
        if run.step >= run.warmup_steps:
            if not run.updates % run.sync_every:
                run.sync(online=run.online, target=run.target)
            batch = run.replay.sample()
            errors = run.learn(online=run.online, target=run.target, optimizer=run.optimizer, batch=batch)
            run.replay.set_priorities(batch=batch, td_errors=errors.abs())
            run.updates += 1
        with torch.inference_mode():
            actions = run.explore(q=run.online(run.observations), step=run.step)
        run.env.send(actions=actions)
        outcome = run.env.receive()
        run.replay.add(observations=run.observations, actions=actions, outcome=outcome)
        run.observations, run.step = outcome.observations, run.step + len(actions)


def double_q_targets(rewards, next_q_online, next_q_target, terminated, discounts):
    return rewards + (1 - terminated.float()) * discounts * taken(next_q_target, next_q_online.argmax(-1))
