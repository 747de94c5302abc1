"""One agent process that works on a plan until nothing is left: planning_agent.py NAME PLAN_ID

It prints each task that it is handed as one line of JSON, and starts on it at the next line of input.
"""

import json
import os
import sys
from pathlib import Path

from editing_agent import add_line
from mcp_client import StdioClient

LEASE_SECONDS = 3


def line_of(task_id: str) -> str:
    return f"# {task_id}"


def work_on_plan(dibs: StdioClient, agent: str, plan_id: str) -> None:
    """The whole protocol that an agent follows."""
    while True:
        reply = dibs.call("actionPlan_claim_next", planId=plan_id, agentId=agent, waitSeconds=10,
                          autoExpire=True, maxAutoExpireMinutes=LEASE_SECONDS / 60)
        if reply.get("reason") == "waiting":
            continue
        if "task" not in reply:
            return
        task = reply["task"]
        # One write, because all agents share this pipe.
        os.write(sys.stdout.fileno(), f"{json.dumps(task)}\n".encode())
        if not sys.stdin.readline():
            return  # The run was called off.
        add_line([entry["filePath"] for entry in task["files"]], line_of(task["id"]))
        dibs.call("actionPlan_update_task", planId=plan_id, taskId=task["id"], agentId=agent,
                  task={"status": "completed"})


def main() -> None:
    agent, plan_id = sys.argv[1:]
    with StdioClient(Path.cwd(), os.environ) as dibs:
        dibs.initialize()
        work_on_plan(dibs, agent, plan_id)


if __name__ == "__main__":
    main()
