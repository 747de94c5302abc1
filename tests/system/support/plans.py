"""Short ways to make the plan calls."""

from .cases import SharedServerCase, pages


def task(task_id, *dependencies, **fields):
    return {"id": task_id, "name": f"Do {task_id}", "dependencies": list(dependencies), **fields}


class Plan:
    """One plan, as one client reaches it."""

    def __init__(self, client, plan_id):
        self.client, self.id = client, plan_id

    def through(self, client):
        return Plan(client, self.id)

    def call(self, verb, **arguments):
        return self.client.call(f"actionPlan_{verb}", planId=self.id, **arguments)

    def create(self, *tasks, **arguments):
        return self.call("create", name="Plan", tasks=list(tasks), **arguments)

    def add(self, fields, **arguments):
        return self.call("add_task", task=fields, **arguments)

    def claim_next(self, agent, **arguments):
        return self.call("claim_next", agentId=agent, **arguments)

    def change(self, task_id, agent=None, **fields):
        return self.call("update_task", taskId=task_id, agentId=agent, task=fields)

    def finish(self, task_id, agent=None, **fields):
        return self.change(task_id, agent, status="completed", **fields)

    def tasks(self, **arguments):
        found = pages(self.client, "actionPlan_get", planId=self.id, limit=500, **arguments)
        return {listed["id"]: listed for page in found for listed in page["tasks"]}


class PlanCase(SharedServerCase):
    def setUp(self):
        super().setUp()
        self.cy = f"cy-{self.environment_id}"
        self.plan = Plan(self.client, f"plan-{self.environment_id}")

    def create(self, *tasks, **arguments):
        return self.plan.create(*tasks, environmentId=self.environment_id, **arguments)

    def assert_fields(self, actual, **expected):
        self.assertEqual({name: actual.get(name) for name in expected}, expected)
