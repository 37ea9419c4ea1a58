"""Plays subjects through inspect_ai, each a conversation of the same length as Silicus's, and prints the seconds taken.

Usage: peer.py ENDPOINT SUBJECTS PROMPT.json
"""

import json
import re
import sys
import time
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser
from inspect_ai.solver import Generate, Solver, TaskState, solver

endpoint, subjects = sys.argv[1], int(sys.argv[2])
system, *questions = json.loads(Path(sys.argv[3]).read_text())


@solver
def rounds() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        choices = []
        for question in questions:
            state.messages.append(ChatMessageUser(content=question))
            state = await generate(state)
            choices.append([int(points) for points in re.findall(r"\d+", state.output.completion)])
        state.metadata["choices"] = choices
        return state

    return solve


def play(n: int) -> None:
    task = inspect_ai.Task(dataset=[Sample(input=[ChatMessageSystem(content=system)]) for _ in range(n)], solver=rounds())
    (log,) = inspect_ai.eval(
        task, model="openai-api/bench/stand-in", model_base_url=endpoint, max_connections=64, display="none", log_realtime=False
    )
    if log.status != "success":
        sys.exit(str(log.error))


play(1)  # imports and first connections are not timed
start = time.perf_counter()
play(subjects)
print(time.perf_counter() - start)
