"""Act: a change strays and is refused, is mended and accepted, and its receipt is verified."""

import json
import subprocess

from mcp_client import Json, StdioClient
from scratch import ScratchRepository

PRICES, CART, SETTINGS = "shop/prices.py", "shop/cart.py", "shop/settings.py"
FILES = {
    "shop/__init__.py": "",
    PRICES: "def total(prices):\n    return sum(prices)\n",
    CART: "from shop.prices import total\n\n\ndef checkout(prices):\n    return total(prices)\n",
    SETTINGS: "DEBUG = False\n",
}
AGENT = "ada"
PURPOSE = "Rename total to subtotal"


def run() -> bool:
    """Returns whether both faults were caught, and only the mended change got a receipt that holds."""
    print("4. With a controlled change, the verdict comes from the disk, whatever the agent reports.\n")
    with (ScratchRepository(FILES) as repository,
          StdioClient(repository.root, repository.environment) as dibs):
        dibs.initialize()
        change = dibs.call("start_controlled_change", scope=[PRICES], intent=PURPOSE, agent=AGENT)
        print(f"   {AGENT} starts \"{PURPOSE}\", with the scope {PRICES}.")
        return (change["edit_allowed"]
                and stray(repository, dibs, change["intent_id"])
                and mend(repository, dibs, change["intent_id"])
                and check_receipt(repository))


def stray(repository: ScratchRepository, dibs: StdioClient, change_id: str) -> bool:
    rename_in(repository, PRICES)
    repository.write(SETTINGS, "DEBUG = True\n")
    print(f"   It renames the function, leaves DEBUG on in {SETTINGS}, and reports only {PRICES}.")
    verdict = dibs.call("finish_controlled_change", intent_id=change_id, changed_files=[PRICES])
    show(verdict)
    blocking = [(finding["kind"], finding["file"]) for finding in verdict["findings"] if finding["blocking"]]
    return (verdict["status"] == "violated" and "receipt" not in verdict
            and verdict["scope_check"]["unexpected_files"] == [SETTINGS]
            and blocking == [("broken_reference", CART)])


def mend(repository: ScratchRepository, dibs: StdioClient, change_id: str) -> bool:
    repository.write(SETTINGS, FILES[SETTINGS])
    if not dibs.call("start_controlled_change", intent_id=change_id, scope=[CART])["edit_allowed"]:
        return False
    rename_in(repository, CART)
    print(f"\n   It puts {SETTINGS} back, widens its scope to {CART}, and mends the import.")
    verdict = dibs.call("finish_controlled_change", intent_id=change_id)
    show(verdict)
    changed: list[str] = verdict["scope_check"]["actual_changed_files"]
    return verdict["status"] == "accepted" and changed == [CART, PRICES]


def check_receipt(repository: ScratchRepository) -> bool:
    """Whether the exported receipt verifies with the server stopped, and an edited copy does not."""
    exported = repository.dibs("receipt", "export").stdout
    key = repository.dibs("receipt", "key").stdout.strip()
    repository.dibs("stop")

    def verify(name: str, text: str) -> subprocess.CompletedProcess[str]:
        (repository.sandbox / name).write_text(text, encoding="utf-8")
        checked = repository.dibs("receipt", "verify", name, "--key", key, directory=repository.sandbox)
        print(f"     {(checked.stdout + checked.stderr).strip()}")
        return checked

    print("\n   The receipt is exported, and dibs receipt verify checks it with no server:")
    genuine = verify("receipts.jsonl", exported)
    print("   A copy that names another agent fails:")
    edited = verify("edited.jsonl", json.dumps(json.loads(exported) | {"agent": "bo"}))
    return genuine.returncode == 0 and edited.returncode == 1 and "altered" in edited.stderr


def rename_in(repository: ScratchRepository, path: str) -> None:
    repository.write(path, repository.read(path).replace("total", "subtotal"))


def show(verdict: Json) -> None:
    if "receipt" in verdict:
        print(f"     {verdict['status']}: {verdict['lines_changed']} lines added or removed, "
              f"receipt {verdict['receipt']['receipt_id']}")
    else:
        print(f"     {verdict['status']}: {verdict['reason']}")
    for path in verdict["scope_check"]["unexpected_files"]:
        print(f"     {path} changed, outside the scope")
    for finding in verdict["findings"]:
        if finding["blocking"]:
            print(f"     {finding['file']}:{finding['line']}: {finding['message']}")
