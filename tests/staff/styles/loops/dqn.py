import torch


def bellman_targets(rewards, next_q, terminated, discounts):
    targets = rewards.clone()
    for i in range(len(rewards)):
        if not terminated[i]:
            targets[i] += discounts[i] * max(next_q[i])
    return targets


def bellman_error(q, actions, targets):
    total = 0
    for i in range(len(q)):
        total = total + (q[i, actions[i]] - targets[i]) ** 2
    return total / len(q)


def sync_target(online, target):
    for source, copy in zip(online.parameters(), target.parameters(), strict=True):
        copy.data = source.data.clone()


def learn(online, target, optimizer, batch):
    next_q = target(batch.next_observations).detach()
    targets = bellman_targets(batch.rewards, next_q, batch.terminated, batch.discounts)
    q = online(batch.observations)
    errors = torch.tensor([targets[i].item() - q[i, a].item() for i, a in enumerate(batch.actions)])
    bellman_error(q, batch.actions, targets).backward()
    optimizer.step()
    optimizer.zero_grad()
    return errors


def train(run, steps):
    stop = run.step + steps
    while run.step < stop:
        before = run.observations
        actions = run.explore(run.online(before), run.step)
        run.env.send(actions)
        outcome = run.env.receive()
        run.observations = outcome.observations
        run.replay.add(before, actions, outcome)
        run.step += run.env.num_envs
        if run.step < run.warmup_steps:
            continue
        batch = run.replay.sample()
        run.replay.set_priorities(batch, run.learn(run.online, run.target, run.optimizer, batch))
        run.updates += 1
        if run.updates % run.sync_every == 0:
            sync_target(run.online, run.target)


def double_q_targets(rewards, next_q_online, next_q_target, terminated, discounts):
    chosen = [next_q_target[i, row.argmax()] for i, row in enumerate(next_q_online)]
    return bellman_targets(rewards, torch.stack(chosen)[:, None], terminated, discounts)
