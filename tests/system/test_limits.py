"""Each limit admits its own value, and refuses the next while stating itself."""

from support.cases import SharedServerCase


class LimitTest(SharedServerCase):
    def assert_limit(self, limit, stated_as, claim_of_size):
        with self.assert_refused("limit", mentioning=stated_as):
            claim_of_size(limit + 1)
        self.assertEqual(self.intents(), [])
        self.assertEqual(claim_of_size(limit)["status"], "active")

    def test_entries_in_an_intent(self):
        self.assert_limit(10_000, "10,?000", lambda size: self.claim(
            self.ada, *map("{}.ts".format, range(size))))

    def test_sections_in_an_entry(self):
        self.assert_limit(256, "256", lambda size: self.claim(
            self.ada, {"filePath": "a.ts", "targetSections": [f"name{number}" for number in range(size)]}))

    def test_bytes_in_a_path(self):
        self.assert_limit(4096, "4,?096", lambda size: self.claim(
            self.ada, ("folder/" * 500).ljust(size, "x")))

    def test_wildcards_in_a_path(self):
        self.assert_limit(64, "64", lambda size: self.claim(self.ada, "a*" * size))

    def test_expansions_of_a_path(self):
        self.assert_limit(256, "256", lambda size: self.claim(
            self.ada, "{%s}" % ",".join(map(str, range(size)))))

    def test_expansions_are_counted_before_they_are_made(self):
        with self.assert_refused("limit"):
            self.claim(self.ada, "{a,b}" * 60)

    def test_patterns_in_an_intent(self):
        self.assert_limit(1000, "1,?000", lambda size: self.claim(
            self.ada, *map("{}/*.ts".format, range(size))))

    def test_patterns_are_counted_after_braces_are_expanded(self):
        with self.assert_refused("limit", "files", mentioning="1,?000"):
            self.claim(self.ada, *(f"{number}/*.{{ts,js}}" for number in range(501)))
        without_wildcards = self.claim(self.ada, *(f"{number}/a.{{ts,js}}" for number in range(501)))
        self.assertEqual(without_wildcards["status"], "active")

    def test_bytes_in_a_name(self):
        self.assert_limit(256, "256", lambda size: self.claim("é" * 100 + "a" * (size - 200), "a.ts"))

    def test_bytes_in_a_description(self):
        self.assert_limit(64 * 1024, "64 KiB|65,?536",
                          lambda size: self.claim(self.ada, "a.ts", description="x" * size))

    def test_seconds_of_a_wait(self):
        intent_id = self.claim(self.ada, "a.ts")["id"]
        longest = self.client.call("file_intent_wait", id=intent_id, timeoutSeconds=50)
        self.assertEqual(longest["status"], "active")
        with self.assert_refused("limit", mentioning="50"):
            self.client.call("file_intent_wait", id=intent_id, timeoutSeconds=51)
        with self.assert_refused("invalid_argument", "timeoutSeconds"):
            self.client.call("file_intent_wait", id=intent_id, timeoutSeconds=-1)

    def test_items_in_a_page(self):
        self.assertEqual(self.intents(limit=500), [])
        for size in (0, 501):
            with self.subTest(size=size), self.assert_refused("invalid_argument", "limit"):
                self.intents(limit=size)
