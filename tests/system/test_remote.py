"""Agents on other machines: TLS, tokens and their limits, the clients, and a partition."""

import contextlib
import hashlib
import json
import stat
from urllib.parse import urlsplit

from support.agent_clients import Claude
from support.cases import all_intents, claim, complete, status_of
from support.guards import set_up
from support.http_server import HttpClient
from support.messages import request, tool_call
from support.plans import Plan, task
from support.remote import RemoteCase, make_certificate, two_machines

from mcp_client import Refusal, tool_result_of


def hash_of(token):
    return hashlib.sha256(token.encode()).hexdigest()


def id_of(token):
    return hash_of(token)[:12]


class ListenerTest(RemoteCase):
    def test_a_network_address_needs_tls_or_a_proxy(self):
        refused = self.dibs("serve", "--http", "0.0.0.0:0", status=1)
        self.assertEqual(refused.stdout, "")
        self.assertRegex(refused.stderr, "--tls-cert.*--behind-proxy")
        for options in (["--behind-proxy"], ["--http", "127.0.0.1:0", "--tls-cert", "a.crt"],
                        ["--http", "127.0.0.1:0", "--tls-key", "a.key"]):
            self.dibs("serve", *options, status=2)

    def test_an_empty_certificate_name_does_not_serve_in_clear(self):
        self.assertNotEqual(self.repository.dibs(
            "serve", "--http", "0.0.0.0:0", "--tls-cert", "", "--tls-key", "").returncode, 0)

    def test_an_unusable_certificate_or_key_is_named(self):
        certificate, key = make_certificate(self.repository.sandbox / "one", "IP:127.0.0.1")
        _, other_key = make_certificate(self.repository.sandbox / "two", "IP:127.0.0.1")
        for pair, named in ((("missing.crt", key), "missing.crt"), ((certificate, other_key), other_key)):
            refused = self.dibs("serve", "--http", "127.0.0.1:0", "--tls-cert", pair[0], "--tls-key", pair[1],
                                status=1)
            self.assertIn(named, refused.stderr)

    def test_plain_mcp_over_https_takes_any_token_but_the_owners(self):
        self.serve_tls()
        self.assertRegex(self.server.url, r"^https://127\.0\.0\.1:\d+/mcp$")
        ann = self.https(self.token("ann"))
        self.assertEqual(complete(ann, claim(ann, "ann", "a.ts"))["status"], "completed")
        self.assertEqual(self.https(self.token()).fetch("GET", "/metrics").status, 200)
        for token in (self.server.token, "dibs_wrong", ""):
            self.assertEqual(self.https(token).post(request(1, "ping")).status, 401)
            refused = self.from_afar(self.settings(token), "status", status=1)
            self.assertIn("dibs token create", refused.stderr)
        self.assertEqual(self.https("").fetch("GET", "/healthz").status, 200)

    def test_behind_a_proxy_any_host_is_taken_but_no_other_origin_nor_the_owners_token(self):
        self.serve_with("--behind-proxy")
        token = self.token("ann")
        for bearer, origin, status in ((token, None, 200), (token, "https://dibs.invalid", 200),
                                       (token, "https://other.invalid", 403), (self.server.token, None, 401)):
            with HttpClient(urlsplit(self.server.url).port, bearer) as client:
                response = client.post(request(1, "ping"), {"Host": "dibs.invalid", "Origin": origin})
                self.assertEqual(response.status, status)
        self.from_afar({"DIBS_URL": self.server.url, "DIBS_TOKEN": token}, "claim", "a.ts", "--as", "ann")

    def test_a_token_has_the_same_limits_on_loopback(self):
        self.serve_with()
        with HttpClient(urlsplit(self.server.url).port, self.token()) as reader:
            with self.assert_refused("not_owner"):
                claim(reader, "ann", "a.ts")

    def test_a_certificate_must_be_trusted(self):
        self.serve_tls()
        other, _ = make_certificate(self.repository.sandbox / "other", "IP:127.0.0.1")
        settings = self.settings(self.token("ann"))
        for authority, cause in (("", "not trusted"), (other, "not trusted"), ("missing.crt", "missing.crt")):
            refused = self.from_afar(settings | {"DIBS_CA": authority}, "status", status=1)
            self.assertIn(cause, refused.stderr)

    def test_a_certificate_must_bear_the_name_in_the_url(self):
        self.serve_tls("DNS:localhost")
        settings = self.settings(self.token("ann"))
        self.assertRegex(self.from_afar(settings, "status", status=1).stderr, "not trusted.*mismatch")
        self.from_afar(settings | {"DIBS_URL": self.server.url.replace("127.0.0.1", "localhost")}, "status")


class TokenTest(RemoteCase):
    def test_they_are_listed_and_revoked_and_only_their_hashes_are_kept(self):
        self.assertEqual(self.json_of("token", "list"), [])
        ann, reader = self.token("ann"), self.token()
        self.assertEqual({listed["id"]: (listed.get("agent"), listed["readOnly"])
                          for listed in self.json_of("token", "list")},
                         {id_of(ann): ("ann", False), id_of(reader): (None, True)})
        self.assertRegex(self.dibs("token", "list").stdout, rf"{id_of(ann)} .* act as ann")

        self.serve_tls()
        claim(self.bridge(ann), "ann", "a.ts")
        for file in filter(lambda path: path.is_file(), self.store.rglob("*")):
            self.assertNotIn(ann.removeprefix("dibs_").encode(), bytes(file) + file.read_bytes())
        self.assertEqual(self.https(hash_of(ann)).post(request(1, "ping")).status, 401)

        for unknown in ("", id_of(ann)[:4], "../token"):
            self.dibs("token", "revoke", unknown, status=1)
        self.dibs("token", "revoke", id_of(ann))
        self.assertEqual([listed["id"] for listed in self.json_of("token", "list")], [id_of(reader)])

    def test_one_right_must_be_chosen(self):
        for options in ([], ["--agent", "ann", "--read-only"], ["--agent", " "]):
            self.dibs("token", "create", *options, status=2)
        self.dibs("token", "create", "--agent", "a" * 257, status=1)
        self.assertEqual(self.json_of("token", "list"), [])

    def test_revoking_cuts_open_connections_and_keeps_the_claims(self):
        self.serve_tls()
        token = self.token("ann")
        bridge, https, other = self.bridge(token), self.https(token), self.bridge(self.token("bob"))
        held = claim(bridge, "ann", "a.ts")
        for client in (https, other):
            self.assertEqual(status_of(client, held), "active")
        self.dibs("token", "revoke", id_of(token))
        with self.assert_refused("unavailable", mentioning="token"):
            complete(bridge, held)
        self.assertEqual(https.post(request(1, "ping")).status, 401)
        self.assertEqual(status_of(other, held), "active")

    def test_a_call_that_was_waiting_takes_nothing_once_its_token_is_revoked(self):
        self.serve_tls()
        plan = Plan(self.connect(), "plan")
        plan.create(task("first"), task("second", "first"))
        plan.claim_next("bob")
        token = self.token("ann")
        bridge = self.bridge(token)
        waiting = bridge.start_call("actionPlan_claim_next", planId="plan", agentId="ann", waitSeconds=50)
        plan.through(bridge).tasks()
        self.dibs("token", "revoke", id_of(token))
        plan.finish("first", "bob")
        with self.assertRaises(Refusal):
            tool_result_of(bridge.reply_to(waiting))
        self.assertEqual(plan.tasks()["second"]["status"], "pending")


class RightsTest(RemoteCase):
    """Bob works on the server's machine. He holds i1, and runs a task, which holds i2."""

    def setUp(self):
        super().setUp()
        self.serve_tls()
        self.local = self.connect()
        claim(self.local, "bob", "a.ts")
        self.plan = Plan(self.local, "plan")
        self.plan.create(task("running", files=["b.ts"]), task("open", files=["c.ts"]),
                         task("for-bob", assignedTo="bob", files=["d.ts"]), agentId="bob")
        self.plan.claim_next("bob", taskId="running")

    def assert_all_refused(self, token, calls):
        """By each of the three ways in."""
        https = self.https(token)
        bridge = self.bridge(token)
        with self.assert_nothing_happens():
            for tool, arguments in calls:
                with self.subTest(tool=tool, **arguments):
                    for client in (bridge, https):
                        with self.assert_refused("not_owner"):
                            client.call(tool, **arguments)
                    self.assertEqual(https.post(arguments, path=f"/api/{tool}").json()["error"]["code"],
                                     "not_owner")

    def test_an_agents_token_does_all_that_agent_needs(self):
        ann = self.bridge(self.token("ann"))
        queued = claim(ann, "ann", "a.ts")
        waiting = ann.start_call("file_intent_wait", id=queued["id"])
        self.dibs("release", "i1")
        self.assertEqual(tool_result_of(ann.reply_to(waiting))["status"], "active")
        ann.call("file_intent_update", id=queued["id"], priority=7)
        complete(ann, queued)
        ann.call("file_intent_delete", id=queued["id"])

        plan = self.plan.through(ann)
        plan.add(task("more"))
        plan.claim_next("ann", taskId="open")
        plan.finish("open")
        self.assertEqual(self.plan.tasks()["open"]["status"], "completed")

    def test_an_agents_token_cannot_act_as_another(self):
        running = {"planId": "plan", "taskId": "running", "task": {"status": "completed"}}
        started = {"status": "in-progress", "assignedTo": "bob"}
        self.assert_all_refused(self.token("ann"), [
            *(("file_intent_create", {"files": ["z.ts"], "description": "Edit", "claimedBy": name})
              for name in ("bob", "Ann", "anne")),
            *((f"file_intent_{verb}", {"id": "i1", **closer}) for verb in ("complete", "cancel")
              for closer in ({"closedBy": "bob"}, {"closedBy": "ann"}, {"closedBy": "ann", "force": True})),
            ("file_intent_update", {"id": "i1", "autoExpire": True}),
            ("file_intent_update", {"id": "i1", "priority": 1, "updatedBy": "bob"}),
            ("file_intent_delete", {"id": "i1"}),
            ("actionPlan_claim_next", {"planId": "plan", "agentId": "bob"}),
            *(("actionPlan_update_task", running | arguments)
              for arguments in ({}, {"agentId": "bob"}, {"force": True}, {"task": {"status": "pending"}})),
            ("actionPlan_update_task", {"planId": "plan", "taskId": "open", "task": started}),
            ("actionPlan_add_task", {"planId": "plan", "task": task("new", **started)}),
            ("actionPlan_create", {"name": "New", "tasks": [task("new", **started)]}),
            ("actionPlan_create", {"name": "New", "agentId": "bob"}),
            ("actionPlan_delete", {"planId": "plan"}),
        ])

    def test_a_task_gives_no_way_to_claim_files_in_anothers_name(self):
        def of_others():
            return [intent["id"] for intent in all_intents(self.local) if intent["claimedBy"] != "ann"]

        plan = self.plan.through(self.bridge(self.token("ann")))
        plan.add(task("mine", files=["e.ts"]))
        plan.claim_next("ann", taskId="mine")
        attempts = {
            "take an assigned task": lambda: plan.claim_next("ann", taskId="for-bob"),
            "start an assigned task": lambda: plan.change("for-bob", status="in-progress"),
            "start a task in another's plan": lambda: plan.change("open", status="in-progress"),
            "add a started task": lambda: plan.add(task("new", status="in-progress", files=["f.ts"])),
            "pass on a running task": lambda: plan.change("mine", assignedTo="bob"),
        }
        for name, attempt in attempts.items():
            with self.subTest(name):
                before = of_others()
                with contextlib.suppress(Refusal):
                    attempt()
                self.assertEqual(of_others(), before)

    def test_a_read_only_token_reads_and_is_refused_every_other_tool(self):
        token = self.token()
        reader = self.bridge(token)
        self.assertEqual(len(all_intents(reader)), 2)
        for command in ("status", "log", "contention"):
            self.from_afar(self.settings(token), command)

        closing, in_plan = {"id": "i1", "closedBy": "bob"}, {"planId": "plan"}
        calls = {
            "file_intent_create": {"files": ["z.ts"], "description": "Edit", "claimedBy": "bob"},
            "file_intent_complete": closing, "file_intent_cancel": closing,
            "file_intent_update": {"id": "i1", "priority": 1}, "file_intent_delete": {"id": "i1"},
            "actionPlan_create": {"name": "New"}, "actionPlan_delete": in_plan,
            "actionPlan_claim_next": in_plan | {"agentId": "bob"},
            "actionPlan_update_task": in_plan | {"taskId": "open", "task": {"name": "New"}},
            "actionPlan_add_task": in_plan | {"task": task("new")},
            "actionPlan_update": in_plan | {"status": "failed"},
            "start_controlled_change": {"scope": ["z.ts"], "intent": "Edit"},
            "finish_controlled_change": {"intent_id": "i1"},
            "manage_change_intent": {"action": "clear", "intent_id": "i1"},
            "record_memory": {"statement": "Note", "subject_paths": ["z.ts"]},
        }
        writers = {tool["name"] for tool in reader.request("tools/list", {})["tools"]
                   if not tool["annotations"].get("readOnlyHint")}
        self.assertLessEqual(writers, calls.keys() | {"file_intent_wait"})
        self.assert_all_refused(token, calls.items())
        with self.assert_nothing_happens(), self.assert_refused("not_owner"):
            reader.call("guard", event="before_edit", client="claude", conversation="one", paths=["z.ts"])

    def test_looking_at_anothers_grant_neither_picks_it_up_nor_takes_its_notice(self):
        queued = claim(self.local, "cy", "a.ts")
        self.dibs("release", "i1")
        with self.assert_nothing_happens():
            for client in (self.https(self.token("ann")), self.bridge(self.token())):
                self.assertEqual(status_of(client, queued), "active")
                for tool, arguments in (("file_intent_wait", {"id": queued["id"]}),
                                        ("file_intent_get_blocked", {"id": queued["id"]}),
                                        ("file_intent_get_by_agent", {"agentId": "cy"}),
                                        ("file_intent_check_overlap", {"files": ["a.ts"], "claimedBy": "cy"}),
                                        ("file_intent_check_overlap",
                                         {"files": ["a.ts"], "excludeIntentId": queued["id"]})):
                    with contextlib.suppress(Refusal):
                        self.assertNotIn("notices", client.call(tool, **arguments))
        self.assertIn("notices", self.local.call("file_intent_get_by_agent", agentId="cy"))

    def test_a_batch_is_held_to_the_token_call_by_call(self):
        calls = [tool_call(name, "file_intent_create", files=[name], description="Edit", claimedBy=name)
                 for name in ("ann", "bob")]
        replies = self.https(self.token("ann")).post(calls, {"MCP-Protocol-Version": "2025-03-26"}).json()
        self.assertEqual([reply["result"].get("isError") for reply in replies], [None, True])

    def test_what_needs_the_servers_disk_says_so(self):
        token = self.token("ann")
        ann = self.bridge(token)
        with self.assert_nothing_happens():
            for tool, arguments in (
                    ("start_controlled_change", {"scope": ["z.ts"], "intent": "Edit"}),
                    ("finish_controlled_change", {"intent_id": "i1"}),
                    ("manage_change_intent", {"action": "clear", "intent_id": "i1"}),
                    ("analyze_repository", {"root": str(self.repository.root)}),
                    ("get_relevant_memory", {"query": "router"}),
                    ("record_memory", {"statement": "Note", "subject_paths": ["src/app.ts"]})):
                with self.subTest(tool=tool), self.assert_refused("wrong_state", mentioning="local worktree"):
                    ann.call(tool, **arguments)
            backup = self.clone.sandbox / "backup"
            for command in (["backup", backup], ["check"], ["prune", "--before", "2020-01-01"], ["stop"],
                            ["token", "create", "--read-only"]):
                self.assertIn("machine", self.from_afar(self.settings(token), *command, status=1).stderr)
        self.assertFalse(backup.exists())


class ClientTest(RemoteCase):
    def setUp(self):
        super().setUp()
        self.serve_tls()
        self.secret = self.token("ann")
        self.ann = self.settings(self.secret)
        self.clones_store = self.clone.root / ".git" / "dibs"

    def holders(self):
        return {entry["filePath"]: intent["claimedBy"] for intent in self.json_of(
            "intent", "list", "--status", "active")["intents"] for entry in intent["files"]}

    def test_commands_take_options_or_variables_and_start_no_local_server(self):
        self.dibs("claim", "docs/", "--as", "bob")
        self.from_afar(self.ann, "claim", "docs/guide.md", "--as", "ann", status=3)
        self.dibs("claim", "app.ts", "--as", "ann", "--url", self.server.url, "--ca", self.certificate,
                  directory=self.clone.root / "src", variables={"DIBS_TOKEN": self.secret})
        claim(self.bridge(self.secret), "ann", str(self.clone.root / "b.ts"))
        self.assertEqual(self.holders(), {"docs/": "bob", "src/app.ts": "ann", "b.ts": "ann"})
        self.assertEqual(self.from_afar(self.ann, "log").stdout, self.dibs("log").stdout)
        self.from_afar(self.ann, "release", "i1", status=1)
        self.assertFalse((self.clones_store / "db").exists())

    def test_run_holds_files_from_afar(self):
        self.from_afar(self.ann | {"DIBS_AGENT": "ann"}, "run", "a.ts", "--", "sh", "-c", "exit 7", status=7)
        self.assertEqual([event["type"] for event in self.events()], ["intent_created", "intent_closed"])

    def test_join_keeps_the_settings_until_leave(self):
        self.from_afar(self.ann | {"DIBS_TOKEN": "wrong"}, "join", status=1)
        self.assertIn("--url", self.from_afar({}, "join", status=1).stderr)
        self.from_afar(self.ann, "join")
        self.assertEqual(stat.S_IMODE(self.clones_store.stat().st_mode), 0o700)
        self.from_afar({}, "claim", "a.ts", "--as", "ann")
        claim(self.connect(self.clone.root), "ann", "b.ts")
        self.assertEqual(self.holders(), {"a.ts": "ann", "b.ts": "ann"})
        self.from_afar({}, "leave")
        self.assertEqual(json.loads(self.from_afar({}, "status", "--json").stdout)["active"], 0)

    def test_board_prints_the_servers_address(self):
        origin = self.server.url.removesuffix("/mcp")
        named = origin.replace("127.0.0.1", "mcp.localhost")
        for url, page in ((self.server.url, origin), (origin + "/", origin), (named, named)):
            printed = self.from_afar(self.ann | {"DIBS_URL": url}, "board", "--no-open").stdout
            self.assertEqual(printed, f"{page}/#token={self.secret}\n")

    def test_a_bridge_outlives_a_restart_and_says_when_there_is_no_server(self):
        bridge = self.bridge(self.secret)
        held = claim(bridge, "ann", "a.ts")
        self.server.close()
        with self.assert_refused("unavailable", mentioning=self.server.url):
            status_of(bridge, held)
        self.serve_with("--tls-cert", self.certificate, "--tls-key", self.key,
                        address=urlsplit(self.server.url).netloc)
        self.assertEqual(complete(bridge, held)["status"], "completed")

    def test_hooks_guard_edits_on_both_machines(self):
        far, near = (Claude(place.root, set_up(place).environment, self.connect)
                     for place in (self.clone, self.repository))
        self.from_afar(self.ann, "join")
        self.dibs("claim", "docs/", "--as", "bob")
        self.assertFalse(far.edit("src/app.ts").denied)
        self.assertRegex(self.holders()["src/app.ts"], "^ann")
        elsewhere = near.edit("src/app.ts")
        self.assertFalse(elsewhere.denied)
        self.assertIn("ann", elsewhere.told)
        near.stop()
        denial = far.edit("docs/guide.md")
        self.assertTrue(denial.denied)
        self.assertIn("bob", denial.told)
        far.stop()
        self.assertNotIn("src/app.ts", self.holders())

    def test_a_commit_may_not_take_the_file_of_another_agent_in_that_clone(self):
        environment = set_up(self.clone).environment
        ann, bob = (Claude(self.clone.root, environment | settings, None)
                    for settings in (self.ann, self.settings(self.token("bob"))))
        ann.edit("src/app.ts")
        bob.edit("docs/guide.md")
        refused = ann.shell("git commit --all --message=Edit")
        self.assertEqual(refused.status, 1, refused)
        self.assertIn("docs/guide.md", refused.output)
        self.assertEqual(ann.shell("git commit --message=Edit src").status, 0)

    def test_doctor_names_the_server(self):
        path = {"PATH": set_up(self.clone).environment["PATH"]}
        self.from_afar(self.ann, "join")
        self.assertIn(self.server.url, self.from_afar(path, "doctor").stdout)

    def test_a_hook_cannot_end_anothers_claims_or_take_another_name(self):
        near = Claude(self.repository.root, set_up(self.repository).environment, self.connect)
        far = Claude(self.clone.root, set_up(self.clone).environment | self.ann | {"DIBS_AGENT": "bob"}, None)
        far.conversation = near.conversation
        near.edit("a.ts")
        far.edit("b.ts")
        self.assertRegex(self.holders()["b.ts"], "^ann")
        far.exit()
        self.assertEqual(list(self.holders()), ["a.ts"])

    def test_a_hook_denies_edits_once_its_token_is_revoked(self):
        far = Claude(self.clone.root, set_up(self.clone).environment | self.ann, None)
        self.dibs("token", "revoke", id_of(self.secret))
        denial = far.edit("src/app.ts")
        self.assertTrue(denial.denied)
        self.assertIn("token", denial.told)


class NetworkTest(RemoteCase):
    def setUp(self):
        super().setUp()
        self.near, self.far = self.enterContext(two_machines(self.repository.sandbox))

    def test_a_token_is_not_sent_over_a_network_in_clear(self):
        with self.near.running_dibs():
            self.serve_with("--behind-proxy", address=f"{self.near.address}:0")
        settings = {"DIBS_URL": self.server.url, "DIBS_TOKEN": self.token()}
        with self.far.running_dibs():
            self.assertIn("https://", self.from_afar(settings, "status", status=1).stderr)

    def test_a_cut_off_agent_loses_its_claim_and_its_late_calls_are_refused(self):
        with self.near.running_dibs():
            self.serve_tls(f"IP:{self.near.address}", f"{self.near.address}:0")
        token = self.token("ann")
        with self.far.running_dibs():
            ann = self.bridge(token)
        bob = self.connect()
        held, kept = (claim(ann, "ann", path) for path in ("a.ts", "b.ts"))
        queued = claim(bob, "bob", "a.ts")
        self.assertEqual(queued["status"], "queued")
        ann.call("file_intent_update", id=held["id"], autoExpire=True, maxAutoExpireMinutes=0.01)

        self.near.ip("link set wire down")
        late = [ann.start_call("file_intent_update", id=held["id"], autoExpire=True, maxAutoExpireMinutes=60),
                ann.start_call("file_intent_complete", id=held["id"], closedBy="ann")]
        granted = bob.call("file_intent_wait", id=queued["id"])
        self.assertEqual((granted["status"], status_of(bob, held)), ("active", "expired"))
        self.assertGreater(granted["fence"], held["fence"])

        self.near.ip("link set wire up")
        for call in late:
            with self.assert_refused("wrong_state", mentioning="expired"):
                tool_result_of(ann.reply_to(call))
        self.assertEqual([status_of(ann, intent) for intent in (held, granted, kept)],
                         ["expired", "active", "active"])
        self.assertEqual(claim(ann, "ann", "a.ts")["status"], "queued")
