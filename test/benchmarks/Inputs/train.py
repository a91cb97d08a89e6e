"""A PyTorch training step, for overhead.py --turns. The model is small, so launches count."""

import os
import statistics
import sys
import time

import torch

# Both sides get the same core, as a virtual machine's cores differ in speed from moment to moment.
os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
torch.manual_seed(0)
layer = torch.nn.TransformerEncoderLayer(512, 8, batch_first=True)
model = torch.nn.TransformerEncoder(layer, 6).cuda()
optimizer = torch.optim.AdamW(model.parameters())
batch = torch.randn(16, 128, 512, device="cuda")


def step() -> float:
    start = time.perf_counter()
    optimizer.zero_grad()
    model(batch).square().mean().backward()
    optimizer.step()
    torch.cuda.synchronize()
    return time.perf_counter() - start


for _ in range(20):
    step()
for _ in sys.stdin:
    print("figure step-ms", 1000 * statistics.median(step() for _ in range(3)), flush=True)
