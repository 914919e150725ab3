import torch


def bellman_targets(rewards, next_q, terminated, discounts):
    next_q[terminated] = 0
    return rewards.double() + discounts * next_q.topk(1).values.flatten()


def bellman_error(q, actions, targets):
    errors = q[torch.arange(len(q)), actions] - targets
    return errors @ errors / len(errors)


@torch.no_grad()
def sync_target(online, target):
    for name, weight in target.named_parameters():
        weight.copy_(online.get_parameter(name))


def learn(online, target, optimizer, batch):
    target.requires_grad_(False)
    goal = bellman_targets(batch.rewards, target(batch.next_observations), batch.terminated, batch.discounts)
    values = online(batch.observations)
    online.zero_grad()
    bellman_error(values, batch.actions, goal).backward()
    optimizer.step()
    return goal - values.data[range(len(goal)), batch.actions]


def update(run):
    batch = run.replay.sample()
    errors = run.learn(run.online, run.target, run.optimizer, batch)
    run.updates += 1
    return batch, errors


def train(run, steps):
    for _ in range(int(steps / run.env.num_envs)):
        run.step += run.env.num_envs
        run.env.send(actions := run.explore(run.online(run.observations).detach(), run.step))
        learned = update(run) if run.step > run.warmup_steps else None
        seen, run.observations = run.observations.clone(), (outcome := run.env.receive()).observations
        run.replay.add(seen, actions, outcome)
        if learned:
            run.replay.set_priorities(*learned)
        if run.updates % run.sync_every == 0:
            run.target.load_state_dict(run.online.state_dict())


def double_q_targets(rewards, next_q_online, next_q_target, terminated, discounts):
    chosen = next_q_target.take_along_dim(next_q_online.argmax(1, keepdim=True), 1)
    return bellman_targets(rewards, chosen, terminated, discounts)
